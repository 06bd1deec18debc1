package sql

import (
	"slices"

	"github.com/xwb1989/sqlparser"
)

// MySQL has neither WITH, INTERSECT nor EXCEPT, and a lone query cannot be in
// parentheses. So every query becomes a union whose first arm holds its CTEs:
//
//	select (cte), (cte) union arm union arm order by ... limit f(limit, offset)

type queryNote struct {
	node          *Query
	ctes, orderBy slots
	setOps        []*SetOp // between the arms
}

// startsQuery reports whether token i is the first word of a query.
func (t *translator) startsQuery(i int) bool {
	switch t.token(i).key {
	case "select", "from", "with", "table":
		return true
	case "values":
		return t.token(i+1).key == "("
	}
	return false
}

// isSubquery reports whether token i opens a query in parentheses, as in
// ((select 1) union select 2), rather than ((select 1) + 2).
func (t *translator) isSubquery(i int) bool {
	for ; t.token(i).key == "("; i++ {
		inner := t.token(i + 1)
		if inner.key != "(" {
			return t.startsQuery(i + 1)
		}
		switch t.token(inner.closer + 1).key {
		case ")", "union", "intersect", "except", "order", "limit", "offset", "fetch":
		default:
			return false
		}
	}
	return false
}

func (t *translator) subquery() {
	t.emit("(")
	t.expect("(")
	t.query()
	t.closeBracket()
}

// queryArgument translates a query in parentheses as the next entry of s.
func (t *translator) queryArgument(s *slots, fill func(*Query)) {
	t.slot(s, func(e Expr) { fill(e.(*Subquery).Query) })
	t.subquery()
}

func (t *translator) query() {
	outer := t.windows
	note := &queryNote{node: &Query{Node: t.here()}}
	t.queries.push(note)
	t.selectList(&note.ctes, func() { t.with(note) })
	for arms := 0; ; {
		t.lengthen(&arms, "queries in one set operation")
		t.emit("union")
		t.windows = &windowScope{}
		t.arm()
		if !t.isAny("union", "intersect", "except") {
			break
		}
		note.setOps = append(note.setOps, t.setOperator())
	}
	if t.is("order") {
		t.emit("order by")
		t.expect("order", "by")
		t.orderBy(note)
	}
	if t.isAny("limit", "offset", "fetch") {
		t.emit("limit")
		t.standIn(nil, func(s *slots) { t.limitAndOffset(s, note.node) })
	}
	t.windows = outer
}

func (t *translator) with(note *queryNote) {
	if !t.accept("with") {
		return
	}
	query := note.node
	query.Recursive = t.accept("recursive")
	ctes := 0
	t.list(func() {
		t.lengthen(&ctes, "queries in one WITH clause")
		cte := CTE{Name: t.label(), Columns: t.labels()}
		t.expect("as")
		if t.accept("materialized") {
			cte.Materialized = MaterializeAlways
		} else if t.accept("not", "materialized") {
			cte.Materialized = MaterializeNever
		}
		t.queryArgument(&note.ctes, func(q *Query) {
			cte.Query = q
			query.With = append(query.With, cte)
		})
	})
}

func (t *translator) setOperator() *SetOp {
	op := &SetOp{Node: t.here(), Kind: SetKind(t.upperWord())}
	t.next()
	if op.All = t.accept("all"); !op.All {
		t.accept("distinct")
	}
	if op.ByName = t.accept("by", "name"); op.ByName && op.Kind != Union {
		t.refuse(op.Pos, string(op.Kind)+" BY NAME")
	}
	return op
}

func (t *translator) orderBy(note *queryNote) {
	if !t.isAny("all", "*") {
		t.sortKeys(&note.orderBy, &note.node.OrderBy)
		return
	}
	t.sortKey(&note.orderBy, &note.node.OrderBy, func() {
		t.leaf(&Star{Node: t.here()})
		t.next()
	})
}

func (t *translator) sortKeys(s *slots, keys *[]OrderItem) {
	t.list(func() { t.sortKey(s, keys, t.expression) })
}

func (t *translator) sortKey(s *slots, keys *[]OrderItem, expression func()) {
	var key OrderItem
	t.slot(s, func(e Expr) {
		key.Expr = e
		*keys = append(*keys, key)
	})
	expression()
	if key.Desc = t.acceptAny("desc", "descending"); !key.Desc {
		t.acceptAny("asc", "ascending")
	}
	if t.accept("nulls") {
		if key.NullsFirst = t.is("first"); !t.acceptAny("first", "last") {
			t.expected("FIRST or LAST")
		}
	}
}

// limitAndOffset translates LIMIT or FETCH, and OFFSET, in either order.
func (t *translator) limitAndOffset(s *slots, query *Query) {
	limited := t.limit(s, query)
	if t.accept("offset") {
		t.argument(s, into(&query.Offset))
		t.acceptAny("row", "rows")
	}
	if !limited {
		t.limit(s, query)
	}
}

func (t *translator) limit(s *slots, query *Query) bool {
	switch {
	case t.accept("limit", "all"):
	case t.accept("limit"):
		if unit := t.ahead(1).key; unit == "percent" || unit == "%" && t.ahead(2).kind != numberToken {
			t.refuse(t.peek().pos, "LIMIT by percentage")
		}
		t.argument(s, into(&query.Limit))
		if t.is(",") {
			t.syntaxError(t.peek(), "write LIMIT count OFFSET skipped")
		}
	case t.accept("fetch"):
		if !t.acceptAny("first", "next") {
			t.expected("FIRST or NEXT")
		}
		if t.isAny("row", "rows") {
			query.Limit = &Literal{Node: t.here(), Kind: Number, Text: "1"}
		} else {
			t.argument(s, into(&query.Limit))
		}
		if !t.acceptAny("row", "rows") {
			t.expected("ROWS")
		}
		t.expect("only")
	default:
		return false
	}
	return true
}

func (t *translator) restoreQuery(parsed sqlparser.SelectStatement) *Query {
	note := t.queries.pop()
	query, whole := note.node, parsed.(*sqlparser.Union)
	var arms []sqlparser.SelectStatement
	for union, ok := whole, true; ok; union, ok = parsed.(*sqlparser.Union) {
		arms, parsed = append(arms, union.Right), union.Left
	}
	t.restoreSlots(&note.ctes, parsed.(*sqlparser.Select).SelectExprs)
	bodies := make([]Body, 0, len(arms))
	for _, arm := range slices.Backward(arms) {
		bodies = append(bodies, t.restoreArm(arm))
	}
	query.Body = combine(bodies, note.setOps)
	for i, key := range whole.OrderBy {
		note.orderBy.fills[i](t.restore(key.Expr))
	}
	if whole.Limit != nil {
		t.restore(whole.Limit.Rowcount)
	}
	if inner, ok := query.Body.(*Query); ok && query.isBare() {
		return inner
	}
	return query
}

// isBare reports whether the query is nothing but its body.
func (q *Query) isBare() bool {
	return q.With == nil && q.OrderBy == nil && q.Limit == nil && q.Offset == nil
}

// combine joins bodies by the operations between them, INTERSECT first.
func combine(bodies []Body, ops []*SetOp) Body {
	root := bodies[0]
	last := &root // the operand that an INTERSECT would take
	for i, op := range ops {
		op.Right = bodies[i+1]
		if op.Kind == Intersect {
			op.Left, *last = *last, op
		} else {
			op.Left, root, last = root, op, &op.Right
		}
	}
	return root
}
