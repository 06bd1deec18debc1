package parquet

import (
	"slices"

	"rfq/vec"
)

// extend adds n rows of no particular value to a Flat vector, and returns the first of them.
func extend(v *vec.Vector, n int) int {
	first := v.N
	v.N += n
	switch v.Stored() {
	case vec.Bool:
		v.Bool = slices.Grow(v.Bool, n)[:v.N]
	case vec.I64:
		v.I64 = slices.Grow(v.I64, n)[:v.N]
	case vec.I128:
		v.I128 = slices.Grow(v.I128, n)[:v.N]
	case vec.F64:
		v.F64 = slices.Grow(v.F64, n)[:v.N]
	case vec.Str:
		v.Str = slices.Grow(v.Str, n)[:v.N]
	}
	if v.Nulls != nil {
		v.Nulls = append(v.Nulls, make([]bool, n)...)
	}
	return first
}

// appendRows adds src, in any form, to the Flat dst, which borrows the text unless told to copy it.
func appendRows(dst, src *vec.Vector, copyText bool) {
	first := extend(dst, src.N)
	tail := dst.Slice(first, dst.N)
	if src.Form != vec.Flat {
		// Flat refills a vector in place if it has the room.
		src = src.Flat(&vec.Vector{Bool: tail.Bool, I64: tail.I64, I128: tail.I128, F64: tail.F64, Str: tail.Str})
	} else {
		switch dst.Stored() {
		case vec.Bool:
			copy(tail.Bool, src.Bool)
		case vec.I64:
			copy(tail.I64, src.I64)
		case vec.I128:
			copy(tail.I128, src.I128)
		case vec.F64:
			copy(tail.F64, src.F64)
		case vec.Str:
			copy(tail.Str, src.Str)
		}
	}
	if src.Nulls != nil {
		copy(dst.EnsureNulls()[first:], src.Nulls)
	}
	if copyText && dst.Stored() == vec.Str {
		heap := dst.Heap()
		for i, text := range tail.Str {
			tail.Str[i] = heap.Copy(text)
		}
	}
}

func appendNull(v *vec.Vector) { v.Set(extend(v, 1), vec.NullValue(v.Type)) }
