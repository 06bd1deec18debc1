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

func selectHolders() {
	const lanes, pageBytes = 32, 4096
	emit.Function("selectHoldersAVX2", "func(sel []uint32, texts []string, part string) int",
		"compares the first, middle and last byte of part at 32 places at once. It takes some texts, and a part that is not empty.")
	part, last := emit.Slice("part")
	middle := build.GP64()
	build.DECQ(last)
	build.MOVQ(last, middle)
	build.SHRQ(operand.U8(1), middle)
	places := []reg.Register{emit.Zero(), middle, last}
	var wanted []reg.VecVirtual
	for i, place := range places {
		wanted = append(wanted, build.YMM())
		build.VPBROADCASTB(emit.Element(part, place, 1), wanted[i])
	}
	sel, count := emit.Base("sel"), emit.Zero()
	header, n := emit.Slice("texts")
	emit.Loop(n, 1, func(row reg.Register) {
		text, left, end, found := build.GP64(), build.GP64(), build.GP64(), build.GP64()
		build.MOVQ(operand.Mem{Base: header}, text)
		build.MOVQ(operand.Mem{Base: header, Disp: 8}, left)
		build.ADDQ(operand.U8(16), header)
		build.LEAQ(operand.Mem{Base: text, Index: left, Scale: 1, Disp: -1}, end)
		build.SUBQ(last, left)
		build.JLE(operand.LabelRef("next"))
		build.MOVL(row.(reg.GPVirtual).As32(), emit.Element(sel, count, 4))
		build.Comment("The loads go past the text, which is safe only within its last page.")
		build.ANDQ(operand.U32(pageBytes-1), end)
		build.CMPQ(end, operand.U32(pageBytes-lanes))
		build.JGT(operand.LabelRef("keep"))
		build.Label("window")
		all, one := build.YMM(), build.YMM()
		build.VPCMPEQB(operand.Mem{Base: text}, wanted[0], all)
		for i, place := range places[1:] {
			build.VPCMPEQB(emit.Element(text, place, 1), wanted[1+i], one)
			build.VPAND(one, all, all)
		}
		build.VPMOVMSKB(all, found.As32())
		build.CMPQ(left, operand.U8(lanes))
		build.JLE(operand.LabelRef("tail"))
		build.ADDQ(operand.U8(lanes), text)
		build.SUBQ(operand.U8(lanes), left)
		build.TESTQ(found, found)
		build.JZ(operand.LabelRef("window"))
		build.Label("keep")
		build.INCQ(count)
		build.JMP(operand.LabelRef("next"))
		build.Label("tail")
		build.BZHIQ(left, found, found)
		build.NEGQ(found)
		build.ADCQ(operand.U8(0), count)
		build.Label("next")
	})
	build.Store(count, build.ReturnIndex(0))
	emit.Leave()
}
