package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// decorrelate turns every dependent join into ordinary ones, so that no subquery
// runs once per row (Neumann and Kemper, "Unnesting Arbitrary Queries").
//
// It first tries to lift a subquery's uses of outer columns up into the join
// (decorrelate_lift.go), which costs nothing at run time. Failing that, the
// subquery is computed for all distinct values of those columns at once, and
// joined back on them (decorrelate_domain.go).
//
// Lifting goes from the innermost subquery outward, since each success clears
// the way for the next. Domains go from the outermost inward, since a join's
// left side can only be shared once it is free of outer columns itself.
func (o *optimizer) decorrelate() {
	q := o.q
	for _, root := range q.Roots() {
		*root = plan.Rewrite(*root, func(n plan.Node) plan.Node {
			if s := newSubquery(q, n); s != nil {
				if lifted, ok := s.byLifting(); ok {
					return lifted
				}
			}
			return n
		})
		unnestRemaining(q, root)
	}
}

// unnestRemaining removes the dependent joins at and below a place in the plan.
func unnestRemaining(q *plan.Query, place *plan.Node) {
	if filter, ok := (*place).(*plan.Filter); ok && hasDependentJoin(filter.Input) {
		*place = sinkConditions(filter.Input, filter.Conditions)
	}
	if s := newSubquery(q, *place); s != nil {
		unnestRemaining(q, &s.join.Left)
		var ok bool
		if *place, ok = s.byLifting(); !ok {
			*place = s.byDomain()
		}
	}
	for _, input := range (*place).Inputs() {
		unnestRemaining(q, input)
	}
}

func hasDependentJoin(n plan.Node) bool {
	return anyNode(n, func(n plan.Node) bool {
		join, ok := n.(*plan.Join)
		return ok && join.Dependent
	})
}

// sinkConditions filters n, placing each condition below the dependent joins
// that it does not need. A dependent join's left side may become a shared plan,
// which no later pass can filter, and as bound it is often a bare cross product.
func sinkConditions(n plan.Node, conditions []*expr.Expr) plan.Node {
	var above []*expr.Expr
	for _, condition := range conditions {
		for _, term := range factorTerms(condition) {
			if term.Volatile() || !sinkInto(n, term) {
				above = append(above, term)
			}
		}
	}
	return filtered(n, above)
}

// sinkInto reports whether it could apply a condition on n's rows further down.
func sinkInto(n plan.Node, condition *expr.Expr) bool {
	var inputs []*plan.Node
	switch n := n.(type) {
	case *plan.Filter, *plan.Project:
		inputs = n.Inputs()
	case *plan.Join:
		if !n.Kind.KeepsRight() {
			inputs = append(inputs, &n.Left)
		}
		if n.Kind == plan.Inner || n.Kind == plan.Right {
			inputs = append(inputs, &n.Right)
		}
	}
	if !hasDependentJoin(n) {
		return false
	}
	for _, input := range inputs {
		if usesOnly(condition, (*input).Outputs()) {
			*input = sinkConditions(*input, []*expr.Expr{condition})
			return true
		}
	}
	return false
}

// subquery is a dependent join being removed.
type subquery struct {
	q     *plan.Query
	join  *plan.Join
	outer []expr.ColumnID // the left side's columns that the right side uses
}

// newSubquery returns nil unless n is a dependent join. It first simplifies any
// join that the binder made for a subquery, correlated or not.
func newSubquery(q *plan.Query, n plan.Node) *subquery {
	join, ok := n.(*plan.Join)
	if !ok {
		return nil
	}
	if join.Kind == plan.Single && atMostOneRow(join.Right) {
		join.Kind = plan.Left
	}
	if !join.Dependent {
		return nil
	}
	if !join.Kind.YieldsRight() {
		join.Right = ignoringRepeats(join.Right, expr.Columns(plan.Uses(join)...))
	}
	var used []*expr.Expr
	plan.Walk(join.Right, func(n plan.Node) { used = append(used, plan.Uses(n)...) })
	left := join.Left.Outputs()
	outer := slices.DeleteFunc(expr.Columns(used...), func(id expr.ColumnID) bool { return !slices.Contains(left, id) })
	if join.Dependent = len(outer) > 0; !join.Dependent {
		return nil
	}
	return &subquery{q: q, join: join, outer: outer}
}

// keepsFirstRow reports whether a limit yields a row whenever its input has one.
func keepsFirstRow(n *plan.Limit) bool { return n.Offset == 0 && n.Count != 0 }

// ignoringRepeats drops the top nodes of n that make no difference to EXISTS, IN
// or ANY, which only ask what values the needed columns have.
func ignoringRepeats(n plan.Node, needed []expr.ColumnID) plan.Node {
	isNeeded := func(id expr.ColumnID) bool { return slices.Contains(needed, id) }
	onlyExists := !slices.ContainsFunc(n.Outputs(), isNeeded)
	switch n := n.(type) {
	case *plan.Sort:
		return ignoringRepeats(n.Input, needed)
	case *plan.Limit:
		if onlyExists && keepsFirstRow(n) {
			return ignoringRepeats(n.Input, nil)
		}
	case *plan.Project:
		if onlyExists {
			return ignoringRepeats(n.Input, nil)
		}
		n.Input = ignoringRepeats(n.Input, expr.Columns(n.Exprs...))
	case *plan.Aggregate:
		if len(n.Keys) > 0 && n.Sets == nil && !slices.ContainsFunc(n.CallColumns, isNeeded) {
			return ignoringRepeats(&plan.Project{Input: n.Input, Columns: n.KeyColumns, Exprs: n.Keys}, needed)
		}
	}
	return n
}

func (s *subquery) usesOuter(exprs ...*expr.Expr) bool {
	return slices.ContainsFunc(expr.Columns(exprs...), func(id expr.ColumnID) bool { return slices.Contains(s.outer, id) })
}

func (s *subquery) isCorrelated(n plan.Node) bool {
	return anyNode(n, func(n plan.Node) bool { return s.usesOuter(plan.Uses(n)...) })
}

// withPresence adds a column that is true, and so NULL only where an outer join pads n.
func withPresence(q *plan.Query, n plan.Node) (plan.Node, *expr.Expr) {
	present := q.NewColumn("matched", vec.Boolean.Type())
	return extended(q, n, []expr.ColumnID{present}, expr.Const(vec.BoolValue(true))), q.Ref(present)
}

// ifElse is CASE WHEN all conditions THEN value ELSE otherwise END.
func ifElse(conditions []*expr.Expr, value *expr.Expr, otherwise vec.Value) *expr.Expr {
	if len(conditions) == 0 {
		return value
	}
	return &expr.Expr{Op: expr.OpCase, Type: value.Type, Args: []*expr.Expr{expr.And(conditions...), value, expr.Const(otherwise)}}
}

func firstNonNull(a, b *expr.Expr) *expr.Expr {
	return &expr.Expr{Op: expr.OpCoalesce, Type: a.Type, Args: []*expr.Expr{a, b}}
}
