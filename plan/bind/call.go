package bind

import (
	"rfq/expr"
	"rfq/sql"
)

func (s *scope) call(call *sql.Call) (*expr.Expr, error) {
	name := call.Name
	if s.block != nil && (call.Over != nil || expr.IsAggregate(name) || name == "grouping" || name == "grouping_id") {
		s.block.callUses++
	}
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
		return nil, unknownFunction(call)
	case call.Over != nil || call.Distinct || call.Filter != nil || call.OrderBy != nil:
		return nil, sql.Errorf(call.Pos, "%s is not an aggregate, so it takes no OVER, DISTINCT, FILTER or ORDER BY", name)
	case name == "grouping" || name == "grouping_id":
		return s.grouping(call)
	}
	args, err := each(call.Args, s.expr)
	if err != nil {
		return nil, err
	}
	switch {
	case len(args) == 1, (name == "like" || name == "ilike") && len(args) > 1 && isConstant(args[1]):
		s.noteQuotedName(call.Args[0])
	case name == "nullif" && len(args) == 2:
		args[1] = operand{args[1], call.Args[1]}.facing(args[0])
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
