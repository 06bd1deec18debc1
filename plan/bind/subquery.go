package bind

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/vec"
)

// subquery is a join that still lacks its left side.
type subquery struct {
	join    *plan.Join
	results []expr.ColumnID // that it adds to the left side's rows, and does not use itself
}

// slots returns where the subquery holds expressions, at any depth.
func (sub *subquery) slots() []**expr.Expr {
	slots := sub.join.Expressions()
	plan.Walk(sub.join.Right, func(n plan.Node) { slots = append(slots, n.Expressions()...) })
	return slots
}

func (sub *subquery) uses() []*expr.Expr { return contents(sub.slots()) }

func contents(slots []**expr.Expr) []*expr.Expr {
	exprs := make([]*expr.Expr, len(slots))
	for i, slot := range slots {
		exprs[i] = *slot
	}
	return exprs
}

// postpone records a join until some node needs one of its results.
func (b *binder) postpone(join *plan.Join, results ...expr.ColumnID) {
	sub := &subquery{join, results}
	for _, id := range results {
		b.pending[id] = sub
	}
}

// subqueriesIn returns the pending subqueries whose results the expressions use.
func (b *binder) subqueriesIn(exprs ...*expr.Expr) (found []*subquery) {
	for _, e := range exprs {
		e.Any(func(part *expr.Expr) bool {
			if sub := b.pending[part.Column]; part.Op == expr.OpColumn && sub != nil && !slices.Contains(found, sub) {
				found = append(found, sub)
			}
			return false
		})
	}
	return found
}

// reach returns the columns that the expressions use, within pending subqueries too.
func (b *binder) reach(exprs ...*expr.Expr) []expr.ColumnID {
	ids := expr.Columns(exprs...)
	for _, sub := range b.subqueriesIn(exprs...) {
		ids = append(ids, b.reach(sub.uses()...)...)
	}
	return ids
}

// attach joins to node the subqueries that the expressions need.
func (b *binder) attach(node plan.Node, exprs ...*expr.Expr) plan.Node {
	for _, sub := range b.subqueriesIn(exprs...) {
		node = b.place(node, sub)
	}
	return node
}

func (b *binder) place(node plan.Node, sub *subquery) plan.Node {
	if b.pending[sub.results[0]] == nil {
		return node // placed already, as an operand of another
	}
	for _, id := range sub.results {
		delete(b.pending, id)
	}
	join := sub.join
	join.Left = b.attach(node, sub.uses()...)
	inner := contents(sub.slots()[len(join.Expressions()):])
	join.Dependent = overlaps(expr.Columns(inner...), join.Left.Outputs())
	return join
}

// subqueryColumns binds a subquery that must yield so many values.
func (s *scope) subqueryColumns(q *sql.Query, want, pos int) (plan.Node, []*expr.Expr, error) {
	result, err := s.query(q, false)
	if err != nil {
		return nil, nil, err
	}
	values := s.valuesOf(result.visible())
	if len(values) != want {
		return nil, nil, sql.Errorf(pos, "the subquery has %s, but must have %d here", counted(len(values), "column"), want)
	}
	return result.node, values, nil
}

func (s *scope) scalarSubquery(e *sql.Subquery) (*expr.Expr, error) {
	node, values, err := s.subqueryColumns(e.Query, 1, e.Pos)
	if err != nil {
		return nil, err
	}
	result := s.columnFor(s.label(values[0]), values[0])
	s.postpone(&plan.Join{Kind: plan.Single, Right: &plan.Project{Input: node, Columns: []expr.ColumnID{result}, Exprs: values}}, result)
	return s.Ref(result), nil
}

func (s *scope) exists(e *sql.Exists) (*expr.Expr, error) {
	result, err := s.query(e.Query, false)
	if err != nil {
		return nil, err
	}
	return s.mark("exists", result.node, nil), nil
}

func (b *binder) mark(name string, right plan.Node, test *expr.Expr) *expr.Expr {
	id := b.NewColumn(name, vec.Boolean.Type())
	b.postpone(&plan.Join{Kind: plan.Mark, Right: right, MarkColumn: id, Test: test}, id)
	return b.Ref(id)
}

// quantified binds IN, ANY and ALL. x op ALL is NOT (x opposite ANY).
func (s *scope) quantified(e *sql.Quantified) (*expr.Expr, error) {
	op, _ := comparisonOp(e.Op)
	if e.All {
		op = opposite(op)
	}
	x, err := s.operands(e.X)
	if err != nil {
		return nil, err
	}
	if len(x) > 1 && !isEquality(op) {
		return nil, sql.Errorf(e.Pos, "a row can only be compared with ANY or ALL by = and <>")
	}
	before := s.totalReads()
	node, values, err := s.subqueryColumns(e.Query, len(x), e.Pos)
	if err != nil {
		return nil, err
	}
	tests := make([]*expr.Expr, len(x))
	for i := range x {
		if tests[i], err = s.compareOperands(op, x[i], operand{Expr: values[i]}, e.Pos); err != nil {
			return nil, err
		}
	}
	var result *expr.Expr
	switch {
	case op == expr.OpEq:
		result = s.mark("in", node, expr.And(tests...))
	case len(x) == 1 && s.totalReads() == before && isText(x[0].Expr) == isText(values[0]):
		result, err = s.anyByExtremes(op, x[0].Expr, node, values[0], e.Pos)
	default:
		result = s.mark("any", node, expr.Or(tests...))
	}
	if err == nil && e.All {
		result = not(result)
	}
	return result, err
}

func opposite(op expr.Op) expr.Op {
	switch op {
	case expr.OpEq:
		return expr.OpNe
	case expr.OpNe:
		return expr.OpEq
	case expr.OpLt:
		return expr.OpGe
	case expr.OpLe:
		return expr.OpGt
	case expr.OpGt:
		return expr.OpLe
	}
	return expr.OpLt
}

// anyByExtremes answers x op ANY (values) for an inequality without trying every
// pair: if any value passes, the least or the greatest does.
func (s *scope) anyByExtremes(op expr.Op, x *expr.Expr, node plan.Node, value *expr.Expr, pos int) (*expr.Expr, error) {
	summary := &plan.Aggregate{Input: node}
	for i, name := range []string{"count", "count", "min", "max"} {
		args := []*expr.Expr{value}
		if i == 0 {
			args = nil
		}
		call, err := expr.NewAggregate(name, args)
		if err != nil {
			return nil, s.typeError(pos, err, value)
		}
		summary.Calls = append(summary.Calls, call)
		summary.CallColumns = append(summary.CallColumns, s.NewColumn(s.callLabel(call), call.Type))
	}
	s.postpone(&plan.Join{Kind: plan.Single, Right: summary}, summary.CallColumns...)
	results := s.Refs(summary.CallColumns)
	rows, known, extremes := results[0], results[1], results[2:]
	switch op {
	case expr.OpLt, expr.OpLe:
		extremes = extremes[1:]
	case expr.OpGt, expr.OpGe:
		extremes = extremes[:1]
	}
	tests, err := each(extremes, func(extreme *expr.Expr) (*expr.Expr, error) { return s.compare(op, x, extreme, pos) })
	if err != nil {
		return nil, err
	}
	unknownIfNulls := choose(expr.Test(expr.OpLt, known, rows), null(vec.Boolean.Type()), boolean(false))
	return expr.And(expr.Test(expr.OpGt, rows, integer(0)), expr.Or(append(tests, unknownIfNulls)...)), nil
}
