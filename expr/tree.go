package expr

import (
	"math"
	"slices"

	"rfq/vec"
)

// ColumnID names one column of a query's plan.
type ColumnID int32

// Op is the kind of an expression.
type Op uint8

// The kinds. The operands of a comparison, an IN, and the results of a CASE or
// COALESCE have one type, or at least one Physical and scale.
const (
	OpColumn Op = iota
	OpConst
	OpCast
	OpTryCast
	OpAnd // of two or more
	OpOr  // of two or more
	OpNot
	OpEq
	OpNe
	OpLt
	OpLe
	OpGt
	OpGe
	OpSame     // IS NOT DISTINCT FROM
	OpIsNull   // Args[0] IS NULL
	OpIn       // Args[0] IN (Args[1:])
	OpCase     // WHEN Args[0] THEN Args[1] ... ELSE Args[last]
	OpCoalesce // the first of Args that is not NULL
	OpCall     // a function, or an operator such as + or LIKE, by its name in the library
)

// Expr is a typed expression. It never changes, so trees share their parts.
type Expr struct {
	Op     Op
	Type   vec.Type
	Args   []*Expr
	Column ColumnID  // of OpColumn
	Value  vec.Value // of OpConst
	Name   string    // of OpCall
	// Set, of a call of might_contain, is the filter in the file that Args[0] names.
	Set vec.Predicate
}

// Column refers to a column.
func Column(id ColumnID, t vec.Type) *Expr { return &Expr{Op: OpColumn, Type: t, Column: id} }

// Const is a constant.
func Const(v vec.Value) *Expr { return &Expr{Op: OpConst, Type: v.Type, Value: v} }

// Test applies an Op with a BOOLEAN result to operands that already have fitting types.
func Test(op Op, args ...*Expr) *Expr { return &Expr{Op: op, Type: vec.Boolean.Type(), Args: args} }

// And joins any number of conditions.
func And(conditions ...*Expr) *Expr { return connect(OpAnd, conditions) }

// Or joins any number of alternatives.
func Or(alternatives ...*Expr) *Expr { return connect(OpOr, alternatives) }

func connect(op Op, args []*Expr) *Expr {
	var flat []*Expr
	for _, arg := range args {
		flat = append(flat, arg.Terms(op)...)
	}
	switch len(flat) {
	case 0:
		return Const(vec.BoolValue(op == OpAnd))
	case 1:
		return flat[0]
	}
	return Test(op, flat...)
}

// Terms returns the operands that op, OpAnd or OpOr, joins in e: e alone if none.
func (e *Expr) Terms(op Op) []*Expr {
	if e.Op != op {
		return []*Expr{e}
	}
	var terms []*Expr
	for _, arg := range e.Args {
		terms = append(terms, arg.Terms(op)...)
	}
	return terms
}

// IsComparison reports whether op is one of = <> < <= > >=.
func (op Op) IsComparison() bool { return op >= OpEq && op <= OpGe }

// Mirror returns the comparison that gives the same result with its operands swapped.
func (op Op) Mirror() Op {
	switch op {
	case OpLt:
		return OpGt
	case OpLe:
		return OpGe
	case OpGt:
		return OpLt
	case OpGe:
		return OpLe
	}
	return op
}

// Equal reports whether two expressions are the same tree.
func (e *Expr) Equal(f *Expr) bool {
	if e == f || e == nil || f == nil {
		return e == f
	}
	return e.Op == f.Op && e.Type == f.Type && e.Column == f.Column && e.Name == f.Name &&
		isSameValue(e.Value, f.Value) && slices.EqualFunc(e.Args, f.Args, (*Expr).Equal)
}

// isSameValue compares floating-point numbers by their bits: NaN is itself, and -0 is not 0.
func isSameValue(a, b vec.Value) bool {
	sameBits := math.Float64bits(a.F64) == math.Float64bits(b.F64)
	a.F64, b.F64 = 0, 0
	return sameBits && a == b
}

// Any reports whether test holds for e or any part of it.
func (e *Expr) Any(test func(*Expr) bool) bool {
	return test(e) || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Any(test) })
}

// GroupByColumns joins the conditions that use the same columns, such as a range's two ends.
func GroupByColumns(conditions []*Expr) (groups []*Expr) {
	for _, e := range conditions {
		columns := Columns(e)
		if i := slices.IndexFunc(groups, func(g *Expr) bool { return slices.Equal(Columns(g), columns) }); i >= 0 {
			groups[i] = And(groups[i], e)
		} else {
			groups = append(groups, e)
		}
	}
	return groups
}

// Columns returns the columns that the expressions use, each once, in order of first use.
func Columns(exprs ...*Expr) []ColumnID {
	var ids []ColumnID
	seen := map[ColumnID]bool{}
	for _, e := range exprs {
		e.Any(func(part *Expr) bool {
			if part.Op == OpColumn && !seen[part.Column] {
				ids, seen[part.Column] = append(ids, part.Column), true
			}
			return false
		})
	}
	return ids
}

// WithArgs returns e with other operands of the same types.
func (e *Expr) WithArgs(args ...*Expr) *Expr {
	changed := *e
	changed.Args = args
	return &changed
}

// MapArgs returns e with each operand passed through f, and e itself if none changes.
func (e *Expr) MapArgs(f func(*Expr) *Expr) *Expr {
	changed := e
	for i, arg := range e.Args {
		if mapped := f(arg); mapped != arg {
			if changed == e {
				changed = e.WithArgs(slices.Clone(e.Args)...)
			}
			changed.Args[i] = mapped
		}
	}
	return changed
}

// Rewrite passes every part of e through f, operands first.
func (e *Expr) Rewrite(f func(*Expr) *Expr) *Expr {
	return f(e.MapArgs(func(arg *Expr) *Expr { return arg.Rewrite(f) }))
}

// Substitute replaces the columns that have an entry in with.
func (e *Expr) Substitute(with map[ColumnID]*Expr) *Expr {
	return e.Rewrite(func(part *Expr) *Expr {
		if part.Op == OpColumn && with[part.Column] != nil {
			return with[part.Column]
		}
		return part
	})
}

// SortKey is one term of an ORDER BY.
type SortKey struct {
	Expr                   *Expr
	Descending, NullsFirst bool
}

// Aggregate is a call of an aggregate function.
type Aggregate struct {
	Name     string // in the library; count(*) is "count" with no Args
	Type     vec.Type
	Args     []*Expr
	Distinct bool
	Filter   *Expr // may be nil
	OrderBy  []SortKey
}

// Window is a call of a window function, or of an aggregate over a frame.
type Window struct {
	Aggregate
	IgnoreNulls bool
	Frame       Frame
}

// Frame is the rows that a window call sees.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units.
const (
	Rows FrameUnit = iota
	Range
	Groups
)

// FrameBound is one end of a Frame.
type FrameBound struct {
	Kind BoundKind
	// Offset, for Preceding and Following, is a BIGINT count in Rows and Groups. In
	// Range it is the bounding value itself, the sort key plus or minus the
	// distance, and has the sort key's type.
	Offset *Expr
}

// BoundKind says where a FrameBound lies.
type BoundKind uint8

// The kinds of bound.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)
