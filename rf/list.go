package rf

import (
	"math/bits"
	"slices"
	"sort"

	"rfq/vec"
	"rfq/vec/simd"
)

const (
	// maxListKeys is the most keys that are tested exactly, or looked up in stored Bloom filters.
	maxListKeys = 255
	// maxSortedRows is the most build rows whose keys are kept in order, to skip the pages between them.
	maxSortedRows = 2048
)

// sortedKeys is the distinct keys of a small build side, ascending, in key form and none NULL.
type sortedKeys struct {
	vec.Vector
}

func sortKeys(keys *vec.Column) *sortedKeys {
	rows := slices.Clone(vec.Sequence(keys.N))
	rows = slices.DeleteFunc(rows, func(row uint32) bool { return keys.Nulls != nil && keys.Nulls[row] })
	sorted := new(sortedKeys)
	sorted.Gather(&keys.Vector, rows)
	switch sorted.Type.Physical() {
	case vec.I64:
		slices.Sort(sorted.I64)
		sorted.N = len(slices.Compact(sorted.I64))
	case vec.I128:
		slices.SortFunc(sorted.I128, vec.Int128.Compare)
		sorted.N = len(slices.Compact(sorted.I128))
	default:
		slices.Sort(sorted.Str)
		sorted.N = len(slices.Compact(sorted.Str))
	}
	return sorted
}

// overlaps reports whether a key lies from lo to hi.
func (s *sortedKeys) overlaps(lo, hi vec.Value) bool {
	i := sort.Search(s.N, func(i int) bool { return s.Value(i).Compare(lo) >= 0 })
	return i < s.N && s.Value(i).Compare(hi) <= 0
}

// list is an exact test for a few keys: some bits of the hash name the one key to compare with.
type list struct {
	keys  *sortedKeys
	shift uint
	slots []uint8  // a key's position plus one; a power of two of them
	taken []uint64 // a bit for each slot
}

// newList returns nil if no run of hash bits tells the keys apart.
func newList(keys *sortedKeys) *list {
	hashes := make([]uint64, keys.N)
	vec.Hash(hashes, []*vec.Vector{&keys.Vector})
	// With the square of their number in slots, a try has a fair chance, and few absent keys meet a taken one.
	slotBits := min(max(2*bits.Len(uint(keys.N)), 12), 15)
	l := &list{keys: keys, slots: make([]uint8, 1<<slotBits), taken: make([]uint64, 1<<slotBits/64)}
shifts:
	for ; l.shift <= uint(64-slotBits); l.shift++ {
		clear(l.slots)
		for i, h := range hashes {
			slot := &l.slots[l.slot(h)]
			if *slot != 0 {
				continue shifts
			}
			*slot = uint8(i + 1)
		}
		for _, h := range hashes {
			l.taken[l.slot(h)/64] |= 1 << (l.slot(h) % 64)
		}
		return l
	}
	return nil
}

func (l *list) slot(h uint64) uint32 { return uint32(h>>(l.shift%64)) & uint32(len(l.slots)-1) }

// selectRows writes the rows of key that are in the list to sel; found is scratch space.
func (l *list) selectRows(sel, found []uint32, key *vec.Vector, hashes []uint64) []uint32 {
	for i, h := range hashes[:len(found)] {
		found[i] = l.slot(h)
	}
	sel = simd.SelectCodes(sel, found, l.taken)
	for i, row := range sel {
		found[i] = uint32(l.slots[found[row]]) - 1
	}
	return sel[:vec.KeepEqual(key, &l.keys.Vector, sel, found)]
}
