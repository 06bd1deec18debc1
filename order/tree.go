package order

import (
	"math/bits"

	"rfq/aggregate"
	"rfq/expr"
	"rfq/vec"
)

// tree merges ranges of states, its leaves. It is a segment tree that answers all
// ranges together, level by level, and builds only the levels that they reach.
type tree struct {
	call   *expr.Aggregate
	levels []*level

	frames, parents []uint32
	restarts        []bool
	left            picks
	gathered        vec.Scratch
	sums            []int64
	counts          []uint32
	differences     []vec.Vector
}

// level is the states of twice as many leaves each as the level below has.
type level struct {
	nodes *aggregate.Accumulator
	right picks
}

// picks is nodes that are to be merged into frames.
type picks struct{ frames, nodes []uint32 }

func (p *picks) resize(n int) { p.frames, p.nodes = vec.Resize(p.frames, n), vec.Resize(p.nodes, n) }

// start returns that many empty leaves, for the caller to fill.
func (t *tree) start(leaves int) *aggregate.Accumulator { return t.reset(0, leaves) }

func (t *tree) reset(depth, nodes int) *aggregate.Accumulator {
	if depth == len(t.levels) {
		t.levels = append(t.levels, &level{nodes: aggregate.NewAccumulator(t.call)})
	}
	t.levels[depth].nodes.Reset(nodes)
	return t.levels[depth].nodes
}

// query merges into each frame the leaves from up to to, in their order. It overwrites both.
func (t *tree) query(into *aggregate.Accumulator, from, to []uint32) error {
	leaves, err := t.levels[0].nodes.States()
	if err != nil {
		return err
	}
	if into.Additive() {
		if states := t.subtract(leaves, from, to); states != nil {
			return into.Merge(vec.Sequence(len(from)), states)
		}
	}
	t.frames = vec.Resize(t.frames, len(from))
	n := 0
	for i := range from {
		t.frames[n], from[n], to[n] = uint32(i), from[i], to[i]
		n += vec.Bit(from[n] < to[n])
	}
	frames, from, to := t.frames[:n], from[:n], to[:n]
	if !t.markRestarts(leaves.N, from, to) || !t.levels[0].nodes.Carry(t.restarts) {
		return t.climb(into, 0, leaves, frames, from, to)
	}
	if leaves, err = t.levels[0].nodes.States(); err != nil {
		return err
	}
	for i := range to {
		to[i]--
	}
	return into.Merge(frames, t.gathered.Gather(leaves, to))
}

// markRestarts marks the leaves at which ranges start. It reports whether they are
// running ranges: each starts with the one before, or after all before it end.
func (t *tree) markRestarts(leaves int, from, to []uint32) bool {
	t.restarts = vec.Resize(t.restarts, leaves)
	clear(t.restarts)
	t.restarts[0] = true
	var start, end uint32
	for i := range from {
		if from[i] != start && from[i] < end {
			return false
		}
		start, end, t.restarts[from[i]] = from[i], max(end, to[i]), true
	}
	return true
}

// climb merges the nodes at the ends of some ranges, which are not empty, and leaves what lies between to the level above.
func (t *tree) climb(into *aggregate.Accumulator, depth int, nodes *vec.Batch, frames, from, to []uint32) error {
	left, right := &t.left, &t.levels[depth].right
	left.resize(len(frames))
	right.resize(len(frames))
	var lefts, rights, open int
	for i, frame := range frames {
		start, end := from[i], to[i]
		alone := uint32(vec.Bit(end-start == 1))
		takeLeft, takeRight := start&1|alone, end&1&^alone
		left.frames[lefts], left.nodes[lefts], right.frames[rights], right.nodes[rights] = frame, start, frame, end-1
		start, end = (start+takeLeft)/2, end/2
		frames[open], from[open], to[open] = frame, start, end
		lefts, rights, open = lefts+int(takeLeft), rights+int(takeRight), open+vec.Bit(start < end)
	}
	if err := into.Merge(left.frames[:lefts], t.gathered.Gather(nodes, left.nodes[:lefts])); err != nil {
		return err
	}
	if open > 0 {
		parents, err := t.pair(depth+1, nodes)
		if err == nil {
			err = t.climb(into, depth+1, parents, frames[:open], from[:open], to[:open])
		}
		if err != nil {
			return err
		}
	}
	return into.Merge(right.frames[:rights], t.gathered.Gather(nodes, right.nodes[:rights]))
}

// pair builds a level from the one below.
func (t *tree) pair(depth int, below *vec.Batch) (*vec.Batch, error) {
	for i := len(t.parents); i < below.N; i++ {
		t.parents = append(t.parents, uint32(i/2))
	}
	nodes := t.reset(depth, (below.N+1)/2)
	if err := nodes.Merge(t.parents[:below.N], below); err != nil {
		return nil, err
	}
	return nodes.States()
}

// subtract returns the ranges' states as differences of running sums, or nil if those might overflow.
func (t *tree) subtract(leaves *vec.Batch, from, to []uint32) *vec.Batch {
	t.sums, t.differences = vec.Resize(t.sums, leaves.N+1), vec.Resize(t.differences, len(leaves.Cols))
	states, sums := &vec.Batch{N: len(from)}, t.sums
	for c, col := range leaves.Cols {
		if col.Stored() != vec.I64 {
			return nil
		}
		var sum, magnitudes int64
		for i, x := range col.I64[:leaves.N] {
			sums[i], sum, magnitudes = sum, sum+x, magnitudes|(x^x>>63)
		}
		if sums[leaves.N] = sum; bits.Len64(uint64(magnitudes))+bits.Len(uint(leaves.N)) > 62 {
			return nil
		}
		out := &t.differences[c]
		out.ResetNarrow(col.Type, len(from))
		for i, start := range from {
			out.I64[i] = sums[to[i]] - sums[start]
		}
		t.markEmpty(out, col, from, to)
		states.Cols = append(states.Cols, out)
	}
	return states
}

// markEmpty makes NULL the ranges in which no leaf has a value.
func (t *tree) markEmpty(out, leaves *vec.Vector, from, to []uint32) {
	empty := out.EnsureNulls()
	if leaves.Nulls == nil {
		for i, start := range from {
			empty[i] = start == to[i]
		}
		return
	}
	t.counts = runningCounts(t.counts, leaves.Nulls)
	for i, start := range from {
		empty[i] = t.counts[to[i]]-t.counts[start] == to[i]-start
	}
}
