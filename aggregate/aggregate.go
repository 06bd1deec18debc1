// Package aggregate groups rows and computes aggregate functions.
//
// Each worker numbers the groups that it sees in a table of its own, and keeps
// the functions' states in arrays by that number. If few rows share a key, such a
// table would only miss the cache, so it is kept small: whenever it is full its
// groups move to a chunk, in which they are divided into parts by hash. The parts
// are merged as the result is read, each by one worker and again in a small table.
//
// Keys and states are ordinary vectors. So one merge serves threads, chunks that
// went to the spill file, and grouping sets that roll up from a finer one. A
// DISTINCT call first groups by its operands too, and folds the groups of that.
package aggregate

import (
	"slices"

	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

// Spec describes a grouping. Its result has the keys, the calls and, if Sets is
// not nil, the position in Sets of the row's grouping set.
type Spec struct {
	Layout []expr.ColumnID // of the input
	Keys   []*expr.Expr
	Sets   [][]int // positions in Keys
	Calls  []*expr.Aggregate
	// Numbered lists text keys that are worth grouping by numbers: see numbering.
	Numbered []int
}

type aggregation struct {
	Spec
	ctx        *exec.Context
	spill      *exec.Spill
	calls      *calls
	program    *expr.Program // the keys, then the calls' inputs
	sets       []*groupingSet
	order      exec.SplitOrder
	numberings []*numbering // by key; nil for most
}

// New returns the sink that computes spec.
func New(ctx *exec.Context, spec Spec, counters *exec.Counters) exec.Breaker {
	a := &aggregation{Spec: spec, ctx: ctx, spill: ctx.NewSpill(counters), calls: compileCalls(spec.Calls)}
	a.program = expr.Compile(slices.Concat(spec.Keys, a.calls.inputs), spec.Layout)
	a.numberings = make([]*numbering, len(spec.Keys))
	for _, key := range spec.Numbered {
		a.numberings[key] = newNumbering(ctx, spec.Keys[key].Type)
	}
	a.planSets()
	return a
}

func (a *aggregation) NewStream(w *exec.Worker) exec.Stream {
	var (
		evaluator = a.program.NewEvaluator()
		numbered  = a.calls.has(foldSpec.readsPosition)
		// Without calls on all rows, the DISTINCT calls bring every group.
		direct    = len(a.calls.distinct) == 0 || a.calls.has(func(s foldSpec) bool { return s.feed == allRows })
		positions = positions{split: -1}
		inputs    []*vec.Vector
		keys      vec.Scratch
		numberers = make([]numberer, len(a.Keys))
		rows      vec.Batch
	)
	return exec.StreamFunc(func(b *vec.Batch) error {
		b, err := evaluator.Eval(b)
		if err != nil {
			return err
		}
		rows.Cols, rows.N = append(rows.Cols[:0], b.Cols...), b.N
		for _, key := range a.Numbered {
			rows.Cols[key] = numberers[key].numbers(a.numberings[key], b.Cols[key])
		}
		b = &rows
		if inputs = append(inputs[:0], b.Cols[len(a.Keys):]...); numbered {
			inputs[positionInput] = positions.take(a.order.Of(w), b.N)
		}
		for _, set := range a.sets {
			if direct && set.parent == nil {
				if err := set.worker(w.ID).add(allRows, keys.Pick(b, set.keys), inputs); err != nil {
					return err
				}
			}
			for _, d := range set.distinct {
				if err := d.worker(w.ID).add(allRows, keys.Pick(b, d.columns), nil); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// positions numbers the rows of splits, in ascending order.
type positions struct {
	split, next int64
	vector      vec.Vector
}

func (p *positions) take(split int64, n int) *vec.Vector {
	const rowBits = 36
	if split != p.split {
		p.split, p.next = split, split<<rowBits
	}
	p.vector.Reset(vec.BigInt.Type(), n)
	p.vector.Count(p.next, 1)
	p.next += int64(n)
	return &p.vector
}

func (a *aggregation) Finish() error {
	for _, set := range a.sets {
		for feed, d := range set.distinct {
			if err := a.foldDistinct(set, feed, d); err != nil {
				return err
			}
		}
		if set.parent == nil {
			if err := set.finish(); err != nil {
				return err
			}
		}
	}
	return nil
}

// foldDistinct gives the groups of d, as rows, to a feed of the set's folds.
func (a *aggregation) foldDistinct(set *groupingSet, feed int, d distinctRows) error {
	defer d.close()
	if err := d.finish(); err != nil {
		return err
	}
	numbered := a.calls.has(foldSpec.readsPosition)
	return a.ctx.Parallel(d.splits(), func(worker, split int) error {
		positions, inputs := positions{split: -1}, make([]*vec.Vector, len(a.calls.inputs))
		return d.read(worker, split, exec.StreamFunc(func(b *vec.Batch) error {
			for i, input := range a.calls.distinct[feed] {
				inputs[input] = b.Cols[len(set.keys)+i]
			}
			if numbered {
				inputs[positionInput] = positions.take(int64(split), b.N)
			}
			return set.worker(worker).add(feed, &vec.Batch{Cols: b.Cols[:len(set.keys)], N: b.N}, inputs)
		}))
	})
}

func (a *aggregation) Close() {
	for _, set := range a.sets {
		set.close()
		for _, d := range set.distinct {
			d.close()
		}
	}
	for _, key := range a.Numbered {
		a.numberings[key].memory.Release()
	}
	a.spill.Close()
}
