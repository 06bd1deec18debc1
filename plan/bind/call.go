package bind

import (
	"slices"
	"strings"

	"rfq/expr"
	"rfq/sql"
)

func (s *scope) call(call *sql.Call) (*expr.Expr, error) {
	name := call.Name
	switch {
	case call.Named != nil:
		return nil, sql.Errorf(call.Named[0].Name.Pos, "%s takes no named arguments", name)
	case call.Over != nil && (expr.IsWindow(name) || expr.IsAggregate(name)):
		return s.windowCall(call)
	case call.IgnoreNulls:
		return nil, sql.Errorf(call.Pos, "IGNORE NULLS is only for window functions")
	case expr.IsAggregate(name):
		return s.aggregateCall(call)
	case expr.IsWindow(name):
		return nil, sql.Errorf(call.Pos, "%s is a window function and needs OVER (...)", name)
	case name == expr.MightContainName:
		return nil, sql.Errorf(call.Pos, "%v", expr.ErrMightContainMisplaced)
	case name != "grouping" && name != "grouping_id" && name != "coalesce" && expr.Lookup(name) == nil:
		return nil, sql.Errorf(call.Pos, "unknown function %q%s", name, suggest(name, functionNames(), ""))
	case call.Over != nil || call.Distinct || call.Filter != nil || call.OrderBy != nil:
		return nil, sql.Errorf(call.Pos, "%s is not an aggregate, so it takes no OVER, DISTINCT, FILTER or ORDER BY", name)
	case name == "grouping" || name == "grouping_id":
		return s.grouping(call)
	}
	args, err := each(call.Args, s.expr)
	if err != nil {
		return nil, err
	}
	if name == "coalesce" && len(args) > 0 {
		result, err := expr.Coalesce(args)
		return s.typed(call.Pos, result, err, args...)
	}
	return s.apply(call.Pos, name, args...)
}

// apply calls a scalar function or an operator.
func (s *scope) apply(pos int, name string, args ...*expr.Expr) (*expr.Expr, error) {
	result, err := expr.Call(name, args...)
	return s.typed(pos, result, err, args...)
}

// where binds the conjuncts of WHERE, the one place for might_contain.
func (s *scope) where(e sql.Expr) ([]*expr.Expr, error) {
	switch e := e.(type) {
	case *sql.Binary:
		if e.Op == sql.And {
			sides, err := each([]sql.Expr{e.Left, e.Right}, s.where)
			if err != nil {
				return nil, err
			}
			return append(sides[0], sides[1]...), nil
		}
	case *sql.Call:
		if e.Name == expr.MightContainName {
			test, err := s.mightContain(e)
			return []*expr.Expr{test}, err
		}
	}
	return s.conjuncts(e)
}

func functionNames() (names []string) {
	for _, f := range expr.Functions() {
		names = append(append(names, f.Name), f.Aliases...)
	}
	return names
}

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
	args, err := each(call.Args, s.expr)
	if err != nil {
		return nil, err
	}
	bound, err := expr.NewAggregate(call.Name, args)
	if err != nil {
		return nil, s.typeError(call.Pos, err, args...)
	}
	if len(args) == 1 {
		s.noteQuotedName(args[0])
	}
	return bound, s.modifyAggregate(bound, call)
}

// modifyAggregate binds DISTINCT, ORDER BY and FILTER.
func (s *scope) modifyAggregate(a *expr.Aggregate, call *sql.Call) (err error) {
	if len(a.Args) == 1 && (a.Name == "min" || a.Name == "max") {
		s.noteTextOrder(a.Args[0])
	}
	if err := s.checkAmbiguous(call.Pos, a.Args...); err != nil {
		return err
	}
	a.Distinct = a.Distinct || call.Distinct
	if a.Name == "count" && !a.Distinct && len(a.Args) == 1 && a.Args[0].Op == expr.OpConst && !a.Args[0].Value.Null {
		a.Args = nil // the same as count(*)
	}
	if call.OrderBy != nil {
		if a.OrderBy, err = s.sortKeys(call.OrderBy, s.expr); err != nil {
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
	plain.Args, plain.OrderBy = append([]sql.Expr{key.Expr}, call.Args...), nil
	if quantile && key.Desc {
		plain.Args[1] = &sql.Unary{Node: call.Node, Op: sql.Negate, X: call.Args[0]}
	}
	return &plain, nil
}

func sameExprs(a, b []*expr.Expr) bool { return slices.EqualFunc(a, b, (*expr.Expr).Equal) }

func sameKey(a, b expr.SortKey) bool {
	return a.Descending == b.Descending && a.NullsFirst == b.NullsFirst && a.Expr.Equal(b.Expr)
}

func sameAggregate(a, b *expr.Aggregate) bool {
	return a.Name == b.Name && a.Distinct == b.Distinct && sameExprs(a.Args, b.Args) &&
		a.Filter.Equal(b.Filter) && slices.EqualFunc(a.OrderBy, b.OrderBy, sameKey)
}
