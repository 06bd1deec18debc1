package writer

import (
	"rfq/exec"
	"rfq/vec"
)

// openJSON writes an array with one object on each line.
func openJSON(r *result) (exec.Sink, error) {
	return newTextSink(r, objectStyle(r.names, ",\n{", "}"),
		&frame{out: r.out, head: []byte("["), tail: []byte("\n]\n"), separator: len(",")})
}

func openJSONL(r *result) (exec.Sink, error) {
	return newTextSink(r, objectStyle(r.names, "{", "}\n"), &frame{out: r.out})
}

func objectStyle(names []string, start, end string) *style {
	before := separated(start, ",", len(names))
	for i, name := range uniqueNames(names) {
		before[i] += string(appendJSONString(nil, name)) + ":"
	}
	return &style{
		before:         before,
		after:          end,
		null:           "null",
		escape:         appendJSONString,
		bare:           func(t vec.Type) bool { return t.IsNumber() || t.Kind == vec.Boolean },
		quoteNonFinite: true,
	}
}

// appendJSONString is here because encoding/json allocates for every value.
func appendJSONString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	done := 0
	for i := range len(text) {
		c := text[i]
		if c >= ' ' && c != '"' && c != '\\' && c != 0x7f {
			continue
		}
		dst, done = append(dst, text[done:i]...), i+1
		switch c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, `\n`...)
		case '\r':
			dst = append(dst, `\r`...)
		case '\t':
			dst = append(dst, `\t`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, text[done:]...), '"')
}
