// Package exec runs push-based pipelines.
//
// A Source hands out numbered splits. One goroutine carries a split through every
// Operator into the Sink, with no channel between them; each stage gives each
// goroutine a Stream of its own, so nothing on the way takes a lock. Pipelines
// run one after another, each on all threads.
package exec

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// DefaultBatchRows is the most rows in a batch, unless a test asks for fewer.
const DefaultBatchRows = 4096

// Context holds the resources of one statement.
type Context struct {
	context.Context
	Threads   int
	BatchRows int // no batch in a pipeline has more
	Memory    *Budget
	TempDir   string
	Timed     bool              // whether Counters measure time
	Note      func(text string) // tells the user one line; safe for concurrent use
	// WriteFault, which tests set, may fail each write to a spill or output file.
	WriteFault func() error
}

// Parallel runs tasks 0 to n-1, starting them in order on up to Threads
// goroutines, numbered by worker. It starts none after an error or
// cancellation, and returns the error of the earliest task that failed. No task
// before a started one is left out, so a task may wait for an earlier one.
func (c *Context) Parallel(n int, task func(worker, i int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failed   = n
		firstErr error
		group    sync.WaitGroup
	)
	// stop leaves the remaining tasks out, and returns the first of them.
	stop := func() int { return int(next.Swap(int64(n))) }
	fail := func(i int, err error) {
		mu.Lock()
		defer mu.Unlock()
		if i < failed {
			failed, firstErr = i, err
		}
	}
	work := func(worker int) {
		for c.Err() == nil {
			i := int(next.Add(1) - 1)
			if i >= n {
				return
			}
			if err := Guard(func() error { return task(worker, i) }); err != nil {
				stop()
				fail(i, err)
				return
			}
		}
		fail(stop(), c.Err())
	}
	for worker := 1; worker < min(n, c.Threads); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	return firstErr
}

// ParallelIf is Parallel, but stays on the calling goroutine unless the work is worth waking others for.
func (c *Context) ParallelIf(worth bool, n int, task func(worker, i int) error) error {
	if worth {
		return c.Parallel(n, task)
	}
	alone := *c
	alone.Threads = 1
	return alone.Parallel(n, task)
}

// InternalError is a panic, and so a bug in rfq.
type InternalError struct {
	Cause string
	Stack []byte
}

func (e *InternalError) Error() string {
	return "internal error, please report it with the query: " + e.Cause
}

// Guard runs f and turns a panic into an InternalError.
func Guard(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &InternalError{fmt.Sprint(cause), debug.Stack()}
		}
	}()
	return f()
}

// FileError says that a file cannot be read or written.
type FileError struct {
	Path string
	Line int64 // from 1, or 0 if the fault is not on a line
	Err  error
}

func (e *FileError) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("%s, line %d: %v", e.Path, e.Line, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Path, e.Err)
}

func (e *FileError) Unwrap() error { return e.Err }
