package rf

import (
	"math"
	"math/bits"

	"github.com/bits-and-blooms/bloom/v3"

	"rfq/vec"
	"rfq/vec/simd"
)

// Bloom is a Bloom filter over 64-bit key hashes. The library sizes and holds
// it; the bit positions h + i·d are worked out here, a batch at a time, since
// the library's own test costs more than the join probe that it should save.
type Bloom struct {
	*bloom.BloomFilter
}

const maxHashes = 32

// BloomShape is a Bloom filter's size and number of hash functions.
type BloomShape struct {
	Bits, Hashes uint
}

// Rate returns the false-positive rate to expect with that many distinct keys.
func (s BloomShape) Rate(keys int) float64 {
	k := float64(s.Hashes)
	return math.Pow(-math.Expm1(-k*float64(keys)/float64(s.Bits)), k)
}

// bestShape returns the shape of at least one word that has the lowest rate for the size.
func bestShape(size uint, keys int) BloomShape {
	size = max(size, 64)
	return BloomShape{size, uint(min(max(math.Round(math.Ln2*float64(size)/float64(keys)), 1), maxHashes))}
}

// Shape returns the shape that the settings ask for, and whether Size capped it.
func (s Settings) Shape(keys int) (shape BloomShape, capped bool) {
	keys = max(keys, 1)
	if s.FPR == 0 {
		if s.Size == 0 {
			return autoShape(keys), false
		}
		return bestShape(uint(s.Size)*8, keys), false
	}
	size, _ := bloom.EstimateParameters(uint(keys), s.FPR)
	if s.Size > 0 && size > uint(s.Size)*8 {
		return bestShape(uint(s.Size)*8, keys), true
	}
	return bestShape(size, keys), false
}

// autoShape trades bits for probes. A false positive costs one row's decoding and
// join probe, some tens of filter probes, so rates much under 1% gain nothing:
// while the filter fits a core's cache it is sparse, and most absent keys leave
// at the first probe; beyond that it shrinks to 10 bits a key, about 2%.
func autoShape(keys int) BloomShape {
	const cacheBits = 512 << 13
	bitsPerKey := min(max(cacheBits/keys, 10), 32)
	shape := BloomShape{uint(max(keys*bitsPerKey, 4096)), 3}
	if bitsPerKey >= 20 {
		shape.Hashes = 2
	}
	return shape
}

// NewBloom returns an empty filter.
func NewBloom(shape BloomShape) *Bloom { return &Bloom{bloom.New(shape.Bits, shape.Hashes)} }

// Shape returns the filter's shape.
func (b *Bloom) Shape() BloomShape { return BloomShape{b.Cap(), b.K()} }

// position returns the bit that hash function i gives hash h, of size bits.
func position(h, i, size uint64) uint64 {
	bit, _ := bits.Mul64(h+i*bits.RotateLeft64(h, 32), size)
	return bit
}

// AddHashes adds keys.
func (b *Bloom) AddHashes(hashes []uint64) {
	words, size := b.BitSet().Words(), uint64(b.Cap())
	for i := range uint64(b.K()) {
		for _, h := range hashes {
			bit := position(h, i, size)
			words[bit/64] |= 1 << (bit % 64)
		}
	}
}

// Select returns the rows whose hash may be in the filter, in sel. Both sel and scratch are as long as hashes.
func (b *Bloom) Select(sel, scratch []uint32, hashes []uint64) []uint32 {
	words, size, tested := b.BitSet().Words(), uint64(b.Cap()), uint64(0)
	rows, scratch := vec.Sequence(len(hashes)), scratch[:len(hashes)]
	if size <= math.MaxUint32 { // the first test removes most, and here it has vector instructions
		for row, h := range hashes {
			scratch[row] = uint32(position(h, 0, size))
		}
		rows, tested = simd.SelectCodes(sel, scratch, words), 1
	}
	for i := tested; i < uint64(b.K()); i++ {
		n := 0
		for _, row := range rows {
			bit := position(hashes[row], i, size)
			sel[n] = row
			n += int(words[bit/64] >> (bit % 64) & 1)
		}
		rows = sel[:n]
	}
	return rows
}

// hashSet is the exact hashes behind a Bloom filter, to measure its rate against.
type hashSet []uint64

func newHashSet(keys int) hashSet { return make(hashSet, 1<<bits.Len(uint(2*keys))) }

// slot returns where h is, or the empty slot where it belongs.
func (s hashSet) slot(h uint64) *uint64 {
	for i := h >> 1; ; i++ {
		if slot := &s[i&uint64(len(s)-1)]; *slot == h|1 || *slot == 0 {
			return slot
		}
	}
}

func (s hashSet) add(hashes []uint64) {
	for _, h := range hashes {
		*s.slot(h) = h | 1
	}
}

func (s hashSet) countAbsent(hashes []uint64, sel []uint32) (absent int) {
	for _, row := range sel {
		absent += vec.Bit(*s.slot(hashes[row]) == 0)
	}
	return absent
}
