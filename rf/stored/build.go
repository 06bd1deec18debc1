package stored

import (
	"slices"
	"sync"

	"rfq/rf"
	"rfq/vec"
)

// Builder makes a Filter of batches of keys.
type Builder struct {
	types  []vec.Type
	sizing Sizing

	mu     sync.Mutex
	parts  []*Part
	filter *Filter // nil until the number of keys is known
}

// NewBuilder returns a builder for keys of the given types. If sizing has no
// Keys, it holds on to their hashes and sizes the filter for those.
func NewBuilder(types []vec.Type, sizing Sizing) *Builder {
	b := &Builder{types: types, sizing: sizing}
	if sizing.Keys > 0 {
		b.filter = New(types, sizing)
	}
	return b
}

// Part is one goroutine's share of a Builder.
type Part struct {
	builder  *Builder
	ranges   []rf.Range
	held     []uint64
	distinct int // of held, when it was last sorted

	complete vec.Scratch
	flat     flattener
	keys     vec.Keys
	rows     []uint32
}

// NewPart is safe for concurrent use.
func (b *Builder) NewPart() *Part {
	p := &Part{builder: b}
	for _, t := range b.types {
		p.ranges = append(p.ranges, rf.EmptyRange(t))
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.parts = append(b.parts, p)
	return p
}

// Add adds the rows that have no NULL.
func (p *Part) Add(batch *vec.Batch) {
	p.rows = append(p.rows[:0], vec.Sequence(batch.N)...)
	cols := p.flat.of(batch.Cols)
	for _, col := range cols {
		p.rows = col.DropNulls(p.rows)
	}
	if len(p.rows) == 0 {
		return
	}
	before := len(p.held)
	p.held = slices.Grow(p.held, len(p.rows))[:before+len(p.rows)]
	hashRows(p.held[before:], cols, p.rows)
	cols = p.complete.Select(&vec.Batch{Cols: cols, N: batch.N}, p.rows).Cols
	for i, key := range p.keys.Of(cols) {
		p.ranges[i].Extend(cols[i], key)
	}

	const worthSorting = 1 << 20
	if b := p.builder; b.filter != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.filter.add(p.held)
		p.held = p.held[:0]
	} else if len(p.held) > max(2*p.distinct, worthSorting) {
		p.held = withoutRepeats(p.held)
		p.distinct = len(p.held)
	}
}

// Bytes returns the memory of the hashes that it holds.
func (p *Part) Bytes() int64 { return 8 * int64(cap(p.held)) }

// Finish returns the filter, once all parts are done.
func (b *Builder) Finish() *Filter {
	if b.filter == nil {
		var hashes []uint64
		for _, p := range b.parts {
			hashes, p.held = append(hashes, p.held...), nil
		}
		hashes = withoutRepeats(hashes)
		b.sizing.Keys = int64(len(hashes))
		b.sizing.Bytes = min(b.sizing.Size(), MaxBytes)
		b.filter = New(b.types, b.sizing)
		b.filter.add(hashes)
	}
	for _, p := range b.parts {
		for i, r := range p.ranges {
			b.filter.Ranges[i] = union(b.filter.Ranges[i], r)
		}
	}
	return b.filter
}

func withoutRepeats(hashes []uint64) []uint64 {
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// flattener makes columns Flat. The zero flattener is ready.
type flattener struct {
	cols    []*vec.Vector
	scratch []vec.Vector
}

// of's result is valid while cols are, and until the next call.
func (f *flattener) of(cols []*vec.Vector) []*vec.Vector {
	f.cols, f.scratch = vec.Resize(f.cols, len(cols)), vec.Resize(f.scratch, len(cols))
	for i, col := range cols {
		f.cols[i] = col.Flat(&f.scratch[i])
	}
	return f.cols
}
