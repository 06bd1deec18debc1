package csv

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"rfq/vec"
)

// margin is the bytes before a chunk's text, so that two shapes may read back from any field's end.
const margin = 2 * shapeBytes

// chunk is a stretch of one file's text, and the index of the whole rows in it.
type chunk struct {
	source *source
	buffer []byte // the margin, then the text
	origin int64  // of the text in the file
	final  bool   // the text reaches the end of the file

	// Field i of row r lies between text[ends[r*stride+i]] and text[ends[r*stride+i+1]].
	text         []byte
	ends         []uint32
	stride, rows int
	from, next   int       // the part of buffer that was indexed
	doubled      bool      // a field may have doubled quotes
	foreign      []stretch // of buffer: the rest of the rows is ASCII
	bareRows     int       // left out at the end of the file

	marked    []uint32
	rewritten rewritten
	rowStarts []uint32 // in buffer, if the rows were rewritten
}

type stretch struct{ from, to int }

// reset empties c, for the text of a file from origin on.
func (c *chunk) reset(s *source, origin int64) {
	c.source, c.origin, c.final, c.rows = s, origin, false, 0
	c.buffer = append(c.buffer[:0], make([]byte, margin)...)
}

// offsetOf returns where buffer[at] is in the file.
func (c *chunk) offsetOf(at int) int64 { return c.origin + int64(at-margin) }

// end returns where the text ends in the file.
func (c *chunk) end() int64 { return c.offsetOf(len(c.buffer)) }

// wasRewritten reports whether the indexed rows are a copy, and not in buffer.
func (c *chunk) wasRewritten() bool { return len(c.rowStarts) > 0 }

// placeOf returns where a row starts.
func (c *chunk) placeOf(row int) place {
	if c.wasRewritten() {
		return place{c.source, c.offsetOf(int(c.rowStarts[row]))}
	}
	return place{c.source, c.offsetOf(int(c.ends[row*c.stride]) + 1)}
}

func (c *chunk) faultAt(at int, err error) error { return &fault{place{c.source, c.offsetOf(at)}, err} }

// index finds the whole rows from start on, which it takes for the start of one,
// and returns where they end. Rows of bare separators at the end are left for the
// next chunk, since only the end of the file shows that they are not data.
func (c *chunk) index(start int64) (next int64, err error) {
	l := c.source.layout
	c.from, c.rows, c.bareRows, c.rowStarts = int(start-c.origin)+margin, 0, 0, c.rowStarts[:0]
	text := c.buffer
	if !c.final { // cut at the last line end that is sure to be whole
		text = text[:c.from+lastLineStart(bytes.TrimSuffix(text[c.from:], []byte{'\r'}))]
	}
	if l.width > 1 && (c.final || len(text)-c.from < maxRowBytes/2) {
		end, rows := l.trimBareRows(text[c.from:])
		text, c.bareRows = text[:c.from+end], rows*vec.Bit(c.final)
	}
	if c.next = c.from; len(text) > c.from && !c.mark(text) {
		err = c.rewrite(len(text))
	}
	if c.final {
		return c.end(), err
	}
	return c.offsetOf(c.next), err
}

// lastLineStart returns the position after the last line end in text, or 0.
func lastLineStart(text []byte) int {
	at := len(text)
	for at > 0 && !isLineEnd(text[at-1]) {
		at--
	}
	return at
}

// mark indexes the rows in place, and reports whether they are regular enough for that.
func (c *chunk) mark(text []byte) bool {
	l := c.source.layout
	if c.final && !isLineEnd(text[len(text)-1]) {
		text = append(text, '\n')
	}
	if text[len(text)-1] != '\n' || text[c.from-1] == '\r' || !l.suitsMarker(text[c.from:]) {
		return false
	}
	m := marker{separator: uint64(l.separator[0]), quote: uint64(l.quote), afterBound: 1}
	long := len(text)-c.from >= leastSplitBytes/2
	c.marked, c.foreign = append(c.marked[:0], uint32(c.from-1)), c.foreign[:0]
	stride, rows := l.width, 0
	for at := c.from; at < len(text); {
		if c.marked, at = m.appendEnds(c.marked, text, at, long); m.irregular != 0 {
			return false
		}
		c.foreign = m.appendForeign(c.foreign, at)
		if rows == 0 && len(c.marked) > l.width && text[c.marked[l.width]] != '\n' {
			stride = l.width + 1
		}
		// Every line must end a row, and every row a line.
		whole := (len(c.marked) - 1) / stride
		if whole != int(m.lines) || !endsLines(text, c.marked[rows*stride:], stride) {
			return false
		}
		rows = whole
	}
	if c.final && m.inside != 0 || stride > l.width && !endsBlank(text, c.marked, stride) {
		return false
	}
	c.text, c.ends, c.stride, c.rows, c.next = text, c.marked, stride, rows, int(c.marked[rows*stride])+1
	c.doubled = m.doubled != 0
	return true
}

