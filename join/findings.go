package join

import "sync/atomic"

// Findings is what a join came across, in all its pieces and runs, that may explain a surprising result.
type Findings struct {
	Match   Flag // some pair of rows matched
	NullKey Flag // a build row had a NULL in a tested key
}

// Flag is raised for good, by any goroutine.
type Flag struct{ raised atomic.Bool }

// RaiseIf writes only the first time, so that it is cheap enough for every batch.
func (f *Flag) RaiseIf(condition bool) {
	if condition && !f.raised.Load() {
		f.raised.Store(true)
	}
}

// Raised reports whether the flag was ever raised.
func (f *Flag) Raised() bool { return f.raised.Load() }
