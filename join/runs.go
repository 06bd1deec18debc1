package join

import (
	"slices"

	"rfq/vec"
)

// expand takes up to most rows from the run of each candidate, and hands the
// pairs that pass t to use, a batch at a time, in p.kept.
func (p *prober) expand(b *vec.Batch, t *test, order []uint32, most uint32, use func() error) error {
	c, room := &p.found, uint32(p.w.BatchRows)
	p.left, p.right = vec.Resize(p.left, int(room)), vec.Resize(p.right, int(room))
	left, right, n := p.left, p.right, uint32(0)
	flush := func() error {
		if err := p.sift(b, t, left[:n], right[:n]); err != nil {
			return err
		}
		return use()
	}
	if len(order) > hashChunkRows && len(p.spec.Keys) > 0 {
		vec.Take(right, order, c.from) // only so that the cache misses overlap
	}
	for i, row := range c.probe {
		from := c.from[i]
		to := from + min(c.to[i]-from, most)
		for c.from[i] = to; from < to; {
			take := min(to-from, room-n)
			for _, build := range order[from : from+take] {
				left[n], right[n] = row, build
				n++
			}
			if from += take; n == room {
				if err := flush(); err != nil {
					return err
				}
				n = 0
			}
		}
	}
	return flush()
}

// joinRuns records every match among the candidates.
func (p *prober) joinRuns(b *vec.Batch) error {
	c := &p.found
	if !p.spec.Kind.YieldsLeft() && p.spec.Residual == nil && p.verify != verifyAll {
		p.spec.Found.Match.RaiseIf(len(c.from) > 0)
		// A run is marked all at once, so one whose first row is marked needs no second visit.
		for i, from := range c.from {
			if p.isMatched(p.order[from]) {
				continue
			}
			if err := p.markMatched(p.order[from:c.to[i]]); err != nil {
				return err
			}
		}
		return nil
	}
	return p.expand(b, &p.residual, p.order, 1<<31, func() error { return p.record(b) })
}

// search gives a probe row the outcome if one of its candidates passes t. It
// tries twice as many in each round, and stops for a row at its first success.
func (p *prober) search(b *vec.Batch, t *test, order []uint32, result outcome) error {
	c := &p.found
	for most := uint32(1); ; most = min(2*most, 1<<30) {
		p.sel = vec.Resize(p.sel, len(c.probe))
		n := 0
		for i, row := range c.probe {
			p.sel[n] = uint32(i)
			n += vec.Bit(c.from[i] < c.to[i]) & vec.Bit(p.outcomes[row] < result)
		}
		if c.keep(p.sel[:n]); n == 0 {
			return nil
		}
		err := p.expand(b, t, order, most, func() error {
			for _, row := range p.kept.left {
				p.outcomes[row] = result
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}

// findUnknown finds the rows without a match for which a Mark join's test is NULL.
// If the test is all keys, only a NULL in one of them can make it so.
func (p *prober) findUnknown(b *vec.Batch) error {
	every := vec.Sequence(p.rows)
	if !slices.ContainsFunc(p.spec.Keys, func(key Key) bool { return key.Tested }) {
		if p.find(b); p.single { // the candidates are rows, not runs
			for i, row := range p.found.from {
				p.found.to[i] = row + 1
			}
			return p.search(b, &p.unknown, every, unknown)
		}
		return p.search(b, &p.unknown, p.order, unknown)
	}
	allRows(len(p.untestable)).fill(vec.Sequence(b.N), &p.found)
	if err := p.search(b, &p.unknown, p.untestable, unknown); err != nil {
		return err
	}
	for i, key := range p.probeKeys {
		if p.lookup[i].Tested && key.Nulls != nil {
			p.sel = vec.Where(p.sel, key.Nulls, true)
			allRows(p.rows).fill(p.sel, &p.found)
			if err := p.search(b, &p.unknown, every, unknown); err != nil {
				return err
			}
		}
	}
	return nil
}
