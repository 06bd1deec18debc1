package order

import (
	"math"
	"sync"
	"sync/atomic"

	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

// sorter is the Sink under sorts and windows. It turns its input into sorted runs.
type sorter struct {
	*shape
	ctx     *exec.Context
	program *expr.Program
	file    *exec.Spill
	top     *top // nil if all rows are needed
	// workBytes is the size of the rows that one goroutine sorts at a time, at most.
	workBytes int64

	splits  exec.SplitOrder
	intakes []*intake    // by worker
	sealed  atomic.Int64 // rows in runs
	runs    []*run       // after Finish; those that share a split are in its order
	texts   []*textStore // keep the text of the runs in memory alive

	mu   sync.Mutex
	held []*exec.Reservation
}

const (
	// cachedRows is how many rows are sorted at a time, unless memory is short or the input very long.
	cachedRows   = 1 << 16
	minWorkBytes = 16 << 10
	maxWorkBytes = 256 << 20
	// workShare leaves room for buffers that grow by doubling, and for the stages before and after.
	workShare = 5
)

func newSorter(ctx *exec.Context, s *shape, layout []expr.ColumnID, counters *exec.Counters) *sorter {
	return &sorter{
		shape: s, ctx: ctx, program: expr.Compile(s.exprs, layout), file: ctx.NewSpill(counters),
		workBytes: min(max(ctx.Memory.Limit/int64(workShare*ctx.Threads), minWorkBytes), maxWorkBytes),
		intakes:   make([]*intake, ctx.Threads),
	}
}

// reserve returns a reservation that Close releases.
func (s *sorter) reserve() *exec.Reservation {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = append(s.held, s.ctx.Memory.Reserve())
	return s.held[len(s.held)-1]
}

// NewStream implements exec.Sink.
func (s *sorter) NewStream(w *exec.Worker) exec.Stream {
	if s.intakes[w.ID] == nil {
		s.intakes[w.ID] = &intake{runWriter: runWriter{sorter: s}, rows: newBuffer(s.types, 0), memory: s.reserve(), runRows: cachedRows, text: newTextStore(len(s.types))}
	}
	in, evaluator := s.intakes[w.ID], s.program.NewEvaluator()
	return exec.StreamFunc(func(b *vec.Batch) error {
		b, err := evaluator.Eval(b)
		if err != nil {
			return err
		}
		return in.add(b, s.splits.Of(w))
	})
}

// Finish implements exec.Sink.
func (s *sorter) Finish() error {
	const fewRows = 1 << 13 // are not worth a second goroutine
	var busy []*intake
	var rows int
	for _, in := range s.intakes {
		if in != nil {
			busy, rows, s.texts = append(busy, in), rows+in.rows.N, append(s.texts, in.text)
		}
	}
	keys := s.valueKeys()
	if len(busy) > 1 && rows <= fewRows && s.sealed.Load() == 0 {
		for _, in := range busy[1:] {
			busy[0].rows.borrow(&in.rows.Batch)
		}
		busy, keys = busy[:1], s.keys
	}
	if err := s.ctx.Parallel(len(busy), func(_, i int) error { return busy[i].finish(keys) }); err != nil {
		return err
	}
	for _, in := range busy {
		s.runs = append(s.runs, in.runs...)
	}
	s.intakes = nil
	return s.reduceRuns()
}

// Close implements exec.Sink.
func (s *sorter) Close() {
	for _, memory := range s.held {
		memory.Release()
	}
	s.held, s.intakes, s.runs, s.texts = nil, nil, nil, nil
	s.file.Close()
}

// limit returns how many rows are needed.
func (s *sorter) limit() int {
	if s.top == nil {
		return math.MaxInt
	}
	return s.top.rows
}
