package csv

import (
	"encoding/binary"
	"math"

	"rfq/vec"
)

// readLongDoubles reads those of the odd rows that are plain numbers too long for
// a shape, as programs print doubles, and leaves the others.
func (c *converter) readLongDoubles() {
	left := 0
	for _, row := range c.odd {
		start, end, _ := c.in.inner(int(row))
		x, ok := plainDouble(c.in.text, start, end, c.point)
		c.out.F64[row], c.odd[left] = x, row
		left += vec.Bit(!ok)
	}
	c.odd = c.odd[:left]
}

// plainDouble reads text[start:end] if it is digits around a point, and a double
// surely keeps them. No branch depends on the sign or on the number of places.
func plainDouble(text []byte, start, end uint32, point byte) (x float64, ok bool) {
	minus := vec.Bit(text[start] == '-')
	first := start + uint32(minus)
	at, mantissa := first, uint64(0)
	for ; at < end && isDigit(text[at]); at++ {
		mantissa = mantissa*10 + uint64(text[at]-'0')
	}
	whole, places := int(at-first), int(end)-int(at)-1
	if text[at] != point || whole == 0 || whole > 1 && text[first] == '0' || places < 1 ||
		places+whole-vec.Bit(text[first] == '0') > mantissaDigits {
		return 0, false
	}
	var fraction, wrong uint64
	for back := 24; back > 0; back -= 8 {
		word := binary.LittleEndian.Uint64(text[int(end)-back:]) ^ '0'*lowBits
		word &= math.MaxUint64 << (8 * uint(max(back-places, 0)))
		fraction, wrong = fraction*1e8+eightDigits(word), wrong|outside(word, 0, 9*lowBits)
	}
	if mantissa = mantissa*vec.Pow10[places].Lo + fraction; wrong != 0 || mantissa >= 1e18 {
		return 0, false
	}
	x, ok = quotient(int64(mantissa), places)
	return math.Float64frombits(math.Float64bits(x) | uint64(minus)<<63), ok
}

// quotient returns the double for a mantissa with up to 22 places, and whether that surely prints as the same digits.
func quotient(mantissa int64, places int) (x float64, faithful bool) {
	power := math.Pow10(places)
	if x = float64(mantissa) / power; mantissa < 1e15 {
		return x, true
	}
	return refine(x, mantissa, power)
}

// refine corrects x, an estimate of mantissa/power, and reports whether the result
// is certainly the nearest double, with mantissa its shortest digits. Errors are
// measured exactly, by fused multiplication, in units of the last digit.
func refine(x float64, mantissa int64, power float64) (float64, bool) {
	const slack = 1e-6
	high := float64(mantissa)
	low := float64(mantissa - int64(high))
	x += (math.FMA(-x, power, high) + low) * (1 / power) // the reciprocal need not wait for x
	off := math.FMA(-x, power, high) + low
	bits := math.Float64bits(x)
	reach := (math.Float64frombits(bits+1) - x) * power / 2 // of the numbers that round to x
	aboveShorter := float64(mantissa%10) - off
	return x, bits<<12 != 0 && math.Abs(off) < reach-slack && math.Abs(off) < 0.5-slack &&
		aboveShorter > reach+slack && 10-aboveShorter > reach+slack
}
