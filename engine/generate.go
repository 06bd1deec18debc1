package engine

import (
	"fmt"
	"math"

	"rfq/exec"
	"rfq/expr"
	"rfq/expr/kernel"
	"rfq/plan"
	"rfq/vec"
)

func (r *runner) compileValues(n *plan.Values, want layout) flow {
	return func(to consumer) error {
		b := &vec.Batch{N: len(n.Rows)}
		for i, col := range positionsIn(n.Columns, want) {
			v := new(vec.Vector)
			v.Reset(r.q.Columns[want[i]].Type, b.N)
			for row, exprs := range n.Rows {
				value, err := expr.Evaluate(exprs[col])
				if err != nil {
					return err
				}
				v.Set(row, value)
			}
			b.Cols = append(b.Cols, v)
		}
		return r.pipe(exec.Batches(r.ctx, b), &r.state(n).Counters, to)
	}
}

func (r *runner) compileSeries(n *plan.Series) flow {
	return func(to consumer) error {
		source, err := series(r.ctx, n)
		if err != nil {
			return err
		}
		return r.pipe(source, &r.state(n).Counters, to)
	}
}

// series returns the source of a range or generate_series.
func series(ctx *exec.Context, n *plan.Series) (exec.Source, error) {
	if n.Step.Type.Kind != vec.Interval {
		return evenSeries(ctx, n), nil
	}
	switch months, _, _ := n.Step.I128.Interval(); {
	case !kernel.IsFinite(n.Start.I64, vec.Timestamp) || !kernel.IsFinite(n.Stop.I64, vec.Timestamp):
		return nil, fmt.Errorf("a series cannot run from %s to %s; give it finite bounds", n.Start, n.Stop)
	case months != 0:
		return calendarSeries(n), nil
	case n.Step.Key().I64 == 0:
		return nil, fmt.Errorf("the series would never end: its step of %s comes to zero", n.Step)
	}
	return evenSeries(ctx, n), nil
}

// evenSeries has steps of one length, which is not zero.
func evenSeries(ctx *exec.Context, n *plan.Series) exec.Source {
	const batchesPerSplit = 16
	start, step := n.Start.I64, n.Step.Key().I64
	count, splitRows := seriesLength(start, n.Stop.I64, step, n.IncludesStop), uint64(batchesPerSplit*ctx.BatchRows)
	return exec.NewSource(int(count/splitRows)+1, func(*exec.Worker) exec.SplitReader {
		b := &vec.Batch{Cols: []*vec.Vector{new(vec.Vector)}}
		return func(split int, out exec.Stream) error {
			first := uint64(split) * splitRows
			for from, end := first, min(first+splitRows, count); from < end; from += uint64(b.N) {
				b.N = int(min(end-from, uint64(ctx.BatchRows)))
				b.Cols[0].Reset(n.Start.Type, b.N)
				b.Cols[0].Count(start+int64(from)*step, step)
				if err := out.Push(b); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

func seriesLength(start, stop, step int64, includesStop bool) uint64 {
	if step < 0 {
		start, stop, step = stop, start, -step
	}
	if start > stop || start == stop && !includesStop {
		return 0
	}
	distance := uint64(stop-start) - uint64(vec.Bit(!includesStop))
	return min(distance/uint64(step), math.MaxInt64) + 1
}

// calendarSeries adds months one step at a time, since they differ in length.
func calendarSeries(n *plan.Series) exec.Source {
	return exec.NewSource(1, func(*exec.Worker) exec.SplitReader {
		return func(_ int, out exec.Stream) error {
			b, direction := &vec.Batch{Cols: []*vec.Vector{new(vec.Vector)}, N: 1}, 1-2*vec.Bit(n.Step.I128.Hi < 0)
			for at := n.Start; at.Compare(n.Stop)*direction < vec.Bit(n.IncludesStop); {
				b.Cols[0].Fill(at, 1)
				if err := out.Push(b); err != nil {
					return err
				}
				sum, err := expr.Call("+", expr.Const(at), expr.Const(n.Step))
				if err != nil {
					return err
				}
				next, err := expr.Evaluate(sum)
				if err != nil {
					return err
				}
				if next.Compare(at)*direction <= 0 {
					return fmt.Errorf("the series would never end: a step of %s leads from %s to %s; give its months and days one sign", n.Step, at, next)
				}
				at = next
			}
			return nil
		}
	})
}
