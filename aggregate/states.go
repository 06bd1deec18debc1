package aggregate

import (
	"rfq/vec"
	"rfq/vec/simd"
)

// states is the folds of some calls, for one goroutine. It drops the rows that a
// fold is not to see and brings the rest into the form that it takes.
type states struct {
	*calls
	running []fold

	all, some        targets
	flat             []*vec.Vector // by input, once a fold has asked for it in this batch
	flattened        []vec.Vector
	dropped, failing []bool
	kept             []uint32
	keptTo           []uint32
	operands         []*vec.Vector
	scratch          [2]struct{ flat, converted vec.Vector } // no fold has more operands
	selected         vec.Scratch
	rankKeys         vec.Keys
	columns          []*vec.Vector
}

func (c *calls) newStates() *states {
	s := &states{calls: c, flat: make([]*vec.Vector, len(c.inputs)), flattened: make([]vec.Vector, len(c.inputs))}
	for _, spec := range c.folds {
		s.running = append(s.running, spec.op.newFold(c.operandTypes(spec)))
	}
	return s
}

// resize adds empty states up to n groups, or for zero drops them all.
func (s *states) resize(n int) {
	for _, f := range s.running {
		f.resize(n)
	}
}

func (s *states) extraBytes() (bytes int64) {
	for _, f := range s.running {
		bytes += f.extraBytes()
	}
	return bytes
}

// partial returns the state columns of all groups, to be read until s changes.
func (s *states) partial() (cols []*vec.Vector, err error) {
	s.columns = s.columns[:0]
	for _, f := range s.running {
		if s.columns, err = f.states(s.columns); err != nil {
			return nil, err
		}
	}
	return s.columns, nil
}

// add gives rows, each for one of n groups, to the folds of a feed. Only the
// inputs that those read need be there.
func (s *states) add(feed int, groups []uint32, n int, inputs []*vec.Vector) error {
	s.resize(n)
	s.all.set(groups, n)
	clear(s.flat)
	for i, spec := range s.folds {
		if spec.feed != feed {
			continue
		}
		s.operands = s.operands[:0]
		for j, o := range spec.operands {
			s.operands = append(s.operands, s.operand(j, o, inputs))
		}
		if to, operands := s.without(s.droppedRows(spec, inputs), s.operands); to != nil {
			if err := s.running[i].add(to, operands); err != nil {
				return err
			}
		}
	}
	return nil
}

// merge takes rows of partial states, each for one of n groups.
func (s *states) merge(groups []uint32, n int, partial []*vec.Vector) error {
	s.resize(n)
	s.all.set(groups, n)
	for i, f := range s.running {
		cols := partial[s.stateStarts[i]:s.stateStarts[i+1]]
		if to, cols := s.without(cols[0].Nulls, cols); to != nil {
			if err := f.merge(to, cols); err != nil {
				return err
			}
		}
	}
	return nil
}

// input returns an input column Flat or Narrow.
func (s *states) input(i int, inputs []*vec.Vector) *vec.Vector {
	if s.flat[i] == nil {
		if s.flat[i] = inputs[i]; inputs[i].Form != vec.Narrow {
			s.flat[i] = inputs[i].Flat(&s.flattened[i])
		}
	}
	return s.flat[i]
}

func (s *states) operand(place int, o operand, inputs []*vec.Vector) *vec.Vector {
	scratch := &s.scratch[place]
	switch {
	case o.rank != nil:
		keys := make([]*vec.Vector, len(o.rank))
		for i, key := range o.rank {
			keys[i] = inputs[key.input]
		}
		encodeRanks(o.rank, s.rankKeys.Of(keys), &scratch.converted)
	case o.form != asIs:
		o.form.convert(s.input(o.input, inputs).Flat(&scratch.flat), &scratch.converted)
	default:
		return s.input(o.input, inputs)
	}
	return &scratch.converted
}

// droppedRows marks the rows that a fold is not to see. It may return nil for none.
func (s *states) droppedRows(spec foldSpec, inputs []*vec.Vector) (dropped []bool) {
	for _, i := range spec.notNull {
		if col := inputs[i]; col.Form != vec.Coded || col.Dict.Values.Nulls != nil {
			dropped = s.either(dropped, s.input(i, inputs).Nulls)
		}
	}
	if spec.filter == noInput {
		return dropped
	}
	filter := s.input(spec.filter, inputs)
	dropped = s.either(dropped, filter.Nulls)
	s.failing = vec.Resize(s.failing, filter.N)
	simd.Not(s.failing, filter.Bool)
	return s.either(dropped, s.failing)
}

// either returns the rows that a or b marks. Both may be nil.
func (s *states) either(a, b []bool) []bool {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	s.dropped = vec.Resize(s.dropped, len(s.all.groups))
	simd.Or(s.dropped, a, b)
	return s.dropped
}

// without returns the batch's targets and cols less the dropped rows, or nil if no row is left.
func (s *states) without(dropped []bool, cols []*vec.Vector) (*targets, []*vec.Vector) {
	if !vec.AnyTrue(dropped) {
		return &s.all, cols
	}
	if s.kept = vec.Where(s.kept, dropped[:len(s.all.groups)], false); len(s.kept) == 0 {
		return nil, nil
	}
	s.keptTo = vec.Resize(s.keptTo, len(s.kept))
	vec.Take(s.keptTo, s.all.groups, s.kept)
	s.some.set(s.keptTo, s.all.n)
	return &s.some, s.selected.Gather(&vec.Batch{Cols: cols}, s.kept).Cols
}
