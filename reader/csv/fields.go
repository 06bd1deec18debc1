package csv

import (
	"slices"
	"strings"
	"unsafe"

	"rfq/vec"
)

// fields is some rows of one column, as they stand in a chunk's text.
type fields struct {
	chunk  *chunk
	text   []byte
	ends   []uint32 // row r lies between text[ends[r*stride]] and text[ends[r*stride+1]]
	stride int
	n      int
	quote  byte
	padded bool
}

// column returns n rows of the table's column col, from row first on, and whether the file has that column.
func (c *chunk) column(col, first, n int) (fields, bool) {
	l := c.source.layout
	field, ok := l.fieldOf[col]
	if !ok {
		return fields{}, false
	}
	return fields{
		chunk: c, text: c.text, ends: c.ends[first*c.stride+field:], stride: c.stride, n: n,
		quote: l.quote, padded: l.padded && field > 0,
	}, true
}

// span returns where a row lies in the text, with any padding, quotes and carriage return.
func (f *fields) span(row int) (start, end uint32) {
	pair := f.ends[row*f.stride:][:2]
	return pair[0] + 1, pair[1]
}

// pick returns the given rows, whose positions it keeps in buffer.
func (f fields) pick(rows []uint32, buffer *[]uint32) fields {
	if len(rows) == f.n {
		return f
	}
	pairs := vec.Resize(*buffer, 2*len(rows))
	for i, row := range rows {
		start, end := spanAt(f.ends, int(row)*f.stride)
		pairs[2*i], pairs[2*i+1] = start-1, end
	}
	*buffer, f.ends, f.stride, f.n = pairs, pairs, 2, len(rows)
	return f
}

// byteAt is text[at] with no bounds check, for positions that come from the index.
func byteAt(text []byte, at uint32) *byte {
	return (*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(text)), at))
}

// spanAt is span with no bounds check, for the row whose place in ends is at.
func spanAt(ends []uint32, at int) (start, end uint32) {
	pair := (*[2]uint32)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(ends)), 4*at))
	return pair[0] + 1, pair[1]
}

// inner returns where a row's value lies, inside any quotes, and 1 if it has quotes.
func (f *fields) inner(row int) (start, end, quoted uint32) {
	start, end = f.span(row)
	end -= uint32(vec.Bit(f.text[end-1] == '\r'))
	if f.padded {
		start = uint32(skipSpaces(f.text[:end], int(start)))
	}
	quoted = uint32(vec.Bit(f.text[start] == f.quote))
	return start + quoted, end - quoted, quoted
}

// value returns a row's text, which heap holds if the chunk cannot, and whether it is not NULL.
func (f *fields) value(row int, nullTexts []string, heap *vec.Arena) (string, bool) {
	start, end, quoted := f.inner(row)
	text := vec.AsString(f.text[start:end])
	if quoted != 0 && f.chunk.doubled {
		text = undouble(text, f.quote, heap)
	}
	return text, (text != "" || quoted != 0) && !slices.Contains(nullTexts, text)
}

// undouble halves each pair of quotes in text.
func undouble(text string, quote byte, heap *vec.Arena) string {
	at := strings.IndexByte(text, quote)
	if at < 0 {
		return text
	}
	out := heap.Alloc(len(text))[:0]
	for ; at >= 0; at = strings.IndexByte(text, quote) {
		out, text = append(out, text[:at+1]...), text[at+2:]
	}
	return vec.AsString(append(out, text...))
}

// strings fills out with the rows as text, pointing into the chunk wherever it can.
func (f *fields) strings(out *vec.Vector, nullTexts []string) {
	out.Reset(vec.Varchar.Type(), f.n)
	if f.padded || len(nullTexts) > 0 {
		nulls, heap := out.EnsureNulls(), out.Heap()
		for row := range out.Str {
			text, present := f.value(row, nullTexts, heap)
			out.Str[row], nulls[row] = text, !present
		}
		if !vec.AnyTrue(nulls) {
			out.Nulls = nil
		}
		return
	}
	if pointInto(out.Str, f.text, f.ends, f.stride, f.quote) {
		nulls := out.EnsureNulls()
		for row, text := range out.Str {
			start, _ := f.span(row)
			nulls[row] = vec.Bit(text == "")&vec.Bit(f.text[start] != f.quote) != 0
		}
	}
	if f.chunk.doubled {
		for row, text := range out.Str {
			if start, _ := f.span(row); f.text[start] == f.quote {
				out.Str[row] = undouble(text, f.quote, out.Heap())
			}
		}
	}
}

// pointInto sets each string to what lies inside its field's quotes, and reports whether any is empty.
func pointInto(out []string, text []byte, ends []uint32, stride int, quote byte) (empty bool) {
	var lessOne uint32
	for row := range out {
		start, end := spanAt(ends, row*stride)
		end -= uint32(vec.Bit(*byteAt(text, end-1) == '\r'))
		quoted := uint32(vec.Bit(*byteAt(text, start) == quote))
		length := end - start - 2*quoted
		lessOne |= length - 1
		out[row] = unsafe.String(byteAt(text, start+quoted), length)
	}
	return int32(lessOne) < 0
}
