package order

import (
	"slices"

	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

type sorter struct {
	*exec.Store
	ctx    *exec.Context
	spec   SortSpec
	exprs  []*expr.Expr
	sorted *vec.Batch
}

// NewSort returns a sink whose result is its rows in order.
func NewSort(ctx *exec.Context, spec SortSpec, counters *exec.Counters) exec.Breaker {
	s := &sorter{ctx: ctx, spec: spec, exprs: slices.Clone(spec.Output)}
	for _, key := range spec.Keys {
		s.exprs = append(s.exprs, key.Expr)
	}
	var types []vec.Type
	for _, e := range s.exprs {
		types = append(types, e.Type)
	}
	s.Store = exec.NewStore(ctx, types, counters)
	return s
}

func (s *sorter) NewStream(w *exec.Worker) exec.Stream {
	return exec.Project{Program: expr.Compile(s.exprs, s.spec.Layout)}.NewStream(w, s.Store.NewStream(w))
}

func (s *sorter) Finish() error {
	if err := s.Store.Finish(); err != nil {
		return err
	}
	var table vec.Table
	source := s.Store.Result()
	read := source.NewReader(&exec.Worker{Context: s.ctx})
	for split := range source.Splits() {
		if err := read(split, exec.StreamFunc(func(b *vec.Batch) error { table.Append(b); return nil })); err != nil {
			return err
		}
	}
	all := &vec.Batch{N: table.Rows}
	for i, e := range s.exprs {
		all.Cols = append(all.Cols, &vec.Concat(e.Type, table.Chunks, i, 0).Vector)
	}
	rows := slices.Clone(vec.Sequence(all.N))
	slices.SortStableFunc(rows, func(a, b uint32) int {
		for i, key := range s.spec.Keys {
			col := all.Cols[len(s.spec.Output)+i]
			x, y := col.Value(int(a)), col.Value(int(b))
			c, reversed := vec.Bit(x.Null)-vec.Bit(y.Null), key.NullsFirst
			if !x.Null && !y.Null {
				c, reversed = x.Compare(y), key.Descending
			}
			if c != 0 {
				return c * (1 - 2*vec.Bit(reversed))
			}
		}
		return 0
	})
	s.sorted = new(vec.Scratch).Gather(all, rows)
	s.sorted.Cols = s.sorted.Cols[:len(s.spec.Output)]
	for i, col := range s.sorted.Cols {
		owned := vec.NewColumn(s.exprs[i].Type, all.N)
		owned.Append(col)
		s.sorted.Cols[i] = &owned.Vector
	}
	return nil
}

func (s *sorter) Result() exec.Source { return exec.Batches(s.ctx, s.sorted) }
