// Command parquet generates the vector kernels of reader/parquet/decode.
package main

//go:generate go run . -pkg decode -out ../../reader/parquet/decode/avx2_amd64.s -stubs ../../reader/parquet/decode/avx2_amd64.go

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"rfq/asm/emit"
)

func main() {
	build.ConstraintExpr("!purego")
	fill()
	greatest()
	widen()
	spread()
	build.Generate()
}

func broadcast(param string) reg.VecVirtual {
	return emit.Broadcast32(build.Load(build.Param(param), build.GP32()))
}

func fill() {
	emit.Function("fillAVX2", "func(dst []uint32, value uint32)", "fills at least 8 elements.")
	dst, n := emit.Slice("dst")
	value := broadcast("value")
	build.SUBQ(operand.U8(8), n)
	build.VMOVDQU(value, emit.Element(dst, n, 4))
	emit.Loop(n, 8, func(i reg.Register) { build.VMOVDQU(value, emit.Element(dst, i, 4)) })
	emit.Leave()
}

func greatest() {
	emit.Function("greatestAVX2", "func(codes []uint32) uint32", "takes a positive multiple of 16 codes.")
	codes, n := emit.Slice("codes")
	even, odd := emit.ZeroLanes(), emit.ZeroLanes()
	emit.Loop(n, 16, func(i reg.Register) {
		build.VPMAXUD(emit.Element(codes, i, 4), even, even)
		build.VPMAXUD(emit.Element(codes, i, 4).Offset(32), odd, odd)
	})
	build.VPMAXUD(odd, even, even)
	most, other := even.AsX(), odd.AsX()
	build.VEXTRACTI128(operand.U8(1), even, other)
	build.VPMAXUD(other, most, most)
	for _, bytes := range []uint8{8, 4} {
		build.VPSRLDQ(operand.U8(bytes), most, other)
		build.VPMAXUD(other, most, most)
	}
	result := build.GP32()
	build.VMOVD(most, result)
	build.Store(result, build.ReturnIndex(0))
	emit.Leave()
}

func widen() {
	emit.Function("widenAVX2", "func(dst []int64, src []int32)", "takes a positive multiple of 8 elements.")
	dst, n := emit.Slice("dst")
	src := emit.Base("src")
	emit.Loop(n, 8, func(i reg.Register) {
		for half := range 2 {
			wide := build.YMM()
			build.VPMOVSXDQ(emit.Element(src, i, 4).Offset(16*half), wide)
			build.VMOVDQU(wide, emit.Element(dst, i, 8).Offset(32*half))
		}
	})
	emit.Leave()
}

// spreadTable has, for each byte of presence bits, a byte for each lane: which
// of the next values it takes, or a sign bit if none.
func spreadTable() operand.Mem {
	table := build.GLOBL("spreadLanes", build.RODATA|build.NOPTR)
	for present := range 256 {
		var lanes, next uint64
		for lane := range 8 {
			if present>>lane&1 == 0 {
				lanes |= 0x80 << (8 * lane)
				continue
			}
			lanes |= next << (8 * lane)
			next++
		}
		build.DATA(8*present, operand.U64(lanes))
	}
	return table
}

func spread() {
	lanesOf := spreadTable()
	emit.Function("spreadAVX2", "func(dst, src []uint32, present []byte, null uint32) (done, used int)",
		"fills 8 elements for each byte of present, while src has 8 more.")
	dst := emit.Base("dst")
	src, last := emit.Slice("src")
	present, groups := emit.Slice("present")
	null, table, group, used := broadcast("null"), build.GP64(), emit.Zero(), emit.Zero()
	build.LEAQ(lanesOf, table)
	build.SUBQ(operand.U8(8), last)

	build.Label("loop")
	build.CMPQ(group, groups)
	build.JGE(operand.LabelRef("done"))
	build.CMPQ(used, last)
	build.JG(operand.LabelRef("done"))
	bits, lanes, values := build.GP64(), build.YMM(), build.YMM()
	build.MOVBQZX(emit.Element(present, group, 1), bits)
	build.VPMOVSXBD(emit.Element(table, bits, 8), lanes)
	build.VPERMD(emit.Element(src, used, 4), lanes, values)
	build.VBLENDVPS(lanes, null, values, values)
	build.VMOVDQU(values, operand.Mem{Base: dst})
	build.POPCNTQ(bits, bits)
	build.ADDQ(bits, used)
	build.ADDQ(operand.U8(32), dst)
	build.INCQ(group)
	build.JMP(operand.LabelRef("loop"))

	build.Label("done")
	build.SHLQ(operand.U8(3), group)
	build.Store(group, build.Return("done"))
	build.Store(used, build.Return("used"))
	emit.Leave()
}
