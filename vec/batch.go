package vec

import "slices"

// Batch is N rows of some columns, possibly of none. Whoever is handed a batch
// may read it until that call returns, and never writes it.
type Batch struct {
	Cols []*Vector
	N    int
}

// Types returns the types of the columns.
func (b *Batch) Types() []Type {
	types := make([]Type, len(b.Cols))
	for i, col := range b.Cols {
		types[i] = col.Type
	}
	return types
}

// Scratch is a reusable batch with vectors of its own. The zero Scratch is ready.
type Scratch struct {
	batch Batch
	owned []Vector
	views []Vector
}

// Gather returns the given rows of src, valid while src is and until s is used again.
func (s *Scratch) Gather(src *Batch, rows []uint32) *Batch {
	s.owned = Resize(s.owned, len(src.Cols))
	for i, col := range src.Cols {
		s.owned[i].Gather(col, rows)
	}
	return s.over(s.owned, len(rows))
}

// Slice returns a view of src's rows from up to to, valid as Gather's result is.
func (s *Scratch) Slice(src *Batch, from, to int) *Batch {
	s.views = Resize(s.views, len(src.Cols))
	for i, col := range src.Cols {
		s.views[i] = col.Slice(from, to)
	}
	return s.over(s.views, to-from)
}

// Select is Gather for a selection: it returns src itself if every row is selected.
func (s *Scratch) Select(src *Batch, sel []uint32) *Batch {
	if len(sel) == src.N {
		return src
	}
	return s.Gather(src, sel)
}

// Pick returns a view of the given columns of src, valid as Gather's result is.
func (s *Scratch) Pick(src *Batch, cols []int) *Batch {
	s.batch = Batch{slices.Grow(s.batch.Cols[:0], len(cols)), src.N}
	for _, col := range cols {
		s.batch.Cols = append(s.batch.Cols, src.Cols[col])
	}
	return &s.batch
}

func (s *Scratch) over(vectors []Vector, n int) *Batch {
	s.batch = Batch{Resize(s.batch.Cols, len(vectors)), n}
	for i := range vectors {
		s.batch.Cols[i] = &vectors[i]
	}
	return &s.batch
}
