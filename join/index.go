package join

import (
	"math/bits"

	"rfq/rf"
	"rfq/vec"
)

// index finds the build rows that may match.
type index interface {
	// find fills c for probe keys, which are in key form.
	find(keys []*vec.Vector, c *candidates)
}

// candidates names, for some probe rows, a run of build rows each.
type candidates struct {
	probe []uint32 // ascending
	// The run is table.order[from:to] or, in a table of unique keys, the build row from.
	from, to []uint32

	hashes []uint64
	packed vec.Vector
}

func (c *candidates) resize(n int) {
	c.probe, c.from, c.to = vec.Resize(c.probe, n), vec.Resize(c.from, n), vec.Resize(c.to, n)
}

// keep narrows c to the given positions.
func (c *candidates) keep(positions []uint32) {
	vec.Take(c.probe, c.probe, positions)
	vec.Take(c.from, c.from, positions)
	vec.Take(c.to, c.to, positions)
	c.resize(len(positions))
}

// allRows is the index of a join with no key: every one of that many rows is a candidate.
type allRows int

func (n allRows) fill(probe []uint32, c *candidates) {
	c.resize(len(probe) * vec.Bit(n > 0))
	copy(c.probe, probe)
	clear(c.from)
	vec.Repeat(c.to, uint32(n))
}

// arrayIndex is for unique integer keys that fill much of their span.
type arrayIndex struct {
	least int64
	rows  []uint32 // by key - least: the build row plus one; the last element is 0
}

func newArrayIndex(set *rf.Bitmap, key *vec.Vector, rows []uint32) *arrayIndex {
	x := &arrayIndex{set.Min, make([]uint32, set.Span+1)}
	for _, row := range rows {
		x.rows[key.I64[row]-x.least] = row + 1
	}
	return x
}

func (x *arrayIndex) find(keys []*vec.Vector, c *candidates) {
	key := keys[0]
	c.resize(key.N)
	probe, from, rows, least, n := c.probe, c.from[:len(c.probe)], x.rows, x.least, 0
	outside := uint64(len(rows) - 1)
	for i, k := range key.I64[:key.N] {
		row := rows[min(uint64(k-least), outside)]
		probe[n], from[n] = uint32(i), row-1
		n += vec.Bit(row != 0)
	}
	c.resize(n)
}

// rankIndex numbers integer keys by their rank in a bitmap, which takes two bits per value of the span.
type rankIndex struct {
	set    *rf.Bitmap
	before []uint32 // by word: the keys in earlier words; nil if only membership matters
	// By rank: for unique keys the build row, else where the key's run starts in order.
	first  []uint32
	unique bool
}

// newRankIndex returns the index and, for keys that repeat, the rows in order of key.
func newRankIndex(set *rf.Bitmap, distinct int, key *vec.Vector, rows []uint32) (*rankIndex, []uint32) {
	x := &rankIndex{set, make([]uint32, len(set.Words)), make([]uint32, distinct+2), distinct == len(rows)}
	seen := 0
	for i, word := range set.Words {
		x.before[i] = uint32(seen)
		seen += bits.OnesCount64(word)
	}
	if x.unique {
		for _, row := range rows {
			x.first[x.rank(key.I64[row])] = row
		}
		return x, nil
	}
	// A counting sort, shifted so that placing the rows leaves each run's start behind.
	for _, row := range rows {
		x.first[x.rank(key.I64[row])+2]++
	}
	for i := 2; i < len(x.first); i++ {
		x.first[i] += x.first[i-1]
	}
	order := make([]uint32, len(rows))
	for _, row := range rows {
		next := &x.first[x.rank(key.I64[row])+1]
		order[*next] = row
		*next++
	}
	return x, order
}

func (x *rankIndex) rank(key int64) uint32 {
	bit := uint64(key - x.set.Min)
	return x.before[bit/64] + uint32(bits.OnesCount64(x.set.Words[bit/64]&(1<<(bit%64)-1)))
}

func (x *rankIndex) find(keys []*vec.Vector, c *candidates) {
	values := keys[0].I64[:keys[0].N]
	c.resize(len(values))
	c.resize(len(x.set.Select(c.probe, values)))
	from, to := c.from[:len(c.probe)], c.to[:len(c.probe)]
	switch {
	case x.before == nil:
	case x.unique:
		for i, row := range c.probe {
			from[i] = x.first[x.rank(values[row])]
		}
	default:
		for i, row := range c.probe {
			rank := x.rank(values[row])
			from[i], to[i] = x.first[rank], x.first[rank+1]
		}
	}
}
