package vec

import (
	"encoding/hex"
	"strconv"
	"strings"
)

// Parse reads text as CAST from VARCHAR does, and reports whether it is a value
// of type t. A VARCHAR borrows the text.
func Parse(text string, t Type) (v Value, ok bool) {
	v.Type = t
	switch t.Kind {
	case Null:
	case Boolean:
		v.Bool, ok = ParseBool(text)
	case HugeInt, UBigInt:
		v.I128, ok = ParseInt128(text, t.Kind)
	case Decimal:
		if t.Physical() == I128 {
			v.I128, ok = ParseDecimal128(text, t)
		} else {
			v.I64, ok = ParseDecimal(text, t)
		}
	case Float:
		v.F64, ok = ParseFloat(text, 32)
	case Double:
		v.F64, ok = ParseFloat(text, 64)
	case Date:
		v.I64, ok = ParseDate(text)
	case Time:
		v.I64, ok = ParseTime(text)
	case Timestamp, TimestampNS, TimestampTZ:
		v.I64, ok = ParseTimestamp(text, t.Kind)
	case Interval:
		v.I128, ok = ParseInterval(text)
	case Varchar:
		v.Str, ok = text, true
	case Blob:
		var blob []byte
		blob, ok = AppendParsedBlob(nil, text)
		v.Str = AsString(blob)
	case UUID:
		var uuid []byte
		uuid, ok = AppendParsedUUID(nil, text)
		v.Str = AsString(uuid)
	default:
		v.I64, ok = ParseInt(text, t.Kind)
	}
	return v, ok
}

// ParseBool reads true, t, yes, y, 1 and their opposites, in any letter case.
func ParseBool(text string) (value, ok bool) {
	for i, word := range [...]string{"true", "false", "t", "f", "1", "0", "yes", "no", "y", "n"} {
		if len(text) == len(word) && strings.EqualFold(text, word) {
			return i%2 == 0, true
		}
	}
	return false, false
}

// AppendParsedBlob appends the bytes that text spells in ASCII and \xHH escapes.
func AppendParsedBlob(dst []byte, text string) ([]byte, bool) {
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c > 0x7f {
			return dst, false
		}
		if c == '\\' {
			if len(text) < i+4 || text[i+1] != 'x' {
				return dst, false
			}
			escaped, err := strconv.ParseUint(text[i+2:i+4], 16, 8)
			if err != nil {
				return dst, false
			}
			c, i = byte(escaped), i+3
		}
		dst = append(dst, c)
	}
	return dst, true
}

// AppendParsedUUID appends the usual spelling of 32 hexadecimal digits, which
// may have hyphens between them and braces around them.
func AppendParsedUUID(dst []byte, text string) ([]byte, bool) {
	if len(text) >= 2 && text[0] == '{' && text[len(text)-1] == '}' {
		text = text[1 : len(text)-1]
	}
	var (
		digits [32]byte
		raw    [16]byte
		n      int
	)
	for _, c := range AsBytes(text) {
		if c == '-' {
			continue
		}
		if n == len(digits) {
			return dst, false
		}
		digits[n] = c
		n++
	}
	if _, err := hex.Decode(raw[:], digits[:]); err != nil {
		return dst, false
	}
	return AppendUUID(dst, raw[:]), true
}

// AppendUUID appends the usual spelling of a UUID's 16 bytes.
func AppendUUID(dst, raw []byte) []byte {
	from := 0
	for _, to := range [...]int{4, 6, 8, 10} {
		dst = append(hex.AppendEncode(dst, raw[from:to]), '-')
		from = to
	}
	return hex.AppendEncode(dst, raw[from:16])
}

// cursor is the text that a parser has yet to read.
type cursor struct{ rest string }

func isDigit(c byte) bool { return c-'0' < 10 }

func (c *cursor) peek() byte {
	if c.rest == "" {
		return 0
	}
	return c.rest[0]
}

// take reads one byte if it is b, which is not 0.
func (c *cursor) take(b byte) bool {
	if c.peek() != b {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// takeWord reads a word, in any letter case, if it comes next.
func (c *cursor) takeWord(word string) bool {
	if len(c.rest) < len(word) || !strings.EqualFold(c.rest[:len(word)], word) {
		return false
	}
	c.rest = c.rest[len(word):]
	return true
}

func (c *cursor) skipSpace() { c.rest = strings.TrimLeft(c.rest, " \t\r\n") }

// takeSign reads an optional sign, and reports whether it is a minus.
func (c *cursor) takeSign() bool { return !c.take('+') && c.take('-') }

// number reads up to most digits, and returns their value and count.
func (c *cursor) number(most int) (value, digits int) {
	for digits < min(most, len(c.rest)) && isDigit(c.rest[digits]) {
		value = value*10 + int(c.rest[digits]-'0')
		digits++
	}
	c.rest = c.rest[digits:]
	return value, digits
}

// billionths reads an optional point and the digits after it, dropping those past the ninth.
func (c *cursor) billionths() int64 {
	if !c.take('.') {
		return 0
	}
	value, digits := c.number(9)
	c.rest = strings.TrimLeft(c.rest, "0123456789")
	return int64(value) * int64(Pow10[9-digits].Lo)
}
