package aggregate

import (
	"rfq/expr"
	"rfq/vec"
)

// Quantile is a call that picks from sorted values, for a user who can find those itself.
type Quantile struct{ quantile }

// QuantileOf reports whether a call is a quantile of its first operand, with repeats counted.
func QuantileOf(call *expr.Aggregate) (Quantile, bool) {
	if !isQuantile(call) || call.Distinct {
		return Quantile{}, false
	}
	return Quantile{quantileOf(call)}, true
}

// Locate returns the places, among n ascending values, of the two between which
// the quantile lies, and how far it is from the first toward the second.
func (q Quantile) Locate(n int) (first, second int, toward float64) { return q.locate(n) }

// Interpolate fills out, whose NULLs are set, from the Flat values at the places that Locate gave.
func (Quantile) Interpolate(first, second *vec.Vector, toward []float64, out *vec.Vector) {
	if f := orderedForm(out.Type); f != asIs {
		var ordered [2]vec.Vector
		f.convert(first, &ordered[0])
		f.convert(second, &ordered[1])
		first, second = &ordered[0], &ordered[1]
	}
	interpolate(first, second, toward, out)
}
