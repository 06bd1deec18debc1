package order

import (
	"rfq/exec"
	"rfq/vec"
)

// page is a window's view of one page. Rows are numbered from the start of its chain.
// What is derived from the rows is computed when first asked for, and lasts until the next load.
type page struct {
	window *windowSink
	reader *pageReader
	memory *exec.Reservation

	loads  int
	number int
	chain  *chain
	link   *link
	base   int64 // the number of the first row
	n      int
	rows   *vec.Batch
	sorted []uint32

	cols              []lazy[vec.Vector] // by input, after the constants
	partitions, peers division
	groups            lazy[[]int64]
	ordinals          lazy[[]ordinal]
	keyScratch        vec.KeyScratch
	flags             []bool
}

// lazy is memory for something that holds until a page is next loaded.
type lazy[T any] struct {
	value T
	loads int
}

// stale reports whether the caller has to compute the value for p.
func (l *lazy[T]) stale(p *page) bool {
	was := l.loads
	l.loads = p.loads
	return was != l.loads
}

// division is a page's rows in partitions, or in groups of peers.
type division struct {
	opens        lazy[[]bool]  // by row: whether it differs from the one before in the page
	starts, ends lazy[[]int64] // by row: of its part, perhaps in another page
}

func (w *windowSink) newPage() page {
	return page{window: w, reader: w.merge.newReader(), memory: w.reserve(), number: -1, cols: make([]lazy[vec.Vector], len(w.constants)+len(w.types))}
}

func (p *page) load(number int) (err error) {
	if p.number == number {
		return nil
	}
	if p.rows, p.sorted, err = p.reader.read(number); err != nil {
		return err
	}
	p.number, p.n, p.chain = number, p.rows.N, p.window.chains[number]
	p.link, p.base = &p.chain.links[number-p.chain.first], p.chain.rows[number-p.chain.first]
	p.memory.Resize(int64(p.n) * p.window.rowBytes())
	p.loads++
	return nil
}

// col returns an input, Flat and in order. In place of the positions it gives numbers that ascend in that order.
func (p *page) col(in input) *vec.Vector {
	l := &p.cols[int(in)+len(p.window.constants)]
	switch {
	case !l.stale(p):
	case in < 0:
		l.value.Fill(p.window.constants[^in], p.n)
	case in == positionColumn:
		l.value.Reset(vec.BigInt.Type(), p.n)
		l.value.Count(int64(p.number)<<splitShift, 1) // base is not known while chains are summed up
	default:
		l.value.Gather(p.rows.Cols[in], p.sorted)
	}
	return &l.value
}

// opens marks the first row of the page and of each of d's parts.
func (p *page) opens(d *division) []bool {
	if !d.opens.stale(p) {
		return d.opens.value
	}
	opens, keys := vec.Resize(d.opens.value, p.n), p.window.partition
	if d == &p.peers {
		copy(opens, p.opens(&p.partitions))
		keys = p.window.order
	} else {
		clear(opens)
	}
	for _, k := range keys {
		p.col(input(k.col)).Key(&p.keyScratch).MarkChanges(opens)
	}
	opens[0], d.opens.value = true, opens
	return opens
}

// startsOf returns, for each row, the first row of its part.
func (p *page) startsOf(d *division) []int64 {
	if d.starts.stale(p) {
		opens, starts := p.opens(d), vec.Resize(d.starts.value, p.n)
		start := int64(0)
		if d == &p.peers {
			start = p.link.peersStart
		}
		starts[0] = start
		for i, base := 1, p.base; i < len(opens); i++ {
			if row := base + int64(i); opens[i] {
				start = row
			}
			starts[i] = start
		}
		d.starts.value = starts
	}
	return d.starts.value
}

// endsOf returns, for each row, the row after its part.
func (p *page) endsOf(d *division) []int64 {
	if d.ends.stale(p) {
		opens, ends := p.opens(d), vec.Resize(d.ends.value, p.n)
		end := p.chain.end()
		if d == &p.peers {
			end = p.link.peersEnd
		}
		end = max(end, p.base+int64(p.n))
		for i, base := len(opens)-1, p.base; i >= 0; i-- {
			ends[i] = end
			if row := base + int64(i); opens[i] {
				end = row
			}
		}
		d.ends.value = ends
	}
	return d.ends.value
}

// groupNumbers returns, for each row, how many groups of peers the chain has before the row's.
func (p *page) groupNumbers() []int64 {
	if p.groups.stale(p) {
		numbers := vec.Resize(p.groups.value, p.n)
		number := p.chain.groups[p.number-p.chain.first] - 1 - int64(vec.Bit(p.link.peersStart < p.base))
		for i, opens := range p.opens(&p.peers) {
			number += int64(vec.Bit(opens))
			numbers[i] = number
		}
		p.groups.value = numbers
	}
	return p.groups.value
}

// groupStarts marks the rows with which a group of peers starts, until marks are next asked for.
func (p *page) groupStarts() []bool {
	p.flags = append(p.flags[:0], p.opens(&p.peers)...)
	p.flags[0] = p.link.peersStart == p.base
	return p.flags
}

// notNull marks the rows in which an input has a value, until marks are next asked for.
func (p *page) notNull(in input) []bool {
	p.flags = vec.Resize(p.flags, p.n)
	vec.Repeat(p.flags, true)
	for i, null := range p.col(in).Nulls {
		p.flags[i] = !null
	}
	return p.flags
}
