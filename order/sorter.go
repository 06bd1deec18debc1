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
		s.intakes[w.ID] = &intake{runWriter: runWriter{sorter: s}, rows: newBuffer(s.types, 0), memory: s.reserve(), runRows: cachedRows}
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
			busy, rows = append(busy, in), rows+in.rows.N
		}
	}
	keys := s.valueKeys()
	if len(busy) > 1 && rows <= fewRows && s.sealed.Load() == 0 {
		for _, in := range busy[1:] {
			busy[0].rows.append(&in.rows.Batch)
			in.memory.Release()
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
	s.held, s.intakes, s.runs = nil, nil, nil
	s.file.Close()
}

// limit returns how many rows are needed.
func (s *sorter) limit() int {
	if s.top == nil {
		return math.MaxInt
	}
	return s.top.rows
}

// intake is one worker's part of a sorter.
type intake struct {
	runWriter
	arranger arranger
	sieve    sieve
	memory   *exec.Reservation

	rows      *buffer // not yet sorted
	runRows   int     // at which they are
	runs      []*run
	runBytes  int64
	spilling  bool
	position  int64 // of the next row
	positions vec.Vector
	numbered  vec.Batch
}

func (in *intake) add(b *vec.Batch, split int64) (err error) {
	if in.top != nil {
		if b, err = in.contenders(b); err != nil || b.N == 0 {
			return err
		}
	}
	in.position = max(in.position, split<<splitShift)
	in.positions.Reset(vec.BigInt.Type(), b.N)
	in.positions.Count(in.position, 1)
	in.position += int64(b.N)
	in.numbered = vec.Batch{Cols: append(append(in.numbered.Cols[:0], &in.positions), b.Cols[1:]...), N: b.N}
	in.rows.append(&in.numbered)

	used, held := in.rows.bytes()
	sorting := arrangerRowBytes * int64(in.rows.N)
	in.memory.Resize(in.runBytes + held + sorting) // a buffer is small, so only runs give way
	switch {
	case in.rows.N >= in.runRows || used+sorting >= in.workBytes:
		return in.seal(in.valueKeys())
	case in.top != nil && in.rows.N/2 >= in.top.rows:
		return in.keepTop()
	}
	return nil
}

// seal turns the buffered rows into a run.
func (in *intake) seal(keys []key) error {
	src := &in.rows.Batch
	order, err := in.sorted(keys)
	if err != nil {
		return err
	}
	used, held := in.rows.bytes()
	held += arrangerRowBytes * int64(src.N)
	r := in.newRun(src, order, max(len(order)/blocksPerRun, minBlockRows), used/int64(src.N))
	// The runs stay while the stages after the sort need memory of their own.
	mostKept := max(in.ctx.Memory.Limit/2/int64(in.ctx.Threads), minWorkBytes)
	if !in.spilling && (in.runBytes+used > mostKept || !in.memory.Resize(in.runBytes+used+held) && in.runBytes+used > minWorkBytes) {
		err = in.startSpilling()
	}
	if err == nil && in.spilling {
		err = in.write(r, src, order)
	} else if err == nil {
		r.rows = newBuffer(in.types, len(order))
		r.rows.appendRows(src, order, &in.column)
	}
	in.runs, in.runBytes = append(in.runs, r), in.runBytes+r.bytes()
	in.memory.Resize(in.runBytes + held)
	in.rows.clear()
	// Runs grow with the input, so that the merge's slices of them stay long.
	in.runRows = max(cachedRows, int(math.Sqrt(float64(in.sealed.Add(int64(len(order))))*blocksPerRun)))
	return err
}

func (in *intake) startSpilling() error {
	in.spilling, in.runBytes = true, 0
	for _, r := range in.runs {
		if err := in.write(r, &r.rows.Batch, vec.Sequence(r.rows.N)); err != nil {
			return err
		}
		in.runBytes += r.bytes()
	}
	return nil
}

func (in *intake) finish(keys []key) (err error) {
	if in.rows.N > 0 {
		err = in.seal(keys)
	}
	in.memory.Resize(in.runBytes)
	return err
}
