package aggregate

import (
	"rfq/expr"
	"rfq/vec"
)

// Accumulator computes one call for groups that its user numbers, as a window does
// with its frames. It serves one goroutine.
type Accumulator struct {
	states    *states
	groups    int
	finishing finishing
}

// NewAccumulator returns an accumulator of no groups.
func NewAccumulator(call *expr.Aggregate) *Accumulator {
	return &Accumulator{states: compileCalls([]*expr.Aggregate{call}).newStates()}
}

// Inputs returns what Add needs a column of. The first stands for BIGINTs that ascend in the order of the rows.
func (a *Accumulator) Inputs() []*expr.Expr { return a.states.inputs }

// Distinct returns the inputs, if any, of whose combinations a group must be given each only once.
func (a *Accumulator) Distinct() []int {
	if len(a.states.distinct) == 0 {
		return nil
	}
	return a.states.distinct[0]
}

// KeepsRows reports whether a state grows with its rows.
func (a *Accumulator) KeepsRows() bool {
	return a.states.has(func(f foldSpec) bool { return f.op == opList })
}

// Additive reports whether states merge by adding their columns, in which a NULL lies over a zero.
func (a *Accumulator) Additive() bool {
	return !a.states.has(func(f foldSpec) bool { return f.op != opCount && f.op != opExactSum })
}

// StateTypes returns the types of the columns of a state.
func (a *Accumulator) StateTypes() []vec.Type { return a.states.stateTypes }

// Reset starts again with that many empty groups.
func (a *Accumulator) Reset(groups int) {
	a.groups = groups
	a.states.resize(0)
	a.states.resize(groups)
}

// Add gives each row of inputs to its group.
func (a *Accumulator) Add(groups []uint32, inputs []*vec.Vector) error {
	if len(groups) == 0 {
		return nil
	}
	return a.states.add(a.states.folds[0].feed, groups, a.groups, inputs)
}

// Merge gives each row of states, which are Flat or Narrow, to its group.
func (a *Accumulator) Merge(groups []uint32, states *vec.Batch) error {
	if len(groups) == 0 {
		return nil
	}
	return a.states.merge(groups, a.groups, states.Cols)
}

// States returns each group's state, to be read until a changes.
func (a *Accumulator) States() (*vec.Batch, error) {
	cols, err := a.states.partial()
	return &vec.Batch{Cols: cols, N: a.groups}, err
}

// Results returns each group's value, to be read until a changes.
func (a *Accumulator) Results() (*vec.Vector, error) {
	cols, err := a.states.partial()
	if err == nil {
		cols, err = a.states.finish(cols, a.groups, &a.finishing)
	}
	if err != nil {
		return nil, err
	}
	return cols[0], nil
}
