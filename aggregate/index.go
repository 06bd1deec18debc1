package aggregate

import (
	"math/bits"

	"rfq/vec"
)

// index numbers 64-bit words from 0 in the order in which it first sees them.
type index struct {
	n      uint32
	direct []uint32 // by word, its number plus one; empty if the words are hashed
	slots  []slot   // with linear probing, at most half full
	fresh  []uint32
}

type slot struct {
	word   uint64
	number uint32 // plus one
}

// reset empties the index. If span is not zero, every word will be below it.
func (x *index) reset(span int) {
	if x.n > 0 {
		clear(x.direct)
		clear(x.slots)
	}
	if x.n = 0; span > 0 {
		x.slots = nil
	}
	if span != len(x.direct) {
		x.direct = make([]uint32, span)
	}
}

func (x *index) bytes() int64 { return int64(4*len(x.direct) + 16*len(x.slots)) }

// find fills numbers, and returns the rows whose words were new, to be read until the next call.
func (x *index) find(words []uint64, numbers []uint32) []uint32 {
	x.fresh = vec.Resize(x.fresh, len(words))
	var found int
	if len(x.direct) > 0 {
		found = findDirect(x.direct, words, numbers, x.fresh, x.n)
	} else {
		x.reserve(int(x.n) + len(words))
		found = findHashed(x.slots, words, numbers, x.fresh, x.n)
	}
	x.n += uint32(found)
	return x.fresh[:found]
}

func findDirect(direct []uint32, words []uint64, numbers, fresh []uint32, known uint32) (found int) {
	numbers = numbers[:len(words)]
	for i, word := range words {
		number := direct[word]
		if number == 0 {
			fresh[found] = uint32(i)
			found++
			number = known + uint32(found)
			direct[word] = number
		}
		numbers[i] = number - 1
	}
	return found
}

// home returns where the search for a word starts.
func home(word, mask uint64) uint64 {
	hi, lo := bits.Mul64(word, 0x9e3779b97f4a7c15)
	return (hi ^ lo>>32) & mask
}

func findHashed(slots []slot, words []uint64, numbers, fresh []uint32, known uint32) (found int) {
	const cachedSlots = 1 << 15
	numbers = numbers[:len(words)]
	mask := uint64(len(slots) - 1)
	if len(slots) > cachedSlots {
		// A loop without branches lets the cache misses overlap.
		for i, word := range words {
			numbers[i] = slots[home(word, mask)].number
		}
	}
	for i, word := range words {
		for at := home(word, mask); ; at = (at + 1) & mask {
			s := &slots[at]
			if s.number == 0 {
				fresh[found] = uint32(i)
				found++
				*s = slot{word, known + uint32(found)}
			} else if s.word != word {
				continue
			}
			numbers[i] = s.number - 1
			break
		}
	}
	return found
}

// reserve makes room for n words.
func (x *index) reserve(n int) {
	if 2*n <= len(x.slots) {
		return
	}
	old := x.slots
	x.slots = make([]slot, 1<<bits.Len(uint(2*n-1)))
	mask := uint64(len(x.slots) - 1)
	for _, s := range old {
		if s.number == 0 {
			continue
		}
		at := home(s.word, mask)
		for x.slots[at].number != 0 {
			at = (at + 1) & mask
		}
		x.slots[at] = s
	}
}
