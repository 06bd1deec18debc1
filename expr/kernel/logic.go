package kernel

import (
	"encoding/binary"
	"unsafe"

	"rfq/vec"
	"rfq/vec/simd"
)

// Not is the kernel of NOT.
func Not(out *vec.Vector, args []*vec.Vector) error {
	simd.Not(out.Bool, args[0].Bool)
	return nil
}

// Clear makes false the flags at which other, which may be nil, is true.
func Clear(flags, other []bool) { keepUnlike(flags, other, true) }

// Keep makes false the flags at which other is false.
func Keep(flags, other []bool) { keepUnlike(flags, other, false) }

// keepUnlike makes false the flags at which other is unwanted, eight at a time.
func keepUnlike(flags, other []bool, unwanted bool) {
	a, b := vec.RawBytes(flags), vec.RawBytes(other)
	flip := uint64(vec.Bit(unwanted)) * 0x0101010101010101
	for len(a) >= 8 && len(b) >= 8 {
		binary.NativeEndian.PutUint64(a, binary.NativeEndian.Uint64(a)&(binary.NativeEndian.Uint64(b)^flip))
		a, b = a[8:], b[8:]
	}
	for i := range min(len(a), len(b)) {
		a[i] &= b[i] ^ byte(flip)
	}
}

// Holding sets flags to the rows among within at which a Flat BOOLEAN is want, and not NULL.
func Holding(flags, within []bool, condition *vec.Vector, want bool) {
	copy(flags, within)
	keepUnlike(flags, condition.Bool, !want)
	Clear(flags, condition.Nulls)
}

// Blend copies the rows of src that take marks to out. Both are stored alike.
func Blend(out, src *vec.Vector, take []bool) {
	switch out.Stored() {
	case vec.Bool:
		blend(out.Bool, src.Bool, take)
	case vec.I64:
		blend(out.I64, src.I64, take)
	case vec.I128:
		blend(out.I128, src.I128, take)
	case vec.F64:
		// The compiler moves integers conditionally, but branches on floats.
		blend(floatBits(out.F64), floatBits(src.F64), take)
	case vec.Str:
		blend(out.Str, src.Str, take)
	}
	if src.Nulls != nil {
		blend(out.EnsureNulls(), src.Nulls, take)
	} else {
		Clear(out.Nulls, take)
	}
}

func floatBits(s []float64) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

func blend[T vec.Element](out, src []T, take []bool) {
	out, src = out[:len(take)], src[:len(take)]
	for i, taken := range take {
		x, y := out[i], src[i]
		if taken {
			x = y
		}
		out[i] = x
	}
}

// Copy copies every row of src to out, which is stored alike and has no NULLs yet.
func Copy(out, src *vec.Vector) {
	switch out.Stored() {
	case vec.Bool:
		copy(out.Bool, src.Bool)
	case vec.I64:
		copy(out.I64, src.I64)
	case vec.I128:
		copy(out.I128, src.I128)
	case vec.F64:
		copy(out.F64, src.F64)
	case vec.Str:
		copy(out.Str, src.Str)
	}
	out.AddNulls(src.Nulls)
}
