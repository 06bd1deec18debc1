package exec

import "sync/atomic"

// Budget is the memory that all of a statement's sinks share.
type Budget struct {
	Limit               int64
	used, peak, spilled atomic.Int64
}

// Used returns the bytes reserved now.
func (b *Budget) Used() int64 { return b.used.Load() }

// Peak returns the most bytes that were reserved at once.
func (b *Budget) Peak() int64 { return b.peak.Load() }

// Spilled returns the bytes written to spill files.
func (b *Budget) Spilled() int64 { return b.spilled.Load() }

// Reservation is one goroutine's part of a Budget.
type Reservation struct {
	budget *Budget
	bytes  int64
}

// Reserve returns an empty reservation.
func (b *Budget) Reserve() *Reservation { return &Reservation{budget: b} }

// Resize records that the holder now has, or is about to need, that many bytes.
// It reports whether the holder may go on growing; if not, it should spill and
// resize again. A holder of very little always may, so that every sink makes
// progress however much the others hold.
func (r *Reservation) Resize(bytes int64) bool {
	const leastShare = 32
	b := r.budget
	if bytes == r.bytes {
		return b.used.Load() <= b.Limit || bytes <= b.Limit/leastShare
	}
	used := b.used.Add(bytes - r.bytes)
	r.bytes = bytes
	for peak := b.peak.Load(); used > peak && !b.peak.CompareAndSwap(peak, used); {
		peak = b.peak.Load()
	}
	return used <= b.Limit || bytes <= b.Limit/leastShare
}

// Release gives everything back.
func (r *Reservation) Release() { r.Resize(0) }
