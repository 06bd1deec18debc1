package order

import (
	"bytes"
	"slices"

	"rfq/vec"
)

// chain is the pages that one long partition lies in, or else a single page, of which
// it knows nothing. Its first page starts with the partition; only its last has others.
type chain struct {
	first int // page
	links []link
	// These count what the partition has before each page, and then in all.
	rows, groups []int64
	values       [][]int64 // by call that ignores NULLs

	firstKeys []ordinal // by page, if a frame has a distance
	totals    []*buffer // by aggregate call: the state of each page
}

// link is what is known of one page of a chain.
type link struct {
	peersStart, peersEnd int64 // of its first row, and of its last if they go on in the next page

	// These are found page by page, and count from the page's start.
	rows, groups                  int
	firstGroupEnd, lastGroupStart int
	tiedToNext                    bool
	firstKey                      ordinal
	values                        []int
	totals                        []*buffer
}

// end returns the row after the long partition.
func (c *chain) end() int64 { return c.rows[len(c.links)] }

// alignCuts moves each cut back to the start of its partition, unless the cut before lies in that too.
func (w *windowSink) alignCuts() {
	planned, fences := w.merge.cuts, &w.merge.fences.Batch
	w.merge.cuts = nil
	var current *chain
	for i, c := range planned {
		if i == 0 || compareRows(w.partition, fences, planned[i-1].fence, fences, c.fence) != 0 {
			c.keys, current = w.partition, &chain{first: len(w.chains), rows: []int64{0}, groups: []int64{0}}
			for range w.calls {
				current.values = append(current.values, []int64{0})
			}
		} else if w.wholePartitions {
			continue
		}
		current.links, current.rows = append(current.links, link{}), append(current.rows, 0)
		w.merge.cuts, w.chains = append(w.merge.cuts, c), append(w.chains, current)
	}
}

// summarize reads the pages of the long partitions, and completes their chains.
func (w *windowSink) summarize() error {
	var pages []int
	for number, c := range w.chains {
		if len(c.links) > 1 {
			pages = append(pages, number)
		}
	}
	evaluators := make([]*evaluator, w.ctx.Threads)
	err := w.ctx.Parallel(len(pages), func(worker, i int) error {
		if evaluators[worker] == nil {
			evaluators[worker] = w.newEvaluator()
		}
		return evaluators[worker].summarize(pages[i])
	})
	for _, e := range evaluators {
		if e != nil {
			e.memory.Release()
			e.reader.memory.Release()
		}
	}
	if err != nil {
		return err
	}
	for _, number := range pages {
		if c := w.chains[number]; c.first == number {
			c.join()
		}
	}
	return nil
}

func (e *evaluator) summarize(number int) (err error) {
	if err = e.load(number); err != nil {
		return err
	}
	w, l := e.window, e.link
	l.rows = firstPartEnd(e.opens(&e.partitions))
	peers := e.opens(&e.peers)[:l.rows]
	l.groups, l.firstGroupEnd, l.lastGroupStart = countTrue(peers), firstPartEnd(peers), bytes.LastIndexByte(vec.RawBytes(peers), 1)
	if next := number + 1; next < e.chain.first+len(e.chain.links) {
		l.tiedToNext = compareRows(w.order, e.rows, int(e.sorted[e.n-1]), &w.merge.fences.Batch, w.merge.cuts[next].fence) == 0
	}
	l.values, l.totals = make([]int, len(w.calls)), make([]*buffer, len(w.calls))
	for i := range w.calls {
		c := &w.calls[i]
		if hasDistance(&c.Frame) {
			l.firstKey = e.keyOrdinals()[0]
		}
		if c.aggregates {
			if l.totals[i], err = e.aggregators[i].total(&e.page, l.rows); err != nil {
				return err
			}
		} else if c.IgnoreNulls && len(c.args) > 0 {
			l.values[i] = countTrue(e.notNull(c.args[0])[:l.rows])
		}
	}
	return nil
}

func countTrue(flags []bool) int { return bytes.Count(vec.RawBytes(flags), []byte{1}) }

func firstPartEnd(opens []bool) int {
	if at := slices.Index(opens[1:], true); at >= 0 {
		return 1 + at
	}
	return len(opens)
}

// join adds up what was found page by page.
func (c *chain) join() {
	c.totals = make([]*buffer, len(c.values))
	peersStart, tied := int64(0), false
	for i := range c.links {
		l := &c.links[i]
		c.rows[i+1] = c.rows[i] + int64(l.rows)
		c.groups, c.firstKeys = append(c.groups, c.groups[i]+int64(l.groups-vec.Bit(tied))), append(c.firstKeys, l.firstKey)
		if !tied {
			peersStart = c.rows[i]
		}
		l.peersStart, tied = peersStart, l.tiedToNext
		if l.groups > 1 {
			peersStart = c.rows[i] + int64(l.lastGroupStart)
		}
		for call, total := range l.totals {
			c.values[call] = append(c.values[call], c.values[call][i]+int64(l.values[call]))
			if i == 0 {
				c.totals[call] = total
			} else if total != nil {
				c.totals[call].append(&total.Batch)
			}
		}
		l.totals = nil
	}
	for i := len(c.links) - 2; i >= 0; i-- {
		if l, next := &c.links[i], &c.links[i+1]; l.tiedToNext && next.groups == 1 && next.tiedToNext {
			l.peersEnd = next.peersEnd
		} else if l.tiedToNext {
			l.peersEnd = c.rows[i+1] + int64(next.firstGroupEnd)
		}
	}
}
