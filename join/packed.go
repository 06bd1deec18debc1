package join

import (
	"math/bits"

	"rfq/vec"
)

// packing makes one integer of several, as digits whose bases are the spans of the
// build side's keys. One integer has faster indexes, which need no comparison of keys.
type packing []digit

type digit struct {
	least int64
	span  uint64
}

// newPacking returns nil unless the spans of the integer keys fit a word together.
func newPacking(keys []*vec.Vector) (p packing) {
	total := uint64(1)
	for _, key := range keys {
		least, greatest, _ := key.Extremes()
		d := digit{key.I64[least], uint64(key.I64[greatest]-key.I64[least]) + 1}
		var excess uint64
		if excess, total = bits.Mul64(total, d.span); excess != 0 || total == 0 || total >= 1<<63 {
			return nil
		}
		p = append(p, d)
	}
	return p
}

// pack fills out with a number for each row, which is -1 if a key lies outside its span. It ignores NULLs.
func (p packing) pack(keys []*vec.Vector, out *vec.Vector) *vec.Vector {
	out.Reset(vec.BigInt.Type(), keys[0].N)
	words := out.I64
	clear(words)
	for i, d := range p {
		for row, x := range keys[i].I64[:len(words)] {
			word, offset := words[row], uint64(x-d.least)
			words[row] = (word*int64(d.span) + int64(offset)) | word>>63 | -int64(vec.Bit(offset >= d.span))
		}
	}
	return out
}

// packedIndex is an index of packed keys.
type packedIndex struct {
	packing
	index
}

func (x packedIndex) find(keys []*vec.Vector, c *candidates) {
	x.index.find([]*vec.Vector{x.pack(keys, &c.packed)}, c)
}
