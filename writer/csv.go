package writer

import (
	"cmp"
	"strings"

	"rfq/exec"
	"rfq/vec"
	"rfq/vec/simd"
)

func (o Options) delimiter() string {
	if o.Format == TSV {
		return cmp.Or(o.Delimiter, "\t")
	}
	return cmp.Or(o.Delimiter, ",")
}

// openDelimited writes CSV or TSV, quoted as RFC 4180 has it.
func openDelimited(r *result) (exec.Sink, error) {
	delimiter := r.options.delimiter()
	q := &csvQuoter{simd.NewByteSet(func(c byte) bool { return c == '"' || c == '\r' || c == '\n' || c == delimiter[0] }), r.options.Null}
	onlyInText := strings.ContainsAny(delimiter[:1], ",;|\t")
	s := &style{
		before: separated("", delimiter, len(r.names)),
		after:  "\n",
		null:   r.options.Null,
		escape: q.append,
		bare:   func(t vec.Type) bool { return onlyInText && isNotText(t) },
	}
	f := &frame{out: r.out}
	if !r.options.NoHeader {
		f.head = s.appendRow(nil, r.names)
	}
	return newTextSink(r, s, f)
}

type csvQuoter struct {
	special *simd.ByteSet
	null    string
}

// append also quotes what would read back as NULL, as padding or as a byte-order mark.
func (q *csvQuoter) append(dst []byte, text string) []byte {
	if !q.special.AnyIn(text) && text != "" && text != q.null && text[0] != ' ' && !strings.HasPrefix(text, "\ufeff") {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for i := strings.IndexByte(text, '"'); i >= 0; i = strings.IndexByte(text, '"') {
		dst = append(append(dst, text[:i+1]...), '"')
		text = text[i+1:]
	}
	return append(append(dst, text...), '"')
}
