package aggregate

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"

	"rfq/vec"
)

// eachList calls f with each list that has rows, and makes the other results NULL.
func eachList(lists, out *vec.Vector, f func(i int, rows string)) {
	nulls := out.EnsureNulls()
	for i, rows := range lists.Str[:out.N] {
		if nulls[i] = rows == ""; !nulls[i] {
			f(i, rows)
		}
	}
}

// rankedValue is a row of a list whose operands are a rank and a value.
type rankedValue struct{ rank, value string }

func decodeRanked(into []rankedValue, rows string, stored vec.Physical) []rankedValue {
	for into = into[:0]; rows != ""; {
		var row rankedValue
		row.rank, rows = cutOperand(rows, vec.Str)
		row.value, rows = cutOperand(rows, stored)
		into = append(into, row)
	}
	return into
}

// joinTexts finishes string_agg.
func joinTexts(separator string) finisher {
	return func(states []*vec.Vector, out *vec.Vector) error {
		var rows []rankedValue
		var joined []byte
		eachList(states[0], out, func(i int, list string) {
			rows, joined = decodeRanked(rows, list, vec.Str), joined[:0]
			slices.SortFunc(rows, func(a, b rankedValue) int { return strings.Compare(a.rank, b.rank) })
			for _, row := range rows {
				joined = append(append(joined, separator...), row.value...)
			}
			out.Str[i] = out.Heap().Copy(vec.AsString(joined[len(separator):]))
		})
		return nil
	}
}

// mostFrequent finishes mode.
func mostFrequent(states []*vec.Vector, out *vec.Vector) error {
	type tally struct {
		rankedValue // with the value's first rank
		count       int
	}
	var tallies []tally
	values := orderedVector(out)
	eachList(states[0], out, func(i int, list string) {
		places := map[string]int{}
		for tallies = tallies[:0]; list != ""; {
			var row rankedValue
			row.rank, list = cutOperand(list, vec.Str)
			row.value, list = cutOperand(list, values.Stored())
			if place, known := places[row.value]; known {
				tallies[place].count++
				tallies[place].rank = min(tallies[place].rank, row.rank)
			} else {
				places[row.value], tallies = len(tallies), append(tallies, tally{row, 1})
			}
		}
		best := slices.MinFunc(tallies, func(a, b tally) int { return cmp.Or(b.count-a.count, strings.Compare(a.rank, b.rank)) })
		switch values.Stored() {
		case vec.I64:
			copy(vec.RawBytes(values.I64[i:]), best.value)
		case vec.I128:
			copy(vec.RawBytes(values.I128[i:]), best.value)
		default:
			values.Str[i] = best.value
		}
	})
	fromOrdered(values, out)
	return nil
}

// quantile is a place among sorted values.
type quantile struct {
	fraction   float64 // from the top if negative
	continuous bool
}

// locate returns the places, among n ascending values, of the two between which
// the quantile lies, and how far it is from the first toward the second.
func (q quantile) locate(n int) (first, second int, toward float64) {
	if q.continuous {
		whole, part := math.Modf(float64(n-1) * math.Abs(q.fraction))
		first, second, toward = int(whole), int(whole)+vec.Bit(part > 0), part
	} else {
		const roundingError = 1 - 1e-15 // 0.07 * 100 is to be 7
		first = max(int(math.Ceil(float64(n)*math.Abs(q.fraction)*roundingError))-1, 0)
		second = first
	}
	if q.fraction < 0 {
		return n - 1 - first, n - 1 - second, toward
	}
	return first, second, toward
}

// finish finishes lists of values in ordered form.
func (q quantile) finish(states []*vec.Vector, out *vec.Vector) error {
	var ints []int64
	var wide []vec.Int128
	var texts []string
	first, second, toward := orderedVector(out), orderedVector(out), make([]float64, out.N)
	eachList(states[0], out, func(i int, list string) {
		switch first.Stored() {
		case vec.I64:
			ints = decodeNumbers(ints, list, vec.I64)
			first.I64[i], second.I64[i], toward[i] = selectQuantile(q, ints)
		case vec.I128:
			wide = decodeNumbers(wide, list, vec.I128)
			slices.SortFunc(wide, vec.Int128.Compare)
			a, b, part := q.locate(len(wide))
			first.I128[i], second.I128[i], toward[i] = wide[a], wide[b], part
		default:
			for texts = texts[:0]; list != ""; {
				texts = append(texts, "")
				texts[len(texts)-1], list = cutOperand(list, vec.Str)
			}
			first.Str[i], _, _ = selectQuantile(q, texts)
		}
	})
	interpolate(first, second, toward, out)
	return nil
}

