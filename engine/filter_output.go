package engine

import (
	"errors"
	"fmt"
	"sync"

	"github.com/dustin/go-humanize"

	"rfq/exec"
	"rfq/rf/stored"
	"rfq/vec"
)

// FilterOutput is a writer.Output that makes a stored filter of a query's rows.
type FilterOutput struct {
	Sizing stored.Sizing
	Filter *stored.Filter // once the query has run
}

// Open implements writer.Output.
func (o *FilterOutput) Open(ctx *exec.Context, _ []string, types []vec.Type, _ func() error) (exec.Sink, error) {
	if size, limit := o.Sizing.Size(), min(stored.MaxBytes, ctx.Memory.Limit); size > limit {
		return nil, fmt.Errorf("the filter would take %s, and --memory-limit and its format allow %s; raise --bloom-fpr, or cap it with --bloom-size",
			humanize.IBytes(uint64(size)), humanize.IBytes(uint64(limit)))
	}
	return &filterSink{output: o, builder: stored.NewBuilder(types, o.Sizing)}, nil
}

type filterSink struct {
	output  *FilterOutput
	builder *stored.Builder

	mu   sync.Mutex
	held []*exec.Reservation
}

func (s *filterSink) NewStream(w *exec.Worker) exec.Stream {
	part, memory := s.builder.NewPart(), w.Memory.Reserve()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held = append(s.held, memory)
	return exec.StreamFunc(func(b *vec.Batch) error {
		// Finish copies the hashes once.
		if part.Add(b); s.output.Sizing.Keys == 0 && !memory.Resize(2*part.Bytes()) {
			return errors.New("there are too many keys to count within --memory-limit; give their number with --keys")
		}
		return nil
	})
}

func (s *filterSink) Finish() error {
	s.output.Filter = s.builder.Finish()
	return nil
}

func (s *filterSink) Close() {
	for _, memory := range s.held {
		memory.Release()
	}
}
