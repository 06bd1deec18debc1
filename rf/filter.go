package rf

import (
	"sync/atomic"

	"rfq/vec"
	"rfq/vec/simd"
)

// Filter is a finished runtime filter.
type Filter struct {
	Ranges    []Range // one per key column
	Keys      int     // distinct; an estimate for a Bloom filter over repeated keys
	TargetFPR float64 // of a Bloom filter
	Notes     []string

	// At most one of these tests membership.
	bitmap *Bitmap
	list   *list
	bloom  *Bloom

	dense  bool        // the range holds nothing but keys
	sorted *sortedKeys // may be nil
	hashes hashSet     // nil unless the rate is measured
}

// Kind returns "empty", "range", "bitmap", "list" or "bloom".
func (f *Filter) Kind() string {
	switch {
	case f.Empty():
		return "empty"
	case f.bitmap != nil:
		return "bitmap"
	case f.list != nil:
		return "list"
	case f.bloom != nil:
		return "bloom"
	}
	return "range"
}

// Empty reports whether no row passes.
func (f *Filter) Empty() bool {
	for _, r := range f.Ranges {
		if !r.Values && !r.Null {
			return true
		}
	}
	return false
}

// Exact reports whether only the build side's keys pass.
func (f *Filter) Exact() bool { return f.dense || f.bitmap != nil || f.list != nil }

// Bytes returns the size of the membership test.
func (f *Filter) Bytes() int64 {
	switch {
	case f.bitmap != nil:
		return int64(8 * len(f.bitmap.Words))
	case f.list != nil:
		return int64(len(f.list.slots))
	case f.bloom != nil:
		return int64(f.bloom.Cap()+7) / 8
	}
	return 0
}

// Cost returns about the nanoseconds that a row takes to fetch and test.
func (f *Filter) Cost() float64 {
	cost := 0.5 + 2*float64(vec.Bit(f.bloom != nil || f.list != nil))
	for _, r := range f.Ranges {
		cost += 1 + 4*float64(vec.Bit(r.Min.Type.Physical() == vec.Str))
	}
	return cost
}

// Hashes returns a Bloom filter's number of hash functions, else 0.
func (f *Filter) Hashes() int {
	if f.bloom == nil {
		return 0
	}
	return int(f.bloom.K())
}

// Use is a Filter as the predicate of one scan or operator.
type Use struct {
	*Filter
	// Of the keys absent from the build side, those that the Bloom filter was given and those that it let by.
	absent, falsePositives atomic.Int64
}

// MeasuredFPR returns the Bloom filter's false-positive rate, if it was measured.
func (u *Use) MeasuredFPR() (rate float64, ok bool) {
	absent := u.absent.Load()
	return float64(u.falsePositives.Load()) / float64(absent), absent > 0
}

// MayMatch implements vec.Predicate.
func (f *Filter) MayMatch(bounds []vec.Bounds) bool {
	for i := range f.Ranges {
		if !f.Ranges[i].MayMatch(bounds[i]) {
			return false
		}
	}
	if f.bitmap == nil && f.sorted == nil || f.Ranges[0].Null && bounds[0].MayBeNull {
		return true
	}
	lo, hi, _ := f.Ranges[0].clip(bounds[0])
	if f.bitmap == nil {
		return f.sorted.overlaps(lo, hi)
	}
	key, ok := f.bitmap.next(lo.Key().I64)
	return ok && key <= hi.Key().I64
}

// Points implements vec.Predicate.
func (f *Filter) Points(col int) (points []vec.Value) {
	r := &f.Ranges[col]
	if t := r.Min.Type; r.Null || t.KeyType() != t || f.Keys > maxListKeys {
		return nil
	}
	switch {
	case f.sorted != nil:
		for i := range f.sorted.N {
			points = append(points, f.sorted.Value(i))
		}
	case f.bitmap != nil:
		for key, ok := f.bitmap.Min, true; ok; key, ok = f.bitmap.next(key + 1) {
			points = append(points, vec.Value{Type: r.Min.Type, I64: key})
		}
	case !r.Min.Null && r.Min == r.Max:
		points = append(points, r.Min)
	}
	return points
}

// NewMatcher implements vec.Predicate.
func (u *Use) NewMatcher() vec.Matcher { return &matcher{Use: u} }

type matcher struct {
	*Use
	keys       vec.Keys
	hashed     []uint64
	sel, found []uint32
	inVain     int // tries of missesWhole since it last held
}

func (m *matcher) Match(b *vec.Batch) ([]uint32, error) {
	keys := m.keys.Of(b.Cols)
	if m.missesWhole(keys[0]) {
		return nil, nil
	}
	m.sel = vec.Resize(m.sel, b.N)
	if m.bloom != nil || m.list != nil {
		m.hashed, m.found = vec.Resize(m.hashed, b.N), vec.Resize(m.found, b.N)
		vec.Hash(m.hashed, keys)
	}
	var sel []uint32
	switch key := keys[0]; {
	case m.bloom != nil:
		return m.matchBloom(keys), nil
	case m.bitmap != nil:
		sel = m.bitmap.Select(m.sel, key.I64[:b.N])
	case m.list != nil:
		sel = m.list.selectRows(m.sel, m.found, key, m.hashed)
	default:
		sel = m.Ranges[0].selectValues(m.sel, key)
	}
	return m.Ranges[0].settleNulls(sel, keys[0]), nil
}

// missesWhole reports whether a batch lies between two keys, as most do when few keys meet a sorted file.
func (m *matcher) missesWhole(key *vec.Vector) bool {
	const patience = 16
	if m.sorted == nil || m.inVain > patience || key.Stored() != vec.I64 || key.Nulls != nil || key.N == 0 {
		return false
	}
	least, greatest := simd.Extremes(key.I64[:key.N])
	if m.inVain++; m.sorted.overlaps(vec.Value{Type: key.Type, I64: least}, vec.Value{Type: key.Type, I64: greatest}) {
		return false
	}
	m.inVain = 0
	return true
}

// matchBloom leaves the ranges to skip pages and row groups: per row they would remove little more.
func (m *matcher) matchBloom(keys []*vec.Vector) []uint32 {
	sel := m.dropNulls(m.bloom.Select(m.sel, m.found, m.hashed), keys)
	if m.hashes != nil {
		tested := len(m.dropNulls(append(m.found[:0], vec.Sequence(keys[0].N)...), keys))
		wrong := m.hashes.countAbsent(m.hashed, sel)
		m.falsePositives.Add(int64(wrong))
		m.absent.Add(int64(tested - len(sel) + wrong))
	}
	return sel
}

// dropNulls takes out of sel the rows with a NULL that matches nothing.
func (m *matcher) dropNulls(sel []uint32, keys []*vec.Vector) []uint32 {
	for i, key := range keys {
		if !m.Ranges[i].Null {
			sel = key.DropNulls(sel)
		}
	}
	return sel
}
