package expr

import (
	"slices"
	"strings"

	"rfq/expr/kernel"
	"rfq/vec"
)

// estimator works out what an expression can be on rows within the bounds of its columns.
type estimator struct {
	layout  []ColumnID
	columns []vec.Bounds
}

// outcomes is what a condition can be, apart from NULL.
type outcomes struct{ mayBeTrue, mayBeFalse bool }

func (o outcomes) negated() outcomes { return outcomes{o.mayBeFalse, o.mayBeTrue} }

func (o outcomes) or(p outcomes) outcomes {
	return outcomes{o.mayBeTrue || p.mayBeTrue, o.mayBeFalse && p.mayBeFalse}
}

func (s estimator) outcomes(e *Expr) outcomes {
	result := outcomes{mayBeFalse: true}
	switch e.Op {
	case OpNot:
		return s.outcomes(e.Args[0]).negated()
	case OpOr:
		for _, term := range e.Args {
			result = result.or(s.outcomes(term))
		}
		return result
	case OpAnd:
		for _, term := range e.Args {
			result = result.or(s.outcomes(term).negated())
		}
		return result.negated()
	case OpIn:
		subject := s.bounds(e.Args[0])
		for _, item := range e.Args[1:] {
			if result = result.or(compareBounds(OpEq, subject, s.bounds(item))); result.mayBeTrue && subject.Min != subject.Max {
				break
			}
		}
		return result
	case OpIsNull:
		subject := s.bounds(e.Args[0])
		return outcomes{subject.MayBeNull, subject.MayBeValue}
	case OpSame:
		a, b := s.bounds(e.Args[0]), s.bounds(e.Args[1])
		return outcomes{a.MayBeNull && b.MayBeNull || compareBounds(OpEq, a, b).mayBeTrue, true}
	}
	switch {
	case e.Op.IsComparison():
		return compareBounds(e.Op, s.bounds(e.Args[0]), s.bounds(e.Args[1]))
	case e.Name == "like" && all(e.Args[1:], isConstant):
		return likeOutcomes(s.bounds(e.Args[0]), e.Args[1:])
	}
	return compareBounds(OpEq, s.bounds(e), vec.BoolValue(true).Bounds())
}

func compareBounds(op Op, a, b vec.Bounds) outcomes {
	if !a.MayBeValue || !b.MayBeValue {
		return outcomes{}
	}
	// order compares a least value with a greatest, of which an unknown one is as far out as can be.
	order := func(least, greatest vec.Value) int {
		if least.Null || greatest.Null {
			return -1
		}
		return least.Compare(greatest)
	}
	ab, ba := order(a.Min, b.Max), order(b.Min, a.Max)
	switch op {
	case OpLt:
		return outcomes{ab < 0, ba <= 0}
	case OpGt:
		return outcomes{ba < 0, ab <= 0}
	case OpEq:
		return outcomes{ab <= 0 && ba <= 0, ab < 0 || ba < 0}
	}
	return compareBounds(opposites[op], a, b).negated()
}

func likeOutcomes(text vec.Bounds, constants []*Expr) outcomes {
	var escape string
	if len(constants) > 1 {
		escape = constants[1].Value.Str
	}
	result := outcomes{text.MayBeValue, text.MayBeValue}
	if pattern, err := kernel.CompilePattern(constants[0].Value.Str, escape); err == nil {
		prefix := pattern.Prefix()
		before := !text.Max.Null && text.Max.Str < prefix
		after := !text.Min.Null && text.Min.Str > prefix && !strings.HasPrefix(text.Min.Str, prefix)
		result.mayBeTrue = result.mayBeTrue && !before && !after
	}
	return result
}

func (s estimator) bounds(e *Expr) vec.Bounds {
	switch e.Op {
	case OpColumn:
		return s.columns[slices.Index(s.layout, e.Column)]
	case OpConst:
		return e.Value.Bounds()
	}
	result := vec.Unbounded(e.Type)
	varying := slices.IndexFunc(e.Args, func(arg *Expr) bool { return arg.Op != OpConst })
	if varying < 0 || !all(e.Args[varying+1:], isConstant) || !e.strict() || e.Volatile() {
		return result
	}
	operand := s.bounds(e.Args[varying])
	result.MayBeValue = operand.MayBeValue
	if operand.MayBeValue && (e.isMonotone() || isSingle(operand)) {
		result.Min, result.Max = e.at(varying, operand.Min), e.at(varying, operand.Max)
	}
	return result
}

// isSingle reports whether bounds admit one value at most, and that in one spelling.
func isSingle(b vec.Bounds) bool {
	return !b.Min.Null && b.Min == b.Max && isPoint(Const(b.Min))
}

// isMonotone reports whether e never falls as its one varying operand rises.
func (e *Expr) isMonotone() bool {
	switch e.Op {
	case OpCast, OpTryCast:
		from, to := e.Args[0].Type, e.Type
		return from.IsNumber() && to.IsNumber() || isInstant(from) && isInstant(to)
	case OpCall:
		monotone := e.function().monotone
		return monotone != nil && monotone(e)
	}
	return false
}

// at returns e's value with operand i at a bound, or NULL if that is unknown.
func (e *Expr) at(i int, bound vec.Value) vec.Value {
	args := slices.Clone(e.Args)
	args[i] = Const(bound)
	if value, err := Evaluate(e.WithArgs(args...)); err == nil {
		return value
	}
	return vec.NullValue(e.Type)
}
