// Package order sorts rows, keeps the top N of them and computes windows.
//
// A sort never reads memory at random beyond the cache, and has no serial merge.
// Each worker sorts a cacheful of rows at a time into a run, which stays in memory
// or goes to the spill file. The first keys of the runs' blocks then divide the whole
// order into pages, again of a cacheful. A page is made by copying its slice of every
// run and sorting that, so pages are independent splits of the result. Both sorts
// are radix sorts of words that hold only the bits in which the keys differ.
//
// A window sorts by partition and order, and moves the cuts between pages to the
// starts of partitions. A partition too long for that becomes a chain of pages. A
// first pass sums up each of those, so that any can be computed from the summaries
// and from the few other pages in which its frames start and end.
package order

import (
	"rfq/expr"
	"rfq/vec"
)

// SortSpec describes a sort of batches whose columns are Layout.
type SortSpec struct {
	Layout []expr.ColumnID
	Keys   []expr.SortKey
	Output []*expr.Expr
	Top    int64 // if positive, only so many rows are needed
	// OnBound, if set, is told the first key of a row that no later row in the order can beat into the top.
	OnBound func(vec.Value)
}

// WindowSpec describes windows over batches whose columns are Layout. The result has Output, then a column per call.
type WindowSpec struct {
	Layout    []expr.ColumnID
	Partition []*expr.Expr
	Order     []expr.SortKey
	Calls     []*expr.Window
	Output    []*expr.Expr
}
