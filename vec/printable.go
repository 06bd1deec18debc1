package vec

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"rfq/vec/simd"
)

var notPlainASCII = simd.NewByteSet(func(c byte) bool { return c < ' ' || c > '~' })

// Printable returns s as one line that a terminal shows and does not obey.
func Printable(s string) string { return string(AppendPrintable(nil, s)) }

// AppendPrintable appends s with an escape such as \n, \x1b or \u202e for each
// control character, line separator, change of direction and invalid byte.
func AppendPrintable(dst []byte, s string) []byte {
	if !notPlainASCII.AnyIn(s) {
		return append(dst, s...)
	}
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r >= ' ' && r <= '~':
			dst = append(dst, s[0])
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\r':
			dst = append(dst, `\r`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case size == 1:
			dst = fmt.Appendf(dst, `\x%02x`, s[0])
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = append(dst, s[:size]...)
		}
		s = s[size:]
	}
	return dst
}
