package order

import (
	"slices"

	"rfq/vec"
)

// nowhere is a target that names no row.
const nowhere = -1

// pageFinder finds pages by their ascending bases, of which the first is 0. It expects the page that it found last.
type pageFinder struct {
	bases []int64
	at    int
}

// find returns the last page whose base is at most x.
func (f *pageFinder) find(x int64) int {
	if x < f.bases[f.at] || f.at+1 < len(f.bases) && x >= f.bases[f.at+1] {
		f.search(x)
	}
	return f.at
}

func (f *pageFinder) search(x int64) {
	f.at, _ = slices.BinarySearch(f.bases, x+1)
	f.at--
}

// neighbour returns a page of the chain. One other than e's own lasts until the next is asked for.
func (e *evaluator) neighbour(at int) (*page, error) {
	if number := e.chain.first + at; number != e.number {
		return &e.other, e.other.load(number)
	}
	return &e.page, nil
}

type visitBuffers struct{ pages, which, rows []uint32 }

// eachPage calls f for each page of the chain in which some of targets lie, with the
// page's base and the places of those targets. Negative targets lie in none.
func (e *evaluator) eachPage(bases, targets []int64, f func(p *page, base int64, which []uint32)) error {
	v, finder := &e.visit, pageFinder{bases: bases[:len(e.chain.links)]}
	v.which = vec.Resize(v.which, len(targets))
	if len(e.chain.links) == 1 {
		which, n := v.which, 0
		for i, target := range targets {
			which[n] = uint32(i)
			n += vec.Bit(target >= 0)
		}
		f(&e.page, 0, which[:n])
		return nil
	}
	v.pages = vec.Resize(v.pages, len(targets))
	for i, target := range targets {
		if v.pages[i] = uint32(len(finder.bases)); target >= 0 {
			v.pages[i] = uint32(finder.find(target))
		}
	}
	starts := vec.Distribute(v.which, v.pages, len(finder.bases)+1)
	for at, base := range finder.bases {
		if which := v.which[starts[at]:starts[at+1]]; len(which) > 0 {
			p, err := e.neighbour(at)
			if err != nil {
				return err
			}
			f(p, base, which)
		}
	}
	return nil
}

// marking is some of a chain's rows.
type marking struct {
	before []int64 // how many, by page
	flags  func(*page) []bool
}

// countBefore replaces each of rows by the number of marked rows before it.
func (e *evaluator) countBefore(m marking, rows []int64) error {
	return e.eachPage(e.chain.rows, rows, func(p *page, base int64, which []uint32) {
		e.counts = runningCounts(e.counts, m.flags(p))
		before := m.before[p.number-p.chain.first]
		for _, i := range which {
			rows[i] = before + int64(e.counts[rows[i]-base])
		}
	})
}

// runningCounts returns how many flags are set before each, and in all.
func runningCounts(buf []uint32, flags []bool) []uint32 {
	buf = vec.Resize(buf, len(flags)+1)
	count := uint32(0)
	for i, flag := range flags {
		buf[i] = count
		count += uint32(vec.Bit(flag))
	}
	buf[len(flags)] = count
	return buf
}

// locate replaces each of counts by the marked row that has so many before it. Where
// there is none, a negative count stays and another becomes a row past all partitions.
func (e *evaluator) locate(m marking, counts []int64) error {
	return e.eachPage(m.before, counts, func(p *page, before int64, which []uint32) {
		e.counts = append(vec.Where(e.counts, m.flags(p), true), uint32(p.n))
		for _, i := range which {
			counts[i] = p.base + int64(e.counts[min(counts[i]-before, int64(len(e.counts)-1))])
		}
	})
}

// fetch sets each row of out that has a target to the input's value there.
func (e *evaluator) fetch(in input, targets []int64, out *vec.Vector) error {
	return e.eachPage(e.chain.rows, targets, func(p *page, base int64, which []uint32) {
		rows := vec.Resize(e.visit.rows, len(which))
		for j, i := range which {
			rows[j] = uint32(targets[i] - base)
		}
		if e.fetched.Gather(p.col(in), rows); p != &e.page {
			e.fetched.CopyText(0, out.Heap())
		}
		out.Scatter(&e.fetched, which)
		e.visit.rows = rows
	})
}
