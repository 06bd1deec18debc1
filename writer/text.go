package writer

import (
	"rfq/exec"
	"rfq/vec"
)

const (
	// chunkBytes is the text that is worth one write, and still in the cache.
	chunkBytes = 256 << 10
	// A worker that waits for its turn formats ahead by at most maxAheadBytes,
	// and all of them together by at most 1/aheadShare of the memory limit.
	maxAheadBytes = 64 << 20
	aheadShare    = 8
)

// layout puts formatted rows in their frame. Only full is called concurrently.
type layout interface {
	// add takes the next rows, in order, and borrows their text.
	add(text []byte, rows int) error
	// full reports whether later rows are only counted, and need no text.
	full() bool
	end() error
}

// textSink writes any of the text formats.
type textSink struct {
	*result
	style   *style
	layout  layout
	workers []*textWorker
}

func newTextSink(r *result, s *style, l layout) (exec.Sink, error) {
	if err := r.out.compress(r.options.Compression); err != nil {
		return nil, err
	}
	return &textSink{r, s, l, make([]*textWorker, r.ctx.Threads)}, nil
}

func (s *textSink) NewStream(w *exec.Worker) exec.Stream {
	if s.workers[w.ID] == nil {
		s.workers[w.ID] = &textWorker{
			layout:   s.layout,
			rows:     newRowFormatter(s.style, s.types),
			memory:   w.Memory.Reserve(),
			maxAhead: int(min(maxAheadBytes, w.Memory.Limit/aheadShare/int64(w.Threads))),
		}
	}
	t := s.workers[w.ID]
	t.worker, t.pending, t.ahead = w, t.pending[:0], 0
	w.OnSplitEnd(t.flush)
	return t
}

func (s *textSink) Finish() error {
	if err := s.layout.end(); err != nil {
		return err
	}
	return s.out.commit()
}

func (s *textSink) Close() {
	for _, t := range s.workers {
		if t != nil {
			t.memory.Release()
		}
	}
	s.out.discard()
}

type chunk struct {
	text []byte
	rows int
}

// textWorker formats one goroutine's rows, and keeps them until its turn.
type textWorker struct {
	worker          *exec.Worker
	layout          layout
	rows            *rowFormatter
	pending         []chunk // those beyond its length keep their buffers
	ahead, maxAhead int     // bytes pending
	buffered        int     // capacity of all chunks
	memory          *exec.Reservation
}

func (t *textWorker) Push(b *vec.Batch) error {
	c := t.openChunk()
	c.rows += b.N
	if t.layout.full() {
		return nil
	}
	was := c.text
	c.text = t.rows.append(c.text, b)
	t.ahead += len(c.text) - len(was)
	t.buffered += cap(c.text) - cap(was)
	t.memory.Resize(int64(t.buffered)) // bounded by maxAhead, whatever the answer
	if t.ahead >= chunkBytes && (t.ahead >= t.maxAhead || t.worker.HasTurn()) {
		return t.flush()
	}
	return nil
}

// openChunk returns the last chunk, or a new one if that is large enough.
func (t *textWorker) openChunk() *chunk {
	n := len(t.pending)
	if n > 0 && len(t.pending[n-1].text) < chunkBytes {
		return &t.pending[n-1]
	}
	if n == cap(t.pending) {
		t.pending = append(t.pending, chunk{})
	}
	t.pending = t.pending[:n+1]
	t.pending[n] = chunk{text: t.pending[n].text[:0]}
	return &t.pending[n]
}

func (t *textWorker) flush() error {
	if len(t.pending) == 0 {
		return nil
	}
	err := t.worker.AwaitTurn()
	for i := 0; i < len(t.pending) && err == nil; i++ {
		err = t.layout.add(t.pending[i].text, t.pending[i].rows)
	}
	t.pending, t.ahead = t.pending[:0], 0
	return err
}

// frame is the layout of rows between a fixed head and tail.
type frame struct {
	out        *destination
	head, tail []byte
	separator  int // bytes at the start of every row that the first must not have
}

func (f *frame) add(text []byte, _ int) error {
	if _, err := f.out.Write(f.head); err != nil {
		return err
	}
	_, err := f.out.Write(text[f.separator:])
	f.head, f.separator = nil, 0
	return err
}

func (f *frame) full() bool { return false }

func (f *frame) end() error {
	_, err := f.out.Write(append(f.head, f.tail...))
	return err
}
