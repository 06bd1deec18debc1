package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
)

// numberTextKeys has a grouping work on numbers in place of a text key that its groups
// repeat: one of few values, or one from a join's build side whose rows they far outnumber.
func (o *optimizer) numberTextKeys() {
	const leastGroups, fewValues, mostRows = 8192, 1024, 1 << 20
	// Numbered texts never spill, and neither their number nor their length is sure.
	mostValues := float64(min(mostRows, o.Context.Memory.Limit/4>>10)) // of 1 KiB, in a quarter of the limit
	mostUnchecked := float64(o.Context.Memory.Limit >> 9)              // rows, should each have a text of its own
	o.walk(func(n plan.Node) {
		grouping, ok := n.(*plan.Aggregate)
		if !ok {
			return
		}
		grouped := slices.Clip(grouping.Keys)
		for _, call := range grouping.Calls {
			if call.Distinct { // its rows are first grouped by its operands too
				grouped = append(grouped, call.Args...)
			}
		}
		if len(grouped) == 1 || !slices.ContainsFunc(grouping.Keys, isText) {
			return
		}
		in := o.estimate(grouping.Input)
		if in.rows < leastGroups { // and no file is sampled for its keys
			return
		}
		for i, key := range grouping.Keys {
			if !isText(key) {
				continue
			}
			values := in.of(key).distinct
			if values > fewValues || in.rows > mostUnchecked {
				side := buildSideOf(grouping.Input, key)
				if side == nil {
					continue
				}
				values = o.estimate(side).rows
			}
			if values <= mostValues && in.groups(grouped) >= max(leastGroups, 2*values) {
				grouping.Numbered = append(grouping.Numbered, i)
			}
		}
	})
}

// buildSideOf returns the build side that supplies a plain column of n's rows as they stream by, or nil.
func buildSideOf(n plan.Node, e *expr.Expr) plan.Node {
	if e.Op != expr.OpColumn {
		return nil
	}
	switch n := n.(type) {
	case *plan.Filter:
		return buildSideOf(n.Input, e)
	case *plan.Project:
		return buildSideOf(n.Input, e.Substitute(definitions(n.Columns, n.Exprs)))
	case *plan.Join:
		if usesOnly(e, n.Right.Outputs()) {
			return n.Right
		}
		return buildSideOf(n.Left, e)
	}
	return nil
}
