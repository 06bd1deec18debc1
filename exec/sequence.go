package exec

import "sync"

// SplitOrder numbers the splits of all the pipelines that feed one Sink. The zero value is ready.
type SplitOrder struct {
	mu          sync.Mutex
	pipeline    *turns
	first, next int64
}

// Of returns a number for the split that w is reading. The numbers ascend in the order of the rows.
func (o *SplitOrder) Of(w *Worker) int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pipeline != w.turns {
		o.pipeline, o.first = w.turns, o.next
	}
	number := o.first + int64(w.Split)
	o.next = max(o.next, number+1)
	return number
}
