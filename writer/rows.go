package writer

import (
	"math"
	"slices"

	"rfq/vec"
)

// style is how a text format spells a row.
type style struct {
	before []string // each column's value
	after  string   // the last value
	null   string
	// escape appends text so that it stays one value, and only text.
	escape func(dst []byte, text string) []byte
	// bare reports whether the values of a type, as SQL spells them, need no escape.
	bare func(vec.Type) bool
	// quoteNonFinite has NaN and the infinities escaped, although other floats are bare.
	quoteNonFinite bool
}

// separated returns before for n columns.
func separated(first, between string, n int) []string {
	before := slices.Repeat([]string{between}, n)
	if n > 0 {
		before[0] = first
	}
	return before
}

// appendRow spells a row of text, such as a header.
func (s *style) appendRow(dst []byte, texts []string) []byte {
	for i, text := range texts {
		dst = s.escape(append(dst, s.before[i]...), text)
	}
	return append(dst, s.after...)
}

func isNotText(t vec.Type) bool { return t.Kind != vec.Varchar && t.Kind != vec.Blob }

// stride is the bytes that weaving moves at once. It may move more than a cell
// has, so every buffer has that much to spare.
const stride = 16

// cells is a column as text. Row i is text[bounds[c]:bounds[c+1]], where c is codes[i].
type cells struct {
	text   []byte
	bounds []int
	codes  []uint32
}

// rowFormatter is one goroutine's state for spelling batches.
type rowFormatter struct {
	columns []columnFormatter
	cells   []cells
}

func newRowFormatter(s *style, types []vec.Type) *rowFormatter {
	f := &rowFormatter{make([]columnFormatter, len(types)), make([]cells, len(types))}
	for i, t := range types {
		f.columns[i] = columnFormatter{style: s, before: s.before[i], bare: s.bare(t)}
		if i == len(types)-1 {
			f.columns[i].after = s.after
		}
	}
	return f
}

func (f *rowFormatter) append(dst []byte, b *vec.Batch) []byte {
	size := 0
	for i := range f.columns {
		size += f.columns[i].format(b.Cols[i], b.N, &f.cells[i])
	}
	at := len(dst)
	dst = slices.Grow(dst, size+stride)[:at+size+stride]
	for row := range b.N {
		for i := range f.cells {
			c := &f.cells[i]
			code := int(c.codes[row])
			from, to := c.bounds[code], c.bounds[code+1]
			if to-from <= stride {
				*(*[stride]byte)(dst[at : at+stride]) = *(*[stride]byte)(c.text[from : from+stride])
			} else {
				copy(dst[at:], c.text[from:to])
			}
			at += to - from
		}
	}
	return dst[:at]
}

// columnFormatter spells one column's values, each between before and after.
type columnFormatter struct {
	style         *style
	before, after string
	bare          bool

	rows, entries cells // entries are a dictionary's
	watch         vec.DictionaryWatch
	flat          vec.Vector
	unescaped     []byte
}

// format sets out to the n rows of v, and returns their length in bytes.
func (f *columnFormatter) format(v *vec.Vector, n int, out *cells) (size int) {
	byDictionary, fresh := f.watch.Use(v)
	if !byDictionary {
		if v.Form != vec.Narrow {
			v = v.Flat(&f.flat)
		}
		f.spell(v, n, &f.rows)
		*out = cells{f.rows.text, f.rows.bounds, vec.Sequence(n)}
		return len(out.text)
	}
	if fresh {
		f.spell(v.Dict.Values, v.Dict.Values.N, &f.entries)
	}
	*out = cells{f.entries.text, f.entries.bounds, v.Codes[:n]}
	for _, code := range out.codes {
		size += out.bounds[code+1] - out.bounds[code]
	}
	return size
}

// spell fills out's text and bounds from a Flat or Narrow vector.
func (f *columnFormatter) spell(v *vec.Vector, n int, out *cells) {
	text, bounds := out.text[:0], vec.Resize(out.bounds, n+1)
	bounds[0] = 0
	how, scale, floatBits := f.spellingOf(v), int(v.Type.Scale), 64>>vec.Bit(v.Type.Kind == vec.Float)
	for row := range n {
		text = appendShort(text, f.before)
		switch {
		case v.Nulls != nil && v.Nulls[row]:
			text = append(text, f.style.null...)
		case how == asDecimal:
			text = vec.AppendDecimal(text, v.I64[row], scale)
		case how == asText:
			text = f.style.escape(text, v.Str[row])
		case how == asDate:
			text = vec.AppendDate(text, v.I64[row])
		case how == asFloat && (!f.style.quoteNonFinite || math.Abs(v.F64[row]) <= math.MaxFloat64):
			text = vec.AppendFloat(text, v.F64[row], floatBits)
		case how == asBare:
			text = vec.AppendText(text, v, row)
		default:
			f.unescaped = vec.AppendText(f.unescaped[:0], v, row)
			text = f.style.escape(text, vec.AsString(f.unescaped))
		}
		text = appendShort(text, f.after)
		bounds[row+1] = len(text)
	}
	out.text, out.bounds = slices.Grow(text, stride), bounds
}

// spelling is the same for a whole vector, so the branches on it cost nothing.
type spelling uint8

const (
	asDecimal spelling = iota // or integer, in I64
	asText
	asDate
	asBare
	asFloat
	asEscaped
)

func (f *columnFormatter) spellingOf(v *vec.Vector) spelling {
	switch t := v.Type; {
	case t.Kind == vec.Varchar:
		return asText
	case !f.bare:
		return asEscaped
	case t.IsFloat():
		return asFloat
	case t.IsNumber() && v.Stored() == vec.I64:
		return asDecimal
	case t.Kind == vec.Date:
		return asDate
	}
	return asBare
}

// appendShort spares the usual separators a call to copy them.
func appendShort(dst []byte, s string) []byte {
	switch len(s) {
	case 0:
		return dst
	case 1:
		return append(dst, s[0])
	}
	return append(dst, s...)
}
