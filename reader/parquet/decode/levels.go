package decode

import (
	"encoding/binary"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"

	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// SplitPage separates a data page's levels from its values. Levels that the leaf does not have are empty.
func SplitPage(h *meta.PageHeader, leaf *meta.Node, data []byte) (repetition, definition Hybrid, values []byte, err error) {
	if h.Type == format.DataPageV2 {
		end := h.RepetitionBytes + h.DefinitionBytes
		return NewHybrid(data[:h.RepetitionBytes], levelWidth(leaf.Repetition)),
			NewHybrid(data[h.RepetitionBytes:end], levelWidth(leaf.Definition)), data[end:], nil
	}
	if repetition, data, err = cutLevels(data, h.RepetitionEncoding, levelWidth(leaf.Repetition), h.Values); err == nil {
		definition, data, err = cutLevels(data, h.DefinitionEncoding, levelWidth(leaf.Definition), h.Values)
	}
	return repetition, definition, data, err
}

func levelWidth(greatest uint32) uint { return uint(bits.Len32(greatest)) }

func cutLevels(data []byte, encoding format.Encoding, width uint, count int) (Hybrid, []byte, error) {
	switch {
	case width == 0:
		return Hybrid{}, data, nil
	case encoding == format.RLE:
		runs, rest, ok := cutPrefixed(data)
		if !ok {
			return Hybrid{}, nil, errShort("levels")
		}
		return NewHybrid(runs, width), rest, nil
	case encoding != format.BitPacked:
		return Hybrid{}, nil, meta.Damaged("a page has levels in encoding %d", encoding)
	}
	size := (count*int(width) + 7) / 8
	if size > len(data) {
		return Hybrid{}, nil, errShort("levels")
	}
	// This deprecated encoding packs from the top bit of each byte and value.
	packed := make([]byte, size+Padding)
	for from := range uint(count) * width {
		to := from - from%width + width - 1 - from%width
		packed[to/8] |= data[from/8] >> (7 - from%8) & 1 << (to % 8)
	}
	return onlyPacked(packed[:size], width, count), data[size:], nil
}

// cutPrefixed cuts bytes that follow their length off the start of data.
func cutPrefixed(data []byte) (first, rest []byte, ok bool) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, false
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return data[4:end], data[end:], true
}

// Presence tells which rows of a page have a value, and which value that is.
type Presence struct {
	Values int      // rows that have one
	words  []uint64 // a bit for each row; empty if all have a value
	before []uint32 // by word, the values in earlier words
}

// HasNulls reports whether some row has no value.
func (p *Presence) HasNulls() bool { return len(p.words) > 0 }

// Reset reads the levels of a page's rows, in which a value has the level defined.
func (p *Presence) Reset(levels Hybrid, defined uint32, rows int) error {
	p.Values, p.words = rows, p.words[:0]
	if defined == 0 || levels.seek(0) && levels.repeated && levels.value == defined && levels.to >= rows {
		return nil
	}
	p.words = vec.Resize(p.words, rows/64+2)
	clear(p.words)
	for row := 0; row < rows; row = levels.to {
		if !levels.seek(row) || levels.repeated && levels.value > defined {
			return meta.Damaged("a page's definition levels cannot be decoded")
		}
		p.markRun(&levels, defined, min(levels.to, rows))
	}
	p.before, p.Values = vec.Resize(p.before, len(p.words)), 0
	for i, word := range p.words {
		p.before[i] = uint32(p.Values)
		p.Values += bits.OnesCount64(word)
	}
	if p.Values == rows {
		p.words = p.words[:0]
	}
	return nil
}

// markRun sets the bits of the current run's rows before end.
func (p *Presence) markRun(run *Hybrid, defined uint32, end int) {
	if run.repeated && run.value != defined {
		return
	}
	packed, n, shift := run.packed(), end-run.from, uint(run.from%64)
	words := p.words[run.from/64:][:(n+63)/64+1]
	carry := words[0]
	for w := range words[1:] {
		word, rows := ^uint64(0), min(n-64*w, 64)
		switch {
		case run.repeated:
		case run.width == 1:
			word = binary.LittleEndian.Uint64(packed[8*w : 8*w+8])
		default:
			for i := range rows {
				word ^= uint64(vec.Bit(unpackOne(packed, 64*w+i, run.width) != defined)) << i
			}
		}
		word &= ^uint64(0) >> (-rows & 63)
		words[w], carry = carry|word<<(shift&63), word>>1>>(^shift&63)
	}
	words[len(words)-1] = carry
}

// rank returns the number of values before a row.
func (p *Presence) rank(row uint) uint32 {
	return p.before[row/64] + uint32(bits.OnesCount64(p.words[row/64]&(1<<(row%64)-1)))
}

// Present is those of some selected rows that have values.
type Present struct {
	// Base and Sel select their values, of which there may be none.
	Base int
	Sel  []uint32

	words []uint64 // a bit for each selected row
	picks []uint32
}

// Select finds the values of the selected rows in a page that HasNulls.
func (p *Presence) Select(out *Present, base int, sel []uint32) {
	first := uint(base + int(sel[0]))
	out.Base = int(p.rank(first))
	out.words = vec.Resize(out.words, (len(sel)+63)/64)
	if Span(sel) == len(sel) {
		words := p.words[first/64:]
		for i := range out.words {
			out.words[i] = words[i]>>(first%64) | words[i+1]<<(64-first%64)
		}
		out.Sel = vec.Sequence(int(p.rank(first+uint(len(sel)))) - out.Base)
		return
	}
	out.picks = vec.Resize(out.picks, len(sel))
	n := 0
	for w := range out.words {
		out.words[w] = p.pickWord(out.picks[n:], base, sel[64*w:min(64*w+64, len(sel))], uint32(out.Base))
		n += bits.OnesCount64(out.words[w])
	}
	out.Sel = out.picks[:n]
}

// pickWord writes the ranks, less skipped, of those of up to 64 rows that have values, and returns a bit for each row.
func (p *Presence) pickWord(picks []uint32, base int, sel []uint32, skipped uint32) (found uint64) {
	words, before, n := p.words, p.before[:len(p.words)], uint64(0)
	for _, s := range sel {
		row := uint(base + int(s))
		upToRow := words[row/64] << (^row & 63)
		picks[n] = before[row/64] + uint32(bits.OnesCount64(upToRow)) - 1 - skipped
		n += upToRow >> 63
		found = found>>1 | upToRow&(1<<63)
	}
	return found >> (-len(sel) & 63)
}

// Spread gives each selected row the next of values, or if it has no value, null.
func (p *Present) Spread(rows, values []uint32, null uint32) {
	spread(rows, values, vec.RawBytes(p.words), null)
}

// MarkNulls sets the flags of the selected rows that have no value.
func (p *Present) MarkNulls(nulls []bool) {
	for w, word := range p.words {
		part := nulls[64*w : min(64*w+64, len(nulls))]
		for missing := ^word << (64 - len(part)) >> (64 - len(part)); missing != 0; missing &= missing - 1 {
			part[bits.TrailingZeros64(missing)] = true
		}
	}
}
