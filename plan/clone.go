package plan

import (
	"slices"

	"rfq/expr"
)

// Clone returns a copy of a tree that can be rewritten apart from it. The copy
// has the same column IDs, and reads the same Shared plans.
func Clone(n Node) Node {
	switch original := n.(type) {
	case *Scan:
		c := *original
		c.Conditions, n = slices.Clone(c.Conditions), &c
	case *Values:
		c := Values{Columns: original.Columns}
		for _, row := range original.Rows {
			c.Rows = append(c.Rows, slices.Clone(row))
		}
		n = &c
	case *Series:
		n = new(*original)
	case *SharedScan:
		n = new(*original)
	case *Limit:
		n = new(*original)
	case *Filter:
		n = &Filter{original.Input, slices.Clone(original.Conditions)}
	case *Project:
		n = &Project{original.Input, original.Columns, slices.Clone(original.Exprs)}
	case *Sort:
		n = &Sort{original.Input, slices.Clone(original.Keys), original.Top}
	case *Join:
		c := *original
		c.Conditions, n = slices.Clone(c.Conditions), &c
	case *Aggregate:
		c := *original
		c.Keys, c.Calls, n = slices.Clone(c.Keys), nil, &c
		for _, call := range original.Calls {
			c.Calls = append(c.Calls, new(cloneCall(*call)))
		}
	case *Window:
		c := *original
		c.Partition, c.Order, c.Calls, n = slices.Clone(c.Partition), slices.Clone(c.Order), nil, &c
		for _, call := range original.Calls {
			c.Calls = append(c.Calls, &expr.Window{Aggregate: cloneCall(call.Aggregate), IgnoreNulls: call.IgnoreNulls, Frame: call.Frame})
		}
	case *Union:
		c := Union{Columns: original.Columns}
		for _, arm := range original.Arms {
			c.Arms = append(c.Arms, Arm{arm.Input, slices.Clone(arm.Exprs)})
		}
		n = &c
	case *Recursive:
		c := *original
		c.Anchor.Exprs, c.Step.Exprs, n = slices.Clone(c.Anchor.Exprs), slices.Clone(c.Step.Exprs), &c
	}
	for _, input := range n.Inputs() {
		*input = Clone(*input)
	}
	return n
}

func cloneCall(call expr.Aggregate) expr.Aggregate {
	call.Args, call.OrderBy = slices.Clone(call.Args), slices.Clone(call.OrderBy)
	return call
}
