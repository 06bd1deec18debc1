package expr

import (
	"slices"

	"rfq/expr/kernel"
	"rfq/vec"
)

// Volatile reports whether e can give different results for equal rows.
func (e *Expr) Volatile() bool {
	return e.Any(func(part *Expr) bool { return part.Op == OpCall && part.function().volatile })
}

// MayFail reports whether some data can make e raise an error other than an
// arithmetic overflow. Such an expression must not be evaluated on rows that an
// earlier condition or join would drop.
func (e *Expr) MayFail() bool {
	return e.Any(func(part *Expr) bool {
		switch part.Op {
		case OpCast:
			return !kernel.CastIsTotal(part.Args[0].Type, part.Type) && !failsOnlyAtExtremes(part.Args[0].Type, part.Type)
		case OpCall:
			mayFail := part.function().mayFail
			return mayFail != nil && mayFail(part)
		}
		return false
	})
}

// failsOnlyAtExtremes reports whether a cast is one that only the largest numbers or farthest instants overflow.
func failsOnlyAtExtremes(from, to vec.Type) bool {
	return isExact(from) && to.Precision == vec.MaxPrecision && to.Scale >= from.Scale || isInstant(from) && isTemporal(to)
}

// NullIfNull reports whether e is NULL whenever the columns that isNull names are.
func (e *Expr) NullIfNull(isNull func(ColumnID) bool) bool {
	null := func(arg *Expr) bool { return arg.NullIfNull(isNull) }
	switch e.Op {
	case OpColumn:
		return isNull(e.Column)
	case OpConst:
		return e.Value.Null
	case OpSame, OpIsNull:
		return false
	case OpAnd, OpOr, OpCoalesce:
		return all(e.Args, null)
	case OpIn:
		return null(e.Args[0]) || all(e.Args[1:], null)
	case OpCase:
		return e.everyResult(isNull, null)
	}
	return e.strict() && slices.ContainsFunc(e.Args, null)
}

// RejectsNull reports whether e cannot be true when the columns that isNull names are NULL.
func (e *Expr) RejectsNull(isNull func(ColumnID) bool) bool { return e.never(true, isNull) }

// never reports whether the condition e cannot have that outcome when the columns are NULL.
func (e *Expr) never(outcome bool, isNull func(ColumnID) bool) bool {
	never := func(arg *Expr) bool { return arg.never(outcome, isNull) }
	switch e.Op {
	case OpConst:
		return e.Value.Null || e.Value.Bool != outcome
	case OpNot:
		return e.Args[0].never(!outcome, isNull)
	case OpAnd, OpOr:
		if (e.Op == OpAnd) == outcome {
			return slices.ContainsFunc(e.Args, never)
		}
		return all(e.Args, never)
	case OpCoalesce:
		return all(e.Args, never)
	case OpCase:
		return e.everyResult(isNull, never)
	case OpIsNull:
		return !outcome && e.Args[0].NullIfNull(isNull)
	}
	return e.NullIfNull(isNull)
}

// everyResult reports whether test holds for each result that a CASE can reach when the columns are NULL.
func (e *Expr) everyResult(isNull func(ColumnID) bool, test func(*Expr) bool) bool {
	last := len(e.Args) - 1
	for i := 0; i < last; i += 2 {
		if !test(e.Args[i+1]) && !e.Args[i].RejectsNull(isNull) {
			return false
		}
	}
	return test(e.Args[last])
}

// strict reports whether any NULL operand makes e NULL.
func (e *Expr) strict() bool {
	return e.Op == OpCast || e.Op == OpTryCast || e.Op == OpNot || e.Op.IsComparison() ||
		e.Op == OpCall && !e.function().takesNull
}

func all(exprs []*Expr, test func(*Expr) bool) bool {
	return !slices.ContainsFunc(exprs, func(e *Expr) bool { return !test(e) })
}

func isConstant(e *Expr) bool { return e.Op == OpConst }

// Cost estimates the nanoseconds that e takes per row.
func (e *Expr) Cost() float64 {
	cost := e.ownCost()
	for _, arg := range e.Args {
		cost += arg.Cost()
	}
	return cost
}

func (e *Expr) ownCost() float64 {
	const step, textStep, conversion = 1, 4, 30
	switch e.Op {
	case OpColumn, OpConst:
		return 0
	case OpCall:
		return max(e.function().cost, step)
	case OpCast, OpTryCast:
		if (e.Type.Physical() == vec.Str) != (e.Args[0].Type.Physical() == vec.Str) {
			return conversion
		}
		return step
	case OpAnd, OpOr, OpCase, OpCoalesce:
		return step * float64(len(e.Args)) / 2
	}
	cost := float64(step)
	if e.Op != OpIsNull && e.Args[0].Type.Physical() == vec.Str {
		cost = textStep
	}
	if e.Op == OpIn {
		cost *= 2
	}
	return cost
}
