package order

import (
	"math"
	"slices"

	"rfq/exec"
	"rfq/rf"
	"rfq/vec"
)

type sortSink struct {
	*sorter
	output []int
	merge  *merge
}

// NewSort returns a sink whose result is its rows in order, with ties in the order
// in which they came. Of a top-N's result only the first Top rows count.
func NewSort(ctx *exec.Context, spec SortSpec, counters *exec.Counters) exec.Breaker {
	columns := newShape(spec.Keys)
	s := &sortSink{output: columns.columns(spec.Output)}
	s.sorter = newSorter(ctx, columns, spec.Layout, counters)
	if spec.Top > 0 && len(spec.Keys) > 0 {
		first := spec.Keys[0]
		s.top = &top{int(min(spec.Top, math.MaxInt)), rf.NewMoving(first.Expr.Type, first.Descending, first.NullsFirst), spec.OnBound}
	}
	return s
}

func (s *sortSink) Finish() (err error) {
	if err = s.sorter.Finish(); err == nil {
		s.merge, err = s.newMerge(s.runs, 0)
	}
	return err
}

func (s *sortSink) Result() exec.Source {
	return exec.NewSource(len(s.merge.cuts), func(*exec.Worker) exec.SplitReader {
		reader := s.merge.newReader()
		var picked, gathered vec.Scratch
		return func(page int, out exec.Stream) error {
			rows, order, err := reader.read(page)
			if err != nil {
				return err
			}
			rows = picked.Pick(rows, s.output)
			for piece := range slices.Chunk(order, s.ctx.BatchRows) {
				b := gathered.Gather(rows, piece)
				touchText(b)
				if err := out.Push(b); err != nil {
					return err
				}
			}
			return nil
		}
	})
}
