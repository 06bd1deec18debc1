package exec

import (
	"sync/atomic"
	"time"

	"rfq/vec"
)

// Counters is what one plan node did.
type Counters struct {
	Rows    atomic.Int64 // put out
	Nanos   atomic.Int64 // in the node itself, summed over threads
	Spilled atomic.Int64 // bytes
}

// Time runs f and counts how long it takes.
func (c *Counters) Time(f func() error) error {
	start := time.Now()
	defer func() { c.Nanos.Add(int64(time.Since(start))) }()
	return f()
}

// switchTo starts the worker's clock for c, or stops it for nil, and returns what it ran for.
func (w *Worker) switchTo(c *Counters) (was *Counters) {
	if !w.Timed {
		return nil
	}
	now := time.Now()
	if was = w.running; was != nil {
		was.Nanos.Add(int64(now.Sub(w.since)))
	}
	w.running, w.since = c, now
	return was
}

// meter stands between two stages: it counts, notices cancellation and drops empty batches.
type meter struct {
	w                  *Worker
	producer, consumer *Counters
	next               Stream
}

func (m *meter) Push(b *vec.Batch) error {
	if err := m.w.Err(); err != nil || b.N == 0 {
		return err
	}
	if m.w.Timed {
		m.producer.Rows.Add(int64(b.N))
	}
	was := m.w.switchTo(m.consumer)
	err := m.next.Push(b)
	m.w.switchTo(was)
	return err
}
