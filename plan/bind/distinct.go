package bind

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
)

// distinct plans DISTINCT as a grouping. DISTINCT ON, or an ORDER BY that needs more
// than the select list, keeps instead the first row of each kind in that order.
func (s *scope) distinct(node plan.Node, c *clauses) (plan.Node, error) {
	keys := c.distinctOn
	if len(keys) == 0 {
		keys = s.block.values()
		if grouping := s.distinctGrouping(node, c.order); grouping != nil {
			return grouping, nil
		}
	}
	numbered, err := s.numberRows(node, keys, slices.Clone(c.order))
	if err != nil {
		return nil, err
	}
	return s.filter(numbered, expr.Test(expr.OpEq, s.Ref(numbered.Columns[0]), integer(1))), nil
}

// distinctGrouping returns nil if the order cannot be computed from the select list.
func (s *scope) distinctGrouping(node plan.Node, order []expr.SortKey) plan.Node {
	grouping := &plan.Aggregate{Keys: s.block.values()}
	for _, it := range s.block.items {
		grouping.KeyColumns = append(grouping.KeyColumns, s.columnFor(it.name, it.value))
	}
	lifted, keys, unselected := slices.Clone(order), listOf(grouping.Keys), setOf(node.Outputs())
	for i, key := range order {
		lifted[i].Expr = s.overKeys(keys, grouping.KeyColumns, key.Expr)
		if s.subqueriesIn(lifted[i].Expr) != nil || unselected.hasAny(expr.Columns(lifted[i].Expr)) {
			return nil
		}
	}
	copy(order, lifted)
	for i, it := range s.block.items {
		it.value = s.Ref(grouping.KeyColumns[i])
	}
	grouping.Input = s.attach(node, grouping.Keys...)
	return grouping
}
