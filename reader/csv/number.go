package csv

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"rfq/vec"
)

// grouping is a set of the marks that may stand between thousands.
type grouping uint8

const (
	byPunctuation grouping = 1 << iota // a comma or a point, whichever is not the decimal separator
	bySpace                            // which also spells telephone numbers
	byTypography                       // a space that does not break, or an apostrophe
)

// Digits that always fit a uint64, and that a double always gives back.
const (
	mantissaDigits = 19
	doubleDigits   = 15
)

// number is a numeral taken apart.
type number struct {
	text     string
	mantissa uint64 // all its digits, if there are few enough
	digits   int    // from the first that is not 0
	places   int    // after the decimal separator, less the exponent
	point    byte
	grouping grouping

	negative, hasPoint, hasExponent bool
}

func isDigit(c byte) bool { return c-'0' < 10 }

// scan reads text as a number with the given decimal separator. It refuses the
// spellings that are more often codes: 007, +49, 2E2, and whole numbers past 64 bits.
func (n *number) scan(text string, point byte) bool {
	*n = number{text: text, point: point}
	plus := false
	if text != "" && !isDigit(text[0]) {
		if text, plus = strings.CutPrefix(text, "+"); !plus {
			text, n.negative = cutMinus(text)
		}
	}
	rest := n.scanDigits(text)
	whole := len(text) - len(rest)
	if whole > 1 && text[0] == '0' {
		return false
	}
	if rest != "" && rest[0] != point && whole > 0 && whole <= 3 && text[0] != '0' {
		rest = n.scanGroups(rest)
	}
	if n.hasPoint = rest != "" && rest[0] == point; n.hasPoint {
		after := n.scanDigits(rest[1:])
		if n.places, rest = len(rest)-1-len(after), after; n.places == 0 {
			return false
		}
	}
	if whole+n.places == 0 {
		return false
	}
	if rest != "" {
		return n.scanExponent(rest)
	}
	return n.hasPoint || !plus && n.digits <= mantissaDigits && n.mantissa <= math.MaxInt64+uint64(vec.Bit(n.negative))
}

func cutMinus(text string) (string, bool) {
	if rest, ok := strings.CutPrefix(text, "-"); ok {
		return rest, true
	}
	return strings.CutPrefix(text, "\u2212")
}

// scanDigits adds the digits that text starts with to the mantissa, and returns the rest.
func (n *number) scanDigits(text string) string {
	at, mantissa := 0, n.mantissa
	for n.digits == 0 && at < len(text) && text[at] == '0' {
		at++
	}
	first := at
	for ; at+8 <= len(text); at += 8 {
		word := binary.LittleEndian.Uint64(vec.AsBytes(text[at:])) ^ '0'*lowBits
		if outside(word, 0, 9*lowBits) != 0 {
			break
		}
		mantissa = mantissa*1e8 + eightDigits(word)
	}
	for ; at < len(text) && isDigit(text[at]); at++ {
		mantissa = mantissa*10 + uint64(text[at]-'0')
	}
	n.mantissa, n.digits = mantissa, n.digits+at-first
	return text[at:]
}

// eightDigits returns the number whose digits, first to last, are the bytes of x.
func eightDigits(x uint64) uint64 {
	x = x * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	x = x * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return x * (10_000<<32 + 1) >> 32
}

// scanGroups reads groups of three digits, each after the same mark, and returns the rest.
func (n *number) scanGroups(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	var kind grouping
	switch r {
	case ',', '.':
		kind = byPunctuation
	case ' ':
		kind = bySpace
	case '\u00a0', '\u202f', '\u2009', '\'', '\u2019':
		kind = byTypography
	default:
		return text
	}
	for mark := text[:size]; len(text) >= size+3 && text[:size] == mark && n.scanDigits(text[size:size+3]) == ""; {
		text, n.grouping = text[size+3:], kind
	}
	return text
}

func (n *number) scanExponent(text string) bool {
	if len(text) < 2 || len(text) > 5 || text[0]|0x20 != 'e' || n.grouping != 0 || !n.hasPoint && isDigit(text[1]) {
		return false
	}
	exponent, err := strconv.Atoi(text[1:])
	n.places, n.hasExponent = n.places-exponent, true
	if magnitude := n.digits - n.places; err == nil && (magnitude > 300 || magnitude < -300) {
		x, _ := n.float()
		return !math.IsInf(x, 0) && (x != 0 || n.digits == 0)
	}
	return err == nil
}

// whole returns the number of digits before the decimal separator.
func (n *number) whole() int { return max(n.digits-n.places, 0) }

// appendPlain appends the number as Go and SQL spell it.
func (n *number) appendPlain(dst []byte) []byte {
	text, _ := cutMinus(n.text)
	if n.negative {
		dst = append(dst, '-')
	}
	for _, c := range vec.AsBytes(text) {
		if c == n.point {
			dst = append(dst, '.')
		} else if isDigit(c) || c|0x20 == 'e' || c == '-' {
			dst = append(dst, c)
		}
	}
	return dst
}

// scaled returns the number as a decimal of type t, and whether that holds it exactly.
func (n *number) scaled(t vec.Type) (vec.Int128, bool) {
	scale := int(t.Scale)
	if n.places > scale || n.whole() > int(t.Precision)-scale {
		return vec.Int128{}, false
	}
	if n.digits > mantissaDigits {
		var buffer [64]byte
		return vec.ParseDecimal128(vec.AsString(n.appendPlain(buffer[:0])), t)
	}
	x, _ := vec.Int128{Lo: n.mantissa}.MulChecked(vec.Pow10[scale-n.places])
	if n.negative {
		x = x.Neg()
	}
	return x, true
}

// float returns the nearest double, and whether that keeps the value: it prints
// as the same digits, or the number has an exponent and so claims no more.
func (n *number) float() (x float64, faithful bool) {
	if n.digits < mantissaDigits && n.places >= 0 && n.places <= exactPowers {
		if x, faithful = quotient(int64(n.mantissa), n.places); faithful {
			return math.Copysign(x, -float64(vec.Bit(n.negative))+0.5), true
		}
	}
	var written, printed [64]byte
	plain := n.appendPlain(written[:0])
	x, _ = strconv.ParseFloat(vec.AsString(plain), 64) // out of range gives an infinity
	return x, n.hasExponent || sameNumeral(plain, strconv.AppendFloat(printed[:0], x, 'f', -1, 64))
}

// sameNumeral reports whether two plain numerals differ only in zeros that say nothing.
func sameNumeral(a, b []byte) bool {
	essence := func(numeral []byte) string {
		text := vec.AsString(numeral)
		if strings.Contains(text, ".") {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return strings.TrimLeft(text, "-0")
	}
	return essence(a) == essence(b)
}

// nonFinite reads the words for a double that is not a number or is infinite.
func nonFinite(text string) (float64, bool) {
	word := strings.TrimLeft(text, "+-")
	if word == "" || word[0]|0x20 != 'n' && word[0]|0x20 != 'i' || len(word) != len("nan") && len(word) != len("infinity") {
		return 0, false
	}
	return vec.ParseFloat(text, 64)
}
