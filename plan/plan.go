// Package plan is a query as a tree of logical operators.
//
// Every column has an ID that one node defines and the nodes above refer to, so
// nodes move without renumbering. The binder builds the tree, and the optimizer
// rewrites it in place.
package plan

import (
	"slices"

	"rfq/expr"
	"rfq/vec"
)

// Query is a plan with its columns.
type Query struct {
	Root    Node
	Output  []expr.ColumnID // the result's columns, which Root has; one may come twice
	Names   []string        // of Output
	Columns []Column        // by ID

	// The optimizer fills these.
	Filters   []*RuntimeFilter
	Estimates map[Node]float64 // of rows
}

// Column describes a column.
type Column struct {
	Name string // for display only
	Type vec.Type
}

// NewColumn returns the ID of a new column.
func (q *Query) NewColumn(name string, t vec.Type) expr.ColumnID {
	q.Columns = append(q.Columns, Column{name, t})
	return expr.ColumnID(len(q.Columns) - 1)
}

// CopyColumn returns the ID of a new column like id.
func (q *Query) CopyColumn(id expr.ColumnID) expr.ColumnID {
	return q.NewColumn(q.Columns[id].Name, q.Columns[id].Type)
}

// Ref returns the expression that reads a column.
func (q *Query) Ref(id expr.ColumnID) *expr.Expr { return expr.Column(id, q.Columns[id].Type) }

// Refs returns Ref of each column.
func (q *Query) Refs(ids []expr.ColumnID) []*expr.Expr {
	refs := make([]*expr.Expr, len(ids))
	for i, id := range ids {
		refs[i] = q.Ref(id)
	}
	return refs
}

// Node is a logical operator.
type Node interface {
	// Outputs returns the columns of its rows. The caller does not change the slice.
	Outputs() []expr.ColumnID
	// Inputs returns where it holds its inputs, to read or replace them.
	Inputs() []*Node
	// Expressions returns where it holds its expressions, none nil, to read or replace them.
	Expressions() []**expr.Expr
}

// Walk calls visit on n and all below it, inputs first. It does not enter Shared plans.
func Walk(n Node, visit func(Node)) {
	for _, input := range n.Inputs() {
		Walk(*input, visit)
	}
	visit(n)
}

// Rewrite replaces n and each node below it by what f returns, inputs first.
func Rewrite(n Node, f func(Node) Node) Node {
	for _, input := range n.Inputs() {
		*input = Rewrite(*input, f)
	}
	return f(n)
}

// SharedPlans returns the Shared plans in use, each after those that it reads.
// A Recursive's working table has no plan, and is not among them.
func (q *Query) SharedPlans() []*Shared {
	var found []*Shared
	var search func(n Node)
	search = func(n Node) {
		if scan, ok := n.(*SharedScan); ok && scan.Shared.Root != nil && !slices.Contains(found, scan.Shared) {
			Walk(scan.Shared.Root, search)
			found = append(found, scan.Shared)
		}
	}
	Walk(q.Root, search)
	return found
}

// Roots returns where the query holds its trees: those of SharedPlans, then Root.
func (q *Query) Roots() []*Node {
	var roots []*Node
	for _, shared := range q.SharedPlans() {
		roots = append(roots, &shared.Root)
	}
	return append(roots, &q.Root)
}

// Uses returns the expressions that n itself holds.
func Uses(n Node) []*expr.Expr {
	var exprs []*expr.Expr
	for _, slot := range n.Expressions() {
		exprs = append(exprs, *slot)
	}
	return exprs
}
