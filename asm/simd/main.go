// Command simd generates the kernels of rfq/vec/simd.
package main

//go:generate go run . -pkg simd -out ../../vec/simd/avx2_amd64.s -stubs ../../vec/simd/avx2_amd64.go

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"rfq/asm/emit"
)

const multipleOf8 = "takes a positive multiple of 8 rows."

func main() {
	build.ConstraintExpr("!purego")
	s := selector{positionsTable()}
	s.span()
	s.pairs("selectEqualAVX2", build.VPCMPEQQ)
	s.pairs("selectLessAVX2", build.VPCMPGTQ)
	s.flags()
	s.members()
	s.codes()
	s.fewCodes()
	extremes()
	findBytes()
	selectHolders()
	build.Generate()
}

// positionsTable has, for each byte, the positions of its set bits, a byte each.
func positionsTable() operand.Mem {
	table := build.GLOBL("setBits", build.RODATA|build.NOPTR)
	for mask := range 256 {
		var positions uint64
		for bit := 7; bit >= 0; bit-- {
			if mask>>bit&1 != 0 {
				positions = positions<<8 | uint64(bit)
			}
		}
		build.DATA(8*mask, operand.U64(positions))
	}
	return table
}

func constant32(x uint32) reg.VecVirtual {
	r := build.GP32()
	build.MOVL(operand.U32(x), r)
	return emit.Broadcast32(r)
}

// selector writes functions that list the rows which pass a test.
type selector struct{ positions operand.Mem }

// body is the rest of a function whose parameter sel gets the rows. test returns a bit for each of 8 rows from i on.
func (s selector) body(n reg.Register, test func(i reg.Register) reg.GPVirtual) {
	sel, count, table := emit.Base("sel"), emit.Zero(), build.GP64()
	first, eight := constant32(0), constant32(8)
	build.LEAQ(s.positions, table)
	emit.Loop(n, 8, func(i reg.Register) {
		passing, rows := test(i), build.YMM()
		build.VPMOVZXBD(emit.Element(table, passing, 8), rows)
		build.VPADDD(first, rows, rows)
		build.VMOVDQU(rows, emit.Element(sel, count, 4))
		build.POPCNTQ(passing, passing)
		build.ADDQ(passing, count)
		build.VPADDD(eight, first, first)
	})
	build.Store(count, build.ReturnIndex(0))
	emit.Leave()
}

// signs returns the top bit of each 32-bit lane.
func signs(lanes reg.VecVirtual) reg.GPVirtual {
	bits := build.GP64()
	build.VMOVMSKPS(lanes, bits.As32())
	return bits
}

// lowHalves packs the low halves of 8 words, in order.
func lowHalves(words [2]reg.VecVirtual) reg.VecVirtual {
	packed := build.YMM()
	build.VSHUFPS(operand.U8(0b10_00_10_00), words[1], words[0], packed)
	build.VPERMQ(operand.U8(0b11_01_10_00), packed, packed)
	return packed
}

// unsignedRange tests x - least <= span. AVX2 compares only signed words, so both sides have their top bit flipped.
type unsignedRange struct{ least, span reg.VecVirtual }

func loadRange() unsignedRange {
	least, span := emit.Word("least"), emit.Word("span")
	build.BTCQ(operand.U8(63), least)
	build.BTCQ(operand.U8(63), span)
	return unsignedRange{emit.Broadcast64(least), emit.Broadcast64(span)}
}

// test returns for 8 words at an address the low half of x - least, and lanes of ones where x is outside.
func (r unsignedRange) test(at operand.Mem) (offsets [2]reg.VecVirtual, outside reg.VecVirtual) {
	var beyond [2]reg.VecVirtual
	for half := range 2 {
		offsets[half], beyond[half] = build.YMM(), build.YMM()
		build.VMOVDQU(at.Offset(32*half), offsets[half])
		build.VPSUBQ(r.least, offsets[half], offsets[half])
		build.VPCMPGTQ(r.span, offsets[half], beyond[half])
	}
	return offsets, lowHalves(beyond)
}

func (s selector) span() {
	emit.Function("selectSpanAVX2", "func(sel []uint32, values []int64, least int64, span uint64) int", multipleOf8)
	values, n := emit.Slice("values")
	r := loadRange()
	s.body(n, func(i reg.Register) reg.GPVirtual {
		_, outside := r.test(emit.Element(values, i, 8))
		passing := signs(outside)
		build.XORQ(operand.U32(0xff), passing)
		return passing
	})
}

// pairs selects by compare(a, b), with the result's bits flipped by those of flip.
func (s selector) pairs(name string, compare func(...operand.Op)) {
	emit.Function(name, "func(sel []uint32, a, b []int64, flip uint64) int", multipleOf8)
	a, n := emit.Slice("a")
	b, flip := emit.Base("b"), emit.Word("flip")
	s.body(n, func(i reg.Register) reg.GPVirtual {
		var holds [2]reg.VecVirtual
		for half := range 2 {
			holds[half] = build.YMM()
			build.VMOVDQU(emit.Element(b, i, 8).Offset(32*half), holds[half])
			compare(emit.Element(a, i, 8).Offset(32*half), holds[half], holds[half])
		}
		passing := signs(lowHalves(holds))
		build.XORQ(flip, passing)
		return passing
	})
}

