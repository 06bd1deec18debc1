package optimize

import (
	"rfq/expr"
	"rfq/plan"
)

// foldConstants evaluates what needs no row, and splits conditions into their
// terms, taking out what all the branches of an OR have in common.
func (o *optimizer) foldConstants() {
	o.walk(func(n plan.Node) {
		for _, slot := range n.Expressions() {
			*slot = expr.Fold(*slot)
		}
		switch n := n.(type) {
		case *plan.Filter:
			n.Conditions = simplified(n.Conditions)
		case *plan.Join:
			n.Conditions = simplified(n.Conditions)
		}
	})
}

// simplified returns the folded terms of conditions, each once, without those that always hold.
func simplified(conditions []*expr.Expr) (terms []*expr.Expr) {
	for _, condition := range conditions {
		for _, term := range factorTerms(condition) {
			if term = expr.Fold(term); term.Op != expr.OpConst || neverHolds(term) {
				terms = addNew(terms, term.Terms(expr.OpAnd)...)
			}
		}
	}
	return terms
}

func neverHolds(e *expr.Expr) bool { return e.Op == expr.OpConst && (e.Value.Null || !e.Value.Bool) }

// addNew appends the conditions that list does not have yet.
func addNew(list []*expr.Expr, conditions ...*expr.Expr) []*expr.Expr {
conditions:
	for _, condition := range conditions {
		for _, known := range list {
			if known.Equal(condition) && !condition.Volatile() {
				continue conditions
			}
		}
		list = append(list, condition)
	}
	return list
}
