package sql

// Window is an OVER clause, with any named window already merged in. Calls
// that use the same named window share its expressions.
type Window struct {
	Node
	PartitionBy []Expr
	OrderBy     []OrderItem
	Frame       *Frame // nil if absent
}

// Frame is a window frame. Start is never of a later kind than End.
type Frame struct {
	Node
	Unit       FrameUnit
	Start, End Bound
	Exclude    FrameExclusion
}

// FrameUnit is what a frame's offsets count.
type FrameUnit string

// The frame units.
const (
	Rows   FrameUnit = "ROWS"
	Range  FrameUnit = "RANGE"
	Groups FrameUnit = "GROUPS"
)

// FrameExclusion is a frame's EXCLUDE clause.
type FrameExclusion string

// The exclusions.
const (
	ExcludeNothing    FrameExclusion = ""
	ExcludeCurrentRow FrameExclusion = "CURRENT ROW"
	ExcludeGroup      FrameExclusion = "GROUP"
	ExcludeTies       FrameExclusion = "TIES"
)

// Bound is one end of a frame.
type Bound struct {
	Kind   BoundKind
	Offset Expr // for Preceding and Following
}

// BoundKind lists the ends of a frame from earliest to latest.
type BoundKind uint8

// The kinds of bound.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)
