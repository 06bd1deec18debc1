// Package reader scans a table's files: the contract that each format fulfils,
// and the one loop that applies predicates for all of them.
//
// A format cuts its files into splits, skips what its metadata rules out, and
// offers the rest as Blocks. The loop asks a block for the columns of its best
// predicate, then for those of the next but only in the rows that passed, and so
// on, so that a format does as little as it can for a row that is dropped.
package reader

import (
	"errors"
	"sync/atomic"

	"rfq/exec"
	"rfq/vec"
)

// Format reads a list of files, merged by column name, as one table.
type Format interface {
	// Name returns "CSV" or "Parquet".
	Name() string
	// Columns returns the columns. Their types change only with ErrRetyped.
	Columns() []Column
	// Rows returns the number of rows, or an estimate.
	Rows() float64
	// Profile returns what is cheaply known or guessed about a column.
	Profile(col int) Profile
	// Sample returns one column of up to a few thousand rows, the same rows at every
	// call, in a vector that stays valid. It is meant to cost a fraction of a scan.
	Sample(ctx *exec.Context, col int) (*vec.Vector, error)
	// Confirm makes the types of the given columns final, reading all rows unless a
	// scan has. It returns ErrRetyped if one changed. Scans may be running.
	Confirm(ctx *exec.Context, cols []int) error
	// Scan starts a scan. Scans of one Format may be open together.
	Scan(ctx *exec.Context, request *Request) (Splits, error)
	// Describe returns facts about the files, such as their dialect or pruning aids.
	Describe(ctx *exec.Context) ([]string, error)
}

// ErrRetyped says that rows contradicted a column's guessed type. Columns now
// has the final types of the columns in use, and the statement must run again.
var ErrRetyped = errors.New("a column's type was guessed wrong")

// Column describes a table's column.
type Column struct {
	Name string
	Type vec.Type
	// RepeatedIn, if set, is the file whose header has this name more than once.
	RepeatedIn string
	// TextBecause, for a text column that has numbers or dates too, shows the first
	// value that made it text, with file and line; or says that it is ambiguous,
	// and which option settles that.
	TextBecause string
	// Ambiguous says that the column is dates or numbers in a spelling that reads two ways.
	Ambiguous bool
	// Hidden leaves the column out of *. A struct's fields are hidden columns named "a.b".
	Hidden bool
}

// Profile guides the planner. Nothing in it has to be true.
type Profile struct {
	Min, Max vec.Value // NULL if unknown
	Distinct float64   // 0 if unknown
}

// Request is what a scan wants of a Format.
type Request struct {
	Files      []int // positions in the format's list, ascending
	Columns    []int // that Blocks may be asked for
	Again      []int // columns that a later scan of the statement will read
	Conditions []*Condition
	Counters   *ScanCounters
}

// Splits is a running scan.
type Splits interface {
	// Count returns how many splits there can be at most.
	Count() int
	// NewReader returns the state of one goroutine. The function offers a split's
	// rows to visit, in order and at most BatchRows at a time; otherwise it is
	// like an exec.SplitReader.
	NewReader(w *exec.Worker) func(split int, visit func(Block) error) error
	// Close ends the scan. It is given the pipeline's result, and returns it or a
	// better one: an error with its line number, ErrRetyped, or that a file changed.
	Close(result error) error
}

// Block is some consecutive rows of one file, valid until visit returns.
type Block interface {
	Rows() int
	// File returns the position of the rows' file.
	File() int
	// Column returns the rows sel, ascending and not empty, of the table's column
	// col, in any form. It is called at most once per column, and often not at all.
	Column(col int, sel []uint32) (*vec.Vector, error)
}

// Condition is a predicate on a scan. A format may use it to skip rows, and then
// counts them here; the loop applies it to the rest.
type Condition struct {
	vec.Predicate
	Columns []int // the table's, in the predicate's order
	// Runtime says that it is a runtime filter, and MayPause that it may be left out while it removes little.
	Runtime, MayPause bool
	Counters          ConditionCounters
}

// ConditionCounters is what a Condition did.
type ConditionCounters struct {
	// What was skipped unread, and the rows in it, each counted for one condition only.
	Files, RowGroups, Pages, Skipped atomic.Int64
	// Rows that the loop tested, removed, and let by untested during a pause.
	Tested, Removed, Unchecked atomic.Int64
	Nanos                      atomic.Int64
}

// Dropped returns the rows that were skipped or removed.
func (c *ConditionCounters) Dropped() int64 { return c.Skipped.Load() + c.Removed.Load() }

// ScanCounters is what a scan read, of what there is. A format adds to them as it goes.
type ScanCounters struct {
	Bytes, TotalBytes         atomic.Int64
	RowGroups, TotalRowGroups atomic.Int64
	// Planned and Done measure progress, in any one unit.
	Planned, Done atomic.Int64
}
