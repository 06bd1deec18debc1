// Command parquet generates the vector kernels of reader/parquet/decode.
package main

//go:generate go run . -pkg decode -out ../../reader/parquet/decode/avx2_amd64.s -stubs ../../reader/parquet/decode/avx2_amd64.go

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!purego")
	fill()
	greatest()
	widen()
	spread()
	build.Generate()
}

func function(name, signature, doc string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Doc(name + " " + doc)
	build.Pragma("noescape")
}

func slice(name string) (base, length reg.Register) {
	return build.Load(build.Param(name).Base(), build.GP64()), build.Load(build.Param(name).Len(), build.GP64())
}

func element(base, i reg.Register, size uint8) operand.Mem {
	return operand.Mem{Base: base, Index: i, Scale: size}
}

func zero() reg.GPVirtual {
	r := build.GP64()
	build.XORQ(r, r)
	return r
}

func broadcast(param string) reg.VecVirtual {
	lanes := build.YMM()
	build.VMOVD(build.Load(build.Param(param), build.GP32()), lanes.AsX())
	build.VPBROADCASTD(lanes.AsX(), lanes)
	return lanes
}

// loop runs body for i = 0, step, ... below n, and at least once.
func loop(n reg.Register, step uint8, body func(i reg.Register)) {
	i := zero()
	build.Label("loop")
	body(i)
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, n)
	build.JL(operand.LabelRef("loop"))
}

func leave() {
	build.VZEROUPPER()
	build.RET()
}

func fill() {
	function("fillAVX2", "func(dst []uint32, value uint32)", "fills at least 8 elements.")
	dst, n := slice("dst")
	value := broadcast("value")
	build.SUBQ(operand.U8(8), n)
	build.VMOVDQU(value, element(dst, n, 4))
	loop(n, 8, func(i reg.Register) { build.VMOVDQU(value, element(dst, i, 4)) })
	leave()
}

func greatest() {
	function("greatestAVX2", "func(codes []uint32) uint32", "takes a positive multiple of 16 codes.")
	codes, n := slice("codes")
	even, odd := build.YMM(), build.YMM()
	build.VPXOR(even, even, even)
	build.VPXOR(odd, odd, odd)
	loop(n, 16, func(i reg.Register) {
		build.VPMAXUD(element(codes, i, 4), even, even)
		build.VPMAXUD(element(codes, i, 4).Offset(32), odd, odd)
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
	leave()
}

func widen() {
	function("widenAVX2", "func(dst []int64, src []int32)", "takes a positive multiple of 8 elements.")
	dst, n := slice("dst")
	src := build.Load(build.Param("src").Base(), build.GP64())
	loop(n, 8, func(i reg.Register) {
		for half := range 2 {
			wide := build.YMM()
			build.VPMOVSXDQ(element(src, i, 4).Offset(16*half), wide)
			build.VMOVDQU(wide, element(dst, i, 8).Offset(32*half))
		}
	})
	leave()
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
	function("spreadAVX2", "func(dst, src []uint32, present []byte, null uint32) (done, used int)",
		"fills 8 elements for each byte of present, while src has 8 more.")
	dst := build.Load(build.Param("dst").Base(), build.GP64())
	src, last := slice("src")
	present, groups := slice("present")
	null, table, group, used := broadcast("null"), build.GP64(), zero(), zero()
	build.LEAQ(lanesOf, table)
	build.SUBQ(operand.U8(8), last)

	build.Label("loop")
	build.CMPQ(group, groups)
	build.JGE(operand.LabelRef("done"))
	build.CMPQ(used, last)
	build.JG(operand.LabelRef("done"))
	bits, lanes, values := build.GP64(), build.YMM(), build.YMM()
	build.MOVBQZX(element(present, group, 1), bits)
	build.VPMOVSXBD(element(table, bits, 8), lanes)
	build.VPERMD(element(src, used, 4), lanes, values)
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
	leave()
}
