package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
)

// positions returns 0, 1, ... n-1.
func positions(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

func copyColumns(q *plan.Query, ids []expr.ColumnID) []expr.ColumnID {
	copies := make([]expr.ColumnID, len(ids))
	for i, id := range ids {
		copies[i] = q.CopyColumn(id)
	}
	return copies
}

// replacements maps each of the old columns to a reference to its counterpart.
func replacements(q *plan.Query, old, counterparts []expr.ColumnID) map[expr.ColumnID]*expr.Expr {
	return definitions(old, q.Refs(counterparts))
}

// sharedColumns maps a scan's columns to those of the shared plan that it reads.
func sharedColumns(q *plan.Query, scan *plan.SharedScan) map[expr.ColumnID]*expr.Expr {
	return replacements(q, scan.Columns, pick(scan.Shared.Columns, scan.Fields))
}

// substituteIn replaces columns in n's own expressions.
func substituteIn(n plan.Node, with map[expr.ColumnID]*expr.Expr) {
	for _, slot := range n.Expressions() {
		*slot = (*slot).Substitute(with)
	}
}

// renumber gives some columns new IDs throughout the tree at root. That frees the
// old IDs for a node put above it, so that the rest of the plan stays as it is.
func renumber(q *plan.Query, root plan.Node, old []expr.ColumnID) ([]expr.ColumnID, map[expr.ColumnID]*expr.Expr) {
	refs := replacements(q, old, copyColumns(q, old))
	one := func(id expr.ColumnID) expr.ColumnID {
		if ref := refs[id]; ref != nil {
			return ref.Column
		}
		return id
	}
	all := func(ids []expr.ColumnID) []expr.ColumnID {
		ids = slices.Clone(ids) // the query's Output may be the same slice
		for i, id := range ids {
			ids[i] = one(id)
		}
		return ids
	}
	plan.Walk(root, func(n plan.Node) {
		substituteIn(n, refs)
		switch n := n.(type) {
		case *plan.Scan:
			n.Columns = all(n.Columns)
		case *plan.Values:
			n.Columns = all(n.Columns)
		case *plan.Series:
			n.Column = one(n.Column)
		case *plan.Project:
			n.Columns = all(n.Columns)
		case *plan.Aggregate:
			n.KeyColumns, n.CallColumns, n.SetColumn = all(n.KeyColumns), all(n.CallColumns), one(n.SetColumn)
		case *plan.Window:
			n.Columns = all(n.Columns)
		case *plan.Join:
			n.MarkColumn = one(n.MarkColumn)
		case *plan.Union:
			n.Columns = all(n.Columns)
		case *plan.SharedScan:
			n.Columns = all(n.Columns)
		case *plan.Recursive:
			n.Columns = all(n.Columns)
		}
	})
	return all(old), refs
}

func substituteAll(exprs []*expr.Expr, with map[expr.ColumnID]*expr.Expr) []*expr.Expr {
	out := make([]*expr.Expr, len(exprs))
	for i, e := range exprs {
		out[i] = e.Substitute(with)
	}
	return out
}

// definitions maps each column to the expression that computes it.
func definitions(columns []expr.ColumnID, exprs []*expr.Expr) map[expr.ColumnID]*expr.Expr {
	defs := make(map[expr.ColumnID]*expr.Expr, len(columns))
	for i, id := range columns {
		defs[id] = exprs[i]
	}
	return defs
}

func pick[T any](list []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = list[position]
	}
	return picked
}

func among(columns []expr.ColumnID) func(expr.ColumnID) bool {
	return func(id expr.ColumnID) bool { return slices.Contains(columns, id) }
}