// endsLines reports whether every stride-th field ends a line.
func endsLines(text []byte, ends []uint32, stride int) bool {
	var other byte
	for i := stride; i < len(ends); i += stride {
		other |= *byteAt(text, ends[i]) ^ '\n'
	}
	return other == 0
}

// endsBlank reports whether every stride-th field is empty.
func endsBlank(text []byte, ends []uint32, stride int) bool {
	for i := stride; i < len(ends); i += stride {
		if at := skipSpaces(text, int(ends[i-1])+1); !isLineEnd(text[at]) {
			return false
		}
	}
	return true
}

// rewrite indexes a copy of the rows that start before buffer[to], made one field at a time.
func (c *chunk) rewrite(to int) error {
	out := &c.rewritten
	out.reset()
	for c.next < to {
		ends := len(out.ends)
		next, kept, err := c.source.layout.appendTableRow(out, c.buffer, c.next, c.final)
		if errors.Is(err, errIncomplete) {
			break
		}
		if err != nil {
			return c.faultAt(next, err)
		}
		if kept {
			c.rowStarts = append(c.rowStarts, uint32(c.next))
		} else {
			out.truncate(ends)
		}
		c.next = next
	}
	c.text, c.ends, c.stride, c.rows = out.text, out.ends, c.source.layout.width, len(c.rowStarts)
	c.doubled, c.foreign = false, append(c.foreign[:0], stretch{c.from, c.next})
	return nil
}

// appendTableRow is appendRow for a row below the header: it leaves exactly the
// table's number of fields, unless the line is one to leave out.
func (l *layout) appendTableRow(out *rewritten, text []byte, from int, final bool) (next int, kept bool, err error) {
	if text[from] == l.comment {
		next, err = skipLine(text, from, final)
		return next, false, err
	}
	first := len(out.ends)
	if next, err = l.appendRow(out, text, from, final); err != nil {
		return next, false, err
	}
	switch count := len(out.ends) - first; {
	case count == l.width:
	case count == 1 && len(bytes.TrimSpace(out.field(first))) == 0:
		return next, false, nil
	case count == l.width+1 && l.isBlank(out.field(first+l.width)):
		out.truncate(first + l.width)
	case count < l.width && l.padsRows:
		for range l.width - count {
			out.endField()
		}
	case count < l.width:
		return from, false, fmt.Errorf("this row has %d of the table's %d fields: %s; null_padding=true reads the missing ones as NULL",
			count, l.width, excerpt(string(bytes.TrimRight(text[from:next], "\r\n"))))
	default:
		return from, false, fmt.Errorf("this row has %d fields, but the table has %d; quote a field that holds %q, or give delim, skip or names",
			count, l.width, l.separator)
	}
	return next, true, nil
}

// grow makes room for n more bytes of text and a line end, and returns that room.
func (c *chunk) grow(n int) []byte {
	c.buffer = slices.Grow(c.buffer, n+1)
	return c.buffer[len(c.buffer) : len(c.buffer)+n]
}

// guessRowStart returns where the row that holds the byte at offset probably starts.
func (c *chunk) guessRowStart(offset int64) int64 {
	d := &c.source.layout.dialect
	text, at := c.buffer[margin:], int(offset-c.origin)
	inside := d.seemsQuoted(text, at)
	for ; at > 0; at-- {
		before := text[at-1]
		if !inside && (before == '\n' || before == '\r' && at < len(text) && text[at] != '\n') {
			break
		}
		inside = inside != (before == d.quote)
	}
	return c.origin + int64(at)
}

// seemsQuoted guesses whether text[at] is inside quotes, by counting them up to one that must open a field.
func (d *dialect) seemsQuoted(text []byte, at int) bool {
	const lookAhead = 8 << 10
	text = text[:min(len(text), at+lookAhead)]
	delimits := func(c byte) bool { return c == d.separator[0] || isLineEnd(c) }
	for inside := false; ; inside, at = !inside, at+1 {
		skip := bytes.IndexByte(text[at:], d.quote)
		if at += skip; skip < 0 || at+1 == len(text) {
			return false
		}
		if at > 0 && delimits(text[at-1]) && !delimits(text[at+1]) {
			return inside
		}
	}
}
