package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

func anyNode(n plan.Node, test func(plan.Node) bool) bool {
	return test(n) || slices.ContainsFunc(n.Inputs(), func(input *plan.Node) bool { return anyNode(*input, test) })
}

// isVolatile reports whether one of n's own expressions is.
func isVolatile(n plan.Node) bool { return slices.ContainsFunc(plan.Uses(n), (*expr.Expr).Volatile) }

func atMostOneRow(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Filter, *plan.Project, *plan.Sort, *plan.Window:
		return atMostOneRow(*n.Inputs()[0])
	case *plan.Limit:
		return n.Count == 0 || n.Count == 1 || atMostOneRow(n.Input)
	case *plan.Aggregate:
		return isUngrouped(n)
	case *plan.Values:
		return len(n.Rows) <= 1
	}
	return false
}

func isUngrouped(n *plan.Aggregate) bool { return len(n.Keys) == 0 && n.Sets == nil }

func usesOnly(e *expr.Expr, columns []expr.ColumnID) bool {
	return !slices.ContainsFunc(expr.Columns(e), func(id expr.ColumnID) bool { return !slices.Contains(columns, id) })
}

// factorTerms splits a condition at its ANDs, taking what all branches of an OR
// have in common as terms of their own.
func factorTerms(condition *expr.Expr) []*expr.Expr {
	var terms []*expr.Expr
	for _, term := range condition.Terms(expr.OpAnd) {
		branches := term.Terms(expr.OpOr)
		common := branches[0].Terms(expr.OpAnd)
		for _, branch := range branches[1:] {
			others := branch.Terms(expr.OpAnd)
			common = slices.DeleteFunc(common, func(e *expr.Expr) bool { return e.Volatile() || !slices.ContainsFunc(others, e.Equal) })
		}
		if len(branches) == 1 || len(common) == 0 {
			terms = append(terms, term)
			continue
		}
		implied := false // by the common terms, if a branch has no others
		for i, branch := range branches {
			rest := slices.DeleteFunc(branch.Terms(expr.OpAnd), func(e *expr.Expr) bool { return slices.ContainsFunc(common, e.Equal) })
			branches[i], implied = expr.And(rest...), implied || len(rest) == 0
		}
		if terms = append(terms, common...); !implied {
			terms = append(terms, expr.Or(branches...))
		}
	}
	return terms
}

func filtered(n plan.Node, conditions []*expr.Expr) plan.Node {
	if len(conditions) == 0 {
		return n
	}
	return &plan.Filter{Input: n, Conditions: conditions}
}

// extended returns n with further columns.
func extended(q *plan.Query, n plan.Node, columns []expr.ColumnID, exprs ...*expr.Expr) plan.Node {
	if len(columns) == 0 {
		return n
	}
	outputs := n.Outputs()
	return &plan.Project{Input: n, Columns: slices.Concat(outputs, columns), Exprs: slices.Concat(q.Refs(outputs), exprs)}
}

// equalsMayDiffer reports whether an expression can tell two equal values of t apart: 0 and -0, or a month and 30 days.
func equalsMayDiffer(t vec.Type) bool { return t.IsFloat() || t.Kind == vec.Interval }

// maySplitEquals reports whether e may differ between rows whose columns are equal.
func maySplitEquals(e *expr.Expr) bool {
	return e.Any(func(part *expr.Expr) bool {
		compares := part.Op.IsComparison() || part.Op == expr.OpSame || part.Op == expr.OpIn || part.Op == expr.OpIsNull
		return !compares && slices.ContainsFunc(part.Args, func(arg *expr.Expr) bool { return arg.Op == expr.OpColumn && equalsMayDiffer(arg.Type) })
	})
}
