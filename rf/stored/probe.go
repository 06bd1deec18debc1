package stored

import (
	"rfq/rf"
	"rfq/vec"
)

// Probe is a Filter as the predicate on keys of some types. A row passes if it is
// within the ranges and in the Bloom filter, so skipping by the ranges changes no result.
type Probe struct {
	Filter *Filter
	ranges *rf.Filter
}

// Probe returns the test for keys of the given types, each Comparable with the filter's own.
func (f *Filter) Probe(types []vec.Type) *Probe {
	p := &Probe{f, new(rf.Filter)}
	for i, t := range types {
		p.ranges.Ranges = append(p.ranges.Ranges, convertRange(f.Ranges[i], t))
	}
	return p
}

// MayMatch implements vec.Predicate.
func (p *Probe) MayMatch(bounds []vec.Bounds) bool { return p.ranges.MayMatch(bounds) }

// Points implements vec.Predicate.
func (p *Probe) Points(col int) []vec.Value { return p.ranges.Points(col) }

// NewMatcher implements vec.Predicate.
func (p *Probe) NewMatcher() vec.Matcher {
	m := &matcher{filter: p.Filter}
	for _, r := range p.ranges.Ranges {
		inRange := &rf.Use{Filter: &rf.Filter{Ranges: []rf.Range{r}}}
		m.inRange = append(m.inRange, inRange.NewMatcher())
	}
	return m
}

type matcher struct {
	filter  *Filter
	inRange []vec.Matcher // by column

	flat           flattener
	picked, passed vec.Scratch
	rows           []uint32
	hashes         []uint64
}

func (m *matcher) Match(b *vec.Batch) ([]uint32, error) {
	flat := &vec.Batch{Cols: m.flat.of(b.Cols), N: b.N}
	m.rows = vec.Resize(m.rows, b.N)
	rows := vec.Sequence(b.N)
	for i, inRange := range m.inRange {
		kept, err := inRange.Match(m.passed.Select(m.picked.Pick(flat, []int{i}), rows))
		if err != nil || len(kept) == 0 {
			return nil, err
		}
		vec.Take(m.rows, rows, kept)
		rows = m.rows[:len(kept)]
	}
	m.hashes = vec.Resize(m.hashes, len(rows))
	hashRows(m.hashes, flat.Cols, rows)
	return m.filter.keep(rows, m.hashes), nil
}
