package bind

import (
	"slices"
	"strings"

	"rfq/expr"
	"rfq/sql"
	"rfq/vec"
)

// aggregateCall returns the column that will hold an aggregate's result. The call
// belongs to the innermost query whose columns it uses.
func (s *scope) aggregateCall(call *sql.Call) (*expr.Expr, error) {
	bound, err := s.aggregate(call)
	if err != nil {
		return nil, err
	}
	uses := s.reach(bound.Args...)
	for _, key := range bound.OrderBy {
		uses = append(uses, s.reach(key.Expr)...)
	}
	if bound.Filter != nil {
		uses = append(uses, s.reach(bound.Filter)...)
	}
	owner := s
	for owner != nil && !owner.owned.hasAny(uses) {
		owner = owner.parent
	}
	if owner == nil {
		owner = s
	}
	if !owner.clause.aggregates {
		return nil, sql.Errorf(call.Pos, "an aggregate is not allowed in %s%s", owner.clause.name, owner.clauseHint("HAVING"))
	}
	owner.block.grouped = true
	a := &owner.block.aggregate
	at := owner.block.calls.find(func(at int) bool { return sameAggregate(a.Calls[at], bound) }, bound.Args...)
	if at < 0 {
		at = len(a.Calls)
		owner.block.calls.add(at, bound.Args...)
		a.Calls, a.CallColumns = append(a.Calls, bound), append(a.CallColumns, s.NewColumn(s.callLabel(bound), bound.Type))
	}
	return s.Ref(a.CallColumns[at]), nil
}

func (s *scope) clauseHint(better string) string {
	if s.clause.name == "WHERE" {
		return "; use " + better
	}
	return ""
}

func (s *scope) aggregate(call *sql.Call) (*expr.Aggregate, error) {
	defer s.enter(clause{name: "the arguments of an aggregate"})()
	call, err := withoutWithinGroup(call)
	if err != nil {
		return nil, err
	}
	if call.Name == "count" && call.Distinct && len(call.Args) == 1 {
		if row, ok := call.Args[0].(*sql.Row); ok {
			return s.countDistinctRows(call, row)
		}
	}
	args, err := each(call.Args, s.expr)
	if err != nil {
		return nil, err
	}
	bound, err := expr.NewAggregate(call.Name, args)
	if err != nil {
		return nil, s.typeError(call.Pos, err, args...)
	}
	return bound, s.modifyAggregate(bound, call)
}

// countDistinctRows binds count(DISTINCT (a, b)). A row counts even if its fields
// are NULL, so each field becomes two arguments that never are.
func (s *scope) countDistinctRows(call *sql.Call, row *sql.Row) (*expr.Aggregate, error) {
	fields, err := each(row.Items, s.expr)
	if err != nil {
		return nil, err
	}
	bound := &expr.Aggregate{Name: "count", Type: vec.BigInt.Type()}
	for _, field := range fields {
		if bound.Args = append(bound.Args, isNull(field)); field.Type.Kind != vec.Null {
			bound.Args = append(bound.Args, coalesce(field, expr.Const(vec.Value{Type: field.Type})))
		}
	}
	return bound, s.modifyAggregate(bound, call)
}

// modifyAggregate binds DISTINCT, ORDER BY and FILTER.
func (s *scope) modifyAggregate(a *expr.Aggregate, call *sql.Call) (err error) {
	if len(a.Args) == 1 && (a.Name == "min" || a.Name == "max") {
		s.noteTextOrder(a.Args[0])
	}
	if len(call.Args) == 1 {
		s.noteQuotedName(call.Args[0])
	}
	if err := s.checkAmbiguous(call.Pos, a.Args...); err != nil {
		return err
	}
	a.Distinct = a.Distinct || call.Distinct
	if a.Name == "count" && !a.Distinct && len(a.Args) == 1 && a.Args[0].Op == expr.OpConst && !a.Args[0].Value.Null {
		a.Args = nil // the same as count(*)
	}
	if call.OrderBy != nil {
		if a.OrderBy, err = s.sortKeys(call.OrderBy, s.key); err != nil {
			return err
		}
	}
	if call.Filter != nil {
		a.Filter, err = s.condition(call.Filter)
	}
	return err
}

// withoutWithinGroup respells percentile_cont(f) WITHIN GROUP (ORDER BY x) as
// quantile_cont(x, f), and its like. A negative fraction counts from the top.
func withoutWithinGroup(call *sql.Call) (*sql.Call, error) {
	kind, percentile := strings.CutPrefix(call.Name, "percentile_")
	if !call.WithinGroup && !percentile {
		return call, nil
	}
	plain := *call
	if percentile {
		plain.Name = "quantile_" + kind
	}
	quantile := strings.HasPrefix(plain.Name, "quantile_")
	switch {
	case !quantile && call.Name != "mode":
		return call, nil // string_agg(x, ',') WITHIN GROUP (ORDER BY y)
	case !call.WithinGroup || len(call.OrderBy) != 1 || quantile && len(call.Args) != 1:
		return nil, sql.Errorf(call.Pos, "write %s(...) WITHIN GROUP (ORDER BY one key)", call.Name)
	}
	key := call.OrderBy[0]
	if plain.Args = append([]sql.Expr{key.Expr}, call.Args...); !quantile {
		return &plain, nil // the order decides among equally frequent values
	}
	plain.OrderBy = nil
	if key.Desc {
		plain.Args[1] = fromTop(call.Args[0])
	}
	return &plain, nil
}

// fromTop negates a quantile's fraction. Zero has no negative, and becomes 1: the greatest value.
func fromTop(fraction sql.Expr) sql.Expr {
	at := sql.Node{Pos: fraction.Position()}
	number := func(text string) sql.Expr { return &sql.Literal{Node: at, Kind: sql.Number, Text: text} }
	return &sql.Case{
		Node: at, Operand: fraction, Whens: []sql.When{{Cond: number("0"), Then: number("1")}},
		Else: &sql.Unary{Node: at, Op: sql.Negate, X: fraction},
	}
}

func sameExprs(a, b []*expr.Expr) bool { return slices.EqualFunc(a, b, (*expr.Expr).Equal) }

func sameKey(a, b expr.SortKey) bool {
	return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && a.Expr.Equal(b.Expr)
}

func sameAggregate(a, b *expr.Aggregate) bool {
	return a.Name == b.Name && a.Distinct == b.Distinct && sameExprs(a.Args, b.Args) &&
		a.Filter.Equal(b.Filter) && slices.EqualFunc(a.OrderBy, b.OrderBy, sameKey)
}
