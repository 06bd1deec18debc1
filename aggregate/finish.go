package aggregate

import (
	"errors"
	"math"

	"rfq/vec"
)

// lastState finishes a function whose result is a column of its state.
func lastState(states []*vec.Vector, out *vec.Vector) error {
	out.Reset(out.Type, 0)
	out.Extend(states[len(states)-1])
	return nil
}

// wideAt returns a row of a Flat or Narrow column.
func wideAt(col *vec.Vector, i int) vec.Int128 {
	if col.Form == vec.Narrow {
		return vec.Widen(col.I64[i])
	}
	return col.I128[i]
}

func exactTotal(states []*vec.Vector, out *vec.Vector) error {
	sums := states[0]
	if sums.Form == vec.Narrow {
		out.ResetNarrow(out.Type, out.N)
		copy(out.I64, sums.I64)
		out.AddNulls(sums.Nulls)
		return nil
	}
	limit := vec.Pow10[vec.MaxPrecision]
	for _, sum := range sums.I128[:sums.N] {
		if out.Type.Kind == vec.Decimal && (!sum.Less(limit) || !limit.Neg().Less(sum)) {
			return errSumOverflow
		}
	}
	return lastState(states, out)
}

func floatAverage(states []*vec.Vector, out *vec.Vector) error {
	for i, n := range states[1].I64[:out.N] {
		out.F64[i] = states[0].F64[i] / float64(n)
	}
	out.AddNulls(states[0].Nulls)
	return nil
}

// exactAverage finishes a sum of that scale and a count.
func exactAverage(scale int) finisher {
	unit := math.Pow10(scale)
	return func(states []*vec.Vector, out *vec.Vector) error {
		for i, n := range states[1].I64[:out.N] {
			if sum := wideAt(states[0], i); out.Type.IsFloat() {
				out.F64[i] = sum.Float() / (float64(n) * unit)
			} else if n > 0 {
				mean, rest := sum.QuoRem(vec.Widen(n))
				out.I64[i] = int64(mean.Lo) + int64(vec.Bit(int64(rest.Lo) > n/2))
			}
		}
		out.AddNulls(states[0].Nulls)
		return nil
	}
}

// intervalTotal finishes sums of months, days and microseconds, divided by a count if there is one.
func intervalTotal(states []*vec.Vector, out *vec.Vector) error {
	out.AddNulls(states[0].Nulls)
	for i := range out.I128 {
		n := int64(1)
		if len(states) > 3 {
			n = max(states[3].I64[i], 1)
		}
		var parts [3]int64
		var carried vec.Int128
		valid := true
		for p, smallerUnits := range [...]int64{30, vec.MicrosPerDay, 0} {
			share, rest := wideAt(states[p], i).Add(carried).QuoRem(vec.Widen(n))
			part, fits := share.Narrow()
			parts[p], carried = part, vec.Mul64(int64(rest.Lo), smallerUnits)
			valid = valid && fits && (smallerUnits == 0 || part == int64(int32(part)))
		}
		var inRange bool
		if out.I128[i], inRange = vec.MakeInterval(int32(parts[0]), int32(parts[1]), parts[2]); !valid || !inRange {
			return errors.New("overflow in a sum of intervals")
		}
	}
	return nil
}
