package expr

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"rfq/expr/kernel"
	"rfq/vec"
)

// longestText limits what repeat and the padding functions make.
const longestText = 1 << 28

var errTooLong = fmt.Errorf("the text would be longer than the limit of %d MiB", longestText>>20)

func left(s string, n int64) string {
	if n < 0 {
		n += kernel.Length(s)
	}
	return s[:kernel.Skip(s, n)]
}

func right(s string, n int64) string {
	length := kernel.Length(s)
	if n < 0 {
		n = max(n+length, 0)
	}
	return s[kernel.Skip(s, length-n):]
}

func position(s, part string) int64 {
	if at := strings.Index(s, part); at >= 0 {
		return kernel.Length(s[:at]) + 1
	}
	return 0
}

func field(s, separator string, n int64) string {
	switch {
	case n < 0 && separator == "":
		n += kernel.Length(s) + 1
	case n < 0:
		n += int64(strings.Count(s, separator)) + 2
	}
	for part := range strings.SplitSeq(s, separator) {
		if n--; n == 0 {
			return part
		}
	}
	return ""
}

func firstCodePoint(s string) int64 {
	for _, r := range s {
		return int64(r)
	}
	return -1
}

func joinSeparated(*Expr) kernel.Func {
	join := kernel.Text(func(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
		separator := ""
		for _, arg := range args[1:] {
			if !kernel.IsNull(arg, i) {
				dst, separator = append(append(dst, separator...), arg.Str[i]...), args[0].Str[i]
			}
		}
		return dst, nil
	})
	return func(out *vec.Vector, args []*vec.Vector) error {
		out.AddNulls(args[0].Nulls)
		return join(out, args)
	}
}

// appendReversed keeps each combining mark after its letter.
func appendReversed(dst []byte, s string) []byte {
	for end := len(s); end > 0; {
		start := max(strings.LastIndexFunc(s[:end], func(r rune) bool { return r < utf8.RuneSelf || !unicode.IsMark(r) }), 0)
		dst, end = append(dst, s[start:end]...), start
	}
	return dst
}

func appendUnaccented(dst []byte, s string) []byte {
	return norm.NFC.AppendString(dst, strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}

func appendReplaced(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
	s, old := args[0].Str[i], args[1].Str[i]
	for old != "" {
		before, after, found := strings.Cut(s, old)
		if !found {
			break
		}
		dst, s = append(append(dst, before...), args[2].Str[i]...), after
	}
	return append(dst, s...), nil
}

func appendTranslated(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
	from, to := args[1].Str[i], args[2].Str[i]
	for _, r := range args[0].Str[i] {
		if at := strings.IndexRune(from, r); at < 0 {
			dst = utf8.AppendRune(dst, r)
		} else {
			dst = append(dst, left(to[kernel.Skip(to, kernel.Length(from[:at])):], 1)...)
		}
	}
	return dst, nil
}

func appendRepeated(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
	s, n := args[0].Str[i], args[1].I64[i]
	if s == "" {
		return dst, nil
	}
	if n > longestText/int64(len(s)) {
		return nil, errTooLong
	}
	for range n {
		dst = append(dst, s...)
	}
	return dst, nil
}

func appendCharacter(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
	code := args[0].I64[i]
	if uint64(code) > unicode.MaxRune || !utf8.ValidRune(rune(code)) {
		return nil, fmt.Errorf("chr: no character has the code point %d", code)
	}
	return utf8.AppendRune(dst, rune(code)), nil
}

func appendShortest(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
	dst = vec.AppendText(dst, args[0], i)
	if bytes.IndexByte(dst, '.') >= 0 && bytes.IndexByte(dst, 'e') < 0 {
		dst = bytes.TrimSuffix(bytes.TrimRight(dst, "0"), []byte("."))
	}
	return dst, nil
}
