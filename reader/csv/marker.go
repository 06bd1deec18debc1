package csv

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// blockBytes is the text that one bit mask covers.
const blockBytes = 64

// marker finds the separators and line feeds outside quotes, 64 bytes at a time.
// It takes every quote for one that opens or closes, and notices when that was
// wrong. The assembly relies on the order of its fields.
type marker struct {
	separator, quote uint64
	offset           uint64 // the position of the first byte given to mark

	// What the previous block left: all ones inside quotes; 1 if its last byte
	// ended a field, was a closing quote, or was a carriage return.
	inside, afterEnd, afterClosing, afterReturn uint64

	lines uint64
	// Each is not zero once seen: a quote in mid-field or a lone carriage return;
	// a doubled quote; a byte that is not ASCII.
	irregular, doubled, high uint64
}

// appendEnds appends the positions of the ends of the fields in text[from:to],
// which starts a row. It gives up soon after the text turns out irregular.
func (m *marker) appendEnds(ends []uint32, text []byte, from, to int) []uint32 {
	const window = 256 * blockBytes // bounds the room needed beyond the positions found
	m.afterEnd = 1
	for from < to && m.irregular == 0 {
		part := text[from : from+min(window, (to-from)&^(blockBytes-1))]
		if len(part) == 0 {
			var last [blockBytes]byte
			copy(last[:], text[from:to])
			part = last[:]
		}
		m.offset = uint64(from)
		ends = slices.Grow(ends, len(part))
		ends = ends[:len(ends)+m.mark(part, ends[len(ends):cap(ends)])]
		from += len(part)
	}
	return ends
}

// markPortable writes the positions of the field ends in text, which is whole
// blocks, and returns their number. out has room for one per byte.
func (m *marker) markPortable(text []byte, out []uint32) int {
	n := 0
	for offset := uint32(m.offset); len(text) >= blockBytes; text, offset = text[blockBytes:], offset+blockBytes {
		var separators, quotes, newlines, returns uint64
		for i := 0; i < blockBytes; i += 8 {
			word := binary.LittleEndian.Uint64(text[i:])
			m.high |= word & highBits
			separators = separators>>8 | equalBytes(word, m.separator)
			quotes = quotes>>8 | equalBytes(word, m.quote)
			newlines = newlines>>8 | equalBytes(word, '\n')
			returns = returns>>8 | equalBytes(word, '\r')
		}
		inside := runningParity(quotes) ^ m.inside
		m.inside = uint64(int64(inside) >> 63)
		newlines, returns = newlines&^inside, returns&^inside
		ends, opening := newlines|separators&^inside, quotes&inside
		afterClosing := follow(quotes&^inside, &m.afterClosing)
		m.irregular |= follow(returns, &m.afterReturn)&^newlines |
			afterClosing&^(ends|returns|quotes) |
			opening&^(follow(ends, &m.afterEnd)|afterClosing)
		m.doubled |= afterClosing & opening
		m.lines += uint64(bits.OnesCount64(newlines))
		for ; ends != 0; ends &= ends - 1 {
			out[n] = offset + uint32(bits.TrailingZeros64(ends))
			n++
		}
	}
	return n
}

// The lowest and the highest bit of each byte of a word.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// equalBytes returns, in its top byte, a bit for each byte of word that equals b.
func equalBytes(word, b uint64) uint64 {
	x := word ^ b*lowBits
	zeros := ^((x&^highBits + (highBits - lowBits)) | x) & highBits
	return zeros * 0x0002040810204081 & (0xff << 56)
}

func runningParity(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}

// follow returns the bytes that come after those of mask.
func follow(mask uint64, carry *uint64) uint64 {
	after := mask<<1 | *carry
	*carry = mask >> 63
	return after
}
