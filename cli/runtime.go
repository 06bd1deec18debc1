package cli

import (
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	ballastBytes, hugeBytes = 96 << 20, 512 << 20
	garbagePercent          = 50
	smallGarbagePercent     = 400      // puts the first collection at 16 MiB
	besideBudget            = 24 << 20 // buffers, footers and the runtime itself
	threadBytes             = 16 << 20 // about what a thread's page and output buffers take, outside the budget
)

// threadsWithin returns the most threads whose buffers fit a memory limit.
func threadsWithin(limit int64) int { return int(min(max(limit/threadBytes, 1), maxThreads)) }

// ballast is never touched, so it takes no memory, but the collector counts it and
// stays idle through the first tens of megabytes, which is all that most queries need.
var ballast []byte

// tuneRuntime fits the collector to a memory limit. It returns what prepares the
// heap for a large query, which would cost a small one more than all its work.
func tuneRuntime(limit int64) (prepareHeap func()) {
	fit := func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(max(limit, limit+limit/8+besideBudget+int64(len(ballast))))
	}
	if limit < 2*hugeBytes {
		fit(garbagePercent)
		return nil
	}
	fit(smallGarbagePercent)
	return sync.OnceFunc(func() {
		debug.SetGCPercent(-1)
		defer fit(garbagePercent)
		ballast = make([]byte, ballastBytes)
		// A query spends up to a fifth of its time in page faults. Once this block
		// is collected, the heap grows into it, and faults 512 times less often.
		adviseHugePages(make([]byte, hugeBytes))
		runtime.GC()
	})
}
