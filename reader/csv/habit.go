package csv

import (
	"math"
	"regexp"
	"strings"
	"sync"

	"rfq/vec"
)

// habit is how a column's values are usually written, learnt from one of them.
// It reads only what the reading would, and gives the same values. The zero habit reads nothing.
type habit struct {
	shape *shape
	clock *shape // the rest of a timestamp
	dated bool

	numbers numberForm
	loose   *shape // of numbers, once needed
}

// learn returns the habit that a row shows.
func (r *reading) learn(f *fields, row int, o *options) habit {
	start, end := f.span(row)
	from, to, _ := f.inner(row)
	d, text := dress{string(f.text[start:from]), string(f.text[to:end])}, vec.AsString(f.text[from:to])
	numbers := numberForm{dress: d, whole: doubleDigits, point: r.point}
	switch {
	case o.nullDigits || strings.Contains(d.prefix, "-"):
		return habit{}
	case r.Kind == vec.Date || r.Kind == vec.Timestamp || r.Kind == vec.TimestampTZ:
		return r.learnMoment(d, text, o.dateFormats)
	case r.Kind == vec.Decimal && r.Physical() == vec.I64:
		numbers.scale, numbers.whole = int(r.Scale), min(doubleDigits, int(r.Precision))-int(r.Scale)
	case r.Kind == vec.Double && len(text) <= shapeBytes:
		const leastWhole = 3 // as degrees have
		numbers.whole = min(max(strings.IndexByte(text, r.point)+1, leastWhole), doubleDigits)
		numbers.scale = doubleDigits - numbers.whole
		loose := numbers.looseShape()
		return habit{shape: loose, numbers: numbers, loose: loose}
	case r.Kind == vec.Integer:
		numbers.whole = 9 // digits that always fit
	case r.Kind != vec.BigInt, end-start > shapeBytes:
		return habit{}
	}
	return habit{shape: numbers.strictShape(), numbers: numbers}
}

// usualClock matches the time of a timestamp: what leads to it, its fraction and its zone.
var usualClock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([ T])\d\d:\d\d:\d\d(\.\d{1,6})?(Z|\+00|\+00:00)?$`)
})

func (r *reading) learnMoment(d dress, text string, formats []string) habit {
	const dateBytes, marks = len("2024-01-31"), "-/."
	if len(text) < dateBytes {
		return habit{}
	}
	var format string
	switch first, second := text[4:5], text[2:3]; {
	case strings.ContainsAny(first, marks):
		format = "%Y" + first + "%m" + first + "%d"
	case strings.ContainsAny(second, marks) && r.order == dayFirst:
		format = "%d" + second + "%m" + second + "%Y"
	case strings.ContainsAny(second, marks) && r.order == monthFirst:
		format = "%m" + second + "%d" + second + "%Y"
	default:
		return habit{}
	}
	if len(formats) > 0 && (formats[0] != format || r.Kind != vec.Date) {
		return habit{}
	}
	date := d.prefix + strings.NewReplacer("%Y", yearDigits, "%m", monthDigits, "%d", dayDigits).Replace(format)
	if r.Kind == vec.Date {
		return habit{shape: fixedShape(date+d.suffix, 0, 0, 0), dated: true}
	}
	parts := usualClock().FindStringSubmatch(text[dateBytes:])
	if parts == nil || r.zoned != (parts[3] != "") {
		return habit{}
	}
	const two = digit + digit
	date, clock, places := date+parts[1], two+":"+two+":"+two, max(len(parts[2])-1, 0)
	if places > 0 {
		clock += "." + strings.Repeat(digit, places)
	}
	if clock += parts[3] + d.suffix; len(clock) > shapeBytes {
		return habit{}
	}
	return habit{shape: fixedShape(date, 0, 0, len(clock)), clock: fixedShape(clock, 6-places, len(date), 0), dated: true}
}

// read reads len(out) fields, and reports whether any was a misfit.
func (h *habit) read(f fields, out []int64, spare *[]int64) (odd bool) {
	if odd = h.shape.read(f, out); h.dated {
		odd = daysFromDigits(out)
	}
	if h.clock != nil {
		*spare = vec.Resize(*spare, len(out))
		h.clock.read(f, *spare)
		odd = addClocks(out, *spare)
	}
	return odd
}

// toDoubles turns what read gave into doubles. Both operands are exact, so the quotient is the
// nearest double. A zero becomes a misfit, since it may have had a sign.
func (h *habit) toDoubles(out []float64, values []int64) {
	power := math.Pow10(h.numbers.scale)
	for i, value := range values {
		if out[i] = float64(value) / power; value == 0 {
			values[i] = misfit
		}
	}
}
