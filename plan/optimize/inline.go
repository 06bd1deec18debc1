package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/rf"
)

// inlineShared puts a copy of a shared plan in place of each scan of it, where
// that is no more work: conditions and runtime filters can then reach its files.
func (o *optimizer) inlineShared() {
	uses := map[*plan.Shared][]*plan.Node{}
	var findUses func(slot *plan.Node)
	findUses = func(slot *plan.Node) {
		if scan, ok := (*slot).(*plan.SharedScan); ok {
			uses[scan.Shared] = append(uses[scan.Shared], slot)
		}
		for _, input := range (*slot).Inputs() {
			findUses(input)
		}
	}
	findUses(&o.q.Root)
	for _, shared := range slices.Backward(o.q.SharedPlans()) { // each after all that read it
		slots := uses[shared]
		if !o.shouldInline(shared, len(slots)) {
			findUses(&shared.Root)
			continue
		}
		for i, slot := range slots {
			scan, root, columns := (*slot).(*plan.SharedScan), shared.Root, o.q.Refs(shared.Columns)
			if i < len(slots)-1 {
				root, columns = o.copyPlan(root, columns)
			}
			*slot = &plan.Project{Input: root, Columns: scan.Columns, Exprs: pick(columns, scan.Fields)}
			findUses(slot)
		}
	}
}

func (o *optimizer) shouldInline(shared *plan.Shared, uses int) bool {
	const maxCopiedNodes = 256
	nodes, joins, breakers, repeatable := 0, 0, 0, true
	plan.Walk(shared.Root, func(n plan.Node) {
		nodes++
		switch n.(type) {
		case *plan.Join:
			joins++
		case *plan.Aggregate, *plan.Window, *plan.Sort, *plan.SharedScan:
			breakers++
		case *plan.Limit, *plan.Recursive:
			repeatable = false
		}
		repeatable = repeatable && !isVolatile(n)
	})
	switch {
	case changesByRound(shared.Root):
		return true
	case shared.Sharing == plan.Materialized:
		return false
	case uses == 1:
		return true
	case !repeatable || nodes*uses > maxCopiedNodes:
		return false
	case shared.Sharing == plan.NotMaterialized:
		return true
	}
	// Reading files again costs about what storing their rows does. Joining again
	// pays only when runtime filters can then cut the joins' inputs down.
	return breakers == 0 && (joins == 0 || uses == 2 && o.Filters.Mode == rf.Pushdown)
}

// copyPlan returns a copy of the tree at root with columns of its own, and exprs over that copy.
func (o *optimizer) copyPlan(root plan.Node, exprs []*expr.Expr) (plan.Node, []*expr.Expr) {
	var defined []expr.ColumnID
	plan.Walk(root, func(n plan.Node) { defined = append(defined, n.Outputs()...) })
	slices.Sort(defined)
	root = plan.Clone(root)
	_, renamed := renumber(o.q, root, slices.Compact(defined))
	return root, substituteAll(exprs, renamed)
}