func (s selector) flags() {
	emit.Function("selectFlagsAVX2", "func(sel []uint32, flags []bool, flip uint64) int", multipleOf8)
	flags, n := emit.Slice("flags")
	flip := emit.Word("flip")
	s.body(n, func(i reg.Register) reg.GPVirtual {
		eight, passing := build.XMM(), build.GP64()
		build.VMOVQ(emit.Element(flags, i, 1), eight)
		build.VPSLLQ(operand.U8(7), eight, eight)
		build.VPMOVMSKB(eight, passing.As32())
		build.XORQ(flip, passing)
		return passing
	})
}

// bitTest looks up 8 bit numbers in a set.
type bitTest struct{ low5 reg.VecVirtual }

// passing is given what fetches the 32-bit word with each lane's number.
func (t bitTest) passing(bits reg.VecVirtual, fetch func(numbers, words reg.VecVirtual)) reg.GPVirtual {
	numbers, words, shifts := build.YMM(), build.YMM(), build.YMM()
	build.VPSRLD(operand.U8(5), bits, numbers)
	fetch(numbers, words)
	build.VPANDN(t.low5, bits, shifts)
	build.VPSLLVD(shifts, words, words)
	return signs(words)
}

// gather loads the lanes that mask has, and clears the others and the mask.
func gather(set reg.Register, mask reg.VecVirtual) func(numbers, words reg.VecVirtual) {
	return func(numbers, words reg.VecVirtual) {
		build.VPXOR(words, words, words)
		build.VPGATHERDD(mask, operand.Mem{Base: set, Index: numbers, Scale: 4}, words)
	}
}

func (s selector) members() {
	emit.Function("selectMembersAVX2", "func(sel []uint32, values []int64, least int64, span uint64, set []uint64) int", multipleOf8)
	values, n := emit.Slice("values")
	set, r, t, ones := emit.Base("set"), loadRange(), bitTest{constant32(31)}, constant32(1<<32-1)
	s.body(n, func(i reg.Register) reg.GPVirtual {
		offsets, inside := r.test(emit.Element(values, i, 8))
		build.VPXOR(ones, inside, inside)
		return t.passing(lowHalves(offsets), gather(set, inside))
	})
}

func (s selector) codes() {
	emit.Function("selectCodesAVX2", "func(sel, codes []uint32, set []uint64) int", multipleOf8)
	codes, n := emit.Slice("codes")
	set, t, ones := emit.Base("set"), bitTest{constant32(31)}, constant32(1<<32-1)
	s.body(n, func(i reg.Register) reg.GPVirtual {
		bits, all := build.YMM(), build.YMM()
		build.VMOVDQU(emit.Element(codes, i, 4), bits)
		build.VMOVDQA(ones, all)
		return t.passing(bits, gather(set, all))
	})
}

func (s selector) fewCodes() {
	emit.Function("selectFewCodesAVX2", "func(sel, codes []uint32, set *[4]uint64) int", multipleOf8)
	codes, n := emit.Slice("codes")
	set, t := build.YMM(), bitTest{constant32(31)}
	build.VMOVDQU(operand.Mem{Base: emit.Word("set")}, set)
	s.body(n, func(i reg.Register) reg.GPVirtual {
		bits := build.YMM()
		build.VMOVDQU(emit.Element(codes, i, 4), bits)
		return t.passing(bits, func(numbers, words reg.VecVirtual) { build.VPERMD(set, numbers, words) })
	})
}

func extremes() {
	emit.Function("extremesAVX2", "func(values []int64, least, greatest *[8]int64)", multipleOf8+" It finds the extremes of each lane.")
	values, n := emit.Slice("values")
	var least, greatest [2]reg.VecVirtual
	for half := range 2 {
		least[half], greatest[half] = build.YMM(), build.YMM()
		build.VMOVDQU(operand.Mem{Base: values, Disp: 32 * half}, least[half])
		build.VMOVDQA(least[half], greatest[half])
	}
	emit.Loop(n, 8, func(i reg.Register) {
		for half := range 2 {
			x, better := build.YMM(), build.YMM()
			build.VMOVDQU(emit.Element(values, i, 8).Offset(32*half), x)
			build.VPCMPGTQ(x, least[half], better)
			build.VPBLENDVB(better, x, least[half], least[half])
			build.VPCMPGTQ(greatest[half], x, better)
			build.VPBLENDVB(better, x, greatest[half], greatest[half])
		}
	})
	toLeast, toGreatest := emit.Word("least"), emit.Word("greatest")
	for half := range 2 {
		build.VMOVDQU(least[half], operand.Mem{Base: toLeast, Disp: 32 * half})
		build.VMOVDQU(greatest[half], operand.Mem{Base: toGreatest, Disp: 32 * half})
	}
	emit.Leave()
}
