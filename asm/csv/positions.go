package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// lister generates a function that does what csv.positionsPortable does. block
// writes the positions of one mask and advances out; tail adds code that it jumps to.
func lister(name, more string, start func(offset Register) (block func(mask Mem, out Register), tail func())) {
	TEXT(name, NOSPLIT, "func(masks *uint64, blocks int, offset uint32, out *uint32"+more+") int")
	Pragma("noescape")
	masks, blocks, out := Load(Param("masks"), GP64()), Load(Param("blocks"), GP64()), Load(Param("out"), GP64())
	block, tail := start(Load(Param("offset"), GP32()))
	Label("block")
	block(Mem{Base: masks}, out)
	ADDQ(U8(8), masks)
	DECQ(blocks)
	JNZ(LabelRef("block"))
	SUBQ(Load(Param("out"), GP64()), out)
	SHRQ(U8(2), out)
	Store(out, ReturnIndex(0))
	VZEROUPPER()
	RET()
	tail()
}

// positionsAVX2 looks up 16 bits at a time, since it is the unaligned stores that take the time.
func positionsAVX2() {
	lister("positionsAVX2", ", table *[1 << 16]uint64", func(first Register) (func(Mem, Register), func()) {
		table, offset, step, halfStep := Load(Param("table"), GP64()), YMM(), YMM(), YMM()
		VMOVD(first, offset.AsX())
		VPBROADCASTD(offset.AsX(), offset)
		VPBROADCASTD(ConstData("sixteen", U32(16)), step)
		VPSRLD(U8(1), step, halfStep)
		write := func(bits, count GPVirtual, out Register, step VecVirtual) {
			positions := YMM()
			VPMOVZXBD(Mem{Base: table, Index: bits, Scale: 8}, positions)
			VPADDD(offset, positions, positions)
			VMOVDQU(positions, Mem{Base: out})
			LEAQ(Mem{Base: out, Index: count, Scale: 4}, out)
			VPADDD(step, offset, offset)
		}
		load := func(move func(from, to Op), from Mem) (bits, count GPVirtual) {
			bits, count = GP64(), GP64()
			move(from, bits.As32())
			POPCNTL(bits.As32(), count.As32())
			return bits, count
		}
		var mask Mem
		var out Register
		quarters := []string{"0", "1", "2", "3"}
		block := func(m Mem, o Register) {
			mask, out = m, o
			for i, quarter := range quarters {
				bits, count := load(MOVWLZX, mask.Offset(2*i))
				CMPL(count.As32(), U8(8))
				JA(LabelRef("crowded" + quarter))
				write(bits, count, out, step)
				Label("written" + quarter)
			}
		}
		return block, func() {
			for i, quarter := range quarters {
				Label("crowded" + quarter)
				for half := range 2 {
					bits, count := load(MOVBLZX, mask.Offset(2*i+half))
					write(bits, count, out, halfStep)
				}
				JMP(LabelRef("written" + quarter))
			}
		}
	})
}

func positionsAVX512() {
	lister("positionsAVX512", "", func(first Register) (func(Mem, Register), func()) {
		iota, offset, step := ZMM(), ZMM(), ZMM()
		positions := GLOBL("positions", RODATA|NOPTR)
		for i := range 8 {
			DATA(8*i, U64(0x0706050403020100+0x0808080808080808*uint64(i)))
		}
		VMOVDQU64(positions, iota)
		VMOVD(first, offset.AsX())
		VPBROADCASTD(offset.AsX(), offset)
		VPBROADCASTD(ConstData("blockBytes", U32(64)), step)
		return func(mask Mem, out Register) {
			selected, packed, wide, count := K(), ZMM(), ZMM(), GP64()
			KMOVQ(mask, selected)
			POPCNTQ(mask, count)
			VPCOMPRESSB_Z(iota, selected, packed)
			for quarter := range 4 {
				if quarter == 1 || quarter == 2 {
					CMPQ(count, U8(16*quarter))
					JBE(LabelRef("stored"))
				}
				if quarter > 0 {
					VALIGND(U8(4), packed, packed, packed)
				}
				VPMOVZXBD(packed.AsX(), wide)
				VPADDD(offset, wide, wide)
				VMOVDQU32(wide, Mem{Base: out, Disp: 64 * quarter})
			}
			Label("stored")
			LEAQ(Mem{Base: out, Index: count, Scale: 4}, out)
			VPADDD(step, offset, offset)
		}, func() {}
	})
}
