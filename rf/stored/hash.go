package stored

import (
	"encoding/binary"
	"math"

	"github.com/zeebo/xxh3"

	"rfq/vec"
)

// hashName names, in a file, the encoding and hash of this file and the bit positions of Filter.add.
const hashName = "xxh3-canonical-1"

// hashRows sets hashes[i] to the hash of row rows[i] of cols, which are Flat and not NULL there.
// Each column's encoding is hashed with the hash of the columns before it as the seed.
func hashRows(hashes []uint64, cols []*vec.Vector, rows []uint32) {
	clear(hashes)
	for _, col := range cols {
		switch t := col.Type; family(t) {
		case vec.Varchar, vec.Blob:
			for i, row := range rows {
				hashes[i] = xxh3.HashStringSeed(col.Str[row], hashes[i])
			}
		case vec.Decimal:
			hashNumbers(hashes, col, rows)
		case vec.Timestamp:
			nanos, end := int64(unit(t).Lo), infinity(t)
			for i, row := range rows {
				x := col.I64[row]
				instant := vec.Mul64(x, nanos)
				if x == end || x == -end {
					instant = vec.Int128{Hi: (x>>63 | 1) * math.MaxInt64}
				}
				hashes[i] = hashInteger(instant, 0, hashes[i])
			}
		case vec.Double:
			for i, row := range rows {
				hashes[i] = hashInteger(vec.Int128{Lo: floatBits(col.F64[row])}, 0, hashes[i])
			}
		case vec.Time:
			for i, row := range rows {
				hashes[i] = hashInteger(vec.Mul64(col.I64[row], 1e3), 0, hashes[i])
			}
		case vec.Interval:
			for i, row := range rows {
				hashes[i] = hashInteger(vec.Mul64(col.I128[row].Hi, 1e3), 0, hashes[i])
			}
		case vec.Boolean:
			for i, row := range rows {
				hashes[i] = hashInteger(vec.Widen(int64(vec.Bit(col.Bool[row]))), 0, hashes[i])
			}
		}
	}
}

// hashNumbers hashes integers and decimals at the least scale that holds them.
func hashNumbers(hashes []uint64, col *vec.Vector, rows []uint32) {
	if col.Type.Physical() == vec.I64 {
		for i, row := range rows {
			hashes[i] = hashNarrow(col.I64[row], col.Type.Scale, hashes[i])
		}
		return
	}
	for i, row := range rows {
		if x, ok := col.I128[row].Narrow(); ok {
			hashes[i] = hashNarrow(x, col.Type.Scale, hashes[i])
		} else {
			hashes[i] = hashWide(col.I128[row], col.Type.Scale, hashes[i])
		}
	}
}

func hashNarrow(x int64, scale uint8, seed uint64) uint64 {
	for ; scale > 0 && x%10 == 0; scale-- {
		x /= 10
	}
	return hashInteger(vec.Widen(x), scale, seed)
}

func hashWide(x vec.Int128, scale uint8, seed uint64) uint64 {
	for ; scale > 0; scale-- {
		tenth, digit := x.QuoRem(vec.Widen(10))
		if digit != (vec.Int128{}) {
			break
		}
		x = tenth
	}
	return hashInteger(x, scale, seed)
}

func hashInteger(x vec.Int128, scale uint8, seed uint64) uint64 {
	var encoded [17]byte
	binary.LittleEndian.PutUint64(encoded[:], x.Lo)
	binary.LittleEndian.PutUint64(encoded[8:], uint64(x.Hi))
	encoded[16] = scale
	return xxh3.HashSeed(encoded[:], seed)
}

// floatBits returns the same bits for both zeros, and for every NaN.
func floatBits(x float64) uint64 {
	const quietNaN = 0x7ff8 << 48
	if math.IsNaN(x) {
		return quietNaN
	}
	return math.Float64bits(x + 0) // -0 + 0 is +0
}
