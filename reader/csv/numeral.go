package csv

import (
	"math"
	"strings"

	"rfq/vec"
)

// numeral is a plain number, perhaps too long for a shape: an ID, or a double as programs print it.
// The assembly relies on its layout.
type numeral struct {
	bits   uint64 // the digits as a number, below a bit for the minus
	places int64  // negative if the field is no numeral
}

const (
	numeralDigits = 24
	numeralLimit  = 922e16 // of the digits as a number
	minusBit      = 1 << 63
)

// numeralsPortable fills out with some rows.
func (f *fields) numeralsPortable(rows []uint32, point byte, out []numeral) {
	for i, row := range rows {
		start, end, _ := f.inner(int(row))
		out[i] = scanNumeral(vec.AsString(f.text[start:end]), point)
	}
}

func scanNumeral(text string, point byte) numeral {
	var n number
	text, minus := strings.CutPrefix(text, "-")
	rest := n.scanDigits(text)
	whole, places := len(text)-len(rest), 0
	if len(rest) > 1 && rest[0] == point {
		rest, places = n.scanDigits(rest[1:]), len(rest)-1
	}
	if rest != "" || whole == 0 || whole > 1 && text[0] == '0' || whole+places > numeralDigits || n.digits > mantissaDigits || n.mantissa >= numeralLimit {
		return numeral{places: -1}
	}
	return numeral{n.mantissa | minusBit*uint64(vec.Bit(minus)), int64(places)}
}

// readNumerals reads those of the odd rows of a BIGINT or DOUBLE column that are numerals, and leaves the others.
func (c *converter) readNumerals() {
	c.numerals = vec.Resize(c.numerals, len(c.odd))
	c.in.numerals(c.odd, c.point, c.numerals)
	left, numerals := c.odd[:0], c.numerals[:len(c.odd)]
	if c.Kind == vec.Double {
		for i, row := range c.odd {
			var ok bool
			if c.out.F64[row], ok = numerals[i].double(); !ok {
				left = append(left, row)
			}
		}
	} else {
		for i, row := range c.odd {
			n := numerals[i]
			if c.out.I64[row] = int64(n.bits&^minusBit) * (int64(n.bits)>>63 | 1); n.places != 0 {
				left = append(left, row)
			}
		}
	}
	c.odd = left
}

// double returns the nearest double, and whether that surely keeps the digits.
func (n numeral) double() (x float64, ok bool) {
	mantissa := n.bits &^ minusBit
	if uint64(n.places) > exactPowers || mantissa >= 1e18 {
		return 0, false
	}
	x, ok = quotient(int64(mantissa), int(n.places))
	return math.Float64frombits(math.Float64bits(x) | n.bits&minusBit), ok
}

// exactPowers is the greatest power of ten that is a double.
const exactPowers = 22

// quotient returns the double for a mantissa with up to exactPowers places, and whether that surely prints as the same digits.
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
