package decode

import (
	"unsafe"

	"rfq/vec"
)

// view returns bytes as the little-endian numbers that they hold.
func view[T int32 | uint32 | int64 | uint64 | float32 | float64 | bool](data []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(zero)))
}

// The kernels give whole registers to their vector twins, and do what is left themselves.

func fill(dst []uint32, value uint32) {
	for i := fillVector(dst, value); i < len(dst); i++ {
		dst[i] = value
	}
}

// Greatest returns the greatest of some codes, or 0 of none.
func Greatest(codes []uint32) uint32 {
	greatest, done := greatestVector(codes)
	for _, code := range codes[done:] {
		greatest = max(greatest, code)
	}
	return greatest
}

func widen(dst []int64, src []int32) {
	dst = dst[:len(src)]
	for i := widenVector(dst, src); i < len(src); i++ {
		dst[i] = int64(src[i])
	}
}

// spread sets dst[i] to the next of src if bit i of present is set, else to null.
func spread(dst, src []uint32, present []byte, null uint32) {
	done, used := spreadVector(dst, src, present, null)
	for i := done; i < len(dst); i++ {
		value, has := null, present[i/8]>>(i%8)&1 != 0
		if has {
			value = src[used]
		}
		dst[i] = value
		used += vec.Bit(has)
	}
}
