package exec

import (
	"errors"
	"math"
	"sync"
	"time"

	"rfq/vec"
)

// Stream takes one goroutine's batches. A batch has at least one row, and is
// borrowed until Push returns.
type Stream interface {
	Push(b *vec.Batch) error
}

// StreamFunc makes a Stream of a function.
type StreamFunc func(b *vec.Batch) error

// Push calls f.
func (f StreamFunc) Push(b *vec.Batch) error { return f(b) }

// Source produces rows in splits, whose numbers give the rows' order.
type Source interface {
	// Splits returns how many splits there can be at most.
	Splits() int
	// NewReader returns the state of one goroutine.
	NewReader(w *Worker) SplitReader
}

// SplitReader pushes the rows of one split to out. Splits are started in order
// and every started one is read, so a reader may wait for an earlier split's.
// It returns ErrNoSplit for each split past the last.
type SplitReader func(split int, out Stream) error

// ErrNoSplit says that a Source has fewer splits than it first allowed for.
var ErrNoSplit = errors.New("no such split")

// ErrEnough, from a Stream, ends a pipeline early: no more rows are wanted.
var ErrEnough = errors.New("no more rows are wanted")

// Operator transforms batches.
type Operator interface {
	NewStream(w *Worker, next Stream) Stream
}

// Sink takes all the rows of one or more pipelines, which run one after another.
type Sink interface {
	// NewStream is called once per worker and pipeline, concurrently. State kept
	// by Worker.ID needs no lock, and serves all the pipelines.
	NewStream(w *Worker) Stream
	// Finish is called once, after the last row.
	Finish() error
	// Close frees memory and files, whether or not Finish was called.
	Close()
}

// Worker is one goroutine of a running pipeline.
type Worker struct {
	*Context
	ID    int // below Threads
	Split int // being read

	turns     *turns
	splitEnds []func() error
	running   *Counters // of the stage that the clock runs for
	since     time.Time
}

// OnSplitEnd has f called after the last batch of each split that this worker
// reads. An Operator's f is called before those of later stages.
func (w *Worker) OnSplitEnd(f func() error) { w.splitEnds = append(w.splitEnds, f) }

// HasTurn reports whether every earlier split has ended.
func (w *Worker) HasTurn() bool {
	w.turns.mu.Lock()
	defer w.turns.mu.Unlock()
	return w.turns.oldest == w.Split
}

// AwaitTurn waits until every earlier split has ended, which puts what follows
// in the source's order. It returns an error to pass on if one of them failed.
func (w *Worker) AwaitTurn() error {
	was := w.switchTo(nil)
	defer w.switchTo(was)
	t := w.turns
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.oldest < w.Split && t.failed > w.Split {
		t.changed.Wait()
	}
	if t.failed < w.Split {
		return ErrEnough
	}
	return nil
}

// turns tracks which splits have ended.
type turns struct {
	mu      sync.Mutex
	changed sync.Cond
	ended   map[int]bool // beyond oldest
	oldest  int          // the first split that has not ended
	failed  int          // the first split that ended in an error
}

func (t *turns) end(split int, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if ok {
		for t.ended[split] = true; t.ended[t.oldest]; t.oldest++ {
			delete(t.ended, t.oldest)
		}
	} else {
		t.failed = min(t.failed, split)
	}
	t.changed.Broadcast()
}

// Stage is an Operator with the counters of its plan node.
type Stage struct {
	Operator
	Counters *Counters
}

// Pipeline is a source and the operators that its rows pass.
type Pipeline struct {
	Source   Source
	Counters *Counters // of the source
	Stages   []Stage
}

// Run pushes the pipeline's rows into sink, whose time goes to counters. It does
// not finish the sink. It returns ErrEnough if a stream ended the pipeline early.
func (p *Pipeline) Run(ctx *Context, sink Sink, counters *Counters) error {
	order := &turns{ended: map[int]bool{}, failed: math.MaxInt}
	order.changed.L = &order.mu
	lanes := make([]func(split int) error, ctx.Threads)
	err := ctx.Parallel(p.Source.Splits(), func(id, split int) error {
		ok := false
		defer func() { order.end(split, ok) }()
		if lanes[id] == nil {
			lanes[id] = p.newLane(&Worker{Context: ctx, ID: id, turns: order}, sink, counters)
		}
		err := lanes[id](split)
		ok = err == nil
		return err
	})
	if errors.Is(err, ErrNoSplit) {
		return nil
	}
	return err
}

// newLane chains one worker's streams, and returns what carries a split through them.
func (p *Pipeline) newLane(w *Worker, sink Sink, sinkCounters *Counters) func(split int) error {
	stream, consumer := sink.NewStream(w), sinkCounters
	for i := len(p.Stages) - 1; i >= 0; i-- {
		stage := p.Stages[i]
		stream = stage.NewStream(w, &meter{w, stage.Counters, consumer, stream})
		consumer = stage.Counters
	}
	first := &meter{w, p.Counters, consumer, stream}
	read := p.Source.NewReader(w)
	return func(split int) error {
		w.Split = split
		w.switchTo(p.Counters)
		defer w.switchTo(nil)
		err := read(split, first)
		if err != nil && !errors.Is(err, ErrEnough) {
			return err
		}
		w.switchTo(sinkCounters)
		for i := len(w.splitEnds) - 1; i >= 0; i-- {
			if err := w.splitEnds[i](); err != nil {
				return err
			}
		}
		return err
	}
}
