package order

import (
	"slices"

	"rfq/aggregate"
	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

type windowSink struct {
	*sorter
	output           []int
	partition, order []key
	calls            []call
	constants        []vec.Value
	// wholePartitions says that a call needs all of a partition in one page.
	wholePartitions bool

	merge  *merge
	chains []*chain // by page
}

// input is a stored column or, if negative, the complement of a place among the constants.
type input int

// call is a window call with its operands.
type call struct {
	*expr.Window
	args            []input // of an aggregate, its accumulator's inputs
	start, end      input   // the frame's offsets
	operand, filter input   // of a quantile
	aggregates      bool
}

// NewWindow returns a sink whose result is its rows with their windows' values, by partition and in order.
func NewWindow(ctx *exec.Context, spec WindowSpec, counters *exec.Counters) exec.Breaker {
	var keys []expr.SortKey
	for _, e := range spec.Partition {
		keys = append(keys, expr.SortKey{Expr: e})
	}
	columns := newShape(append(keys, spec.Order...))
	w := &windowSink{output: columns.columns(spec.Output), partition: columns.keys[:len(keys)], order: columns.valueKeys()[len(keys):]}
	for _, c := range spec.Calls {
		w.addCall(c, columns)
	}
	w.sorter = newSorter(ctx, columns, spec.Layout, counters)
	return w
}

func (w *windowSink) addCall(window *expr.Window, columns *shape) {
	inputOf := func(e *expr.Expr) input {
		switch {
		case e == nil:
			return positionColumn
		case e.Op == expr.OpConst:
			w.constants = append(w.constants, e.Value)
			return ^input(len(w.constants) - 1)
		}
		return input(columns.column(e))
	}
	c := call{Window: window, start: inputOf(window.Frame.Start.Offset), end: inputOf(window.Frame.End.Offset), aggregates: expr.IsAggregate(window.Name)}
	args := window.Args
	if c.aggregates {
		a := aggregate.NewAccumulator(&window.Aggregate)
		args = append([]*expr.Expr{nil}, a.Inputs()[1:]...)
		w.wholePartitions = w.wholePartitions || a.KeepsRows() || a.Distinct() != nil
	}
	if _, ok := aggregate.QuantileOf(&window.Aggregate); ok {
		c.operand, c.filter = inputOf(window.Args[0]), inputOf(window.Filter)
	}
	for _, arg := range args {
		c.args = append(c.args, inputOf(arg))
	}
	w.calls = append(w.calls, c)
}

// rowBytes returns about the memory that computing a page takes for a row, beside sorting it.
func (w *windowSink) rowBytes() int64 {
	const forFrames, forCall = 96, 32
	return vec.RowBytes(w.types) + forFrames + forCall*int64(len(w.calls))
}

func (w *windowSink) Finish() (err error) {
	if err = w.sorter.Finish(); err != nil {
		return err
	}
	if w.merge, err = w.newMerge(w.runs, w.rowBytes()); err != nil {
		return err
	}
	w.alignCuts()
	return w.summarize()
}

func (w *windowSink) Result() exec.Source {
	return exec.NewSource(len(w.chains), func(*exec.Worker) exec.SplitReader {
		e := w.newEvaluator()
		results := vec.Batch{Cols: make([]*vec.Vector, len(w.calls))}
		var picked, gathered, sliced vec.Scratch
		var joined vec.Batch
		return func(number int, out exec.Stream) (err error) {
			if err = e.load(number); err != nil {
				return err
			}
			for i := range w.calls {
				if results.Cols[i], err = e.compute(i); err != nil {
					return err
				}
			}
			rows, at := picked.Pick(e.rows, w.output), 0
			for piece := range slices.Chunk(e.sorted, w.ctx.BatchRows) {
				b := gathered.Gather(rows, piece)
				touchText(b)
				joined.Cols = append(append(joined.Cols[:0], b.Cols...), sliced.Slice(&results, at, at+len(piece)).Cols...)
				joined.N, at = len(piece), at+len(piece)
				if err = out.Push(&joined); err != nil {
					return err
				}
			}
			return nil
		}
	})
}

// evaluator computes the calls for one page at a time, on one goroutine.
type evaluator struct {
	page
	other       page // the neighbour that was needed last
	results     []vec.Vector
	aggregators []*aggregator // by call

	framed       *expr.Frame // whose bounds starts and ends hold
	starts, ends []int64
	targets      []int64
	visit        visitBuffers
	fetched      vec.Vector
	bounds       []ordinal
	counts       []uint32
}

func (w *windowSink) newEvaluator() *evaluator {
	e := &evaluator{page: w.newPage(), other: w.newPage(), results: make([]vec.Vector, len(w.calls)), aggregators: make([]*aggregator, len(w.calls))}
	for i := range w.calls {
		if w.calls[i].aggregates {
			e.aggregators[i] = newAggregator(&w.calls[i])
		}
	}
	return e
}

func (e *evaluator) load(number int) error {
	e.framed = nil
	return e.page.load(number)
}

// compute returns a call's values, valid until the next page.
func (e *evaluator) compute(i int) (*vec.Vector, error) {
	if err := e.window.ctx.Err(); err != nil {
		return nil, err
	}
	c, out := &e.window.calls[i], &e.results[i]
	switch {
	case c.aggregates:
		return e.aggregate(i, out)
	case c.Name == "lag", c.Name == "lead":
		return out, e.shift(i, out)
	case c.Name == "first_value", c.Name == "last_value", c.Name == "nth_value":
		return out, e.pickFromFrame(i, out)
	}
	return out, e.rank(c, out)
}
