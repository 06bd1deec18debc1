package cli

import (
	"runtime"
	"runtime/debug"
	"sync"
)

// ballast is never touched, so it takes no memory, but the collector counts it and
// stays idle through the first tens of megabytes, which is all that most queries need.
var ballast []byte

var prepareHeap sync.Once

// tuneRuntime fits the collector to a memory limit.
func tuneRuntime(limit int64) {
	const (
		ballastBytes, hugeBytes = 96 << 20, 512 << 20
		garbagePercent          = 50
		besideBudget            = 24 << 20 // buffers, footers and the runtime itself
	)
	prepareHeap.Do(func() {
		debug.SetGCPercent(-1)
		if limit >= 2*hugeBytes {
			ballast = make([]byte, ballastBytes)
			// A query spends up to a fifth of its time in page faults. Once this block
			// is collected, the heap grows into it, and faults 512 times less often.
			adviseHugePages(make([]byte, hugeBytes))
			runtime.GC()
		}
		debug.SetGCPercent(garbagePercent)
	})
	debug.SetMemoryLimit(max(limit, limit+limit/8+besideBudget+int64(len(ballast))))
}
