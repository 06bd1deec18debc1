package order

import (
	"context"
	"math"
	"math/bits"

	"rfq/aggregate"
	"rfq/vec"
)

// overlapping reports whether the frames cover each of n rows so often that an index pays.
func (r *ranges) overlapping(n int) bool {
	const timesCovered = 16
	var rows int64
	for i, start := range r.starts {
		rows += r.ends[i] - start
	}
	return rows > timesCovered*int64(n)
}

// quantiles returns the frames' quantiles, at a cost that does not depend on their lengths.
func (a *aggregator) quantiles(p *page, q aggregate.Quantile) (*vec.Vector, error) {
	x, counted := p.col(a.operand), p.notNull(a.operand)
	if a.Filter != nil {
		filter := p.col(a.filter)
		for i, passes := range filter.Bool {
			counted[i] = counted[i] && passes && !isNull(filter, i)
		}
	}
	a.groups, a.rows = runningCounts(a.groups, counted), vec.Where(a.rows, counted, true)
	values, before := a.view.Gather(&vec.Batch{Cols: []*vec.Vector{x}}, a.rows).Cols[0], a.groups
	n, out := len(a.frames.starts), new(vec.Vector)
	if out.Fill(vec.NullValue(a.Type), n); values.N == 0 {
		return out, nil
	}
	order, err := a.arranger.sort(p.window.ctx, &vec.Batch{Cols: []*vec.Vector{values}, N: values.N}, []key{{}}, math.MaxInt)
	if err != nil {
		return nil, err
	}
	queries, toward := make([]nthQuery, 2*n), make([]float64, n)
	for i, start := range a.frames.starts {
		if from, to := before[start], before[a.frames.ends[i]]; from < to {
			first, second, part := q.Locate(int(to - from))
			queries[i], queries[n+i] = nthQuery{from, to, uint32(first)}, nthQuery{from, to, uint32(second)}
			toward[i], out.Nulls[i] = part, false
		}
	}
	rows, err := selectNth(p.window.ctx, order, queries)
	if err != nil {
		return nil, err
	}
	var first, second vec.Vector
	first.Gather(values, rows[:n])
	second.Gather(values, rows[n:])
	q.Interpolate(&first, &second, toward, out)
	return out, nil
}

// nthQuery asks which of the rows from up to to has nth of them before it in some order.
type nthQuery struct{ from, to, nth uint32 }

// selectNth answers queries, which it overwrites, about the rows that order lists. The answer
// for an empty range is some row. It descends a wavelet matrix of the rows' ranks with all
// the queries at once, so it needs only one level at a time.
func selectNth(ctx context.Context, order []uint32, queries []nthQuery) ([]uint32, error) {
	ranks, next, onesBefore := make([]uint32, len(order)), make([]uint32, len(order)), make([]uint32, len(order)+1)
	for rank, row := range order {
		ranks[row] = uint32(rank)
	}
	for bit := bits.Len(uint(len(order)-1)) - 1; bit >= 0; bit-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, rank := range ranks {
			onesBefore[i+1] = onesBefore[i] + rank>>bit&1
		}
		zeros := uint32(len(ranks)) - onesBefore[len(ranks)]
		for i, rank := range ranks {
			places := [2]uint32{uint32(i) - onesBefore[i], zeros + onesBefore[i]}
			next[places[rank>>bit&1]] = rank
		}
		for i, q := range queries {
			from, to := onesBefore[q.from], onesBefore[q.to]
			lesser := nthQuery{q.from - from, q.to - to, q.nth}
			halves := [2]nthQuery{lesser, {zeros + from, zeros + to, q.nth - (lesser.to - lesser.from)}}
			queries[i] = halves[vec.Bit(q.nth >= lesser.to-lesser.from)]
		}
		ranks, next = next, ranks
	}
	rows := make([]uint32, len(queries))
	for i, q := range queries {
		rows[i] = order[ranks[min(int(q.from), len(ranks)-1)]]
	}
	return rows, nil
}
