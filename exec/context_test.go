package exec

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
)

// lateNews is cancelled while the first worker asks, but only once another has started a task.
type lateNews struct {
	context.Context
	asked   atomic.Int64
	started chan struct{}
}

func (c *lateNews) Err() error {
	switch c.asked.Add(1) {
	case 1:
		<-c.started
	case 2:
		return nil
	}
	return context.Canceled
}

// A task that waits for one that was left out would wait for ever.
func TestCancellationLeavesNoGapInTheTasks(t *testing.T) {
	news := &lateNews{Context: context.Background(), started: make(chan struct{})}
	var (
		once sync.Once
		ran  [3]bool
	)
	err := (&Context{Context: news, Threads: 2}).Parallel(len(ran), func(_, i int) error {
		ran[i] = true
		once.Do(func() { close(news.started) })
		return nil
	})
	if !errors.Is(err, context.Canceled) || !slices.Equal(ran[:], []bool{true, false, false}) {
		t.Errorf("got %v, having run %v", err, ran)
	}
}
