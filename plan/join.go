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
	Semi        // left rows with a match
	Anti        // left rows with none
	Single      // Left, but a second match is an error: a scalar subquery
	Mark        // every left row, with a BOOLEAN: EXISTS, IN, ANY
	RightSemi   // right rows with a match; only the optimizer makes one
	RightAnti   // right rows with none; likewise
	RightSingle // Single with its sides swapped; likewise
	RightMark   // Mark with its sides swapped, and no Test; likewise
)

func (k JoinKind) String() string {
	return [...]string{"inner", "left", "right", "full", "semi", "anti", "single", "mark", "right semi", "right anti", "right single", "right mark"}[k]
}

// YieldsLeft reports whether the result has the left input's columns.
func (k JoinKind) YieldsLeft() bool { return k != RightSemi && k != RightAnti && k != RightMark }

// YieldsRight reports whether the result has the right input's columns.
func (k JoinKind) YieldsRight() bool { return k != Semi && k != Anti && k != Mark }

// KeepsLeft reports whether a left row without a match is in the result.
func (k JoinKind) KeepsLeft() bool {
	return k == Left || k == Full || k == Anti || k == Single || k == Mark
}

// KeepsRight reports whether a right row without a match is in the result.
func (k JoinKind) KeepsRight() bool {
	return k == Right || k == Full || k == RightAnti || k == RightSingle || k == RightMark
}

// Marks reports whether the result ends with MarkColumn.
func (k JoinKind) Marks() bool { return k == Mark || k == RightMark }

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

func (n *Join) Outputs() []expr.ColumnID { return slices.Clip(appendOutputs(nil, n)) }

// appendOutputs fills one slice for a whole tree of joins, since a slice for each would be quadratic.
func appendOutputs(ids []expr.ColumnID, n Node) []expr.ColumnID {
	join, ok := n.(*Join)
	switch {
	case !ok:
		return append(ids, n.Outputs()...)
	case join.Kind == Mark:
		return append(appendOutputs(ids, join.Left), join.MarkColumn)
	case join.Kind == RightMark:
		return append(appendOutputs(ids, join.Right), join.MarkColumn)
	case !join.Kind.YieldsRight():
		return appendOutputs(ids, join.Left)
	case !join.Kind.YieldsLeft():
		return appendOutputs(ids, join.Right)
	}
	return appendOutputs(appendOutputs(ids, join.Left), join.Right)
}

func (n *Join) Inputs() []*Node            { return []*Node{&n.Left, &n.Right} }
func (n *Join) Expressions() []**expr.Expr { return appendSet(slots(n.Conditions), &n.Test) }

// Flip swaps the inputs, and reports whether the kind allows that.
func (n *Join) Flip() bool {
	flipped, ok := n.FlippedKind()
	if ok {
		n.Kind, n.Left, n.Right = flipped, n.Right, n.Left
	}
	return ok
}

// FlippedKind returns the kind that gives the same rows with the inputs swapped, if there is one.
func (n *Join) FlippedKind() (JoinKind, bool) {
	return [...]JoinKind{Inner, Right, Left, Full, RightSemi, RightAnti, RightSingle, RightMark, Semi, Anti, Single, Mark}[n.Kind], n.Test == nil
}

// Comparison is a join condition that compares an expression of each side.
type Comparison struct {
	Probe *expr.Expr
	Op    expr.Op
	Build *expr.Expr
}

// Split sorts conditions into equalities that can be hash keys and the rest.
// Those of the rest that order one side against the other are bounds too.
func (n *Join) Split(conditions []*expr.Expr) (keys, bounds []Comparison, rest []*expr.Expr) {
	left, right := n.Left.Outputs(), n.Right.Outputs()
	over := func(e *expr.Expr, side []expr.ColumnID) bool {
		used := expr.Columns(e)
		return len(used) > 0 && !e.Volatile() &&
			!slices.ContainsFunc(used, func(id expr.ColumnID) bool { return !slices.Contains(side, id) })
	}
	for _, e := range conditions {
		var c Comparison
		switch {
		case e.Op != expr.OpSame && (!e.Op.IsComparison() || e.Op == expr.OpNe):
		case over(e.Args[0], left) && over(e.Args[1], right):
			c = Comparison{e.Args[0], e.Op, e.Args[1]}
		case over(e.Args[1], left) && over(e.Args[0], right):
			c = Comparison{e.Args[1], e.Op.Mirror(), e.Args[0]}
		}
		if c.Op == expr.OpEq || c.Op == expr.OpSame {
			keys = append(keys, c)
			continue
		}
		if rest = append(rest, e); c.Probe != nil {
			bounds = append(bounds, c)
		}
	}
	return keys, bounds, rest
}

// ProbeChain returns top and the joins below it that one pipeline probes, from the top down.
func ProbeChain(top *Join) (chain []*Join) {
	for n := Node(top); ; n = *n.Inputs()[0] {
		switch n := n.(type) {
		case *Join:
			chain = append(chain, n)
		case *Filter, *Project:
		default:
			return chain
		}
	}
}
