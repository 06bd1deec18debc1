package order

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"rfq/vec"
)

// limbReader spells rows' keys as a series of unsigned words, limbs, whose order
// is that of the keys. Each call may ask for fewer rows than the one before, and
// limbs compare only between rows whose earlier limbs are equal.
type limbReader struct {
	cols []*vec.Vector // Flat
	keys []key         // not yet spelled out

	flagged bool // the first key's NULLs have had their limb
	step    int  // limbs given for its values
	longest int  // of its text, at the last step
}

const (
	signBit   = 1 << 63
	limbBytes = 8
	// maxTextLimbs bounds the passes over text. What is still tied then is ranked by comparison.
	maxTextLimbs = 12
)

func (r *limbReader) done() bool { return len(r.keys) == 0 }

// next fills limb with the next limb of each of rows, and reports whether its order is to be reversed.
func (r *limbReader) next(limb []uint64, rows []uint32) (reversed bool) {
	k := r.keys[0]
	col := r.cols[k.col]
	limb = limb[:len(rows)]
	if col.Nulls != nil && !r.flagged {
		r.flagged = true
		flagLimb(limb, col.Nulls, rows)
		return k.nullsFirst
	}
	last := true
	switch col.Type.Physical() {
	case vec.Bool:
		flagLimb(limb, col.Bool, rows)
	case vec.I64:
		integerLimb(limb, col.I64, rows, k.lowBits)
	case vec.F64:
		for i, row := range rows {
			limb[i] = uint64(vec.FloatKey(col.F64[row])) ^ signBit
		}
	case vec.I128:
		last = r.wideLimb(limb, col, rows)
	case vec.Str:
		last = r.textLimb(limb, col.Str, rows)
	}
	if col.Nulls != nil {
		levelNulls(limb, col.Nulls, rows)
	}
	if r.step++; last {
		r.keys, r.flagged, r.step = r.keys[1:], false, 0
	}
	return k.descending
}

func flagLimb(limb []uint64, flags []bool, rows []uint32) {
	for i, row := range rows {
		limb[i] = uint64(vec.Bit(flags[row]))
	}
}

func integerLimb(limb []uint64, values []int64, rows []uint32, shift uint) {
	limb = limb[:len(rows)]
	for i, row := range rows {
		limb[i] = uint64(values[row]>>(shift&63)) ^ signBit
	}
}

// levelNulls gives all NULLs one limb, which does not widen the range of the others.
func levelNulls(limb []uint64, nulls []bool, rows []uint32) {
	level := limb[max(slices.IndexFunc(rows, func(row uint32) bool { return !nulls[row] }), 0)]
	for i, row := range rows {
		limb[i] ^= (limb[i] ^ level) & -uint64(vec.Bit(nulls[row]))
	}
}

func (r *limbReader) wideLimb(limb []uint64, col *vec.Vector, rows []uint32) (last bool) {
	values := col.I128
	if col.Type.Kind != vec.Interval {
		var wide int64
		flip := uint64(signBit) * uint64(1-r.step)
		for i, row := range rows {
			x := values[row]
			limb[i], wide = x.Lo^flip, wide|(x.Hi^int64(x.Lo)>>63)
		}
		if wide == 0 || r.step > 0 {
			return true
		}
	}
	for i, row := range rows {
		limb[i] = uint64(values[row].Hi) ^ signBit
	}
	return col.Type.Kind == vec.Interval
}

// textLimb gives eight bytes at a time, padded with zeros, and then the length, which tells padding from text.
func (r *limbReader) textLimb(limb []uint64, texts []string, rows []uint32) (last bool) {
	offset := r.step * limbBytes
	switch {
	case r.step == 0 && sharedLimb(limb, texts, rows):
		return true
	case r.step > 0 && offset >= r.longest:
		for i, row := range rows {
			limb[i] = uint64(len(texts[row]))
		}
		return true
	case r.step == maxTextLimbs:
		rankLimb(limb, texts, rows)
		return true
	}
	if r.step == 0 {
		vec.Touch(texts, rows)
	}
	longest := 0
	for i, row := range rows {
		text := vec.AsBytes(texts[row])
		longest = max(longest, len(text))
		switch rest := len(text) - offset; {
		case rest >= limbBytes:
			limb[i] = binary.BigEndian.Uint64(text[offset:])
		case rest <= 0:
			limb[i] = 0
		case len(text) >= limbBytes:
			limb[i] = binary.BigEndian.Uint64(text[len(text)-limbBytes:]) << (8 * (limbBytes - rest) & 63)
		case rest >= 4:
			limb[i] = uint64(binary.BigEndian.Uint32(text))<<32 | uint64(binary.BigEndian.Uint32(text[rest-4:]))<<(8*(limbBytes-rest)&63)
		default:
			limb[i] = uint64(text[0])<<56 | uint64(text[rest/2])<<((56-8*(rest/2))&63) | uint64(text[rest-1])<<((64-8*rest)&63)
		}
	}
	r.longest = longest
	return false
}

// limbRange is the bits in which some limbs differ: (limb^flip - base) >> low has only width bits.
type limbRange struct {
	flip, base uint64
	low, width int
}

func measure(limb []uint64, reversed bool) limbRange {
	first := limb[0]
	least, greatest, differ := first, first, uint64(0)
	for _, x := range limb {
		least, greatest, differ = min(least, x), max(greatest, x), differ|(x^first)
	}
	r := limbRange{base: least, low: bits.TrailingZeros64(differ)}
	if reversed {
		r.flip, r.base = ^uint64(0), ^greatest
	}
	r.width = bits.Len64((greatest - least) >> r.low)
	return r
}

// pack moves the top n of the range's bits into words, at that shift.
func (r *limbRange) pack(words, limb []uint64, n, shift int) {
	r.width -= n
	flip, base, from, mask := r.flip, r.base, r.low+r.width, uint64(1)<<n-1
	for i, x := range limb[:len(words)] {
		words[i] |= ((x ^ flip) - base) >> (from & 63) & mask << (shift & 63)
	}
}
