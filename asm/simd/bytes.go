package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"rfq/asm/emit"
)

func findBytes() {
	bitOfHighHalf := build.ConstData("highHalfBits", operand.String("\x01\x02\x04\x08\x10\x20\x40\x80"))
	lowHalves := build.ConstData("lowHalves", operand.U32(0x0f0f0f0f))
	emit.Function("findBytesAVX2", "func(text string, byLowHalf *[16]uint8) (found, high bool)",
		"looks for ASCII bytes of a set, and for any others, in at least 16 bytes.")
	text, last := emit.Slice("text")
	set, bits, mask, found, seen := build.XMM(), build.XMM(), build.XMM(), build.XMM(), build.XMM()
	build.VMOVDQU(operand.Mem{Base: emit.Word("byLowHalf")}, set)
	build.VMOVQ(bitOfHighHalf, bits)
	build.VPBROADCASTD(lowHalves, mask)
	build.VPXOR(found, found, found)
	build.VPXOR(seen, seen, seen)
	test := func(at reg.Register) {
		bytes, high := build.XMM(), build.XMM()
		build.VMOVDQU(emit.Element(text, at, 1), bytes)
		build.VPOR(bytes, seen, seen)
		build.VPSRLW(operand.U8(4), bytes, high)
		build.VPAND(mask, high, high)
		build.VPSHUFB(high, bits, high)
		build.VPSHUFB(bytes, set, bytes)
		build.VPAND(high, bytes, bytes)
		build.VPOR(bytes, found, found)
	}
	build.SUBQ(operand.U8(16), last)
	emit.Loop(last, 16, test)
	test(last)
	flag, signs := build.GP8(), build.GP32()
	build.VPTEST(found, found)
	build.SETNE(flag)
	build.Store(flag, build.Return("found"))
	build.VPMOVMSKB(seen, signs)
	build.TESTL(signs, signs)
	build.SETNE(flag)
	build.Store(flag, build.Return("high"))
	build.RET()
}
