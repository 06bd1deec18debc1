package order

import (
	"fmt"

	"rfq/aggregate"
	"rfq/expr"
	"rfq/vec"
)

// aggregator computes one aggregate call over frames, on one goroutine.
type aggregator struct {
	*call
	frames ranges                 // the different ones of the page
	states *aggregate.Accumulator // by frame
	tree   tree
	// across holds, for stretches of whole pages, the states of the parts of them that frames cover.
	across *aggregate.Accumulator
	spans  ranges

	from, to, groups, rows []uint32
	cuts                   []bool
	inputs                 vec.Batch
	view                   vec.Scratch
	previous               []int64 // by row, for DISTINCT: the last row before it with its values
	arranger               arranger
}

func newAggregator(c *call) *aggregator {
	return &aggregator{call: c, states: aggregate.NewAccumulator(&c.Aggregate), across: aggregate.NewAccumulator(&c.Aggregate), tree: tree{call: &c.Aggregate}}
}

// ranges is a list of ranges in which equal neighbours are stored once. Empty ones are all alike.
type ranges struct {
	starts, ends []int64
	of           []uint32 // where each is stored
}

// set may be given r's own starts and ends.
func (r *ranges) set(starts, ends []int64) {
	of, keptStarts, keptEnds := vec.Resize(r.of, len(starts)), vec.Resize(r.starts, len(starts)), vec.Resize(r.ends, len(starts))
	last, lastStart, lastEnd := -1, int64(nowhere), int64(nowhere)
	for i, start := range starts {
		end := ends[i]
		if start == end {
			start, end = 0, 0
		}
		last += vec.Bit(start != lastStart) | vec.Bit(end != lastEnd)
		of[i], keptStarts[last], keptEnds[last], lastStart, lastEnd = uint32(last), start, end, start, end
	}
	*r = ranges{keptStarts[:last+1], keptEnds[:last+1], of}
}

// aggregate returns an aggregate call's values, perhaps in out.
func (e *evaluator) aggregate(call int, out *vec.Vector) (results *vec.Vector, err error) {
	a := e.aggregators[call]
	if a.IgnoreNulls {
		return nil, fmt.Errorf("IGNORE NULLS is not supported for the aggregate %s; use FILTER (WHERE ... IS NOT NULL)", a.Name)
	}
	if err = e.frame(a.call); err != nil {
		return nil, err
	}
	a.frames.set(e.starts, e.ends)
	distinct := a.states.Distinct() != nil
	if distinct {
		if err = a.findRepeats(&e.page); err != nil {
			return nil, err
		}
	}
	switch quantile, isQuantile := aggregate.QuantileOf(&a.Aggregate); {
	case isQuantile && a.frames.overlapping(e.n):
		results, err = a.quantiles(&e.page, quantile)
	case a.states.KeepsRows() || distinct && a.Frame.Start.Kind != expr.UnboundedPreceding:
		results, err = a.rowByRow(&e.page)
	default:
		if err = e.accumulate(call); err == nil {
			results, err = a.states.Results()
		}
	}
	if err != nil || results.N == e.n {
		return results, err
	}
	out.Gather(results, a.frames.of)
	return out, nil
}

// accumulate gives each frame its rows, in their order. It reads only the pages in which a frame starts or ends.
func (e *evaluator) accumulate(call int) error {
	a := e.aggregators[call]
	a.states.Reset(len(a.frames.starts))
	bases, pages := e.chain.rows, len(e.chain.links)
	if pages == 1 {
		return a.addRows(&e.page)
	}
	divided := make([]bool, pages+1)
	for _, edges := range [...][]int64{a.frames.starts, a.frames.ends} {
		finder := pageFinder{bases: bases}
		for _, edge := range edges {
			if at := finder.find(edge); edge != bases[at] {
				divided[min(at, pages-1)] = true
			}
		}
	}
	divided[pages] = true
	for at, from := 0, 0; at <= pages; at++ {
		if !divided[at] {
			continue
		}
		if err := a.addPages(e.chain.totals[call], bases, from, at); err != nil || at == pages {
			return err
		}
		p, err := e.neighbour(at)
		if err == nil {
			err = a.addRows(p)
		}
		if from = at + 1; err != nil {
			return err
		}
	}
	return nil
}

