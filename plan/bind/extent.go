package bind

import (
	"rfq/expr"
	"rfq/sql"
)

// The parser bounds a query's text. These bound what it stands for, which can be
// exponentially more: aliases, views and correlated WITH queries are bound at each
// use, and BETWEEN, NULLIF and their like repeat an operand.
const (
	maxParts = 1_000_000 // expressions, tables and columns
	maxDepth = 2 * sql.MaxChain
)

// extent is how much of a query has been bound.
type extent struct{ parts, depth int }

// descend starts an expression or a table. Unless it fails, ascend must follow.
func (x *extent) descend(pos int) error {
	if x.depth >= maxDepth {
		return sql.Errorf(pos, "the query is nested over %d levels deep once its aliases, views and WITH queries are written out", maxDepth)
	}
	x.depth++
	return x.reachParts(x.parts+1, pos)
}

func (x *extent) ascend() { x.depth-- }

// reachParts records that the query has at least so many parts.
func (x *extent) reachParts(parts, pos int) error {
	if x.parts = max(x.parts, parts); x.parts > maxParts {
		return sql.Errorf(pos, "the query has over %d parts once its aliases, views and repeated operands are written out; compute repeated parts in a subquery", maxParts)
	}
	return nil
}

// mayRepeatOperand reports whether e's bound form may have one of its operands several times.
func mayRepeatOperand(e sql.Expr) bool {
	switch e := e.(type) {
	case *sql.Between, *sql.In, *sql.Case, *sql.Call, *sql.Quantified:
		return true
	case *sql.Binary:
		_, ofRows := e.Left.(*sql.Row)
		return ofRows
	}
	return false
}

// addParts returns parts plus those of e, each as often as it occurs. It stops soon after maxParts.
func addParts(parts int, e *expr.Expr) int {
	parts++
	for i := 0; i < len(e.Args) && parts <= maxParts; i++ {
		parts = addParts(parts, e.Args[i])
	}
	return parts
}
