package plan

import (
	"slices"

	"rfq/expr"
	"rfq/reader"
	"rfq/vec"
)

// leaf gives a node no inputs and no expressions.
type leaf struct{}

func (leaf) Inputs() []*Node            { return nil }
func (leaf) Expressions() []**expr.Expr { return nil }

func slots(exprs []*expr.Expr) []**expr.Expr {
	out := make([]**expr.Expr, len(exprs))
	for i := range exprs {
		out[i] = &exprs[i]
	}
	return out
}

func keySlots(keys []expr.SortKey) []**expr.Expr {
	out := make([]**expr.Expr, len(keys))
	for i := range keys {
		out[i] = &keys[i].Expr
	}
	return out
}

func appendSet(out []**expr.Expr, optional ...**expr.Expr) []**expr.Expr {
	for _, slot := range optional {
		if *slot != nil {
			out = append(out, slot)
		}
	}
	return out
}

func callSlots(call *expr.Aggregate) []**expr.Expr {
	return appendSet(append(slots(call.Args), keySlots(call.OrderBy)...), &call.Filter)
}

// Scan reads a table's files.
type Scan struct {
	leaf
	Table      *reader.Table
	Alias      string
	Fields     []int           // positions among the table's columns
	Columns    []expr.ColumnID // one per field
	Conditions []*expr.Expr    // that the optimizer pushed in
}

func (n *Scan) Outputs() []expr.ColumnID   { return n.Columns }
func (n *Scan) Expressions() []**expr.Expr { return slots(n.Conditions) }

// Values is rows of expressions, which use no columns but those of a dependent
// join. A SELECT without FROM reads one row of no columns.
type Values struct {
	leaf
	Columns []expr.ColumnID
	Rows    [][]*expr.Expr
}

func (n *Values) Outputs() []expr.ColumnID { return n.Columns }
func (n *Values) Expressions() (out []**expr.Expr) {
	for _, row := range n.Rows {
		out = append(out, slots(row)...)
	}
	return out
}

// Series counts from Start toward Stop: BIGINTs by a BIGINT Step, or TIMESTAMPs
// by an INTERVAL. No value is NULL, and Step is not zero.
type Series struct {
	leaf
	Column            expr.ColumnID
	Start, Stop, Step vec.Value
	IncludesStop      bool
}

func (n *Series) Outputs() []expr.ColumnID { return []expr.ColumnID{n.Column} }

// Filter keeps the rows for which every condition is true.
type Filter struct {
	Input      Node
	Conditions []*expr.Expr
}

func (n *Filter) Outputs() []expr.ColumnID   { return n.Input.Outputs() }
func (n *Filter) Inputs() []*Node            { return []*Node{&n.Input} }
func (n *Filter) Expressions() []**expr.Expr { return slots(n.Conditions) }

// Project computes its columns. One that passes through unchanged may keep its ID.
type Project struct {
	Input   Node
	Columns []expr.ColumnID
	Exprs   []*expr.Expr // one per column
}

func (n *Project) Outputs() []expr.ColumnID   { return n.Columns }
func (n *Project) Inputs() []*Node            { return []*Node{&n.Input} }
func (n *Project) Expressions() []**expr.Expr { return slots(n.Exprs) }

// Aggregate groups rows; with no calls it is DISTINCT. With no keys, and for an
// empty grouping set, it yields a row even for no input.
type Aggregate struct {
	Input       Node
	Keys        []*expr.Expr
	KeyColumns  []expr.ColumnID // new IDs, one per key
	Calls       []*expr.Aggregate
	CallColumns []expr.ColumnID
	// Sets, unless nil, lists grouping sets as positions in Keys. A key outside a
	// row's set is NULL, and SetColumn is a BIGINT, the set's position in Sets.
	Sets      [][]int
	SetColumn expr.ColumnID
	// Numbered lists the text keys that the optimizer found worth grouping by numbers.
	Numbered []int
}

