// Package expr holds typed expressions: their construction, the function
// library, and their evaluation on batches.
//
// The constructors insert every cast, so that each node has one kernel (see
// package kernel), a loop over whole vectors. Compile merges equal parts. A part
// that depends on one Coded column is computed once per dictionary entry. The
// operands of CASE, COALESCE, AND and OR run on all rows if they are cheap and
// safe, and else on a copy of the rows that reach them.
//
// NewPredicate turns a condition into what scans need: a test of statistics, by
// interval arithmetic, and a matcher that yields the passing rows directly.
//
// A function is one entry in one of the library files, which gives its names,
// documentation, typing and kernel.
package expr
