package aggregate

import (
	"math"
	"math/bits"

	"rfq/vec"
)

// packer packs each row's keys into one word, so that different keys give
// different words. A key takes as many bits as the values seen so far need.
type packer struct {
	fields []field
	bits   int  // of all fields; negative if they must be laid out anew
	span   int  // bounds the words, if an array of that length is worth having; else 0
	rows   int  // packed so far
	failed bool // for good
	rest   int  // batches to skip before trying text again
	words  []uint64
}

const wordBits = 64

// field is one key's part of the word: its integer less base, or with NULLs
// that plus one and zero for NULL.
type field struct {
	source
	seen     bool
	base     int64
	bits     int
	nullable bool
}

// pack returns the rows' words, or nil if they do not fit, and whether they are
// packed in another way than those of the call before.
func (p *packer) pack(keys *vec.Batch) (words []uint64, changed bool) {
	if p.failed || p.rest > 0 {
		p.rest--
		for i := range p.fields {
			p.fields[i].watch.Count(keys.Cols[i])
		}
		return nil, false
	}
	for i := range p.fields {
		f := &p.fields[i]
		meaning := f.meaning
		ok := f.load(keys.Cols[i], p.fields[:i])
		if f.meaning != meaning {
			p.bits = -1
			f.forget()
		}
		if !ok {
			return p.giveUp(keys)
		}
	}
	p.rows += keys.N
	if p.bits < 0 || !p.combine(keys.N) {
		changed, p.bits = true, 0
		for i := range p.fields {
			p.bits += p.fields[i].widen()
		}
		if p.bits > wordBits {
			return p.giveUp(keys)
		}
		p.combine(keys.N)
	}
	if span := p.worthwhileSpan(); span != p.span {
		p.span, changed = span, true
	}
	return p.words, changed
}

// repack is pack for keys that it has packed before, none of them text.
func (p *packer) repack(keys *vec.Batch) []uint64 {
	for i := range p.fields {
		p.fields[i].load(keys.Cols[i], nil)
	}
	p.combine(keys.N)
	return p.words
}

// giveUp stops packing: for a while if there is text, whose form may change.
func (p *packer) giveUp(keys *vec.Batch) ([]uint64, bool) {
	const batchesOfRest = 16
	for i := range p.fields {
		p.fields[i].forget()
	}
	p.bits, p.rest, p.failed = -1, batchesOfRest, !hasText(keys.Types())
	return nil, false
}

func (p *packer) worthwhileSpan() int {
	const maxBits, slotsPerRow = 21, 64
	if p.bits > maxBits || 1<<p.bits > slotsPerRow*p.rows {
		return 0
	}
	return 1 << p.bits
}

// combine fills words, and reports whether every integer fitted its field.
func (p *packer) combine(n int) bool {
	p.words = vec.Resize(p.words, n)
	clear(p.words)
	shift := 0
	for i := range p.fields {
		f := &p.fields[i]
		var used uint64
		switch {
		case f.ints == nil:
			continue
		case !f.seen, f.nulls != nil && !f.nullable:
			return false
		case f.nulls != nil:
			used = packNullable(p.words, f.ints, f.nulls, f.base, shift)
		default:
			used = packInts(p.words, f.ints, f.base, uint64(vec.Bit(f.nullable)), shift)
		}
		if bits.Len64(used) > f.bits {
			return false
		}
		shift += f.bits
	}
	return true
}

// packInts adds a field to words, and returns the bits that it needed.
func packInts(words []uint64, ints []int64, base int64, first uint64, shift int) (used uint64) {
	words = words[:len(ints)]
	for i, x := range ints {
		offset := uint64(x - base)
		code := offset + first
		used |= offset | code
		words[i] |= code << (shift & 63)
	}
	return used
}

func packNullable(words []uint64, ints []int64, nulls []bool, base int64, shift int) (used uint64) {
	words, nulls = words[:len(ints)], nulls[:len(ints)]
	for i, x := range ints {
		offset, keep := uint64(x-base), uint64(vec.Bit(nulls[i]))-1
		code := (offset + 1) & keep
		used |= offset&keep | code
		words[i] |= code << (shift & 63)
	}
	return used
}

func (f *field) forget() { f.seen, f.bits, f.nullable = false, 0, false }

// widen makes the field fit its loaded integers as well as all earlier ones, and returns its bits.
func (f *field) widen() int {
	if f.ints == nil {
		return 0
	}
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for i, x := range f.ints {
		if f.nulls == nil || !f.nulls[i] {
			low, high = min(low, x), max(high, x)
		}
	}
	if f.seen && (f.bits > 0 || !f.nullable) {
		// Whatever the field could hold may have been packed.
		low, high = min(low, f.base), max(high, f.base+int64(f.reach()))
	}
	falls := f.seen && low < f.base
	f.seen, f.nullable = true, f.nullable || f.nulls != nil
	if low > high {
		return 0
	}
	if f.nullable && uint64(high-low) >= math.MaxInt64 {
		return wordBits + 1 // no code is left for NULL
	}
	f.bits = bits.Len64(uint64(high-low) + uint64(vec.Bit(f.nullable)))
	// The spare codes go to the side on which the values grow, as far as integers go.
	if falls {
		f.base = high - int64(min(f.reach(), uint64(high-math.MinInt64)))
	} else {
		f.base = min(low, int64(math.MaxInt64-f.reach()))
	}
	return f.bits
}

// reach returns how far above base the field's integers can lie.
func (f *field) reach() uint64 { return 1<<f.bits - 1 - uint64(vec.Bit(f.nullable)) }
