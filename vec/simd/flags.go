package simd

import "unsafe"

// eight views the flags from i on as a word.
func eight(flags []bool, i int) *uint64 { return (*uint64)(unsafe.Pointer((*[8]bool)(flags[i:]))) }

// Or sets each flag of dst, which may be a or b, to a OR b.
func Or(dst, a, b []bool) {
	a, b, whole := a[:len(dst)], b[:len(dst)], len(dst)&^7
	for i := 0; i < whole; i += 8 {
		*eight(dst, i) = *eight(a, i) | *eight(b, i)
	}
	for i := whole; i < len(dst); i++ {
		dst[i] = a[i] || b[i]
	}
}

// Not sets each flag of dst to NOT a.
func Not(dst, a []bool) {
	a, whole := a[:len(dst)], len(dst)&^7
	for i := 0; i < whole; i += 8 {
		*eight(dst, i) = *eight(a, i) ^ 0x0101010101010101
	}
	for i := whole; i < len(dst); i++ {
		dst[i] = !a[i]
	}
}
