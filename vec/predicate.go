package vec

import "rfq/vec/simd"

// Predicate is a test on the rows of some columns: a WHERE condition or a
// runtime filter. It is safe for concurrent use.
type Predicate interface {
	// MayMatch reports whether a row within the bounds, one per column, could pass.
	MayMatch(bounds []Bounds) bool
	// Points returns values of column col, none NULL, one of which every passing
	// row holds, or nil if there is no such short list.
	Points(col int) []Value
	// NewMatcher returns the test's state for one goroutine.
	NewMatcher() Matcher
}

// Matcher applies a Predicate.
type Matcher interface {
	// Match returns the rows of b that pass, ascending, to be read until the next call.
	Match(b *Batch) ([]uint32, error)
}

// DictionaryWatch decides when work on a Coded column is better done once per
// dictionary entry than once per row. The zero value is ready.
type DictionaryWatch struct {
	id    uint64
	rows  int
	known bool
}

// Count notes rows for which Use is not asked.
func (w *DictionaryWatch) Count(v *Vector) {
	if v.Form == Coded && v.Dict.ID == w.id {
		w.rows += v.N
	}
}

// Use reports whether to go by v's dictionary, and if so whether the caller
// has yet to do its work on that dictionary's entries.
func (w *DictionaryWatch) Use(v *Vector) (use, fresh bool) {
	if v.Form != Coded {
		return false, false
	}
	if v.Dict.ID != w.id {
		*w = DictionaryWatch{id: v.Dict.ID}
	}
	// A dictionary usually serves several times the rows seen so far.
	const foresight = 4
	if w.rows += v.N; w.rows*foresight < v.Dict.Values.N {
		return false, false
	}
	fresh, w.known = !w.known, true
	return true, fresh
}

// ByDictionary returns a matcher that runs m, when given one Coded column, on
// the dictionary's entries only. m must give equal rows equal answers, or at
// least never come to accept what it once rejected.
func ByDictionary(m Matcher) Matcher { return &dictionaryMatcher{inner: m} }

type dictionaryMatcher struct {
	inner   Matcher
	watch   DictionaryWatch
	passes  []uint64 // a bit by code
	passing int      // entries; negative if the test failed on one, which no row may use
	sel     []uint32
	entries Scratch
}

func (m *dictionaryMatcher) Match(b *Batch) ([]uint32, error) {
	if len(b.Cols) != 1 {
		return m.inner.Match(b)
	}
	col := b.Cols[0]
	use, fresh := m.watch.Use(col)
	if fresh {
		m.learn(col.Dict.Values)
	}
	switch {
	case !use || m.passing < 0:
		return m.inner.Match(b)
	case m.passing == 0:
		return nil, nil
	case m.passing == col.Dict.Values.N:
		return Sequence(b.N), nil
	}
	m.sel = Resize(m.sel, b.N)
	return simd.SelectCodes(m.sel, col.Codes[:b.N], m.passes), nil
}

func (m *dictionaryMatcher) learn(values *Vector) {
	const step = 4096
	m.passes, m.passing = Resize(m.passes, values.N/64+1), 0
	clear(m.passes)
	whole := Batch{Cols: []*Vector{values}, N: values.N}
	for from := 0; from < values.N; from += step {
		sel, err := m.inner.Match(m.entries.Slice(&whole, from, min(from+step, values.N)))
		if err != nil {
			m.passing = -1
			return
		}
		m.passing += len(sel)
		for _, code := range sel {
			m.passes[(from+int(code))/64] |= 1 << (code % 64)
		}
	}
}
