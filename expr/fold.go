package expr

import (
	"errors"
	"slices"

	"rfq/vec"
)

// Evaluate computes an expression that uses no column.
func Evaluate(e *Expr) (vec.Value, error) {
	if e.Op == OpConst {
		return e.Value, nil
	}
	if len(Columns(e)) > 0 {
		return vec.Value{}, errors.New("a constant is needed here, not a column")
	}
	result, err := Compile([]*Expr{e}, nil).NewEvaluator().Eval(&vec.Batch{N: 1})
	if err != nil {
		return vec.Value{}, err
	}
	return result.Cols[0].Value(0).Owned(), nil
}

// Fold computes the constant parts of e and simplifies its logic. A part whose
// evaluation fails is left for run time, when no row may reach it.
func Fold(e *Expr) *Expr { return e.Rewrite(simplify) }

// foldConstant computes e if its operands are constants.
func foldConstant(e *Expr) *Expr {
	if e.Op == OpColumn || e.Op == OpConst || !all(e.Args, isConstant) || e.Volatile() {
		return e
	}
	value, err := Evaluate(e)
	if err != nil {
		return e
	}
	return Const(value)
}

// simplify folds e, whose operands are folded.
func simplify(e *Expr) *Expr {
	if e.strict() && slices.ContainsFunc(e.Args, (*Expr).isNullConstant) {
		return Const(vec.NullValue(e.Type))
	}
	switch e = foldConstant(e); e.Op {
	case OpAnd, OpOr:
		return simplifyConnective(e)
	case OpNot:
		return negate(e.Args[0])
	case OpCase:
		return simplifyCase(e)
	case OpCoalesce:
		return simplifyCoalesce(e)
	case OpIn:
		if len(e.Args) == 2 {
			return simplify(Test(OpEq, e.Args...))
		}
	case OpSame:
		if i := slices.IndexFunc(e.Args, (*Expr).isNullConstant); i >= 0 {
			return Test(OpIsNull, e.Args[1-i])
		}
	}
	return e
}

func simplifyConnective(e *Expr) *Expr {
	decisive := e.Op == OpOr
	var kept []*Expr
	for _, term := range e.Terms(e.Op) {
		switch {
		case term.Op == OpConst && !term.Value.Null:
			if term.Value.Bool == decisive {
				return term
			}
		case !slices.ContainsFunc(kept, term.Equal) || term.Volatile():
			kept = append(kept, term)
		}
	}
	if slices.Equal(kept, e.Args) && len(kept) > 1 {
		return e
	}
	return connect(e.Op, kept)
}

// opposites holds each comparison's negation, which is exact because NaN has its place in the order.
var opposites = [...]Op{OpEq: OpNe, OpNe: OpEq, OpLt: OpGe, OpLe: OpGt, OpGt: OpLe, OpGe: OpLt}

// negate returns NOT e, with the NOT as deep as it goes.
func negate(e *Expr) *Expr {
	switch {
	case e.Op == OpNot:
		return e.Args[0]
	case e.Op.IsComparison():
		return Test(opposites[e.Op], e.Args...)
	case e.Op == OpAnd:
		return Or(e.MapArgs(negate).Args...)
	case e.Op == OpOr:
		return And(e.MapArgs(negate).Args...)
	}
	return foldConstant(Test(OpNot, e))
}

func simplifyCase(e *Expr) *Expr {
	var kept []*Expr
	otherwise := e.Args[len(e.Args)-1]
	for i := 0; i+1 < len(e.Args); i += 2 {
		when, then := e.Args[i], e.Args[i+1]
		if when.Op != OpConst {
			kept = append(kept, when, then)
		} else if !when.Value.Null && when.Value.Bool {
			otherwise = then
			break
		}
	}
	return e.reducedTo(append(kept, otherwise))
}

func simplifyCoalesce(e *Expr) *Expr {
	kept := slices.DeleteFunc(slices.Clone(e.Args), (*Expr).isNullConstant)
	if i := slices.IndexFunc(kept, isConstant); i >= 0 {
		kept = kept[:i+1]
	}
	return e.reducedTo(kept)
}

// reducedTo returns a CASE or COALESCE with only those of its operands that matter.
func (e *Expr) reducedTo(args []*Expr) *Expr {
	switch {
	case len(args) == 0:
		return Const(vec.NullValue(e.Type))
	case len(args) == 1 && args[0].Type == e.Type:
		return args[0]
	case len(args) == len(e.Args):
		return e
	}
	return e.WithArgs(args...)
}
