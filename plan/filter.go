package plan

import "rfq/expr"

// RuntimeFilter is an edge from a join's build side, or from a top-N, to the places that it can thin out.
type RuntimeFilter struct {
	Source Node // a *Join, or a *Sort with Top
	// Keys are a join's equalities, or one of its bounds. For a Sort, Probe and Build are its first key.
	Keys    []Comparison
	Targets []FilterTarget
}

// FilterTarget is a place where a RuntimeFilter is applied.
type FilterTarget struct {
	Node Node         // inside it if it is a Scan and filters are pushed down, else on its rows
	Keys []*expr.Expr // over Node's outputs, one per key of the filter
	// Covers says that each probe row of the source comes from one row here, with the same key.
	Covers bool
	// HasWhole says that the filter has one key of several, and that the filter on all of them applies here too.
	HasWhole bool
	// Estimates of the rows that the filter could save work on, and of their distinct keys.
	Rows, Distinct float64
}
