package order

import (
	"math"

	"rfq/aggregate"
	"rfq/exec"
	"rfq/vec"
)

// The calls in this file cannot put a frame together from parts, so their pages hold whole partitions.

// findRepeats sets previous.
func (a *aggregator) findRepeats(p *page) error {
	var keys []key
	for _, col := range a.states.Distinct() {
		keys = append(keys, key{col: col})
	}
	inputs := a.inputsOf(p)
	order, err := a.arranger.sort(p.window.ctx, inputs, keys, math.MaxInt)
	if err != nil {
		return err
	}
	a.cuts, a.previous = vec.Resize(a.cuts, p.n), vec.Resize(a.previous, p.n)
	clear(a.cuts)
	var sorted vec.Vector
	for _, k := range keys {
		sorted.Gather(inputs.Cols[k.col], order)
		sorted.Key(&p.keyScratch).MarkChanges(a.cuts)
	}
	for i, row := range order {
		if a.previous[row] = nowhere; i > 0 && !a.cuts[i] {
			a.previous[row] = int64(order[i-1])
		}
	}
	return nil
}

// addFirsts gives to their leaves the rows, from that one on, that are the first with their values in their partitions.
func (a *aggregator) addFirsts(leaves *aggregate.Accumulator, leafOf []uint32, p *page, from int) error {
	first := p.startsOf(&p.partitions)
	a.rows = a.rows[:0]
	for i, leaf := range leafOf {
		if row := from + i; a.previous[row] < first[row] {
			leafOf[len(a.rows)], a.rows = leaf, append(a.rows, uint32(row))
		}
	}
	return leaves.Add(leafOf[:len(a.rows)], a.view.Gather(a.inputsOf(p), a.rows).Cols)
}

// rowByRow returns the frames' values, at a cost of the sum of their lengths.
func (a *aggregator) rowByRow(p *page) (*vec.Vector, error) {
	const rowsAtOnce = 1 << 16
	results, starts, ends := vec.NewColumn(a.Type, len(a.frames.starts)), a.frames.starts, a.frames.ends
	for len(starts) > 0 {
		n := 0
		for rows := int64(0); n < len(starts) && rows < rowsAtOnce; n++ {
			rows += ends[n] - starts[n]
		}
		if err := a.addEach(p, starts[:n], ends[:n]); err != nil {
			return nil, err
		}
		values, err := a.states.Results()
		if err != nil {
			return nil, err
		}
		results.Append(values)
		starts, ends = starts[n:], ends[n:]
	}
	return &results.Vector, nil
}

// addEach makes states of some frames.
func (a *aggregator) addEach(p *page, starts, ends []int64) error {
	a.states.Reset(len(starts))
	a.rows, a.groups = a.rows[:0], a.groups[:0]
	flush := func() error {
		if err := p.window.ctx.Err(); err != nil {
			return err
		}
		rows, groups := a.rows, a.groups
		a.rows, a.groups = rows[:0], groups[:0]
		return a.states.Add(groups, a.view.Gather(a.inputsOf(p), rows).Cols)
	}
	for frame, start := range starts {
		for row := start; row < ends[frame]; row++ {
			if a.previous != nil && a.previous[row] >= start {
				continue
			}
			if a.rows, a.groups = append(a.rows, uint32(row)), append(a.groups, uint32(frame)); len(a.rows) == exec.DefaultBatchRows {
				if err := flush(); err != nil {
					return err
				}
			}
		}
	}
	return flush()
}
