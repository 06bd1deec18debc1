package optimize

import (
	"maps"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// lifted is a correlated plan taken apart. For one outer row, the plan's rows
// are those of node that meet the conditions, with the computed columns added.
// Lifting builds new nodes and changes none, because it may fail higher up.
type lifted struct {
	node       plan.Node                    // uses no outer column
	conditions []*expr.Expr                 // over node's and outer columns
	computed   map[expr.ColumnID]*expr.Expr // likewise
}

func (l *lifted) resolve(exprs []*expr.Expr) []*expr.Expr { return substituteAll(exprs, l.computed) }

func (l *lifted) compute(id expr.ColumnID, e *expr.Expr) {
	if l.computed == nil {
		l.computed = map[expr.ColumnID]*expr.Expr{}
	}
	l.computed[id] = e
}

// computedColumns lists the computed columns in a fixed order.
func (l *lifted) computedColumns() (ids []expr.ColumnID, exprs []*expr.Expr) {
	ids = slices.Sorted(maps.Keys(l.computed))
	for _, id := range ids {
		exprs = append(exprs, l.computed[id])
	}
	return ids, exprs
}

// byLifting returns the join's replacement, if its right side can be lifted.
func (s *subquery) byLifting() (plan.Node, bool) {
	if row, ok := findOneRow(s.join.Right); ok {
		return s.liftOneRow(row)
	}
	l, ok := s.lift(s.join.Right)
	if !ok {
		return nil, false
	}
	join := &plan.Join{
		Kind: s.join.Kind, Left: s.join.Left, Right: l.node, MarkColumn: s.join.MarkColumn,
		Conditions: slices.Concat(l.conditions, l.resolve(s.join.Conditions)),
	}
	if s.join.Test != nil {
		join.Test = s.join.Test.Substitute(l.computed)
	}
	if !join.Kind.YieldsRight() || len(l.computed) == 0 {
		return join, true
	}
	ids, exprs := l.computedColumns()
	if join.Kind != plan.Inner {
		var matched *expr.Expr
		join.Right, matched = withPresence(s.q, join.Right)
		for i, e := range exprs {
			exprs[i] = ifElse([]*expr.Expr{matched}, e, vec.NullValue(e.Type))
		}
	}
	return extended(s.q, join, ids, exprs...), true
}

func (s *subquery) lift(n plan.Node) (lifted, bool) {
	if !s.isCorrelated(n) {
		return lifted{node: n}, true
	}
	switch n := n.(type) {
	case *plan.Filter:
		l, ok := s.lift(n.Input)
		l.node = filtered(l.node, s.liftConditions(&l, n.Conditions))
		return l, ok
	case *plan.Project:
		return s.liftProject(n)
	case *plan.Join:
		return s.liftJoin(n)
	case *plan.Sort:
		l, ok := s.lift(n.Input)
		l.node = &plan.Sort{Input: l.node, Keys: n.Keys}
		return l, ok && s.isInner(&l, n)
	case *plan.Aggregate:
		if len(n.Keys) > 0 && n.Sets == nil {
			return s.liftAggregate(n)
		}
	case *plan.Window:
		l, keys, ok := s.liftByKey(n.Input)
		window := *n
		window.Input, window.Partition = l.node, slices.Concat(keys, n.Partition)
		l.node = &window
		return l, ok && s.isInner(&l, n)
	case *plan.Limit:
		return s.liftLimit(n)
	}
	return lifted{}, false
}

// liftConditions adds the correlated conditions to l, and returns the others.
func (s *subquery) liftConditions(l *lifted, conditions []*expr.Expr) (inner []*expr.Expr) {
	for _, condition := range l.resolve(conditions) {
		for _, term := range factorTerms(condition) {
			if s.usesOuter(term) {
				l.conditions = append(l.conditions, term)
			} else {
				inner = append(inner, term)
			}
		}
	}
	return inner
}

// isInner reports whether n's own expressions can be computed from l.node alone.
func (s *subquery) isInner(l *lifted, n plan.Node) bool {
	return !s.usesOuter(l.resolve(plan.Uses(n))...)
}

func (s *subquery) liftProject(n *plan.Project) (lifted, bool) {
	below, ok := s.lift(n.Input)
	if !ok {
		return lifted{}, false
	}
	project := &plan.Project{Input: below.node}
	l := lifted{node: project, conditions: below.conditions}
	for i, e := range below.resolve(n.Exprs) {
		if !s.usesOuter(e) {
			project.Columns, project.Exprs = append(project.Columns, n.Columns[i]), append(project.Exprs, e)
		} else if l.compute(n.Columns[i], e); e.Volatile() {
			return lifted{}, false // each use would draw another value
		}
	}
	_, computed := l.computedColumns()
	available := below.node.Outputs()
	for _, id := range expr.Columns(slices.Concat(l.conditions, computed)...) {
		if slices.Contains(available, id) && !slices.Contains(project.Columns, id) {
			project.Columns, project.Exprs = append(project.Columns, id), append(project.Exprs, s.q.Ref(id))
		}
	}
	return l, true
}

func (s *subquery) liftJoin(n *plan.Join) (lifted, bool) {
	l, leftOK := s.lift(n.Left)
	join := *n
	join.Left, l.node = l.node, &join
	if n.Kind != plan.Inner || n.Dependent {
		// A Single join must not see rows that the lifted conditions would drop.
		onlyLeft := !n.Kind.KeepsRight() && n.Kind != plan.Single && !s.isCorrelated(n.Right)
		return l, leftOK && onlyLeft && s.isInner(&l, n) && (!n.Dependent || len(l.computed) == 0)
	}
	right, rightOK := s.lift(n.Right)
	join.Right, l.conditions = right.node, slices.Concat(l.conditions, right.conditions)
	for id, e := range right.computed {
		l.compute(id, e)
	}
	join.Conditions = s.liftConditions(&l, n.Conditions)
	return l, leftOK && rightOK
}

// liftByKey lifts n if each outer row sees all or none of the rows that agree on
// some keys, which it returns. A node above can then work on each key's rows by
// themselves. So every condition must equate a key with outer columns, or use
// outer columns only. Each equality is returned with its key first.
func (s *subquery) liftByKey(n plan.Node) (l lifted, keys []*expr.Expr, ok bool) {
	if l, ok = s.lift(n); !ok {
		return l, nil, false
	}
	for i, condition := range l.conditions {
		if usesOnly(condition, s.outer) {
			continue
		}
		if condition.Op != expr.OpEq && condition.Op != expr.OpSame {
			return l, nil, false
		}
		key, value := condition.Args[0], condition.Args[1]
		if s.usesOuter(key) {
			key, value = value, key
		}
		if s.usesOuter(key) || !usesOnly(value, s.outer) || key.Volatile() {
			return l, nil, false
		}
		if l.conditions[i] = condition.WithArgs(key, value); !slices.ContainsFunc(keys, key.Equal) {
			keys = append(keys, key)
		}
	}
	return l, keys, true
}

// liftAggregate groups by the correlated keys too. An outer row that matches no
// input gets no row, even from an ungrouped aggregate.
func (s *subquery) liftAggregate(n *plan.Aggregate) (lifted, bool) {
	below, keys, ok := s.liftByKey(n.Input)
	if !ok || !s.isInner(&below, n) {
		return lifted{}, false
	}
	aggregate := *n
	aggregate.Input, aggregate.Keys = below.node, slices.Concat(n.Keys, keys)
	aggregate.KeyColumns = slices.Clone(n.KeyColumns)
	for _, key := range keys {
		name := "key"
		if key.Op == expr.OpColumn {
			name = s.q.Columns[key.Column].Name
		}
		aggregate.KeyColumns = append(aggregate.KeyColumns, s.q.NewColumn(name, key.Type))
	}
	for i, condition := range below.conditions {
		if !usesOnly(condition, s.outer) {
			column := aggregate.KeyColumns[len(n.Keys)+slices.IndexFunc(keys, condition.Args[0].Equal)]
			below.conditions[i] = condition.WithArgs(s.q.Ref(column), condition.Args[1])
		}
	}
	return lifted{node: &aggregate, conditions: below.conditions}, true
}

func (s *subquery) liftLimit(n *plan.Limit) (lifted, bool) {
	if raised := raiseProject(n); raised != nil {
		return s.lift(raised)
	}
	input, order := unsorted(n.Input)
	l, keys, ok := s.liftByKey(input)
	if !ok || !s.isInner(&l, &plan.Sort{Keys: order}) {
		return lifted{}, false
	}
	l.node = limitEach(s.q, l.node, n, keys, order)
	return l, true
}

// raiseProject swaps a limit with the projection below it, which brings it
// nearer to its sort. It returns nil if there is none.
func raiseProject(n *plan.Limit) plan.Node {
	project, ok := n.Input.(*plan.Project)
	if !ok {
		return nil
	}
	limit := &plan.Limit{Input: project.Input, Count: n.Count, Offset: n.Offset}
	return &plan.Project{Input: limit, Columns: project.Columns, Exprs: project.Exprs}
}

// unsorted returns the input and keys of a Sort, or any other node as it is.
func unsorted(n plan.Node) (plan.Node, []expr.SortKey) {
	if sort, ok := n.(*plan.Sort); ok {
		return sort.Input, sort.Keys
	}
	return n, nil
}

// limitEach applies a limit to each partition of input, by numbering its rows.
func limitEach(q *plan.Query, input plan.Node, limit *plan.Limit, partition []*expr.Expr, order []expr.SortKey) plan.Node {
	call := &expr.Window{
		Aggregate: expr.Aggregate{Name: "row_number", Type: vec.BigInt.Type()},
		Frame:     expr.Frame{End: expr.FrameBound{Kind: expr.CurrentRow}},
	}
	number := q.NewColumn(call.Name, call.Type)
	window := &plan.Window{Input: input, Partition: partition, Order: order, Calls: []*expr.Window{call}, Columns: []expr.ColumnID{number}}
	var bounds []*expr.Expr
	if limit.Offset > 0 {
		bounds = append(bounds, expr.Test(expr.OpGt, q.Ref(number), expr.Const(vec.IntValue(limit.Offset))))
	}
	if last := limit.Offset + limit.Count; limit.Count != plan.NoLimit && last >= 0 {
		bounds = append(bounds, expr.Test(expr.OpLe, q.Ref(number), expr.Const(vec.IntValue(last))))
	}
	return filtered(window, bounds)
}
