package vec

import (
	"sync/atomic"

	"rfq/vec/simd"
)

// Gather refills v with the given rows of src, in src's form. Text stays borrowed from src.
func (v *Vector) Gather(src *Vector, rows []uint32) {
	switch src.Form {
	case Constant:
		v.ResetConstant(src.Value(0), len(rows))
		return
	case Coded:
		v.ResetCoded(src.Dict, len(rows))
		Take(v.Codes, src.Codes, rows)
		return
	}
	v.reset(src.Type, src.Form, len(rows), len(rows))
	switch src.Stored() {
	case Bool:
		Take(v.Bool, src.Bool, rows)
	case I64:
		Take(v.I64, src.I64, rows)
	case I128:
		Take(v.I128, src.I128, rows)
	case F64:
		Take(v.F64, src.F64, rows)
	case Str:
		Take(v.Str, src.Str, rows)
	}
	if src.Nulls != nil {
		v.resizeNulls()
		if Take(v.Nulls, src.Nulls, rows); !AnyTrue(v.Nulls) {
			v.Nulls = nil
		}
	}
}

// Take sets dst[i] to src[rows[i]] for each of rows. With ascending rows, dst may be src.
func Take[T any](dst, src []T, rows []uint32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// Scatter writes row i of src to row rows[i] of v. Both are Flat and of one type.
func (v *Vector) Scatter(src *Vector, rows []uint32) {
	switch v.Type.Physical() {
	case Bool:
		put(v.Bool, src.Bool, rows)
	case I64:
		put(v.I64, src.I64, rows)
	case I128:
		put(v.I128, src.I128, rows)
	case F64:
		put(v.F64, src.F64, rows)
	case Str:
		put(v.Str, src.Str, rows)
	}
	if src.Nulls != nil {
		put(v.EnsureNulls(), src.Nulls, rows)
	} else if v.Nulls != nil {
		for _, row := range rows {
			v.Nulls[row] = false
		}
	}
}

func put[T any](dst, src []T, rows []uint32) {
	src = src[:len(rows)]
	for i, row := range rows {
		dst[row] = src[i]
	}
}

// Flat returns v in Flat form: v itself, or scratch refilled.
func (v *Vector) Flat(scratch *Vector) *Vector {
	switch v.Form {
	case Flat:
		return v
	case Coded:
		scratch.Gather(v.Dict.Values, v.Codes)
	case Narrow:
		scratch.Reset(v.Type, v.N)
		for i, x := range v.I64[:v.N] {
			scratch.I128[i] = Widen(x)
		}
		scratch.AddNulls(v.Nulls)
	case Constant:
		scratch.Fill(v.Value(0), v.N)
	}
	return scratch
}

// Fill makes v Flat with n rows of one value, whose text it borrows.
func (v *Vector) Fill(value Value, n int) {
	v.Reset(value.Type, n)
	switch value.Type.Physical() {
	case Bool:
		Repeat(v.Bool, value.Bool)
	case I64:
		Repeat(v.I64, value.I64)
	case I128:
		Repeat(v.I128, value.I128)
	case F64:
		Repeat(v.F64, value.F64)
	case Str:
		Repeat(v.Str, value.Str)
	}
	if value.Null {
		v.resizeNulls()
		Repeat(v.Nulls, true)
	}
}

// Repeat sets every element of dst to x.
func Repeat[T any](dst []T, x T) {
	const byHand = 32 // beyond this, doubling with copy is faster
	for i := range dst[:min(len(dst), byHand)] {
		dst[i] = x
	}
	for done := byHand; done < len(dst); done *= 2 {
		copy(dst[done:], dst[:done])
	}
}

var sequence atomic.Pointer[[]uint32]

// Sequence returns 0, 1, ... n-1, the selection of every row. It is shared: never write it.
func Sequence(n int) []uint32 {
	if known := sequence.Load(); known != nil && len(*known) >= n {
		return (*known)[:n:n]
	}
	longer := make([]uint32, 2*n)
	for i := range longer {
		longer[i] = uint32(i)
	}
	sequence.Store(&longer)
	return longer[:n:n]
}

// Where returns the positions at which flags equals want, in buf's memory if that is large enough.
func Where(buf []uint32, flags []bool, want bool) []uint32 {
	return simd.SelectFlags(Resize(buf, len(flags)), flags, want)
}

// DropNulls removes from sel, in place, the rows in which a Flat vector is NULL.
func (v *Vector) DropNulls(sel []uint32) []uint32 {
	if v.Nulls == nil {
		return sel
	}
	n, nulls := 0, v.Nulls
	for _, row := range sel {
		sel[n] = row
		n += Bit(!nulls[row])
	}
	return sel[:n]
}

// Count fills a Flat I64 vector with first, first+step and so on.
func (v *Vector) Count(first, step int64) {
	for i := range v.I64 {
		v.I64[i] = first + int64(i)*step
	}
}
