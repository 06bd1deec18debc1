package order

import (
	"rfq/rf"
	"rfq/vec"
)

// top is the state that the workers of a top-N share.
type top struct {
	rows    int
	bound   *rf.Moving // on the first key
	onBound func(vec.Value)
}

// sieve is one worker's memory for a top-N.
type sieve struct {
	matcher         vec.Matcher
	first, selected vec.Scratch
	best            vec.Scratch
	keys            vec.Batch
	flat            []vec.Vector
}

// contenders returns the rows of b that may be among the top, with ties in their order.
func (in *intake) contenders(b *vec.Batch) (*vec.Batch, error) {
	s := &in.sieve
	if s.matcher == nil {
		s.matcher, s.flat, s.keys.Cols = in.top.bound.NewMatcher(), make([]vec.Vector, in.keyCols), make([]*vec.Vector, in.keyCols)
	}
	rows, err := s.matcher.Match(s.first.Pick(b, []int{in.keys[0].col}))
	if err != nil {
		return nil, err
	}
	if b = s.selected.Select(b, rows); b.N/2 < in.top.rows {
		return b, nil
	}
	// The bound is of little use, as when the input comes in reverse. Sort before copying.
	s.keys.N = b.N
	for _, k := range in.valueKeys() {
		s.keys.Cols[k.col] = b.Cols[k.col].Flat(&s.flat[k.col])
	}
	if rows, err = in.arranger.sort(in.ctx, &s.keys, in.valueKeys(), in.top.rows); err != nil {
		return nil, err
	}
	in.tighten(&s.keys, rows)
	return s.best.Gather(b, rows), nil
}

// sorted returns the buffered rows that are needed, in order.
func (in *intake) sorted(keys []key) ([]uint32, error) {
	order, err := in.arranger.sort(in.ctx, &in.rows.Batch, keys, in.limit())
	if err == nil {
		in.tighten(&in.rows.Batch, order)
	}
	return order, err
}

// tighten makes the last of some sorted rows the bound, if they are enough.
func (s *sorter) tighten(b *vec.Batch, order []uint32) {
	if len(order) < s.limit() {
		return
	}
	if last := b.Cols[s.keys[0].col].Value(int(order[len(order)-1])).Owned(); !last.Null {
		s.top.bound.Tighten(last)
		if s.top.onBound != nil {
			s.top.onBound(last)
		}
	}
}

// keepTop drops the buffered rows that are not among the top.
func (in *intake) keepTop() error {
	if len(in.runs) > 0 && !in.spilling {
		return in.seal(in.valueKeys()) // the text cannot be freed while runs share it
	}
	order, err := in.sorted(in.valueKeys())
	if err != nil {
		return err
	}
	rows := in.sieve.selected.Gather(&in.rows.Batch, order) // which keeps their text alive
	in.rows.clear()
	in.text, in.textBytes = newTextStore(len(in.types)), 0
	in.store(rows.Cols[positionColumn], rows)
	return nil
}
