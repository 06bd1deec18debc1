package csv

import (
	"encoding/binary"

	"rfq/vec"
)

// scratch is the working memory that the converters of one goroutine share.
type scratch struct {
	picked, oddPicked, spareRows []uint32
	values, spare                []int64
	numerals                     []numeral
	heap                         vec.Arena
}

// converter turns the fields of one column into a vector. The column's habit reads
// the usual spellings in bulk, and the reading takes the odd rows that it leaves one by one.
//
// The steps are begin, sweep until all rows are swept, and finish.
type converter struct {
	reading
	*scratch
	options *options
	habit   habit
	padded  bool // were the fields that the habit was learnt from
	wait    int  // rows to convert before another habit is tried

	in  fields
	odd []uint32
	out vec.Vector
}

func newConverter(r reading, o *options, s *scratch) converter {
	return converter{reading: r, scratch: s, options: o}
}

// convert fills c.out, and returns the first row that the reading refuses, or -1.
func (c *converter) convert(f fields) int {
	if c.Kind == vec.Varchar {
		f.strings(&c.out, c.options.nullTexts)
		return -1
	}
	c.begin(f)
	c.sweep(0, f.n)
	return c.finish()
}

func (c *converter) begin(f fields) {
	c.out.Reset(c.Type, f.n)
	if c.padded != f.padded {
		c.habit, c.padded, c.wait = habit{}, f.padded, 0
	}
	if c.in, c.odd = f, c.odd[:0]; c.habit.shape == nil {
		c.relearn(vec.Sequence(f.n))
	}
	c.wait -= f.n
}

// relearn takes up the habit of the first of the rows that starts or ends with a digit.
func (c *converter) relearn(rows []uint32) {
	const patience = 8192 // makes learning cheap beside converting
	if c.wait > 0 {
		return
	}
	c.wait = patience
	for _, row := range rows {
		if from, to, _ := c.in.inner(int(row)); from < to && (isDigit(c.in.text[from]) || isDigit(c.in.text[to-1])) {
			c.habit = c.learn(&c.in, int(row), c.options)
			return
		}
	}
}

// sweep fills the rows from first up to last that are empty or follow the habit, and lists the others.
func (c *converter) sweep(first, last int) {
	if c.Kind == vec.Boolean && len(c.options.nullTexts) == 0 {
		c.sweepBooleans(first, last)
		return
	}
	if c.habit.shape == nil {
		c.listOdd(0, vec.Sequence(last)[first:])
		return
	}
	f := c.in
	f.ends = f.ends[first*f.stride:]
	var values []int64
	if c.Kind == vec.Double {
		c.values = vec.Resize(c.values, last-first)
		values = c.values
		c.habit.read(f, values, &c.spare)
		c.habit.toDoubles(c.out.F64[first:last], values)
	} else if values = c.out.I64[first:last]; !c.habit.read(f, values, &c.spare) {
		return
	}
	c.spareRows = vec.Resize(c.spareRows, len(values))
	c.listOdd(uint32(first), c.spareRows[:selectMisfits(c.spareRows, values)])
}

// listOdd makes NULL those of the rows first+rows[i] that are empty, and lists the others.
func (c *converter) listOdd(first uint32, rows []uint32) {
	odd, text, ends, stride := c.odd, c.in.text, c.in.ends, c.in.stride
	for _, row := range rows {
		row += first
		if start, end := spanAt(ends, int(row)*stride); start != end && *byteAt(text, start) != '\r' {
			odd = append(odd, row)
			continue
		}
		if c.out.EnsureNulls()[row] = true; c.habit.shape != nil && c.Kind != vec.Double {
			c.out.I64[row] = 0 // in place of a misfit
		}
	}
	c.odd = odd
}

// sweepBooleans compares words, since a branch on the value would be a guess.
func (c *converter) sweepBooleans(first, last int) {
	const lowerCase, isTrue, isFalse = 0x20 * lowBits, 'e'<<24 | 'u'<<16 | 'r'<<8 | 't', 'e'<<32 | 's'<<24 | 'l'<<16 | 'a'<<8 | 'f'
	for row := first; row < last; row++ {
		start, end, _ := c.in.inner(row)
		word := (binary.LittleEndian.Uint64(c.in.text[end-8:]) | lowerCase) >> (64 - 8*uint64(end-start))
		if c.out.Bool[row] = word == isTrue; vec.Bit(word == isTrue)|vec.Bit(word == isFalse) == 0 {
			c.odd = append(c.odd, uint32(row))
		}
	}
}

func selectMisfits(sel []uint32, values []int64) (n int) {
	for row, value := range values {
		sel[n] = uint32(row)
		n += vec.Bit(value == misfit)
	}
	return n
}

// loosen reads those of the odd rows that are numbers with a sign or fewer places.
// If they are many, the next rows are read that way at once.
func (c *converter) loosen() {
	const few = 4 // not worth making a shape for
	h := &c.habit
	if h.shape == nil || h.dated || h.shape == h.loose || len(c.odd) <= few {
		return
	}
	if h.loose == nil {
		h.loose = h.numbers.looseShape()
	}
	c.values = vec.Resize(c.values, len(c.odd))
	h.loose.read(c.in.pick(c.odd, &c.oddPicked), c.values)
	left := 0
	for i, row := range c.odd {
		c.out.I64[row], c.odd[left] = c.values[i], row
		left += vec.Bit(c.values[i] == misfit)
	}
	if len(c.odd)-left > c.in.n/16 {
		h.shape = h.loose
	}
	c.odd = c.odd[:left]
}

// finish reads the odd rows, and returns the first that the reading refuses, or -1.
func (c *converter) finish() int {
	c.loosen()
	if len(c.odd) > c.in.n/2 {
		c.relearn(c.odd[len(c.odd)/2:])
	}
	if (c.Kind == vec.Double || c.Kind == vec.BigInt) && !c.options.nullDigits && len(c.odd) > 0 {
		c.readNumerals()
	}
	c.heap.Reset()
	for _, row := range c.odd {
		text, present := c.in.value(int(row), c.options.nullTexts, &c.heap)
		if !present {
			c.out.EnsureNulls()[row] = true
		} else if !c.store(&c.out, int(row), text, c.options.dateFormats) {
			return int(row)
		}
	}
	return -1
}
