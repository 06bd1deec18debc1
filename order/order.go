// Package order sorts rows, keeps the top N of them and computes windows.
package order

import (
	"rfq/exec"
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

// NewWindow returns a sink whose result is its rows with their windows' values.
func NewWindow(*exec.Context, WindowSpec, *exec.Counters) exec.Breaker {
	panic("windows are not written yet")
}
