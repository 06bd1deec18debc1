package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
)

// outerToInner stops outer joins from making padded rows that a condition above
// would only drop, and turns scalar subqueries into joins that can be reordered.
func (o *optimizer) outerToInner() {
	for _, root := range o.q.Roots() {
		strengthenJoins(*root, nil)
	}
}

// strengthenJoins is given conditions that each of n's rows must pass to matter.
func strengthenJoins(n plan.Node, above []*expr.Expr) {
	switch n := n.(type) {
	case *plan.Filter:
		strengthenJoins(n.Input, slices.Concat(above, n.Conditions))
	case *plan.Project:
		strengthenJoins(n.Input, slices.DeleteFunc(substituteAll(above, definitions(n.Columns, n.Exprs)), isOvergrown))
	case *plan.Join:
		relaxSingle(n)
		if n.Kind == plan.Left || n.Kind == plan.Right || n.Kind == plan.Full {
			keepsLeft := n.Kind.KeepsLeft() && !rejectsPadding(above, n.Right)
			keepsRight := n.Kind.KeepsRight() && !rejectsPadding(above, n.Left)
			n.Kind = map[[2]bool]plan.JoinKind{{true, false}: plan.Left, {false, true}: plan.Right, {true, true}: plan.Full}[[2]bool{keepsLeft, keepsRight}]
		}
		// A row dropped below a side that can be padded would come back padded.
		var left, right []*expr.Expr
		if !n.Kind.KeepsRight() {
			left = above
		}
		if !n.Kind.KeepsLeft() {
			right, left = above, slices.Concat(left, n.Conditions)
		}
		if !n.Kind.KeepsRight() {
			right = slices.Concat(right, n.Conditions)
		}
		strengthenJoins(n.Left, left)
		strengthenJoins(n.Right, right)
	default:
		for _, input := range n.Inputs() {
			strengthenJoins(*input, nil)
		}
	}
}

// relaxSingle makes a scalar subquery an ordinary join where the check for a second row can be dropped or moved.
func relaxSingle(n *plan.Join) {
	switch {
	case n.Kind != plan.Single:
	case atMostOneRow(n.Right):
		n.Kind = plan.Left
	case len(n.Conditions) == 0 && !atMostOneRow(n.Left):
		n.Kind, n.Right = plan.Inner, &plan.Join{Kind: plan.Single, Left: &plan.Values{Rows: [][]*expr.Expr{{}}}, Right: n.Right}
	}
}

// rejectsPadding reports whether one of the conditions fails when all of side's columns are NULL.
func rejectsPadding(conditions []*expr.Expr, side plan.Node) bool {
	isPadded := among(side.Outputs())
	return slices.ContainsFunc(conditions, func(e *expr.Expr) bool { return e.RejectsNull(isPadded) })
}
