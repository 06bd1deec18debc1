package kernel

import (
	"rfq/vec"
	"rfq/vec/simd"
)

// The Select functions write the numbers of the passing rows to sel, which has
// room for every row, and return that part of it. They do not look at NULLs.

// SelectRange selects the values from least to greatest, or if inside is false the others.
func SelectRange(sel []uint32, values []int64, least, greatest int64, inside bool) []uint32 {
	span := uint64(greatest - least)
	switch {
	case least > greatest && inside, least <= greatest && span == 1<<64-1 && !inside:
		return sel[:0]
	case least > greatest:
		span = 1<<64 - 1
	case !inside:
		// What lies outside one range lies inside another, which wraps around.
		least, span = greatest+1, ^span-1
	}
	return simd.SelectSpan(sel, values, least, span)
}

// SelectFloatRange selects the values from least to greatest, and NaN if nan is set.
func SelectFloatRange(sel []uint32, values []float64, least, greatest float64, nan bool) []uint32 {
	n := 0
	if nan {
		for i, x := range values {
			sel[n] = uint32(i)
			n += 1 - (vec.Bit(x < least) | vec.Bit(x > greatest))
		}
		return sel[:n]
	}
	for i, x := range values {
		sel[n] = uint32(i)
		n += vec.Bit(x >= least) & vec.Bit(x <= greatest)
	}
	return sel[:n]
}
