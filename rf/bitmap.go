package rf

import (
	"github.com/bits-and-blooms/bitset"

	"rfq/vec"
	"rfq/vec/simd"
)

// Bitmap is an exact set of integers. A join's index and its filter share one.
type Bitmap struct {
	Min  int64
	Span uint64 // Max - Min + 1
	// Words has bit key-Min set for each key.
	Words []uint64
}

// FitsBitmap reports whether that many keys from lo to hi are best held in a Bitmap.
func FitsBitmap(lo, hi int64, keys int) bool {
	const (
		smallSpan  = 1 << 23 // about a core's cache
		bitsPerKey = 512
		maxSpan    = 1 << 29
	)
	span := uint64(hi) - uint64(lo)
	return lo <= hi && span < min(max(smallSpan, bitsPerKey*uint64(keys)), maxSpan)
}

// NewBitmap returns an empty set for keys from lo to hi.
func NewBitmap(lo, hi int64) *Bitmap {
	span := uint64(hi) - uint64(lo) + 1
	return &Bitmap{lo, span, make([]uint64, span/64+1)}
}

// Add adds the keys that are not NULL.
func (b *Bitmap) Add(keys *vec.Vector) {
	words, lo, nulls := b.Words, b.Min, keys.Nulls
	for i, key := range keys.I64[:keys.N] {
		if nulls == nil || !nulls[i] {
			bit := uint64(key - lo)
			words[bit/64] |= 1 << (bit % 64)
		}
	}
}

// Count returns the number of keys.
func (b *Bitmap) Count() int { return int(bitset.From(b.Words).Count()) }

// Select writes the positions of the keys in the set to sel, which is as long as keys, and returns them.
func (b *Bitmap) Select(sel []uint32, keys []int64) []uint32 {
	return simd.SelectMembers(sel, keys, b.Min, b.Words)
}

// next returns the least key that is not below from, which is at least Min.
func (b *Bitmap) next(from int64) (key int64, ok bool) {
	bit, ok := bitset.From(b.Words).NextSet(uint(from - b.Min))
	return b.Min + int64(bit), ok
}
