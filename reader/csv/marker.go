package csv

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/segmentio/asm/ascii"

	"rfq/vec"
)

const (
	blockBytes   = 64             // the text that one bit mask covers
	groupBytes   = 4 * blockBytes // the least that is marked at once
	windowBlocks = 128            // the most
)

// marker finds the separators and line feeds outside quotes. It takes every quote
// for one that opens or closes, and notices when that was wrong.
//
// A window of text goes through three short loops, which is faster than one long
// one: classify makes bit masks, resolve takes out what is quoted, and positions
// lists the bits that remain. The assembly relies on the order of the fields.
type marker struct {
	separator, quote uint64

	// What the previous block left: all ones inside quotes; 1 if its last byte
	// may stand beside a quote, was a quote, or was a carriage return.
	inside, afterBound, afterQuote, afterReturn uint64

	lines uint64
	// Each is not zero once seen: a quote in mid-field or a lone carriage return; a doubled quote.
	irregular, doubled uint64
	// high has a bit for each of the window's groups that is not ASCII, the last one's lowest.
	high uint64

	// The window's quotes; separators and line feeds; carriage returns and line feeds.
	quotes, ends, lineEnds [windowBlocks]uint64
	_                      [windowBlocks]uint64 // for the assembly
}

// appendEnds appends the positions of the ends of the fields in a window of text,
// and returns where the next window starts.
func (m *marker) appendEnds(ends []uint32, text []byte, from int, long bool) ([]uint32, int) {
	window := text[from : from+min(windowBlocks*blockBytes, (len(text)-from)&^(groupBytes-1))]
	if len(window) == 0 {
		var last [groupBytes]byte
		copy(last[:], text[from:])
		window = last[:]
	}
	blocks := len(window) / blockBytes
	m.classify(window)
	m.resolve(blocks)
	ends = slices.Grow(ends, len(window))
	return ends[:len(ends)+positions(m.ends[:blocks], uint32(from), ends[len(ends):cap(ends)], long)], from + len(window)
}

// appendForeign adds to some stretches those of the last window, which ends at end, that are not ASCII.
// It joins those that touch, so that no character is cut.
func (m *marker) appendForeign(stretches []stretch, end int) []stretch {
	for high := m.high; high != 0; {
		bit := bits.Len64(high) - 1
		high &^= 1 << bit
		if to, last := end-bit*groupBytes, len(stretches)-1; last >= 0 && stretches[last].to == to-groupBytes {
			stretches[last].to = to
		} else {
			stretches = append(stretches, stretch{to - groupBytes, to})
		}
	}
	return stretches
}

// classifyPortable sets the masks of text, which is whole groups.
func (m *marker) classifyPortable(text []byte) {
	m.high = 0
	hasQuotes, hasReturns := bytes.IndexByte(text, byte(m.quote)) >= 0, bytes.IndexByte(text, '\r') >= 0
	for i := range len(text) / blockBytes {
		block := (*[blockBytes]byte)(text[i*blockBytes:])
		newlines := findInBlock(block, '\n')
		m.quotes[i], m.ends[i], m.lineEnds[i] = 0, newlines|findInBlock(block, m.separator), newlines
		if hasQuotes {
			m.quotes[i] = findInBlock(block, m.quote)
		}
		if hasReturns {
			m.lineEnds[i] |= findInBlock(block, '\r')
		}
	}
	for group := range slices.Chunk(text, groupBytes) {
		m.high = m.high<<1 | uint64(vec.Bit(!ascii.Valid(group)))
	}
}

// findInBlock returns a bit for each byte that equals b.
func findInBlock(block *[blockBytes]byte, b uint64) uint64 {
	word := func(at int) uint64 { return equalBytes(binary.LittleEndian.Uint64(block[at:]), b) >> (56 - at) }
	return word(0) | word(8) | word(16) | word(24) | word(32) | word(40) | word(48) | word(56)
}

// resolvePortable leaves in m.ends only what is outside quotes.
func (m *marker) resolvePortable(blocks int) {
	for block, quotes := range m.quotes[:blocks] {
		inside := runningParity(quotes) ^ m.inside
		m.inside = uint64(int64(inside) >> 63)
		ends, lineEnds := m.ends[block]&^inside, m.lineEnds[block]&^inside
		newlines, afterQuote := ends&lineEnds, follow(quotes, &m.afterQuote)
		bounds := inside | quotes | ends | lineEnds // all but the text of unquoted fields
		m.irregular |= follow(lineEnds&^ends, &m.afterReturn)&^newlines | afterQuote&^bounds | quotes&^follow(bounds, &m.afterBound)
		m.doubled |= afterQuote & quotes & inside
		m.lines += uint64(bits.OnesCount64(newlines))
		m.ends[block] = ends
	}
}

// positionsPortable writes the positions of the set bits, counting from offset,
// and returns their number. out has room for all bits.
func positionsPortable(masks []uint64, offset uint32, out []uint32) (n int) {
	for _, mask := range masks {
		for ; mask != 0; mask &= mask - 1 {
			out[n] = offset + uint32(bits.TrailingZeros64(mask))
			n++
		}
		offset += blockBytes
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