// addPages gives each frame those of the pages from up to to that it covers. It covers none in part.
func (a *aggregator) addPages(totals *buffer, bases []int64, from, to int) error {
	if from == to {
		return nil
	}
	n := len(a.frames.starts)
	starts, ends := vec.Resize(a.spans.starts, n), vec.Resize(a.spans.ends, n)
	first, past := pageFinder{bases: bases}, pageFinder{bases: bases}
	for i := range starts {
		starts[i] = int64(min(max(first.find(a.frames.starts[i]), from), to))
		ends[i] = int64(min(max(past.find(a.frames.ends[i]), from), to))
	}
	a.spans.starts, a.spans.ends = starts, ends
	if a.spans.set(starts, ends); len(a.spans.ends) == 1 && a.spans.ends[0] == 0 {
		return nil
	}
	a.across.Reset(len(a.spans.starts))
	for span, start := range a.spans.starts {
		covered := a.view.Slice(&totals.Batch, int(start), int(a.spans.ends[span]))
		a.groups = vec.Resize(a.groups, covered.N)
		vec.Repeat(a.groups, uint32(span))
		if err := a.across.Merge(a.groups, covered); err != nil {
			return err
		}
	}
	states, err := a.across.States()
	if err != nil {
		return err
	}
	return a.states.Merge(vec.Sequence(n), a.view.Gather(states, a.spans.of))
}

// addRows gives each frame its rows of one page. The rows between two neighbouring
// edges of frames make one leaf, so a frame of a whole partition needs no tree.
func (a *aggregator) addRows(p *page) error {
	n, base := len(a.frames.starts), p.base
	from, to, cuts := vec.Resize(a.from, n), vec.Resize(a.to, n), vec.Resize(a.cuts, p.n+1)
	a.from, a.to, a.cuts = from, to, cuts
	clear(cuts)
	least, most := uint32(p.n), uint32(0)
	for i, start := range a.frames.starts {
		from[i], to[i] = uint32(min(max(start-base, 0), int64(p.n))), uint32(min(max(a.frames.ends[i]-base, 0), int64(p.n)))
		if from[i] < to[i] {
			cuts[from[i]], cuts[to[i]], least, most = true, true, min(least, from[i]), max(most, to[i])
		}
	}
	if least >= most {
		return nil
	}
	a.groups = runningCounts(a.groups, cuts[least+1:most+1])
	leafOf := a.groups
	for i := range from {
		from[i], to[i] = leafOf[min(max(from[i], least), most)-least], leafOf[min(max(to[i], least), most)-least]
	}
	leaves := a.tree.start(int(leafOf[most-least]))
	var err error
	if leafOf = leafOf[:most-least]; a.previous == nil {
		err = leaves.Add(leafOf, a.view.Slice(a.inputsOf(p), int(least), int(most)).Cols)
	} else {
		err = a.addFirsts(leaves, leafOf, p, int(least))
	}
	if err != nil {
		return err
	}
	return a.tree.query(a.states, from, to)
}

func (a *aggregator) inputsOf(p *page) *vec.Batch {
	a.inputs = vec.Batch{Cols: a.inputs.Cols[:0], N: p.n}
	for _, in := range a.args {
		a.inputs.Cols = append(a.inputs.Cols, p.col(in))
	}
	return &a.inputs
}

// total returns the state of a page's first rows.
func (a *aggregator) total(p *page, rows int) (*buffer, error) {
	a.states.Reset(1)
	a.groups = vec.Resize(a.groups, rows)
	clear(a.groups)
	if err := a.states.Add(a.groups, a.view.Slice(a.inputsOf(p), 0, rows).Cols); err != nil {
		return nil, err
	}
	state, err := a.states.States()
	if err != nil {
		return nil, err
	}
	total := newBuffer(a.states.StateTypes(), 1)
	total.append(state)
	return total, nil
}
