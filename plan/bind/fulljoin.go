package bind

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// fullJoinOn applies conditions that can only be tested after a FULL JOIN, as they
// hold a subquery that uses both sides. Each row enters the join with a spare copy
// that matches nothing. The padded copy is kept if none of the row's pairs is.
func (b *binder) fullJoinOn(join *plan.Join, conditions []*expr.Expr) (node plan.Node, err error) {
	var numbers, spares [2]*expr.Expr
	for i, side := range join.Inputs() {
		if *side, numbers[i], err = b.withWindow(*side, "row_number", nil); err != nil {
			return nil, err
		}
		spare := b.NewColumn("spare", vec.Boolean.Type())
		copies := &plan.Values{Columns: []expr.ColumnID{spare}, Rows: [][]*expr.Expr{{boolean(false)}, {boolean(true)}}}
		*side, spares[i] = &plan.Join{Kind: plan.Inner, Left: *side, Right: copies}, b.Ref(spare)
	}
	isPair := []*expr.Expr{not(spares[0]), not(spares[1])}
	join.Conditions = append(join.Conditions, isPair...)
	node = b.attach(join, conditions...)
	matches := expr.Test(expr.OpSame, expr.And(slices.Concat(isPair, conditions)...), boolean(true))
	keep := []*expr.Expr{matches}
	for i, number := range numbers {
		var matched *expr.Expr
		if node, matched, err = b.withWindow(node, "bool_or", []*expr.Expr{matches}, number); err != nil {
			return nil, err
		}
		keep = append(keep, expr.And(spares[i], not(matched)))
	}
	return b.filter(node, expr.Or(keep...)), nil
}

// withWindow adds the column of a window function over unordered partitions.
func (b *binder) withWindow(input plan.Node, name string, args []*expr.Expr, partition ...*expr.Expr) (plan.Node, *expr.Expr, error) {
	call, err := expr.NewWindow(name, args)
	if err != nil {
		return nil, nil, err
	}
	id := b.NewColumn(name, call.Type)
	return &plan.Window{Input: input, Partition: partition, Calls: []*expr.Window{call}, Columns: []expr.ColumnID{id}}, b.Ref(id), nil
}
