package plan

import (
	"slices"

	"rfq/expr"
)

// JoinKind says which rows a join yields.
type JoinKind uint8

// The kinds of join.
const (
	Inner JoinKind = iota // a cross join too
	Left
	Right
	Full
	Semi      // left rows with a match
	Anti      // left rows with none
	Single    // Left, but a second match is an error: a scalar subquery
	Mark      // every left row, with a BOOLEAN: EXISTS, IN, ANY
	RightSemi // right rows with a match; only the optimizer makes one
	RightAnti // right rows with none; likewise
)

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "right", "full", "semi", "anti", "single", "mark", "right semi", "right anti"}[k]
}

// YieldsLeft reports whether the result has the left input's columns.
func (k JoinKind) YieldsLeft() bool { return k != RightSemi && k != RightAnti }

// YieldsRight reports whether the result has the right input's columns.
func (k JoinKind) YieldsRight() bool { return k != Semi && k != Anti && k != Mark }

// KeepsLeft reports whether a left row without a match is in the result.
func (k JoinKind) KeepsLeft() bool {
	return k == Left || k == Full || k == Anti || k == Single || k == Mark
}

// KeepsRight reports whether a right row without a match is in the result.
func (k JoinKind) KeepsRight() bool { return k == Right || k == Full || k == RightAnti }

// Join matches rows for which every condition is true. It builds on Right and probes with Left.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Conditions  []*expr.Expr
	// Dependent says that Right may use columns of Left, as a correlated subquery
	// or LATERAL does. The kind is then not Right or Full. The optimizer's first
	// pass removes every such use.
	Dependent bool

	// MarkColumn, in a Mark join, is true if a matching right row passes Test, else
	// NULL if Test is NULL for one, else false. EXISTS has no Test.
	MarkColumn expr.ColumnID
	Test       *expr.Expr

	// BuildRank orders the builds of joins that one pipeline probes: lowest first.
	BuildRank int
	// NoFilter says, in words for the user, why the join has no runtime filter.
	NoFilter string
}

func (n *Join) Outputs() []expr.ColumnID {
	switch {
	case n.Kind == Mark:
		return append(slices.Clip(n.Left.Outputs()), n.MarkColumn)
	case !n.Kind.YieldsRight():
		return n.Left.Outputs()
	case !n.Kind.YieldsLeft():
		return n.Right.Outputs()
	}
	return slices.Concat(n.Left.Outputs(), n.Right.Outputs())
}
func (n *Join) Inputs() []*Node            { return []*Node{&n.Left, &n.Right} }
func (n *Join) Expressions() []**expr.Expr { return appendSet(slots(n.Conditions), &n.Test) }

// RuntimeFilter is an edge from a join's build side, or a top-N, to the scans that it can thin out.
type RuntimeFilter struct{}
