package rf

import (
	"sync/atomic"

	"rfq/vec"
)

// Moving is a top-N's bound: no row worse than it can be in the result. Unlike a
// join's filter it is in use while it tightens.
type Moving struct {
	descending, nullsFirst bool
	current                atomic.Pointer[Range]
}

// NewMoving returns a bound that every row passes so far.
func NewMoving(t vec.Type, descending, nullsFirst bool) *Moving {
	m := &Moving{descending: descending, nullsFirst: nullsFirst}
	open := EmptyRange(t)
	open.Values, open.Null = true, true
	m.current.Store(&open)
	return m
}

// Tighten records that enough rows are known which are at least as good as v.
func (m *Moving) Tighten(v vec.Value) {
	for {
		old := m.current.Load()
		tighter := *old
		tighter.Null = m.nullsFirst
		bound, sign := &tighter.Max, 1
		if m.descending {
			bound, sign = &tighter.Min, -1
		}
		if !bound.Null && sign*v.Compare(*bound) >= 0 {
			return
		}
		if *bound = v; m.current.CompareAndSwap(old, &tighter) {
			return
		}
	}
}

// Filter returns the bound as it stands.
func (m *Moving) Filter() *Filter { return &Filter{Ranges: []Range{*m.current.Load()}} }

// MayMatch implements vec.Predicate.
func (m *Moving) MayMatch(bounds []vec.Bounds) bool { return m.current.Load().MayMatch(bounds[0]) }

// Points implements vec.Predicate.
func (m *Moving) Points(int) []vec.Value { return nil }

// NewMatcher implements vec.Predicate.
func (m *Moving) NewMatcher() vec.Matcher {
	return &movingMatcher{m, matcher{Use: &Use{Filter: m.Filter()}}}
}

type movingMatcher struct {
	bound *Moving
	matcher
}

func (m *movingMatcher) Match(b *vec.Batch) ([]uint32, error) {
	m.Ranges[0] = *m.bound.current.Load()
	return m.matcher.Match(b)
}
