package optimize

import (
	"cmp"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// oneRow is a subquery that starts from exactly one row for every outer row: an
// ungrouped aggregate, or a SELECT without FROM. Grouping such an aggregate by
// the correlation loses the row of an outer row that matches nothing, in which
// count(*) is 0 (the "COUNT bug"). So it is joined by a left join, and all that
// the subquery does with its row is done after that.
type oneRow struct {
	source plan.Node   // an Aggregate or Values
	steps  []plan.Node // the filters and projections above it, topmost first
}

func findOneRow(n plan.Node) (row oneRow, ok bool) {
	for ; ; n = *n.Inputs()[0] {
		switch n := n.(type) {
		case *plan.Filter, *plan.Project:
			row.steps = append(row.steps, n)
		case *plan.Sort:
		case *plan.Limit:
			if !keepsFirstRow(n) {
				return row, false
			}
		case *plan.Aggregate:
			row.source = n
			return row, isUngrouped(n)
		case *plan.Values:
			row.source = n
			return row, len(n.Rows) == 1
		default:
			return row, false
		}
	}
}

func (s *subquery) liftOneRow(row oneRow) (plan.Node, bool) {
	aggregate, ok := row.source.(*plan.Aggregate)
	if !ok {
		values := row.source.(*plan.Values)
		return s.finishRow(extended(s.q, s.join.Left, values.Columns, values.Rows[0]...), row.steps), true
	}
	l, ok := s.liftAggregate(aggregate)
	if !ok {
		return nil, false
	}
	return s.finishRow(s.joinGroups(s.join.Left, l.node.(*plan.Aggregate), l.conditions), row.steps), true
}

// joinGroups gives each left row the aggregates of its group, or those of no rows.
func (s *subquery) joinGroups(left plan.Node, groups *plan.Aggregate, conditions []*expr.Expr) plan.Node {
	var columns []expr.ColumnID
	var exprs []*expr.Expr
	groups.CallColumns = slices.Clone(groups.CallColumns)
	for i, call := range groups.Calls {
		if empty := ofNoRows(call); !empty.Null {
			columns = append(columns, groups.CallColumns[i])
			groups.CallColumns[i] = s.q.CopyColumn(groups.CallColumns[i])
			exprs = append(exprs, firstNonNull(s.q.Ref(groups.CallColumns[i]), expr.Const(empty)))
		}
	}
	return extended(s.q, &plan.Join{Kind: plan.Left, Left: left, Right: groups, Conditions: conditions}, columns, exprs...)
}

// finishRow completes the join, given the outer rows with their one row each.
func (s *subquery) finishRow(n plan.Node, steps []plan.Node) plan.Node {
	var exists []*expr.Expr // the conditions for the row to be in the subquery's result
	for _, step := range slices.Backward(steps) {
		project, ok := step.(*plan.Project)
		if !ok {
			exists = append(exists, plan.Uses(step)...)
			continue
		}
		var columns []expr.ColumnID
		var exprs []*expr.Expr
		for i, e := range project.Exprs {
			if !slices.Contains(n.Outputs(), project.Columns[i]) {
				// Computing it for a row that HAVING drops might fail.
				columns, exprs = append(columns, project.Columns[i]), append(exprs, ifElse(exists, e, vec.NullValue(e.Type)))
			}
		}
		n = extended(s.q, n, columns, exprs...)
	}
	exists = append(exists, s.join.Conditions...)
	no, yes := vec.BoolValue(false), expr.Const(vec.BoolValue(true))
	switch s.join.Kind {
	case plan.Inner, plan.Semi:
		return filtered(n, exists)
	case plan.Anti:
		return filtered(n, []*expr.Expr{expr.Test(expr.OpNot, ifElse(exists, yes, no))})
	case plan.Mark:
		return extended(s.q, n, []expr.ColumnID{s.join.MarkColumn}, ifElse(exists, cmp.Or(s.join.Test, yes), no))
	}
	if len(exists) == 0 {
		return n
	}
	// The subquery's columns are NULL where its row does not exist. That is
	// another value, so the columns so far give up their IDs.
	left, right := s.join.Left.Outputs(), s.join.Right.Outputs()
	padded := &plan.Project{Input: n, Columns: slices.Concat(left, right), Exprs: s.q.Refs(left)}
	for _, e := range s.q.Refs(right) {
		padded.Exprs = append(padded.Exprs, ifElse(exists, e, vec.NullValue(e.Type)))
	}
	_, refs := renumber(s.q, n, right)
	substituteIn(padded, refs)
	return padded
}

// ofNoRows returns an aggregate's result for empty input.
func ofNoRows(call *expr.Aggregate) vec.Value {
	if call.Name == "count" {
		return vec.Value{Type: call.Type}
	}
	return vec.NullValue(call.Type)
}
