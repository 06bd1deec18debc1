package csv

import (
	"strings"

	"rfq/vec"
)

// scratch is the working memory that the converters of one goroutine share.
type scratch struct {
	odd, picked, bared []uint32
	values, signs      []int64
	heap               vec.Arena
	shapes             map[shapeKey]*shape
}

type shapeKey struct {
	template string
	more     int
}

func (s *scratch) shape(template string, more int) *shape {
	key := shapeKey{template, more}
	if s.shapes[key] == nil {
		if s.shapes == nil {
			s.shapes = map[shapeKey]*shape{}
		}
		s.shapes[key] = newShape(template, more)
	}
	return s.shapes[key]
}

// converter turns the fields of one column into a vector. Shapes read the usual
// spellings in bulk, and the reading takes the odd rows that they leave one by one.
type converter struct {
	reading
	*scratch
	options *options
	shapes  []*shape // of a date, or of a number with each count of places from the most down
	dressed bool     // the last rows had quotes, signs or the like, so the next will too
	out     vec.Vector
}

func newConverter(r reading, o *options, s *scratch) converter {
	c := converter{reading: r, scratch: s, options: o}
	switch scale := int(r.Scale); {
	case o.nullDigits:
	case r.Kind == vec.Date && len(o.dateFormats) == 0:
		c.shapes = []*shape{s.shape("0000-00-00", 0)}
	case r.Kind == vec.BigInt:
		c.shapes = []*shape{s.shape("0", doubleDigits-1)}
	case r.Kind == vec.Decimal && r.Physical() == vec.I64 && scale < min(doubleDigits, int(r.Precision)):
		for places := scale; places >= 0; places-- {
			template := strings.TrimSuffix("0"+string(r.point)+strings.Repeat("0", places), string(r.point))
			c.shapes = append(c.shapes, s.shape(template, min(doubleDigits-places, int(r.Precision)-scale)-1))
		}
	}
	return c
}

// convert fills c.out, and returns the first row that the reading refuses, or -1.
func (c *converter) convert(f fields) int {
	if c.Kind == vec.Varchar {
		f.strings(&c.out, c.options.nullTexts)
		return -1
	}
	c.heap.Reset()
	for _, row := range c.convertUsual(f) {
		text, present := f.value(int(row), c.options.nullTexts, &c.heap)
		if !present {
			c.out.EnsureNulls()[row] = true
		} else if !c.store(&c.out, int(row), text, c.options.dateFormats) {
			return int(row)
		}
	}
	return -1
}

// convertUsual fills the rows of c.out that are empty or have a shape, and returns the others.
func (c *converter) convertUsual(f fields) (odd []uint32) {
	c.out.Reset(c.Type, f.n)
	odd = vec.Sequence(f.n)
	if len(c.shapes) == 0 {
		return odd
	}
	c.odd = vec.Resize(c.odd, f.n)
	if !c.dressed {
		if !c.readShape(0, f, c.out.I64) {
			return nil
		}
		odd = c.odd[:selectEqual(c.odd, c.out.I64, c.misfit())]
		odd = c.dropEmpty(f, odd)
	}
	for i := 0; i < len(c.shapes) && len(odd) > 0; i++ {
		before := len(odd)
		if odd = c.readBare(i, f, odd); i == 0 {
			c.dressed = c.dressed || before-len(odd) > f.n*3/4
			odd = c.dropEmpty(f, odd)
		}
	}
	return odd
}

func (c *converter) misfit() int64 {
	if c.Kind == vec.Date {
		return misfitDay
	}
	return misfit
}

// readShape reads fields of one shape, and reports whether any did not have it.
func (c *converter) readShape(i int, f fields, out []int64) (odd bool) {
	odd = c.shapes[i].read(f, out)
	if c.Kind == vec.Date {
		return daysFromDigits(out)
	}
	return odd
}

func selectEqual(sel []uint32, values []int64, x int64) int {
	n := 0
	for row, value := range values {
		sel[n] = uint32(row)
		n += vec.Bit(value == x)
	}
	return n
}

// dropEmpty makes NULL those of the rows that are empty, and returns the others.
func (c *converter) dropEmpty(f fields, rows []uint32) []uint32 {
	n := 0
	for _, row := range rows {
		if start, end := f.span(int(row)); start == end {
			c.out.EnsureNulls()[row] = true
		} else {
			c.odd[n] = row
			n++
		}
	}
	return c.odd[:n]
}

// readBare reads those of the rows that have shape i inside any quotes and sign, and returns the others.
func (c *converter) readBare(i int, f fields, rows []uint32) []uint32 {
	c.values, c.signs = vec.Resize(c.values, len(rows)), vec.Resize(c.signs, len(rows))
	values, signs := c.values, c.signs
	if c.Kind == vec.Date {
		clear(signs)
		c.readShape(i, f.bare(rows, &c.bared, nil), values)
	} else {
		c.readShape(i, f.bare(rows, &c.bared, signs), values)
	}
	n, out, odd, misfit, factor := 0, c.out.I64, c.odd, c.misfit(), int64(vec.Pow10[i].Lo)
	for j, row := range rows {
		out[row] = (values[j]*factor ^ signs[j]) - signs[j]
		odd[n] = row
		n += vec.Bit(values[j] == misfit)
	}
	return odd[:n]
}