func (n *Aggregate) Outputs() []expr.ColumnID {
	out := slices.Concat(n.KeyColumns, n.CallColumns)
	if n.Sets != nil {
		out = append(out, n.SetColumn)
	}
	return out
}
func (n *Aggregate) Inputs() []*Node { return []*Node{&n.Input} }
func (n *Aggregate) Expressions() []**expr.Expr {
	out := slots(n.Keys)
	for _, call := range n.Calls {
		out = append(out, callSlots(call)...)
	}
	return out
}

// Window adds the results of calls that share one partitioning and order.
type Window struct {
	Input     Node
	Partition []*expr.Expr
	Order     []expr.SortKey
	Calls     []*expr.Window
	Columns   []expr.ColumnID // one per call
}

func (n *Window) Outputs() []expr.ColumnID { return slices.Concat(n.Input.Outputs(), n.Columns) }
func (n *Window) Inputs() []*Node          { return []*Node{&n.Input} }
func (n *Window) Expressions() []**expr.Expr {
	out := append(slots(n.Partition), keySlots(n.Order)...)
	for _, call := range n.Calls {
		out = appendSet(append(out, callSlots(&call.Aggregate)...), &call.Frame.Start.Offset, &call.Frame.End.Offset)
	}
	return out
}

// Sort orders rows.
type Sort struct {
	Input Node
	Keys  []expr.SortKey
	Top   int64 // if positive, the optimizer found that only so many rows are needed
}

func (n *Sort) Outputs() []expr.ColumnID   { return n.Input.Outputs() }
func (n *Sort) Inputs() []*Node            { return []*Node{&n.Input} }
func (n *Sort) Expressions() []**expr.Expr { return keySlots(n.Keys) }

// NoLimit is the Count of a Limit that only has an offset.
const NoLimit = -1

// Limit skips Offset rows and keeps the next Count.
type Limit struct {
	leaf
	Input         Node
	Count, Offset int64
}

func (n *Limit) Outputs() []expr.ColumnID { return n.Input.Outputs() }
func (n *Limit) Inputs() []*Node          { return []*Node{&n.Input} }

// Arm is an input of a Union or a Recursive.
type Arm struct {
	Input Node
	Exprs []*expr.Expr // over Input, one per column of the result and of its type
}

// Union is UNION ALL. The binder writes the other set operations with Aggregate, Join and Window.
type Union struct {
	Arms    []Arm
	Columns []expr.ColumnID // new IDs
}

func (n *Union) Outputs() []expr.ColumnID { return n.Columns }
func (n *Union) Inputs() (out []*Node) {
	for i := range n.Arms {
		out = append(out, &n.Arms[i].Input)
	}
	return out
}
func (n *Union) Expressions() (out []**expr.Expr) {
	for _, arm := range n.Arms {
		out = append(out, slots(arm.Exprs)...)
	}
	return out
}

// Sharing is what the user asked of a WITH query.
type Sharing uint8

// The choices.
const (
	ShareByCost Sharing = iota
	Materialized
	NotMaterialized
)

// Shared is a plan, such as a WITH query, that is computed once and read by
// SharedScans. It uses no columns from outside itself.
type Shared struct {
	Name    string
	Root    Node            // nil for the working table of a Recursive
	Columns []expr.ColumnID // among Root's outputs; one may come twice
	Sharing Sharing
}

// SharedScan reads a Shared plan's rows.
type SharedScan struct {
	leaf
	Shared  *Shared
	Fields  []int           // positions in Shared.Columns
	Columns []expr.ColumnID // new IDs, one per field
}

func (n *SharedScan) Outputs() []expr.ColumnID { return n.Columns }

// Recursive yields the rows of Anchor, then those of Step again and again until
// there are none. Step reads the previous round's rows through SharedScans of Work.
type Recursive struct {
	Anchor, Step Arm
	Work         *Shared
	Columns      []expr.ColumnID // new IDs
	Distinct     bool            // UNION: a row seen before is dropped
}

func (n *Recursive) Outputs() []expr.ColumnID { return n.Columns }
func (n *Recursive) Inputs() []*Node          { return []*Node{&n.Anchor.Input, &n.Step.Input} }
func (n *Recursive) Expressions() []**expr.Expr {
	return append(slots(n.Anchor.Exprs), slots(n.Step.Exprs)...)
}
