package expr

import (
	"math"
	"slices"

	"rfq/vec"
)

// NewPredicate returns the test that the condition e is true, for batches whose columns layout names.
func NewPredicate(e *Expr, layout []ColumnID) vec.Predicate {
	e = Fold(e)
	return &predicate{condition: e, layout: layout, newMatcher: planMatcher(e, layout)}
}

type predicate struct {
	condition  *Expr
	layout     []ColumnID
	newMatcher func() vec.Matcher
}

func (p *predicate) NewMatcher() vec.Matcher { return p.newMatcher() }

func (p *predicate) MayMatch(bounds []vec.Bounds) bool {
	return estimator{p.layout, bounds}.outcomes(p.condition).mayBeTrue
}

func (p *predicate) Points(col int) []vec.Value {
	const most = 256
	if points := pointsOf(p.condition, p.layout[col]); len(points) <= most {
		return points
	}
	return nil
}

func pointsOf(e *Expr, column ColumnID) (points []vec.Value) {
	switch e.Op {
	case OpAnd:
		for _, term := range e.Args {
			if own := pointsOf(term, column); own != nil && (points == nil || len(own) < len(points)) {
				points = own
			}
		}
	case OpOr:
		for _, term := range e.Args {
			own := pointsOf(term, column)
			if own == nil {
				return nil
			}
			points = append(points, own...)
		}
	case OpEq, OpSame, OpIn:
		subject, list := e.Args[0], e.Args[1:]
		if subject.Op == OpConst && len(list) == 1 {
			subject, list = list[0], e.Args[:1]
		}
		if subject.Op != OpColumn || subject.Column != column || !all(list, isPoint) {
			return nil
		}
		points = constantValues(slices.DeleteFunc(slices.Clone(list), (*Expr).isNullConstant))
		for i := range points {
			points[i].Type = subject.Type
		}
		if len(points) == 0 {
			return nil
		}
	}
	return points
}

// isPoint reports whether e is a constant that equals only values with its own bits.
func isPoint(e *Expr) bool {
	if e.Type.IsFloat() && (e.Value.F64 == 0 || math.IsNaN(e.Value.F64)) {
		return false
	}
	return e.Op == OpConst && e.Type.Kind != vec.Interval
}
