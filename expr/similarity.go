package expr

import (
	"slices"

	"rfq/expr/kernel"
)

// similarity returns the kernel of Jaro's measure. Winkler's variant closes a share
// of the gap to 1 for each of up to four equal first bytes, if the texts are alike at all.
func similarity(share float64) func(*Expr) kernel.Func {
	const alike, longestPrefix = 0.7, 4
	return func(*Expr) kernel.Func {
		var paired []bool
		return kernel.Map2(func(a, b string) float64 {
			paired = slices.Grow(paired[:0], len(a)+len(b))[:len(a)+len(b)]
			clear(paired)
			score, prefix := jaro(a, b, paired[:len(a)], paired[len(a):]), 0
			for score > alike && prefix < min(len(a), len(b), longestPrefix) && a[prefix] == b[prefix] {
				prefix++
			}
			return score + float64(float64(prefix)*share*(1-score))
		})
	}
}

// jaro pairs equal bytes that lie near each other, and marks them in inA and inB.
func jaro(a, b string, inA, inB []bool) float64 {
	reach, pairs := max(max(len(a), len(b))/2-1, 0), 0
	for i := range len(a) {
		for j := max(i-reach, 0); j < min(i+reach+1, len(b)); j++ {
			if !inB[j] && a[i] == b[j] {
				inA[i], inB[j], pairs = true, true, pairs+1
				break
			}
		}
	}
	if pairs == 0 {
		return 0
	}
	outOfOrder, j := 0, 0
	for i := range len(a) {
		if inA[i] {
			j += slices.Index(inB[j:], true)
			if a[i] != b[j] {
				outOfOrder++
			}
			j++
		}
	}
	n := float64(pairs)
	return (n/float64(len(a)) + n/float64(len(b)) + float64(pairs-outOfOrder/2)/n) / 3
}
