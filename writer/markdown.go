package writer

import (
	"cmp"
	"strings"

	"rfq/exec"
	"rfq/vec"
	"rfq/vec/simd"
)

// openMarkdown writes a table of GitHub's Markdown.
func openMarkdown(r *result) (exec.Sink, error) {
	s := &style{
		before: separated("| ", " | ", len(r.names)),
		after:  " |\n",
		null:   string(appendMarkdown(nil, cmp.Or(r.options.Null, "NULL"))),
		escape: appendMarkdown,
		bare:   isNotText,
	}
	f := &frame{out: r.out}
	if !r.options.NoHeader {
		f.head = s.appendRow(nil, r.names)
		for i, t := range r.types {
			f.head = append(f.head, s.before[i]+"---"...)
			if t.IsNumber() {
				f.head = append(f.head, ':')
			}
		}
		f.head = append(f.head, s.after...)
	}
	return newTextSink(r, s, f)
}

var (
	markdownSpecial = simd.NewByteSet(func(c byte) bool { return strings.IndexByte("\\`*_[]<>|&~$\n", c) >= 0 })
	markdownUnusual = simd.NewByteSet(func(c byte) bool { return markdownSpecial.Has(c) || c < ' ' || c > '~' })
)

// appendMarkdown escapes what could end a cell, or start emphasis, code, a link, an entity, a formula or HTML.
func appendMarkdown(dst []byte, text string) []byte {
	if !markdownUnusual.AnyIn(text) {
		return append(dst, text...)
	}
	if !markdownSpecial.AnyIn(text) {
		return vec.AppendPrintable(dst, text)
	}
	done := 0
	for i := range len(text) {
		c := text[i]
		if !markdownSpecial.Has(c) {
			continue
		}
		if c == '_' && i > 0 && i+1 < len(text) && isAlphanumeric(text[i-1]) && isAlphanumeric(text[i+1]) {
			continue
		}
		dst, done = vec.AppendPrintable(dst, text[done:i]), i+1
		if c == '\n' {
			dst = append(dst, "<br>"...)
		} else {
			dst = append(dst, '\\', c)
		}
	}
	return vec.AppendPrintable(dst, text[done:])
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 26 }
