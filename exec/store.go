package exec

import (
	"cmp"
	"slices"
	"sync"

	"rfq/vec"
)

// Store is a Sink that keeps its rows in their order, to be read any number of
// times. What does not fit the budget goes to a spill file.
type Store struct {
	ctx   *Context
	types []vec.Type
	spill *Spill
	order SplitOrder

	mu    sync.Mutex
	parts []storedPart
	held  []*Reservation
	rows  int64
}

// storedPart is a batch in memory or, if that is nil, a block of the spill file.
type storedPart struct {
	split int64
	batch *vec.Batch
	block Block
}

// NewStore returns an empty store.
func NewStore(ctx *Context, types []vec.Type, counters *Counters) *Store {
	return &Store{ctx: ctx, types: types, spill: ctx.NewSpill(counters)}
}

// NewStream implements Sink.
func (s *Store) NewStream(w *Worker) Stream {
	memory := s.ctx.Memory.Reserve()
	s.mu.Lock()
	s.held = append(s.held, memory)
	s.mu.Unlock()

	var (
		table    vec.Table // the split's rows that came before the budget ran out
		blocks   []Block   // and those that came after
		earlier  int64     // bytes held for other splits
		spilling bool
		buf      SpillBuffer
	)
	w.OnSplitEnd(func() error {
		split := s.order.Of(w)
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, chunk := range table.Chunks {
			s.parts = append(s.parts, storedPart{split: split, batch: chunk})
		}
		for _, block := range blocks {
			s.parts = append(s.parts, storedPart{split: split, block: block})
			s.rows += int64(block.Rows)
		}
		s.rows += int64(table.Rows)
		earlier += table.Bytes()
		table, blocks = vec.Table{}, nil
		return nil
	})
	return StreamFunc(func(b *vec.Batch) error {
		if spilling {
			block, err := s.spill.Write(b, &buf)
			blocks = append(blocks, block)
			return err
		}
		table.Append(b)
		// The rows stay while their readers need memory of their own.
		held := earlier + table.Bytes()
		spilling = !memory.Resize(held) || held > s.ctx.Memory.Limit/4/int64(s.ctx.Threads)
		return nil
	})
}

// Finish implements Sink.
func (s *Store) Finish() error {
	slices.SortStableFunc(s.parts, func(a, b storedPart) int { return cmp.Compare(a.split, b.split) })
	return nil
}

// Rows returns the number of rows.
func (s *Store) Rows() int64 { return s.rows }

// Result implements Breaker, but may be called again.
func (s *Store) Result() Source {
	return NewSource(len(s.parts), func(w *Worker) SplitReader {
		var buf SpillBuffer
		var view vec.Scratch
		return func(split int, out Stream) (err error) {
			b := s.parts[split].batch
			if b == nil {
				if b, err = s.spill.Read(s.parts[split].block, s.types, &buf); err != nil {
					return err
				}
			}
			return w.PushSliced(b, &view, out)
		}
	})
}

// Close implements Sink.
func (s *Store) Close() {
	for _, memory := range s.held {
		memory.Release()
	}
	s.parts, s.held = nil, nil
	s.spill.Close()
}
