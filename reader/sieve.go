package reader

import (
	"cmp"
	"slices"
	"time"

	"rfq/exec"
	"rfq/vec"
)

// sieve is one goroutine's predicate loop.
type sieve struct {
	steps  []*step
	slots  []*slot // every column in use
	output []*slot
	worker *exec.Worker
	blocks int
	sel    []uint32
	batch  vec.Batch
}

// slot holds one column of the current block, for the rows that have passed so far.
type slot struct {
	col      int
	loaded   *vec.Vector // nil until it is needed
	uses     int         // by steps and the output
	left     int         // of those, in this block
	narrowed [2]vec.Vector
}

// step is a condition with what this goroutine has lately seen of it.
type step struct {
	*Condition
	matcher vec.Matcher
	slots   []*slot

	tested, removed, nanos float64 // since the last review
	worth                  float64 // share of rows removed per nanosecond spent on a row
	pause, lastPause       int     // in blocks
}

const (
	// reviewBlocks is how often the steps are put in order.
	reviewBlocks = 8
	// loadNanos stands for fetching a row of a column. The real time comes in
	// lumps, a page at a time, and falls on whichever step happens to be first.
	loadNanos = 1
	// A step that may pause does so when it removes less than weakShare of enoughRows.
	weakShare, enoughRows = 0.1, 2048
	// Each pause in a row is four times as long as the one before.
	firstPause, longestPause = 32, 512
)

func newSieve(w *exec.Worker, conditions []*Condition, output []int) *sieve {
	s, known := &sieve{worker: w}, map[int]*slot{}
	for _, c := range conditions {
		s.steps = append(s.steps, &step{Condition: c, matcher: vec.ByDictionary(c.NewMatcher()), slots: s.use(c.Columns, known)})
	}
	s.output = s.use(output, known)
	return s
}

func (s *sieve) use(cols []int, known map[int]*slot) (slots []*slot) {
	for _, col := range cols {
		if known[col] == nil {
			known[col] = &slot{col: col}
			s.slots = append(s.slots, known[col])
		}
		known[col].uses++
		slots = append(slots, known[col])
	}
	return slots
}

// push sends the output columns of the block's rows that pass to out.
func (s *sieve) push(block Block, out exec.Stream) error {
	if s.blocks++; s.blocks == 2 || s.blocks%reviewBlocks == 0 {
		s.review()
	}
	for _, sl := range s.slots {
		sl.loaded, sl.left = nil, sl.uses
	}
	sel := vec.Sequence(block.Rows())
	for _, st := range s.steps {
		if len(sel) == 0 {
			break
		}
		for _, sl := range st.slots {
			sl.left--
		}
		if st.pause > 0 {
			st.pause--
			st.Counters.Unchecked.Add(int64(len(sel)))
			continue
		}
		if err := s.load(block, st.slots, sel); err != nil {
			return err
		}
		keep, err := st.match(&s.batch)
		if err != nil {
			return err
		}
		if len(keep) < len(sel) {
			sel = s.narrow(sel, keep, len(sel) == block.Rows())
		}
	}
	if len(sel) == 0 {
		return out.Push(&vec.Batch{}) // still a chance to notice cancellation
	}
	if err := s.load(block, s.output, sel); err != nil {
		return err
	}
	return out.Push(&s.batch)
}

// load makes s.batch the rows sel of some columns. Each worker starts with another, so
// that those whose blocks lie in the same pages share the work instead of waiting.
func (s *sieve) load(block Block, slots []*slot, sel []uint32) (err error) {
	s.batch = vec.Batch{Cols: vec.Resize(s.batch.Cols, len(slots)), N: len(sel)}
	at := s.worker.ID * len(slots) / s.worker.Threads
	for range slots {
		sl := slots[at]
		if sl.loaded == nil {
			if sl.loaded, err = block.Column(sl.col, sel); err != nil {
				return err
			}
		}
		s.batch.Cols[at] = sl.loaded
		if at++; at == len(slots) {
			at = 0
		}
	}
	return nil
}

// narrow returns the rows at positions keep of sel, and cuts the columns that are still needed down to them.
func (s *sieve) narrow(sel, keep []uint32, first bool) []uint32 {
	for _, sl := range s.slots {
		if sl.loaded != nil && sl.left > 0 {
			spare := &sl.narrowed[vec.Bit(sl.loaded == &sl.narrowed[0])]
			spare.Gather(sl.loaded, keep)
			sl.loaded = spare
		}
	}
	if first {
		return keep // its matcher is not called again for this block
	}
	s.sel = vec.Resize(s.sel, len(keep))
	vec.Take(s.sel, sel, keep)
	return s.sel
}

func (st *step) match(b *vec.Batch) ([]uint32, error) {
	start := time.Now()
	keep, err := st.matcher.Match(b)
	nanos, removed := time.Since(start), b.N-len(keep)
	st.Counters.Tested.Add(int64(b.N))
	st.Counters.Removed.Add(int64(removed))
	st.Counters.Nanos.Add(int64(nanos))
	st.tested += float64(b.N)
	st.removed += float64(removed)
	st.nanos += float64(nanos)
	return keep, err
}

// review pauses the steps that remove too little, and puts first those that remove most for their time.
func (s *sieve) review() {
	for _, st := range s.steps {
		if st.tested < enoughRows {
			continue
		}
		share := st.removed / st.tested
		worth := share / (st.nanos/st.tested + loadNanos*float64(len(st.slots)))
		st.worth = (cmp.Or(st.worth, worth) + worth) / 2
		if st.MayPause && share < weakShare {
			st.pause = min(max(4*st.lastPause, firstPause), longestPause)
		}
		st.lastPause, st.tested, st.removed, st.nanos = st.pause, 0, 0, 0
	}
	slices.SortStableFunc(s.steps, func(a, b *step) int { return cmp.Compare(b.worth, a.worth) })
}

// Filter is the predicate loop as an operator, for rows that are already in
// memory. The conditions' columns, and Output, are positions in its input.
type Filter struct {
	Conditions []*Condition
	Output     []int
}

// NewStream implements exec.Operator.
func (f Filter) NewStream(w *exec.Worker, next exec.Stream) exec.Stream {
	s, block := newSieve(w, f.Conditions, f.Output), new(batchBlock)
	return exec.StreamFunc(func(b *vec.Batch) error {
		block.batch, block.selected = b, vec.Resize(block.selected, len(b.Cols))
		return s.push(block, next)
	})
}

type batchBlock struct {
	batch    *vec.Batch
	selected []vec.Vector
}

func (b *batchBlock) Rows() int { return b.batch.N }
func (b *batchBlock) File() int { return 0 }
func (b *batchBlock) Column(col int, sel []uint32) (*vec.Vector, error) {
	if len(sel) == b.batch.N {
		return b.batch.Cols[col], nil
	}
	b.selected[col].Gather(b.batch.Cols[col], sel)
	return &b.selected[col], nil
}
