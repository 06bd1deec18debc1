package bind

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/vec"
)

func (s *scope) limit(result *relation, q *sql.Query) error {
	if q.Limit == nil && q.Offset == nil {
		return nil
	}
	count, err := s.rowCount(q.Limit, "LIMIT", plan.NoLimit)
	if err != nil {
		return err
	}
	offset, err := s.rowCount(q.Offset, "OFFSET", 0)
	switch {
	case err != nil:
		return err
	case count.Op != expr.OpConst || offset.Op != expr.OpConst:
		result.node, err = s.computedLimit(result.node, count, offset, q.Pos)
	case count.Value.I64 != plan.NoLimit || offset.Value.I64 != 0:
		result.node = &plan.Limit{Input: result.node, Count: count.Value.I64, Offset: offset.Value.I64}
	}
	return err
}

// rowCount binds a LIMIT or an OFFSET, which is as good as absent if NULL.
func (s *scope) rowCount(e sql.Expr, clauseName string, absent int64) (*expr.Expr, error) {
	if e == nil {
		return integer(absent), nil
	}
	count, err := s.child(nil, clauseName).expr(e)
	if err == nil {
		count, err = s.cast(count, vec.BigInt.Type(), e.Position())
	}
	if err != nil {
		return nil, err
	}
	negative := clauseName + " cannot be negative"
	if !isConstant(count) {
		refusal, err := s.apply(e.Position(), "error", text(negative))
		if err == nil {
			refusal, err = s.cast(refusal, count.Type, e.Position())
		}
		if err != nil {
			return nil, err
		}
		return choose(expr.Test(expr.OpLt, count, integer(0)), refusal, coalesce(count, integer(absent))), nil
	}
	value, err := evaluate(count, e.Position())
	switch {
	case err != nil || value.Null:
		return integer(absent), err
	case value.I64 < 0:
		return nil, sql.Errorf(e.Position(), "%s", negative)
	}
	return integer(value.I64), nil
}

// computedLimit numbers the rows, for a LIMIT or an OFFSET that comes from a subquery or an outer column.
func (s *scope) computedLimit(input plan.Node, count, offset *expr.Expr, pos int) (plan.Node, error) {
	var order []expr.SortKey
	if sort, ok := input.(*plan.Sort); ok {
		input, order = sort.Input, slices.Clone(sort.Keys)
	}
	numbered, err := s.numberRows(input, nil, order)
	if err != nil {
		return nil, err
	}
	number := s.Ref(numbered.Columns[0])
	place, err := s.apply(pos, "-", number, offset)
	if err != nil {
		return nil, err
	}
	within := expr.Or(expr.Test(expr.OpEq, count, integer(plan.NoLimit)), expr.Test(expr.OpLe, place, count))
	kept := s.filter(numbered, expr.Test(expr.OpGt, number, offset), within)
	return &plan.Sort{Input: kept, Keys: []expr.SortKey{{Expr: number}}}, nil
}
