package vec

import "slices"

// Grow lengthens a Flat scratch vector to n rows. The new ones are not NULL, and of no particular value.
func (v *Vector) Grow(n int) {
	switch v.Type.Physical() {
	case Bool:
		v.Bool = Lengthen(v.Bool, n)
	case I64:
		v.I64 = Lengthen(v.I64, n)
	case I128:
		v.I128 = Lengthen(v.I128, n)
	case F64:
		v.F64 = Lengthen(v.F64, n)
	case Str:
		v.Str = Lengthen(v.Str, n)
	}
	if v.Nulls != nil {
		v.nulls = Lengthen(v.Nulls, n)
		v.Nulls = v.nulls
		clear(v.Nulls[v.N:])
	}
	v.N = n
}

// Lengthen is Resize that keeps s's elements.
func Lengthen[T any](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s, max(n, 2*cap(s))-len(s))
	}
	return s[:n]
}

// Extend appends src, of any form, to a Flat scratch vector. Text stays borrowed.
func (v *Vector) Extend(src *Vector) {
	if src.Form != Flat {
		v.ExtendRows(src, Sequence(src.N))
		return
	}
	at := v.N
	v.Grow(at + src.N)
	switch v.Type.Physical() {
	case Bool:
		copy(v.Bool[at:], src.Bool)
	case I64:
		copy(v.I64[at:], src.I64)
	case I128:
		copy(v.I128[at:], src.I128)
	case F64:
		copy(v.F64[at:], src.F64)
	case Str:
		copy(v.Str[at:], src.Str)
	}
	if AnyTrue(src.Nulls) {
		copy(v.EnsureNulls()[at:], src.Nulls)
	}
}

// ExtendRows is Extend for the given rows of src.
func (v *Vector) ExtendRows(src *Vector, rows []uint32) {
	switch src.Form {
	case Coded:
		v.Codes = Resize(v.Codes, len(rows))
		Take(v.Codes, src.Codes, rows)
		src, rows = src.Dict.Values, v.Codes
	case Constant:
		v.Codes = Resize(v.Codes, len(rows))
		clear(v.Codes)
		rows = v.Codes
	}
	at := v.N
	v.Grow(at + len(rows))
	switch p := v.Type.Physical(); {
	case src.Form == Narrow:
		for i, row := range rows {
			v.I128[at+i] = Widen(src.I64[row])
		}
	case p == Bool:
		Take(v.Bool[at:], src.Bool, rows)
	case p == I64:
		Take(v.I64[at:], src.I64, rows)
	case p == I128:
		Take(v.I128[at:], src.I128, rows)
	case p == F64:
		Take(v.F64[at:], src.F64, rows)
	default:
		Take(v.Str[at:], src.Str, rows)
	}
	if src.Nulls != nil {
		Take(v.EnsureNulls()[at:], src.Nulls, rows)
	}
}

// CopyText moves the text, if any, of a Flat vector's rows from that one on into heap.
func (v *Vector) CopyText(from int, heap *Arena) {
	if v.Type.Physical() != Str {
		return
	}
	for i := from; i < v.N; i++ {
		if v.Nulls != nil && v.Nulls[i] {
			v.Str[i] = ""
		}
		v.Str[i] = heap.Copy(v.Str[i])
	}
}

// TextBytes returns the length of all the text of a Flat vector.
func (v *Vector) TextBytes() (bytes int) {
	for _, text := range v.Str[:v.N] {
		bytes += len(text)
	}
	return bytes
}

// Pile is a reusable batch that grows at its end. It borrows its text.
type Pile struct{ Batch }

// Reset empties the pile and sets the types of its columns.
func (p *Pile) Reset(types []Type) {
	for len(p.Cols) < len(types) {
		p.Cols = append(p.Cols, new(Vector))
	}
	p.Batch = Batch{Cols: p.Cols[:len(types)]}
	for i, t := range types {
		p.Cols[i].Reset(t, 0)
	}
}

// Extend appends the rows of b.
func (p *Pile) Extend(b *Batch) {
	for i, col := range p.Cols {
		col.Extend(b.Cols[i])
	}
	p.N += b.N
}

// RowBytes returns the bytes that a row takes in vectors, not counting text.
func RowBytes(types []Type) int64 {
	var bytes int64
	for _, t := range types {
		bytes += int64(t.Physical().Width() + 1)
	}
	return bytes
}
