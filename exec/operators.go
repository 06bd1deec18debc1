package exec

import (
	"rfq/expr"
	"rfq/vec"
)

// Project is the Operator that computes a program's expressions.
type Project struct{ *expr.Program }

// NewStream implements Operator.
func (p Project) NewStream(_ *Worker, next Stream) Stream {
	evaluator := p.NewEvaluator()
	return StreamFunc(func(b *vec.Batch) error {
		out, err := evaluator.Eval(b)
		if err != nil {
			return err
		}
		return next.Push(out)
	})
}

// Pick is the Operator that keeps the columns at some positions.
type Pick []int

// NewStream implements Operator.
func (p Pick) NewStream(_ *Worker, next Stream) Stream {
	var view vec.Scratch
	return StreamFunc(func(b *vec.Batch) error { return next.Push(view.Pick(b, p)) })
}

// Limit is the Operator that passes rows From up to To of its input, in the
// source's order, and then returns ErrEnough.
type Limit struct {
	From, To int64
	seen     int64 // touched only by the worker whose turn it is
}

// Reached reports, between pipelines, whether it has passed its last row.
func (l *Limit) Reached() bool { return l.seen >= l.To }

// NewStream implements Operator.
func (l *Limit) NewStream(w *Worker, next Stream) Stream {
	var view vec.Scratch
	return StreamFunc(func(b *vec.Batch) error {
		if err := w.AwaitTurn(); err != nil {
			return err
		}
		from, to := max(l.From-l.seen, 0), min(l.To-l.seen, int64(b.N))
		l.seen += int64(b.N)
		if from < to {
			if err := next.Push(view.Slice(b, int(from), int(to))); err != nil {
				return err
			}
		}
		if l.Reached() {
			return ErrEnough
		}
		return nil
	})
}
