package vec

import (
	"math"
	"strconv"
	"strings"
)

// IntegerRange returns the least and greatest value of an integer kind that is stored as I64.
func IntegerRange(k Kind) (least, greatest int64) {
	switch k {
	case TinyInt:
		return math.MinInt8, math.MaxInt8
	case SmallInt:
		return math.MinInt16, math.MaxInt16
	case Integer:
		return math.MinInt32, math.MaxInt32
	case UTinyInt:
		return 0, math.MaxUint8
	case USmallInt:
		return 0, math.MaxUint16
	case UInteger:
		return 0, math.MaxUint32
	}
	return math.MinInt64, math.MaxInt64
}

// ParseInt reads a number, rounded half away from zero, as an integer kind that is stored as I64.
func ParseInt(text string, k Kind) (int64, bool) {
	wide, ok := ParseInt128(text, HugeInt)
	x, fits := wide.Narrow()
	least, greatest := IntegerRange(k)
	return x, ok && fits && x >= least && x <= greatest
}

// ParseInt128 is ParseInt for HugeInt and UBigInt.
func ParseInt128(text string, k Kind) (Int128, bool) {
	x, ok := parseScaled(text, 0)
	if !ok && len(text) > 2 && text[0] == '0' && (text[1]|0x20 == 'x' || text[1]|0x20 == 'b') {
		unsigned, err := strconv.ParseUint(text, 0, 64)
		x, ok = Int128{Lo: unsigned}, err == nil
	}
	return x, ok && (k == HugeInt || x.Hi == 0)
}

// ParseDecimal reads a number, rounded half away from zero, as a decimal type that is stored as I64.
func ParseDecimal(text string, t Type) (int64, bool) {
	x, ok := ParseDecimal128(text, t)
	return int64(x.Lo), ok
}

// ParseDecimal128 is ParseDecimal for any precision.
func ParseDecimal128(text string, t Type) (Int128, bool) {
	x, ok := parseScaled(text, int(t.Scale))
	limit := Pow10[t.Precision]
	return x, ok && x.Less(limit) && limit.Neg().Less(x)
}

// ParseFloat reads a number, nan or inf as a float of 32 or 64 bits. It refuses one that is too large.
func ParseFloat(text string, bits int) (float64, bool) {
	text = strings.TrimSpace(text)
	if strings.ContainsAny(text, "xX") { // strconv would read hexadecimal
		return 0, false
	}
	if strings.EqualFold(text, "-nan") {
		text = text[1:]
	}
	x, err := strconv.ParseFloat(text, bits)
	return x, err == nil
}

// digitRun reads digits, which single underscores may separate, and returns them with their count.
func (c *cursor) digitRun() (run string, digits int) {
	s, i := c.rest, 0
	for ; i < len(s); i++ {
		if isDigit(s[i]) {
			digits++
		} else if s[i] != '_' || i == 0 || i+1 == len(s) || !isDigit(s[i+1]) {
			break
		}
	}
	c.rest = s[i:]
	return s[:i], digits
}

// parseScaled reads a number and multiplies it by 10^scale, rounding half away from zero.
func parseScaled(text string, scale int) (Int128, bool) {
	c := cursor{strings.TrimSpace(text)}
	negative := c.takeSign()
	whole, wholeDigits := c.digitRun()
	fraction := ""
	if c.take('.') {
		fraction, _ = c.digitRun()
	}
	if c.take('e') || c.take('E') {
		down := c.takeSign()
		exponent, digits := c.number(6)
		if digits == 0 {
			return Int128{}, false
		}
		scale += exponent * (1 - 2*Bit(down))
	}
	if c.rest != "" || whole == "" && fraction == "" {
		return Int128{}, false
	}
	// The sum is kept negative, since there is one more negative integer than positive.
	var sum negativeSum
	wanted := wholeDigits + scale
	for _, run := range [...]string{whole, fraction} {
		for i := 0; i < len(run) && wanted >= 0; i++ {
			switch {
			case run[i] == '_':
				continue
			case wanted > 0:
				sum.shiftIn(run[i] - '0')
			case run[i] >= '5':
				sum.subtract(1)
			}
			wanted--
		}
	}
	for ; wanted > 0 && !sum.overflow && sum.value.Hi < 0; wanted-- {
		sum.shiftIn(0)
	}
	if negative {
		return sum.value, !sum.overflow
	}
	x := sum.value.Neg()
	return x, !sum.overflow && x.Hi >= 0
}

// negativeSum gathers digits into a number that is not positive.
type negativeSum struct {
	value    Int128
	overflow bool
}

func (s *negativeSum) shiftIn(digit byte) {
	if x, ok := s.value.Narrow(); ok && x > math.MinInt64/100 {
		s.value = Widen(x*10 - int64(digit))
		return
	}
	shifted, fits := s.value.MulChecked(Widen(10))
	s.value, s.overflow = shifted, s.overflow || !fits
	s.subtract(digit)
}

func (s *negativeSum) subtract(digit byte) {
	diff, fits := s.value.SubChecked(Widen(int64(digit)))
	s.value, s.overflow = diff, s.overflow || !fits
}
