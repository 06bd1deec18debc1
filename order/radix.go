package order

import "math/bits"

const (
	maxDigitBits = 11
	digitMask    = 1<<maxDigitBits - 1
	fewWords     = 24 // are sorted by insertion
)

// radix sorts words. It orders them by their two leading digits, the lesser first,
// which leaves few ties among evenly spread keys, and then sorts each tie alike.
type radix struct {
	low, high [1 << maxDigitBits]uint32
	spare     []uint64 // as long as any words
}

// sort sorts words whose bits outside keyMask ascend already.
func (r *radix) sort(words []uint64, keyMask uint64) {
	if len(words) <= fewWords {
		insertionSort(words)
		return
	}
	differ, sorted := survey(words)
	if sorted {
		return
	}
	differ &= keyMask
	top, bottom := bits.Len64(differ), bits.TrailingZeros64(differ)
	digit, spare := min(bits.Len(uint(len(words))), maxDigitBits), r.spare[:len(words)]
	if top-bottom <= digit {
		r.count(words, bottom, top-bottom)
		scatter(spare, words, &r.low, bottom, top-bottom)
		copy(words, spare)
		return
	}
	digit = min(digit, (top-bottom+1)/2, (bits.Len(uint(len(words)))+6)/2)
	shift := max(top-2*digit, bottom)
	r.count(words, shift, digit)
	scatter(spare, words, &r.low, shift, digit)
	scatter(words, spare, &r.high, shift+digit, digit)
	if shift == bottom {
		return
	}
	for from, to := nextTie(words, 0, shift); from < to; from, to = nextTie(words, to, shift) {
		r.sort(words[from:to], keyMask)
	}
}

// nextTie returns the first two or more neighbours, from that place on, that are equal
// but for their low bits. If there are none, from equals to.
func nextTie(words []uint64, at, lowBits int) (from, to int) {
	differs := uint64(1) << lowBits
	for to = at + 1; to < len(words); to++ {
		if first := words[to-1]; first^words[to] < differs {
			for from = to - 1; to < len(words) && first^words[to] < differs; {
				to++
			}
			return from, to
		}
	}
	return len(words), len(words)
}

// survey returns the bits in which words differ, and whether they ascend.
func survey(words []uint64) (differ uint64, sorted bool) {
	previous, descents := words[0], uint64(0)
	for _, word := range words {
		_, borrow := bits.Sub64(word, previous, 0)
		differ, descents, previous = differ|(word^previous), descents|borrow, word
	}
	return differ, descents == 0
}

// count sets low and high to where each value of the two digits from shift on starts.
func (r *radix) count(words []uint64, shift, digit int) {
	low, high, mask := &r.low, &r.high, uint64(1)<<digit-1
	clear(low[:mask+1])
	clear(high[:mask+1])
	for _, word := range words {
		word >>= shift & 63
		low[word&mask&digitMask]++
		high[word>>(digit&63)&mask&digitMask]++
	}
	var lowAt, highAt uint32
	for i := range low[:mask+1] {
		low[i], lowAt = lowAt, lowAt+low[i]
		high[i], highAt = highAt, highAt+high[i]
	}
}

func scatter(dst, src []uint64, next *[1 << maxDigitBits]uint32, shift, digit int) {
	mask := (uint64(1)<<digit - 1) & digitMask
	for _, word := range src {
		at := &next[word>>(shift&63)&mask&digitMask]
		dst[*at] = word
		*at++
	}
}

func insertionSort(words []uint64) {
	for i := 1; i < len(words); i++ {
		word, j := words[i], i
		for ; j > 0 && word < words[j-1]; j-- {
			words[j] = words[j-1]
		}
		words[j] = word
	}
}
