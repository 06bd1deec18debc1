// Package decode turns the bytes of Parquet pages into vectors.
//
// Only two forms of values are ever read row by row: dictionary codes and PLAIN.
// Both allow reading just the selected rows. Every other encoding is rewritten to
// PLAIN when its page is loaded, so that each logical type is converted in one place.
//
// Wanted positions are given as a base and a selection, ascending and not empty,
// and mean base+sel[i]. Streams only move forward.
package decode

import (
	"encoding/binary"
	"unsafe"

	"github.com/parquet-go/bitpack"

	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// Padding is the capacity that a page's bytes must have beyond their length, since
// packed values are loaded a register at a time.
const Padding = 64

func errShort(what string) error { return meta.Damaged("a page ends before its %s do", what) }

// Span returns how many positions lie from the first of sel to its last.
func Span(sel []uint32) int { return int(sel[len(sel)-1]-sel[0]) + 1 }

// Sparse reports whether picking the selected values costs less than unpacking all between them.
// Among NULLs a pick is dearer, since it first has to count the values before its row.
func Sparse(sel []uint32, nulls bool) bool { return len(sel)*(6+10*vec.Bit(nulls)) < Span(sel) }

// Hybrid reads the mix of repeated and bit-packed runs that holds levels and dictionary codes.
// It keeps offsets rather than slices, which would cost a write barrier for each run.
type Hybrid struct {
	data  []byte
	next  int // where the header of the next run starts
	width uint
	// The run holds the values from up to to: value repeated, or else packed from start on.
	from, to, start int
	repeated        bool
	value           uint32
}

// NewHybrid returns a reader of values of that many bits, at most 32.
func NewHybrid(data []byte, width uint) Hybrid { return Hybrid{data: data, width: width} }

// onlyPacked returns a reader of count values that are packed without a header.
func onlyPacked(data []byte, width uint, count int) Hybrid {
	return Hybrid{data: data, next: len(data), width: width, to: count}
}

// NewCodes returns a reader of the values of a dictionary-coded page.
func NewCodes(data []byte) (Hybrid, error) {
	if len(data) == 0 { // every row is NULL
		return Hybrid{}, nil
	}
	if data[0] > 32 {
		return Hybrid{}, meta.Damaged("a page has dictionary codes of %d bits", data[0])
	}
	return NewHybrid(data[1:], uint(data[0])), nil
}

func (h *Hybrid) packed() []byte { return h.data[h.start:cap(h.data)] }

// valueBytes returns the size of a repeated value, and the mask that cuts it from four bytes.
func (h *Hybrid) valueBytes() (size int, mask uint32) {
	size = int(h.width+7) / 8
	return size, uint32(1<<(8*size) - 1)
}

// isShortRepeat reports whether the first byte of a header is all of it, and starts a repeated run.
func isShortRepeat(header byte) bool { return header&0x81 == 0 }

// seek moves to the run that holds a position, and reports whether there is one.
func (h *Hybrid) seek(position int) bool { return position < h.to || h.advance(position) }

func (h *Hybrid) advance(position int) bool {
	data, at, to := h.data, h.next, h.to
	size, mask := h.valueBytes()
	for uint(at) < uint(len(data)) {
		header, n := uint64(data[at]), 1
		if header >= 0x80 {
			if header, n = binary.Uvarint(data[at:]); n <= 0 || header>>32 != 0 {
				return false
			}
		}
		start, count := at+n, int(header>>1)
		if at = start + size; header&1 != 0 {
			at, count = start+count*int(h.width), 8*count
			if at > len(data) { // some writers do not pad the last run
				at, count = len(data), 8*(len(data)-start)/int(h.width)
			}
		}
		if to += count; to > position && at <= len(data) {
			h.next, h.from, h.to, h.start = at, to-count, to, start
			h.repeated, h.value = header&1 == 0 || h.width == 0, binary.LittleEndian.Uint32(data[start:start+4])&mask
			return true
		}
	}
	return false
}

func unpackOne(packed []byte, i int, width uint) uint32 {
	bit := uint(i) * width
	return uint32(binary.LittleEndian.Uint64(packed[bit/8:bit/8+8]) >> (bit % 8) & (1<<(width&63) - 1))
}

// Read fills dst with the values that start at a position.
func (h *Hybrid) Read(dst []uint32, position int) error {
	for len(dst) > 0 {
		if !h.seek(position) {
			return errShort("values")
		}
		done := min(len(dst), h.to-position)
		if h.repeated {
			fill(dst[:done], h.value)
		} else {
			h.unpack(dst[:done], position-h.from)
		}
		done += h.readShortRepeats(dst[done:])
		dst, position = dst[done:], position+done
	}
	return nil
}

// readShortRepeats reads the short repeated runs that come next, which are most of a clustered
// column, while dst has room for the longest. It writes whole blocks, and so past their end.
func (h *Hybrid) readShortRepeats(dst []uint32) (done int) {
	const block, longest = 16, 64
	data, at := h.data, h.next
	size, mask := h.valueBytes()
	for done+longest <= len(dst) && at+4 < len(data) && isShortRepeat(data[at]) {
		count, value := int(data[at]>>1), binary.LittleEndian.Uint32(data[at+1:at+5])&mask
		pair, out := uint64(value)<<32|uint64(value), dst[done:done+longest]
		for i := 0; i < count; i += block {
			b := (*[block / 2]uint64)(unsafe.Pointer(&out[i]))
			b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7] = pair, pair, pair, pair, pair, pair, pair, pair
		}
		at, done = at+1+size, done+count
	}
	h.next, h.to = at, h.to+done // streams only move forward, so the rest of the run's state is not read again
	return done
}

func (h *Hybrid) unpack(dst []uint32, first int) {
	packed := h.packed()
	for ; first%8 != 0 && len(dst) > 0; first, dst = first+1, dst[1:] {
		dst[0] = unpackOne(packed, first, h.width)
	}
	if len(dst) > 0 {
		bitpack.Unpack(view[int32](vec.RawBytes(dst)), packed[first/8*int(h.width):], h.width)
	}
}

// Pick fills dst with the selected values.
func (h *Hybrid) Pick(dst []uint32, base int, sel []uint32) error {
	for len(sel) > 0 {
		if !h.seek(base + int(sel[0])) {
			return errShort("values")
		}
		n, end := 0, h.to-base
		if h.repeated {
			for ; n < len(sel) && int(sel[n]) < end; n++ {
				dst[n] = h.value
			}
		} else {
			n = pickPacked(dst, h.packed(), h.width, base-h.from, sel, end)
		}
		dst, sel = dst[n:], sel[n:]
	}
	return nil
}

// pickPacked reads the values base+sel[i] while sel[i] is below end, and returns how many those are.
func pickPacked(dst []uint32, packed []byte, width uint, base int, sel []uint32, end int) int {
	dst = dst[:len(sel)]
	for i, s := range sel {
		if int(s) >= end {
			return i
		}
		dst[i] = unpackOne(packed, base+int(s), width)
	}
	return len(sel)
}
