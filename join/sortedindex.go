package join

import (
	"cmp"
	"slices"
	"sort"

	"rfq/vec"
)

// sortedIndex serves inequalities. Rows are sorted by their lower end, so those
// that start early enough are a prefix; and the greatest upper end so far only
// grows, so those before the first that reaches far enough are out too. For
// intervals that seldom overlap, few candidates are left.
type sortedIndex[T any] struct {
	lower, reach []T // in the table's order; nil if there is no such bound
	elements     func(*vec.Vector) []T
	compare      func(a, b T) int
}

// newSortedIndex sorts rows and indexes them. The bounds are in key form and stored alike; one may be nil.
func newSortedIndex(lower, upper *vec.Vector, rows []uint32) index {
	switch cmp.Or(lower, upper).Type.Physical() {
	case vec.I64:
		return sortRows(lower, upper, rows, vec.Elements[int64], cmp.Compare[int64])
	case vec.I128:
		return sortRows(lower, upper, rows, vec.Elements[vec.Int128], vec.Int128.Compare)
	default:
		return sortRows(lower, upper, rows, vec.Elements[string], cmp.Compare[string])
	}
}

func sortRows[T any](lower, upper *vec.Vector, rows []uint32, elements func(*vec.Vector) []T, compare func(a, b T) int) index {
	x := &sortedIndex[T]{elements: elements, compare: compare}
	by := elements(cmp.Or(lower, upper))
	slices.SortFunc(rows, func(a, b uint32) int { return compare(by[a], by[b]) })
	if lower != nil {
		x.lower = make([]T, len(rows))
		vec.Take(x.lower, by, rows)
	}
	if upper != nil {
		x.reach = make([]T, len(rows))
		vec.Take(x.reach, elements(upper), rows)
		for i := 1; i < len(rows); i++ {
			if compare(x.reach[i], x.reach[i-1]) < 0 {
				x.reach[i] = x.reach[i-1]
			}
		}
	}
	return x
}

// find takes the probe column of each bound that there is, the lower first.
func (x *sortedIndex[T]) find(keys []*vec.Vector, c *candidates) {
	atLeastLower, atMostUpper := x.elements(keys[0]), x.elements(keys[len(keys)-1])
	c.resize(keys[0].N)
	n := 0
	for row := range keys[0].N {
		from, to := 0, max(len(x.lower), len(x.reach))
		if x.lower != nil {
			to = sort.Search(to, func(i int) bool { return x.compare(x.lower[i], atLeastLower[row]) > 0 })
		}
		if x.reach != nil {
			from, _ = slices.BinarySearchFunc(x.reach[:to], atMostUpper[row], x.compare)
		}
		c.probe[n], c.from[n], c.to[n] = uint32(row), uint32(from), uint32(to)
		n += vec.Bit(from < to)
	}
	c.resize(n)
}
