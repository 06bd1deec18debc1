// Package simd has the innermost loops of predicates and filters. Each gives as
// many rows as it can to generated vector code, and does the rest in Go.
//
// The Select functions write the numbers of the passing rows to sel, which has
// room for every row, and return that part of it.
package simd

import "unsafe"

func bit(b bool) int { return int(*(*uint8)(unsafe.Pointer(&b))) }

// flip returns what turns a byte of test results into those that equal want.
func flip(want bool) uint64 { return 0xff * uint64(bit(!want)) }

// SelectSpan selects the values for which x - least, unsigned, is at most span.
func SelectSpan(sel []uint32, values []int64, least int64, span uint64) []uint32 {
	sel, n, done := sel[:len(values)], 0, vectorRows(len(values))
	if done > 0 {
		n = selectSpanAVX2(sel, values[:done], least, span)
	}
	for i := done; i < len(values); i++ {
		sel[n] = uint32(i)
		n += bit(uint64(values[i]-least) <= span)
	}
	return sel[:n]
}

// SelectEqual selects the rows at which a = b is want.
func SelectEqual(sel []uint32, a, b []int64, want bool) []uint32 {
	sel, b, n, done := sel[:len(a)], b[:len(a)], 0, vectorRows(len(a))
	if done > 0 {
		n = selectEqualAVX2(sel, a[:done], b, flip(want))
	}
	for i := done; i < len(a); i++ {
		sel[n] = uint32(i)
		n += bit((a[i] == b[i]) == want)
	}
	return sel[:n]
}

// SelectLess selects the rows at which a < b is want.
func SelectLess(sel []uint32, a, b []int64, want bool) []uint32 {
	sel, b, n, done := sel[:len(a)], b[:len(a)], 0, vectorRows(len(a))
	if done > 0 {
		n = selectLessAVX2(sel, a[:done], b, flip(want))
	}
	for i := done; i < len(a); i++ {
		sel[n] = uint32(i)
		n += bit((a[i] < b[i]) == want)
	}
	return sel[:n]
}

// SelectFlags selects the flags that equal want.
func SelectFlags(sel []uint32, flags []bool, want bool) []uint32 {
	sel, n, done := sel[:len(flags)], 0, vectorRows(len(flags))
	if done > 0 {
		n = selectFlagsAVX2(sel, flags[:done], flip(want))
	}
	for i := done; i < len(flags); i++ {
		sel[n] = uint32(i)
		n += bit(flags[i] == want)
	}
	return sel[:n]
}

// SelectMembers selects the values whose bit x - least is in set, which has fewer than 2³² bits.
func SelectMembers(sel []uint32, values []int64, least int64, set []uint64) []uint32 {
	sel, n, done, last := sel[:len(values)], 0, vectorRows(len(values)), uint64(64*len(set)-1)
	if len(set) == 0 {
		return sel[:0]
	}
	if done > 0 {
		n = selectMembersAVX2(sel, values[:done], least, last, set)
	}
	for i := done; i < len(values); i++ {
		at := uint64(values[i] - least)
		inside := bit(at <= last)
		sel[n] = uint32(i)
		n += int(set[at&-uint64(inside)/64]>>(at%64)) & inside
	}
	return sel[:n]
}

// SelectCodes selects the codes whose bit is in set. Each must have a bit there: that is not checked.
func SelectCodes(sel, codes []uint32, set []uint64) []uint32 {
	sel, n, done := sel[:len(codes)], 0, vectorRows(len(codes))
	var few [4]uint64
	switch {
	case done == 0:
	case copy(few[:], set) == len(set):
		n = selectFewCodesAVX2(sel, codes[:done], &few)
	default:
		n = selectCodesAVX2(sel, codes[:done], set)
	}
	for i := done; i < len(codes); i++ {
		sel[n] = uint32(i)
		n += int(set[codes[i]/64] >> (codes[i] % 64) & 1)
	}
	return sel[:n]
}

// Extremes returns the least and the greatest of one or more values.
func Extremes(values []int64) (least, greatest int64) {
	least, greatest = values[0], values[0]
	done := vectorRows(len(values))
	if done > 0 {
		var lows, highs [8]int64
		extremesAVX2(values[:done], &lows, &highs)
		for lane := range lows {
			least, greatest = min(least, lows[lane]), max(greatest, highs[lane])
		}
	}
	for _, x := range values[done:] {
		least, greatest = min(least, x), max(greatest, x)
	}
	return least, greatest
}
