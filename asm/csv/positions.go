package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"rfq/asm/emit"
)

// positionsAVX2 generates what csv.positionsPortable does. It looks up 16 bits at
// a time, since it is the unaligned stores that take the time.
func positionsAVX2() {
	emit.Function("positionsAVX2", "func(masks *uint64, blocks int, offset uint32, out *uint32, table *[1 << 16]uint64) int",
		"is positionsPortable for one or more blocks.")
	mask, blocks, out := Mem{Base: emit.Word("masks")}, emit.Word("blocks"), emit.Word("out")
	table, offset, step, halfStep := emit.Word("table"), emit.Broadcast32(Load(Param("offset"), GP32())), YMM(), YMM()
	VPBROADCASTD(ConstData("sixteen", U32(16)), step)
	VPSRLD(U8(1), step, halfStep)
	load := func(move func(from, to Op), from Mem) (bits, count GPVirtual) {
		bits, count = GP64(), GP64()
		move(from, bits.As32())
		POPCNTL(bits.As32(), count.As32())
		return bits, count
	}
	write := func(bits, count GPVirtual, step VecVirtual) {
		positions := YMM()
		VPMOVZXBD(Mem{Base: table, Index: bits, Scale: 8}, positions)
		VPADDD(offset, positions, positions)
		VMOVDQU(positions, Mem{Base: out})
		LEAQ(Mem{Base: out, Index: count, Scale: 4}, out)
		VPADDD(step, offset, offset)
	}
	quarters := []string{"0", "1", "2", "3"}

	Label("block")
	for i, quarter := range quarters {
		bits, count := load(MOVWLZX, mask.Offset(2*i))
		CMPL(count.As32(), U8(8))
		JA(LabelRef("crowded" + quarter))
		write(bits, count, step)
		Label("written" + quarter)
	}
	ADDQ(U8(8), mask.Base)
	DECQ(blocks)
	JNZ(LabelRef("block"))
	SUBQ(emit.Word("out"), out)
	SHRQ(U8(2), out)
	Store(out, ReturnIndex(0))
	emit.Leave()

	for i, quarter := range quarters {
		Label("crowded" + quarter)
		for half := range 2 {
			bits, count := load(MOVBLZX, mask.Offset(2*i+half))
			write(bits, count, halfStep)
		}
		JMP(LabelRef("written" + quarter))
	}
}
