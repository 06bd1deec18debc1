package vec

import "unsafe"

// Arena holds the text of strings in a few large blocks. The zero Arena is empty.
type Arena struct {
	block []byte   // being filled
	full  [][]byte // keeps earlier blocks alive for strings that the collector cannot see
	bytes int64
}

const (
	minArenaBlock = 256
	maxArenaBlock = 1 << 20
)

// Alloc returns n bytes that stay in place until Reset.
func (a *Arena) Alloc(n int) []byte {
	a.Reserve(n)
	start := len(a.block)
	a.block = a.block[:start+n]
	return a.block[start : start+n : start+n]
}

func (a *Arena) grow(n int) {
	if len(a.block) > 0 {
		a.full = append(a.full, a.block)
	}
	size := max(n, min(max(2*cap(a.block), minArenaBlock), maxArenaBlock))
	a.block = make([]byte, 0, size)
	a.bytes += int64(size)
}

// Reserve makes room for n more bytes in one block.
func (a *Arena) Reserve(n int) {
	if cap(a.block)-len(a.block) < n {
		a.grow(n)
	}
}

// Copy returns a copy of s that lives until Reset.
func (a *Arena) Copy(s string) string {
	if s == "" {
		return ""
	}
	b := a.Alloc(len(s))
	copy(b, s)
	return AsString(b)
}

// Reset frees every string, and keeps the last block for reuse.
func (a *Arena) Reset() {
	a.block, a.full, a.bytes = a.block[:0], nil, int64(cap(a.block))
}

// Bytes returns the memory held.
func (a *Arena) Bytes() int64 { return a.bytes }

// AsString views b as a string, which changes when b does.
func AsString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AsBytes views s as bytes that must not be written.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// RawBytes views the memory of a slice whose elements hold no pointers.
func RawBytes[T any](s []T) []byte {
	var zero T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(zero)))
}

// Resize returns a slice of n elements of no particular value, in s's memory if that is large enough.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, max(n, 2*cap(s)))
}

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) int { return int(*(*uint8)(unsafe.Pointer(&b))) }
