package decode

import (
	"encoding/binary"
	"errors"

	"github.com/segmentio/asm/utf8"

	"rfq/reader/parquet/meta"
	"rfq/vec"
)

var errNotUTF8 = errors.New("a text value is not valid UTF-8")

// Plain reads PLAIN values, but with Booleans in a byte each.
type Plain struct {
	Converter
	data []byte
	// Byte arrays must be walked: the value at position next starts at offset.
	next, offset int
	offsets      []uint32
	picked       []byte
	arrays       []string
}

// Reset starts on the count values that data holds.
func (p *Plain) Reset(leaf *meta.Node, data []byte, count int) error {
	p.Leaf, p.data, p.next, p.offset = leaf, data, 0, 0
	least := leaf.Width
	if least == 0 {
		least = 4
	}
	if count > len(data)/least {
		return errShort("values")
	}
	return nil
}

// Read returns the selected values, Flat or Narrow, valid until the next call.
func (p *Plain) Read(base int, sel []uint32) (*vec.Vector, error) {
	if Span(sel) == len(sel) {
		return p.ReadRange(base+int(sel[0]), len(sel))
	}
	if p.Leaf.Width == 0 {
		return p.readArrays(base+int(sel[0]), Span(sel), sel)
	}
	return p.Pick(base, sel)
}

// Pick is Read for values of a fixed width, which may be selected in any order.
func (p *Plain) Pick(base int, sel []uint32) (*vec.Vector, error) {
	width := p.Leaf.Width
	p.picked = vec.Resize(p.picked, len(sel)*width)
	switch width {
	case 4:
		pick(view[uint32](p.picked), view[uint32](p.data), base, sel)
	case 8:
		pick(view[uint64](p.picked), view[uint64](p.data), base, sel)
	default:
		for i, s := range sel {
			copy(p.picked[i*width:(i+1)*width], p.data[(base+int(s))*width:])
		}
	}
	return p.fixed(p.picked)
}

// ReadRange is Read for n consecutive values.
func (p *Plain) ReadRange(first, n int) (*vec.Vector, error) {
	if width := p.Leaf.Width; width > 0 {
		return p.fixed(p.data[first*width : (first+n)*width])
	}
	return p.readArrays(first, n, nil)
}

func pick[T uint32 | uint64](dst, src []T, base int, sel []uint32) {
	dst = dst[:len(sel)]
	for i, s := range sel {
		dst[i] = src[base+int(s)]
	}
}

// readArrays returns the n byte arrays from first on, or those that sel picks if sel[0] means first.
func (p *Plain) readArrays(first, n int, sel []uint32) (*vec.Vector, error) {
	lengthBits, ok := p.walk(first, n)
	if !ok {
		return nil, errShort("values")
	}
	text, offsets := vec.AsString(p.data), p.offsets
	if sel == nil {
		arrays := vec.Resize(p.arrays, n)
		for i, end := range offsets[1:][:len(arrays)] {
			arrays[i] = text[offsets[i]+4 : end]
		}
		p.arrays = arrays
	} else {
		arrays := vec.Resize(p.arrays, len(sel))
		for i, s := range sel {
			arrays[i] = text[offsets[s-sel[0]]+4 : offsets[s-sel[0]+1]]
		}
		p.arrays = arrays
	}
	// While the lengths between the values are ASCII, all can be checked as one text.
	checked := p.Leaf.Type.Kind == vec.Varchar && lengthBits&0x80808080 == 0 && 32*len(p.arrays) >= n &&
		utf8.Valid(p.data[offsets[0]:offsets[n]])
	return p.variable(p.arrays, checked)
}

// walk notes in offsets where n byte arrays start and the last ends, and returns the OR of their lengths.
func (p *Plain) walk(first, n int) (lengthBits uint32, ok bool) {
	data, offset := p.data, p.offset
	for range first - p.next {
		if offset+4 > len(data) {
			return 0, false
		}
		offset += 4 + int(binary.LittleEndian.Uint32(data[offset:offset+4]))
	}
	p.offsets = vec.Resize(p.offsets, n+1)
	same, length := sameLengths(p.offsets[:n], data, offset)
	offset, lengthBits = offset+same*(4+int(length)), length
	for i, offsets := same, p.offsets[:n]; i < len(offsets); i++ {
		if offset+4 > len(data) {
			return 0, false
		}
		length := binary.LittleEndian.Uint32(data[offset : offset+4])
		offsets[i] = uint32(offset)
		lengthBits |= length
		offset += 4 + int(length)
	}
	p.offsets[n] = uint32(offset)
	p.next, p.offset = first+n, offset
	return lengthBits, offset <= len(data)
}

// sameLengths notes the offsets of the arrays from offset on while they are of one length, as keys
// often are, and returns their number. Unlike in a walk, no step has to wait for the load before it.
func sameLengths(offsets []uint32, data []byte, offset int) (n int, length uint32) {
	if offset+4 > len(data) {
		return 0, 0
	}
	length = binary.LittleEndian.Uint32(data[offset:])
	for step := 4 + int(length); n < len(offsets) && offset+4 <= len(data) && binary.LittleEndian.Uint32(data[offset:offset+4]) == length; n++ {
		offsets[n], offset = uint32(offset), offset+step
	}
	return n, length
}
