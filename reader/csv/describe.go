package csv

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"rfq/exec"
	"rfq/vec"
)

// noteHeaders tells the user what was decided about the lines above the data, once for all files.
func (f *format) noteHeaders(ctx *exec.Context) {
	note := func(applies func(*layout) bool, text func(*layout) string) {
		var first *source
		files := 0
		for _, s := range f.sources {
			if s.layout != nil && applies(s.layout) {
				first, files = cmp.Or(first, s), files+1
			}
		}
		if files == 1 {
			ctx.Note(fmt.Sprintf("%s: %s", first.Path, text(first.layout)))
		} else if files > 1 {
			ctx.Note(fmt.Sprintf("%s and %s: %s", first.Path, english.Plural(files-1, "more file", ""), text(first.layout)))
		}
	}
	note(func(l *layout) bool { return l.titleRows > 0 }, func(l *layout) string {
		return fmt.Sprintf("skipped %s above the header; skip=N sets how many lines to skip", english.Plural(l.titleRows, "title row", ""))
	})
	note(func(l *layout) bool { return l.headerLooksData && !f.options.headerGiven }, func(*layout) string {
		return "the first row looks like data, but was read as the header; header=false reads it as a row"
	})
	// Files that share a layout may differ below the header, so only the first is named.
	if i := slices.IndexFunc(f.sources, func(s *source) bool { return s.layout != nil && s.layout.unit != "" }); i >= 0 {
		s := f.sources[i]
		ctx.Note(fmt.Sprintf("%s: line %d looks like units (%s), and makes their columns text; to leave it out, give skip=%[2]d, header=false and names=[...]",
			s.Path, s.layout.unitsLine, excerpt(s.layout.unit)))
	}
}

// noteLastRows tells the user what is odd about the end of a file, which c holds.
func (f *format) noteLastRows(ctx *exec.Context, c *chunk) {
	if label := c.totalLabel(); label != "" {
		f.totalNote.Do(func() {
			ctx.Note(fmt.Sprintf("%s: the last row starts with %q; if it sums the others, leave it out with WHERE", c.source.Path, label))
		})
	}
	if c.bareRows > 0 {
		f.bareNote.Do(func() {
			ctx.Note(fmt.Sprintf("%s: skipped %s of bare separators below the data", c.source.Path, english.Plural(c.bareRows, "row", "")))
		})
	}
}

// totalLabel returns the first value of c's last row, if that is a word for a sum.
func (c *chunk) totalLabel() string {
	if c.rows == 0 || c.source.layout.width == 1 {
		return ""
	}
	row := c.text[c.ends[(c.rows-1)*c.stride]+1 : c.ends[c.rows*c.stride]]
	between := c.source.layout.separator + "\"\n"
	label := vec.AsString(bytes.TrimLeft(row, between+" "))
	if end := strings.IndexAny(label, between); end >= 0 {
		label = label[:end]
	}
	for _, word := range []string{"total", "totals", "grand total", "sum"} {
		if strings.EqualFold(strings.TrimRight(label, ": "), word) {
			return label
		}
	}
	return ""
}

// Describe implements reader.Format.
func (f *format) Describe(*exec.Context) ([]string, error) {
	var facts []string
	seen := map[string]bool{}
	for _, s := range f.sources {
		if fact := s.describe(); !seen[fact] {
			seen[fact] = true
			if len(f.sources) > 1 {
				fact = s.Path + ": " + fact
			}
			facts = append(facts, fact)
		}
	}
	s := f.current()
	for col, c := range s.columns {
		switch {
		case c.point == ',' && c.IsNumber():
			facts = append(facts, s.public[col].Name+": decimal comma")
		case c.order != eitherOrder && (c.Kind == vec.Date || c.IsTimestamp()) && c.evidence.ordered:
			facts = append(facts, s.public[col].Name+": "+[...]string{dayFirst: "day first", monthFirst: "month first"}[c.order])
		}
	}
	return facts, nil
}

func (s *source) describe() string {
	l := s.layout
	if l == nil {
		return "empty"
	}
	text := l.String()
	add := func(applies bool, fact any) {
		if applies {
			text += fmt.Sprint(", ", fact)
		}
	}
	add(strings.HasSuffix(l.preamble, "\r\n"), "CRLF line ends")
	add(strings.HasSuffix(l.preamble, "\r"), "CR line ends")
	add(l.titleRows > 0, english.Plural(l.titleRows, "title row", ""))
	add(l.hasHeader, "header")
	add(!l.hasHeader, "no header")
	add(l.rowNames, "row names")
	add(s.encoding == nil, "UTF-8")
	add(s.encoding != nil, s.encoding)
	add(s.compression != "", s.compression)
	return text
}
