package vec

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// AppendText appends a row of v, which is not NULL, as CAST to VARCHAR spells it.
func AppendText(dst []byte, v *Vector, row int) []byte {
	if v.Form != Flat {
		return v.Value(row).AppendText(dst)
	}
	switch v.Type.Physical() {
	case Bool:
		return strconv.AppendBool(dst, v.Bool[row])
	case I64:
		return appendI64(dst, v.I64[row], v.Type)
	case I128:
		return appendI128(dst, v.I128[row], v.Type)
	case F64:
		return appendF64(dst, v.F64[row], v.Type)
	}
	return appendStr(dst, v.Str[row], v.Type)
}

// AppendText appends v as CAST to VARCHAR spells it, or NULL.
func (v Value) AppendText(dst []byte) []byte {
	if v.Null {
		return append(dst, "NULL"...)
	}
	switch v.Type.Physical() {
	case Bool:
		return strconv.AppendBool(dst, v.Bool)
	case I64:
		return appendI64(dst, v.I64, v.Type)
	case I128:
		return appendI128(dst, v.I128, v.Type)
	case F64:
		return appendF64(dst, v.F64, v.Type)
	}
	return appendStr(dst, v.Str, v.Type)
}

func (v Value) String() string { return string(v.AppendText(nil)) }

func appendI64(dst []byte, x int64, t Type) []byte {
	switch t.Kind {
	case Decimal:
		return AppendDecimal(dst, x, int(t.Scale))
	case Date:
		return AppendDate(dst, x)
	case Time:
		return AppendTime(dst, x)
	case Timestamp:
		return AppendTimestamp(dst, x)
	case TimestampNS:
		return AppendTimestampNS(dst, x)
	case TimestampTZ:
		return AppendTimestampTZ(dst, x)
	}
	return strconv.AppendInt(dst, x, 10)
}

func appendI128(dst []byte, x Int128, t Type) []byte {
	if t.Kind == Interval {
		return AppendInterval(dst, x)
	}
	return AppendDecimal128(dst, x, int(t.Scale))
}

func appendF64(dst []byte, x float64, t Type) []byte {
	if t.Kind == Float {
		return AppendFloat(dst, x, 32)
	}
	return AppendFloat(dst, x, 64)
}

func appendStr(dst []byte, s string, t Type) []byte {
	if t.Kind == Blob {
		return AppendBlob(dst, s)
	}
	return append(dst, s...)
}

// AppendDecimal appends unscaled/10^scale with exactly scale places.
func AppendDecimal(dst []byte, unscaled int64, scale int) []byte {
	if unscaled < 0 {
		dst = append(dst, '-')
	}
	if x := magnitude(unscaled); x < 1e8 && scale < 8 {
		return appendShortDecimal(dst, x, scale)
	}
	return insertPoint(strconv.AppendUint(dst, magnitude(unscaled), 10), len(dst), scale)
}

// appendShortDecimal spells up to eight digits in one word, with no branch on their number.
func appendShortDecimal(dst []byte, x uint64, scale int) []byte {
	// Each step halves the lanes: two of four digits, four of two, eight of one. The products divide by 100 and 10.
	word := x/1e4 | x%1e4<<32
	high := word * 10486 >> 20 & 0x0000007f_0000007f
	word = high | (word-100*high)<<16
	high = word * 103 >> 10 & 0x000f_000f_000f_000f
	word = high | (word-10*high)<<8
	zeros := min(bits.TrailingZeros64(word)/8, 7-scale)
	word |= 0x30303030_30303030
	dst = binary.LittleEndian.AppendUint64(dst, word>>(8*zeros&63))[:len(dst)+8-zeros-scale]
	if scale == 0 {
		return dst
	}
	return binary.LittleEndian.AppendUint64(append(dst, '.'), word>>(8*(8-scale)&63))[:len(dst)+1+scale]
}

func magnitude(x int64) uint64 { return uint64(x ^ x>>63 - x>>63) }

// AppendDecimal128 is AppendDecimal for 128 bits. At scale 0 it prints an integer.
func AppendDecimal128(dst []byte, unscaled Int128, scale int) []byte {
	if x, ok := unscaled.Narrow(); ok {
		return AppendDecimal(dst, x, scale)
	}
	if unscaled.Hi < 0 {
		dst = append(dst, '-')
	}
	return insertPoint(appendMagnitude(dst, unscaled), len(dst), scale)
}

func appendMagnitude(dst []byte, x Int128) []byte {
	if small, ok := x.Narrow(); ok {
		return strconv.AppendUint(dst, magnitude(small), 10)
	}
	high, low := x.QuoRem(Pow10[MaxNarrowPrecision])
	return appendPadded(appendMagnitude(dst, high), low.Abs().Lo, MaxNarrowPrecision)
}

// insertPoint puts a point before the last scale of the digits dst[start:].
func insertPoint(dst []byte, start, scale int) []byte {
	if scale == 0 {
		return dst
	}
	dst = append(padZeros(dst, start, scale+1), 0)
	point := len(dst) - 1 - scale
	for i := len(dst) - 1; i > point; i-- {
		dst[i] = dst[i-1]
	}
	dst[point] = '.'
	return dst
}

// padZeros makes the digits dst[start:] at least width long.
func padZeros(dst []byte, start, width int) []byte {
	const zeros = "0000000000000000000000000000000000000000"
	missing := start + width - len(dst)
	if missing <= 0 {
		return dst
	}
	dst = append(dst, zeros[:missing]...)
	copy(dst[start+missing:], dst[start:])
	copy(dst[start:], zeros[:missing])
	return dst
}

func appendPadded(dst []byte, x uint64, width int) []byte {
	return padZeros(strconv.AppendUint(dst, x, 10), len(dst), width)
}

// AppendFloat appends the shortest text that reads back as x in a float of 32 or 64 bits.
func AppendFloat(dst []byte, x float64, bits int) []byte {
	least, limit := 1e-4, 1e16 // of the numbers that have no exponent
	if bits == 32 {
		least, limit = float64(float32(least)), float64(float32(limit))
	}
	switch abs := math.Abs(x); {
	case math.IsNaN(x):
		return append(dst, "nan"...)
	case math.IsInf(x, 1):
		return append(dst, "inf"...)
	case math.IsInf(x, -1):
		return append(dst, "-inf"...)
	case abs != 0 && abs < least || abs >= limit:
		return strconv.AppendFloat(dst, x, 'e', -1, bits)
	case x == math.Trunc(x):
		return append(strconv.AppendFloat(dst, x, 'f', -1, bits), ".0"...)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, bits)
}

// AppendBlob appends bytes, with \xHH for quotes, backslashes and all that is not printable ASCII.
func AppendBlob(dst []byte, blob string) []byte {
	const hex = "0123456789ABCDEF"
	for _, c := range AsBytes(blob) {
		if c < ' ' || c > '~' || c == '\\' || c == '\'' || c == '"' {
			dst = append(dst, '\\', 'x', hex[c>>4], hex[c&15])
		} else {
			dst = append(dst, c)
		}
	}
	return dst
}
