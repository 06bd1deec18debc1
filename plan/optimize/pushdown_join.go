package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// pushJoin is push for a join.
func (o *optimizer) pushJoin(n *plan.Join, where []*expr.Expr) plan.Node {
	if n.Kind == plan.Right {
		n.Flip()
	}
	where, lost, values := o.simplifyByUse(n, where)
	left, right := n.Left.Outputs(), n.Right.Outputs()
	onLeft := func(e *expr.Expr) bool { return usesOnly(e, left) && !e.Volatile() }
	onRight := func(e *expr.Expr) bool { return usesOnly(e, right) && !e.Volatile() }

	var toLeft, toRight, above []*expr.Expr
	switch n.Kind {
	case plan.Inner:
		all := derive(addNew(n.Conditions, where...), left, right)
		toLeft, all = partition(all, onLeft)
		toRight, n.Conditions = partition(all, onRight)
	case plan.Full:
		above = where
	default:
		toLeft, above = partition(where, onLeft)
		// A right row matters only if it can match a left row that is kept.
		toRight, _ = partition(derive(slices.Concat(n.Conditions, toLeft), left, right), func(e *expr.Expr) bool {
			return onRight(e) && (len(expr.Columns(e)) > 0 || slices.Contains(n.Conditions, e))
		})
		_, n.Conditions = partition(n.Conditions, onRight)
		for _, condition := range above {
			toLeft = addNew(toLeft, impliedOn(condition, left)...)
		}
		if n.Kind == plan.Semi {
			var leftOnly []*expr.Expr
			leftOnly, n.Conditions = partition(n.Conditions, onLeft)
			toLeft = addNew(toLeft, leftOnly...)
		}
	}
	n.Left, n.Right = o.push(n.Left, toLeft), o.push(n.Right, toRight)
	return filtered(extended(o.q, n, lost, values...), above)
}

// simplifyByUse makes n a semi or anti join if one of the conditions on its rows asks for
// just that. It returns the other conditions, and the columns that n no longer yields, with their values.
func (o *optimizer) simplifyByUse(n *plan.Join, where []*expr.Expr) (rest []*expr.Expr, lost []expr.ColumnID, values []*expr.Expr) {
	isMark := func(e *expr.Expr) bool {
		return n.Kind == plan.Mark && e.Op == expr.OpColumn && e.Column == n.MarkColumn
	}
	for i, e := range where {
		switch {
		case isMark(e):
			if n.Test != nil {
				n.Conditions = simplified(append(n.Conditions, n.Test))
			}
			n.Kind, n.Test, lost, values = plan.Semi, nil, []expr.ColumnID{n.MarkColumn}, []*expr.Expr{expr.Const(vec.BoolValue(true))}
		case e.Op == expr.OpNot && isMark(e.Args[0]) && n.Test == nil:
			n.Kind, lost, values = plan.Anti, []expr.ColumnID{n.MarkColumn}, []*expr.Expr{expr.Const(vec.BoolValue(false))}
		case e.Op == expr.OpIsNull && n.Kind == plan.Left && isSetInEveryMatch(n, e.Args[0]):
			n.Kind, lost = plan.Anti, n.Right.Outputs()
			for _, id := range lost {
				values = append(values, expr.Const(vec.NullValue(o.q.Columns[id].Type)))
			}
		default:
			continue
		}
		return slices.Delete(slices.Clone(where), i, i+1), lost, values
	}
	return where, nil, nil
}

// isSetInEveryMatch reports whether e is a right column that is NULL only where n pads.
func isSetInEveryMatch(n *plan.Join, e *expr.Expr) bool {
	return e.Op == expr.OpColumn && slices.Contains(n.Right.Outputs(), e.Column) &&
		slices.ContainsFunc(n.Conditions, func(c *expr.Expr) bool { return c.RejectsNull(among([]expr.ColumnID{e.Column})) })
}
