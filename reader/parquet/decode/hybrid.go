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
func Sparse(sel []uint32) bool { return len(sel)*6 < Span(sel) }

// Hybrid reads the mix of repeated and bit-packed runs that holds levels and dictionary codes.
type Hybrid struct {
	rest  []byte // the runs after this one
	width uint
	// The run holds the values from up to to: packed, or if that is nil, value repeated.
	from, to int
	packed   []byte
	value    uint32
}

// NewHybrid returns a reader of values of that many bits, at most 32.
func NewHybrid(data []byte, width uint) Hybrid { return Hybrid{rest: data, width: width} }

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

// seek moves to the run that holds a position, and reports whether there is one.
func (h *Hybrid) seek(position int) bool {
	for position >= h.to {
		header, n := binary.Uvarint(h.rest)
		if n <= 0 || header>>32 != 0 {
			return false
		}
		data, count := h.rest[n:], int(header>>1)
		size := int(h.width+7) / 8
		switch {
		case header&1 == 0:
			if size > len(data) {
				return false
			}
			h.packed, h.value = nil, binary.LittleEndian.Uint32(data[:4])&uint32(1<<(8*size)-1)
		case h.width == 0:
			h.packed, h.value, count = nil, 0, 8*count
		default:
			size, count = count*int(h.width), 8*count
			if size > len(data) { // some writers do not pad the last run
				size, count = len(data), 8*len(data)/int(h.width)
			}
			h.packed = data[:size+Padding]
		}
		h.rest, h.from, h.to = data[size:], h.to, h.to+count
	}
	return true
}

func unpackOne(packed []byte, i int, width uint) uint32 {
	bit := uint(i) * width
	return uint32(binary.LittleEndian.Uint64(packed[bit/8:]) >> (bit % 8) & (1<<(width&63) - 1))
}

// Read fills dst with the values that start at a position.
func (h *Hybrid) Read(dst []uint32, position int) error {
	for len(dst) > 0 {
		if !h.seek(position) {
			return errShort("values")
		}
		part := dst[:min(len(dst), h.to-position)]
		if h.packed == nil {
			fill(part, h.value)
		} else {
			h.unpack(part, position-h.from)
		}
		dst, position = dst[len(part):], position+len(part)
	}
	return nil
}

func (h *Hybrid) unpack(dst []uint32, first int) {
	for ; first%8 != 0 && len(dst) > 0; first, dst = first+1, dst[1:] {
		dst[0] = unpackOne(h.packed, first, h.width)
	}
	if len(dst) > 0 {
		bitpack.Unpack(view[int32](vec.RawBytes(dst)), h.packed[first/8*int(h.width):], h.width)
	}
}

// Pick fills dst with the selected values.
func (h *Hybrid) Pick(dst []uint32, base int, sel []uint32) error {
	dst = dst[:len(sel)]
	for i := 0; i < len(sel); {
		if !h.seek(base + int(sel[i])) {
			return errShort("values")
		}
		end, packed, shift, width := h.to-base, h.packed, base-h.from, h.width
		if packed == nil {
			for ; i < len(sel) && int(sel[i]) < end; i++ {
				dst[i] = h.value
			}
			continue
		}
		for ; i < len(sel) && int(sel[i]) < end; i++ {
			dst[i] = unpackOne(packed, shift+int(sel[i]), width)
		}
	}
	return nil
}