func decodeNumbers[T int64 | vec.Int128](into []T, list string, stored vec.Physical) []T {
	into = vec.Resize(into, len(list)/stored.Width())
	copy(vec.RawBytes(into), list)
	return into
}

func selectQuantile[T int64 | string](q quantile, values []T) (first, second T, toward float64) {
	a, b, toward := q.locate(len(values))
	selectNth(values, a)
	switch {
	case b > a:
		return values[a], slices.Min(values[b:]), toward
	case b < a:
		return values[a], slices.Max(values[:a]), toward
	}
	return values[a], values[a], 0
}

// selectNth moves values so that none before the nth is greater than it, and none after it less.
func selectNth[T int64 | string](values []T, nth int) {
	const few = 12
	for tries := 2 * bits.Len(uint(len(values))); len(values) > few && tries > 0; tries-- {
		a, b, c := values[len(values)/4], values[len(values)/2], values[len(values)*3/4]
		pivot := max(min(a, b), min(max(a, b), c))
		split := 0
		for i, x := range values {
			values[i], values[split] = values[split], x
			split += vec.Bit(x < pivot)
		}
		if nth < split {
			values = values[:split]
			continue
		}
		if split == 0 { // the pivot is the least: split off its equals
			for i, x := range values {
				values[i], values[split] = values[split], x
				split += vec.Bit(x == pivot)
			}
			if nth < split {
				return
			}
		}
		values, nth = values[split:], nth-split
	}
	slices.Sort(values)
}

// interpolate fills out, whose NULLs are set, with values between two in ordered form.
func interpolate(first, second *vec.Vector, toward []float64, out *vec.Vector) {
	fromOrdered(first, out)
	for i, part := range toward {
		switch {
		case part == 0:
		case out.Type.IsFloat():
			if a, b := out.F64[i], orderedFloat(second.I64[i]); a != b {
				out.F64[i] = a*(1-part) + b*part
			}
			if out.Type.Kind == vec.Float {
				out.F64[i] = float64(float32(out.F64[i]))
			}
		case out.Type.Kind == vec.Interval:
			micros := int64(between(vec.Widen(first.I128[i].Hi), vec.Widen(second.I128[i].Hi), part, true).Lo)
			out.I128[i], _ = vec.MakeInterval(0, int32(micros/vec.MicrosPerDay), micros%vec.MicrosPerDay)
		case out.Stored() == vec.I128:
			out.I128[i] = between(first.I128[i], second.I128[i], part, false)
		default:
			out.I64[i] = int64(between(vec.Widen(first.I64[i]), vec.Widen(second.I64[i]), part, out.Type.Kind != vec.Decimal).Lo)
		}
	}
}

// between returns a + (b-a)*part, to the nearest integer or else toward zero.
func between(a, b vec.Int128, part float64, nearest bool) vec.Int128 {
	const fractionBits = 53
	unit, weight := vec.Widen(1<<fractionBits), vec.Widen(int64(math.Round(part*(1<<fractionBits))))
	// Each end is split into whole units and a rest, so that no product overflows.
	var whole, rest vec.Int128
	for _, end := range [...][2]vec.Int128{{a, unit.Sub(weight)}, {b, weight}} {
		units, left := end[0].QuoRem(unit)
		units, _ = units.MulChecked(end[1])
		left, _ = left.MulChecked(end[1])
		whole, rest = whole.Add(units), rest.Add(left)
	}
	carry, rest := rest.QuoRem(unit)
	whole = whole.Add(carry)
	fraction := rest.Float() / unit.Float()
	switch {
	case nearest:
		return whole.Add(vec.Widen(int64(math.Round(fraction))))
	case fraction > 0 && whole.Hi < 0:
		return whole.Add(vec.Widen(1))
	case fraction < 0 && (vec.Int128{}).Less(whole):
		return whole.Sub(vec.Widen(1))
	}
	return whole
}
