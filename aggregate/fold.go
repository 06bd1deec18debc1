package aggregate

import "rfq/vec"

// A fold keeps a state for each group. States are rows of vectors, so partial
// states are gathered, partitioned and spilled as any other rows are. The
// operands and states that a fold is given are Flat or Narrow.
type fold interface {
	// resize adds empty states up to n groups; for zero, it drops them all. Their
	// text stays valid for whoever took it.
	resize(n int)
	add(to *targets, operands []*vec.Vector) error
	// merge takes states whose first column is not NULL. A NULL there means an empty state.
	merge(to *targets, states []*vec.Vector) error
	// states appends the columns of all groups' states, to be read until the fold changes.
	states(cols []*vec.Vector) ([]*vec.Vector, error)
	// extraBytes returns the memory held beside the columns' elements.
	extraBytes() int64
}

// With few groups, neighbouring rows often update the same state, and each waits
// for the store of the one before. So they take turns among several copies.
const (
	copies    = 4
	fewGroups = 256 / copies
)

// targets says which group each of some rows belongs to.
type targets struct {
	groups []uint32
	n      int // groups in all

	prepared bool
	cells    []uint8 // by row: its group and its copy
	counts   [fewGroups]int64
}

func (t *targets) set(groups []uint32, n int) { t.groups, t.n, t.prepared = groups, n, false }

// few reports whether there are few groups for the rows, and if so fills counts
// and, unless there is only one group, cells.
func (t *targets) few() bool {
	if t.n == 1 {
		t.counts[0] = int64(len(t.groups))
		return true
	}
	if t.n > fewGroups || len(t.groups) < 4*copies*t.n {
		return false
	}
	if !t.prepared {
		t.prepared, t.cells = true, vec.Resize(t.cells, len(t.groups))
		var counts [fewGroups * copies]int64
		cells := t.cells[:len(t.groups)]
		for i, group := range t.groups {
			cell := uint8(group*copies + uint32(i)%copies)
			cells[i] = cell
			counts[cell]++
		}
		addCopies(t.counts[:t.n], &counts)
	}
	return true
}

func addCopies(totals []int64, cells *[fewGroups * copies]int64) {
	for group := range totals {
		totals[group] = 0
		for _, x := range cells[group*copies:][:copies] {
			totals[group] += x
		}
	}
}

// cells is a state of one value, which is NULL until a row arrives.
type cells[T any] struct {
	values   []T
	empty    []bool
	identity T
	state    vec.Vector
}

func (c *cells[T]) resize(n int) {
	c.values, c.empty = extend(c.values, n, c.identity), extend(c.empty, n, true)
}

// extend returns s with length n, and x in the elements that it gains.
func extend[T any](s []T, n int, x T) []T {
	known := min(len(s), n)
	s = vec.Lengthen(s, n)
	vec.Repeat(s[known:], x)
	return s
}

func (c *cells[T]) extraBytes() int64 { return 0 }

// fill records that the groups have values.
func (c *cells[T]) fill(to *targets) {
	empty := c.empty
	if !to.few() {
		for _, group := range to.groups {
			empty[group] = false
		}
		return
	}
	for group, count := range to.counts[:to.n] {
		empty[group] = empty[group] && count == 0
	}
}

// view returns a state column with the right NULLs, for the caller to give elements.
func (c *cells[T]) view(t vec.Type) *vec.Vector {
	c.state = vec.Vector{Type: t, N: len(c.empty)}
	if vec.AnyTrue(c.empty) {
		c.state.Nulls = c.empty
	}
	return &c.state
}
