// Package stored is the filter that one process builds and another applies: the
// range of each key column and a Bloom filter over whole keys, kept in a file.
//
// A join's filter lives for one query, so its hash and layout may change at any
// time. Here both are part of the file format, and equal keys hash alike whatever
// their width or scale. docs/global-filters.md specifies all three.
package stored

import (
	"fmt"
	"math"
	"math/bits"

	"rfq/rf"
	"rfq/vec"
)

// Filter is a set of keys, with false positives. It holds no key that has a NULL.
type Filter struct {
	Ranges []rf.Range // one per key column, in that column's type
	Hashes int
	// PlannedKeys is the number of distinct keys that the shape was chosen for.
	PlannedKeys int64

	bits []byte
}

// Limits on a filter's shape.
const (
	MaxBytes  = 4 << 30
	maxHashes = 64
)

// DefaultRate is the false-positive rate of a filter for which no rate or size is given.
const DefaultRate = 0.01

// Sizing is what a filter's shape follows from. Filters of equal Sizing can merge.
type Sizing struct {
	Keys  int64   // distinct, over all the filters that will merge
	Rate  float64 // of false positives; 0 for what Bytes gives
	Bytes int64   // the size, or with Rate its cap; 0 for what Rate needs
}

// Size returns the filter's bytes, which may be more than MaxBytes.
func (s Sizing) Size() int64 {
	if s.Rate == 0 && s.Bytes > 0 {
		return s.Bytes
	}
	if s.Rate == 0 {
		s.Rate = DefaultRate
	}
	const least = 8
	needed := int64(math.Ceil(float64(max(s.Keys, 1)) * -math.Log2(s.Rate) / math.Ln2 / 8))
	if s.Bytes > 0 {
		needed = min(needed, s.Bytes)
	}
	return max(needed, least)
}

// New returns an empty filter for keys of the given types.
func New(types []vec.Type, s Sizing) *Filter {
	// Enough for a rate of 1e-12; more would only cost time.
	const usefulHashes = 40
	f := &Filter{PlannedKeys: max(s.Keys, 1), bits: make([]byte, s.Size())}
	f.Hashes = int(min(max(math.Round(math.Ln2*float64(f.size())/float64(f.PlannedKeys)), 1), usefulHashes))
	for _, t := range types {
		f.Ranges = append(f.Ranges, rf.EmptyRange(t))
	}
	return f
}

// Types returns the types of the key columns.
func (f *Filter) Types() []vec.Type {
	types := make([]vec.Type, len(f.Ranges))
	for i, r := range f.Ranges {
		types[i] = r.Min.Type
	}
	return types
}

// Bytes returns the size of the Bloom filter.
func (f *Filter) Bytes() int64 { return int64(len(f.bits)) }

func (f *Filter) size() uint64 { return 8 * uint64(len(f.bits)) }

// Load is how full a filter is.
type Load struct {
	Fill float64 // the share of bits that are set
	Keys int64   // distinct, estimated from Fill
	Rate float64 // of false positives, among the keys within the ranges
}

// Load counts the filter's bits.
func (f *Filter) Load() Load {
	var set uint64
	for _, b := range f.bits {
		set += uint64(bits.OnesCount8(b))
	}
	size, hashes := float64(f.size()), float64(f.Hashes)
	fill := float64(set) / size
	keys := -size / hashes * math.Log1p(-min(fill, 1-0.5/size))
	return Load{fill, int64(math.Round(keys)), math.Pow(fill, hashes)}
}

// PlannedRate returns the false-positive rate to expect with PlannedKeys keys.
func (f *Filter) PlannedRate() float64 {
	return rf.BloomShape{Bits: uint(f.size()), Hashes: uint(f.Hashes)}.Rate(int(f.PlannedKeys))
}

// stride takes a key's hash from one of its bits to the next. A sum would do for
// large filters, but in small ones it gives too many keys the same bits.
const stride = 0x9e3779b97f4a7c15

// add sets the bits of the keys with these hashes.
func (f *Filter) add(hashes []uint64) {
	set, size := f.bits, f.size()
	for _, h := range hashes {
		for range f.Hashes {
			bit, _ := bits.Mul64(h, size)
			set[bit/8] |= 1 << (bit % 8)
			h *= stride
		}
	}
}

// keep narrows rows to those whose hash has all its bits set. It overwrites
// hashes, which has one element per element of rows.
func (f *Filter) keep(rows []uint32, hashes []uint64) []uint32 {
	set, size := f.bits, f.size()
	for range f.Hashes {
		n := 0
		for i, h := range hashes[:len(rows)] {
			bit, _ := bits.Mul64(h, size)
			rows[n], hashes[n] = rows[i], h*stride
			n += int(set[bit/8] >> (bit % 8) & 1)
		}
		rows = rows[:n]
	}
	return rows
}

// Merge adds the keys of other. An error says why the two do not fit and what
// would make them, and leaves f as it was.
func (f *Filter) Merge(other *Filter) error {
	if len(f.Ranges) != len(other.Ranges) {
		return fmt.Errorf("they have %d and %d key columns; build both from the same select list", len(f.Ranges), len(other.Ranges))
	}
	theirs := other.Types()
	for i, t := range f.Types() {
		if !Comparable(t, theirs[i]) {
			return fmt.Errorf("key %d is %s in one and %s in the other; build both from CAST(key AS %s)", i+1, t, theirs[i], meetingType(t, theirs[i]))
		}
	}
	if len(f.bits) != len(other.bits) || f.Hashes != other.Hashes {
		return fmt.Errorf("one has %d bytes and %d hashes, the other %d and %d; build all with --keys N, N being their distinct keys in all "+
			"(for these two, at most about %d), and the same --bloom-fpr or --bloom-size",
			len(f.bits), f.Hashes, len(other.bits), other.Hashes, f.Load().Keys+other.Load().Keys)
	}
	for i, b := range other.bits {
		f.bits[i] |= b
	}
	for i, r := range other.Ranges {
		f.Ranges[i] = union(f.Ranges[i], r)
	}
	f.PlannedKeys = max(f.PlannedKeys, other.PlannedKeys)
	return nil
}
