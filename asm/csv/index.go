package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// Offsets of the fields of csv.marker.
const (
	separatorAt = 8 * iota
	quoteAt
	offsetAt
	insideAt
	afterEndAt
	afterClosingAt
	afterReturnAt
	linesAt
	irregularAt
	doubledAt
	highAt
)

// The bytes that the index looks for.
const (
	separator = iota
	quote
	newline
	carriageReturn
	byteKinds
)

// instructionSet is the parts of the loop that differ between AVX2 and AVX-512.
type instructionSet interface {
	start(state Mem)
	load(text Mem)
	// find returns a bit for each of the 64 loaded bytes that is of the given kind.
	find(kind int) GPVirtual
	// store writes the positions of the bits of mask to out. It may destroy mask.
	store(mask, count, out GPVirtual)
	// high returns a word that is not zero if a loaded byte was not ASCII.
	high() GPVirtual
}

// index generates what csv.marker.markPortable does.
func index(name string, set instructionSet) {
	TEXT(name, NOSPLIT, "func(state *uint64, text *byte, blocks int, out *uint32) int")
	Pragma("noescape")
	state := Mem{Base: Load(Param("state"), GP64())}
	text, blocks, out := GP64(), GP64(), GP64()
	Load(Param("text"), text)
	Load(Param("blocks"), blocks)
	Load(Param("out"), out)
	set.start(state)
	ones := XMM()
	VPCMPEQB(ones, ones, ones)

	// follow returns the bytes that come after those of mask.
	follow := func(mask GPVirtual, carryAt int) GPVirtual {
		after := copyOf(state.Offset(carryAt))
		LEAQ(Mem{Base: after, Index: mask, Scale: 2}, after)
		SHRQ(U8(63), mask)
		MOVQ(mask, state.Offset(carryAt))
		return after
	}

	pending, lines := GP64(), copyOf(state.Offset(linesAt))
	loadPending := func() {
		MOVQ(state.Offset(insideAt), pending)
		ORQ(state.Offset(afterClosingAt), pending)
		ORQ(state.Offset(afterReturnAt), pending)
	}
	countLines := func(newlines GPVirtual) {
		count := GP64()
		POPCNTQ(newlines, count)
		ADDQ(count, lines)
	}

	loadPending()
	Label("block")
	set.load(Mem{Base: text})
	ends := GP64()
	Comment("Most blocks have no quote or carriage return, and none pending.")
	quotes, returns := set.find(quote), set.find(carriageReturn)
	special := copyOf(quotes)
	ORQ(returns, special)
	ORQ(pending, special)
	JNZ(LabelRef("special"))
	MOVQ(set.find(newline), ends)
	countLines(ends)
	ORQ(set.find(separator), ends)
	last := copyOf(ends)
	SHRQ(U8(63), last)
	MOVQ(last, state.Offset(afterEndAt))
	JMP(LabelRef("found"))

	Label("special")
	Comment("A carry-less product with all ones is the running parity of the quotes.")
	parity, inside := XMM(), GP64()
	VMOVQ(quotes, parity)
	VPCLMULQDQ(U8(0), ones, parity, parity)
	VMOVQ(parity, inside)
	XORQ(state.Offset(insideAt), inside)
	carry := copyOf(inside)
	SARQ(U8(63), carry)
	MOVQ(carry, state.Offset(insideAt))

	ANDNQ(set.find(newline), inside, ends)
	countLines(ends)
	Comment("A carriage return comes before a line feed.")
	ANDNQ(returns, inside, returns)
	irregular := without(follow(copyOf(returns), afterReturnAt), ends)
	ORQ(without(set.find(separator), inside), ends)
	Comment("A closing quote comes before a field's end or a quote.")
	afterClosing := follow(without(quotes, inside), afterClosingAt)
	ORQ(ends, returns)
	ORQ(quotes, returns)
	ORQ(without(afterClosing, returns), irregular)
	Comment("An opening quote comes after a field's end or a closing quote.")
	ANDQ(inside, quotes)
	misplaced := without(quotes, follow(copyOf(ends), afterEndAt))
	ORQ(without(misplaced, afterClosing), irregular)
	ORQ(irregular, state.Offset(irregularAt))
	ANDQ(quotes, afterClosing)
	ORQ(afterClosing, state.Offset(doubledAt))

	loadPending()

	Label("found")
	count := GP64()
	POPCNTQ(ends, count)
	set.store(ends, count, out)
	LEAQ(Mem{Base: out, Index: count, Scale: 4}, out)
	ADDQ(U8(64), text)
	DECQ(blocks)
	JNZ(LabelRef("block"))

	MOVQ(lines, state.Offset(linesAt))
	ORQ(set.high(), state.Offset(highAt))
	SUBQ(Load(Param("out"), GP64()), out)
	SHRQ(U8(2), out)
	Store(out, ReturnIndex(0))
	VZEROUPPER()
	RET()
}

func broadcastKinds(state Mem, vector func() VecVirtual) (kinds [byteKinds]VecVirtual) {
	lineEnds := ConstData("lineEnds"+[]string{"Y", "Z"}[vector().Size()/64], String("\n\r"))
	for kind, source := range []Mem{state.Offset(separatorAt), state.Offset(quoteAt), lineEnds, lineEnds.Offset(1)} {
		kinds[kind] = vector()
		VPBROADCASTB(source, kinds[kind])
	}
	return kinds
}

type avx2 struct {
	kinds       [byteKinds]VecVirtual
	low, up, or VecVirtual
	offset      GPVirtual
}

func (s *avx2) start(state Mem) {
	s.kinds, s.low, s.up, s.or = broadcastKinds(state, YMM), YMM(), YMM(), YMM()
	s.offset = copyOf(state.Offset(offsetAt))
	VPXOR(s.or, s.or, s.or)
}

func (s *avx2) load(text Mem) {
	VMOVDQU(text, s.low)
	VMOVDQU(text.Offset(32), s.up)
	VPOR(s.low, s.or, s.or)
	VPOR(s.up, s.or, s.or)
}

func (s *avx2) find(kind int) GPVirtual {
	equal, low, up := YMM(), GP64(), GP64()
	VPCMPEQB(s.kinds[kind], s.low, equal)
	VPMOVMSKB(equal, low.As32())
	VPCMPEQB(s.kinds[kind], s.up, equal)
	VPMOVMSKB(equal, up.As32())
	SHLQ(U8(32), up)
	ORQ(up, low)
	return low
}

func (s *avx2) store(mask, count, out GPVirtual) {
	Comment("Positions are written in runs, needed or not, so that few branches depend on the text.")
	written := 0
	for _, upTo := range []int{6, 14, 24, 40, 64} {
		for ; written < upTo; written++ {
			position := GP64()
			TZCNTQ(mask, position)
			BLSRQ(mask, mask)
			ADDL(s.offset.As32(), position.As32())
			MOVL(position.As32(), Mem{Base: out, Disp: 4 * written})
		}
		if upTo < 64 {
			CMPQ(count, U8(upTo))
			JBE(LabelRef("stored"))
		}
	}
	Label("stored")
	ADDQ(U8(64), s.offset)
}

func (s *avx2) high() GPVirtual {
	mask := GP64()
	VPMOVMSKB(s.or, mask.As32())
	return mask
}

type avx512 struct {
	kinds                        [byteKinds]VecVirtual
	text, or, iota, offset, step VecVirtual
}

func (s *avx512) start(state Mem) {
	s.kinds, s.text, s.or, s.iota, s.offset, s.step = broadcastKinds(state, ZMM), ZMM(), ZMM(), ZMM(), ZMM(), ZMM()
	positions := GLOBL("positions", RODATA|NOPTR)
	for i := range 8 {
		DATA(8*i, U64(0x0706050403020100+0x0808080808080808*uint64(i)))
	}
	VMOVDQU64(positions, s.iota)
	VPBROADCASTD(state.Offset(offsetAt), s.offset)
	VPBROADCASTD(ConstData("blockBytes", U32(64)), s.step)
	VPXORQ(s.or, s.or, s.or)
}

func (s *avx512) load(text Mem) {
	VMOVDQU64(text, s.text)
	VPORQ(s.text, s.or, s.or)
}

func (s *avx512) find(kind int) GPVirtual {
	equal, mask := K(), GP64()
	VPCMPEQB(s.kinds[kind], s.text, equal)
	KMOVQ(equal, mask)
	return mask
}

func (s *avx512) store(mask, count, out GPVirtual) {
	selected, packed, wide := K(), ZMM(), ZMM()
	KMOVQ(mask, selected)
	VPCOMPRESSB_Z(s.iota, selected, packed)
	for quarter := range 4 {
		if quarter == 1 || quarter == 2 {
			CMPQ(count, U8(16*quarter))
			JBE(LabelRef("stored"))
		}
		if quarter > 0 {
			VALIGND(U8(4), packed, packed, packed)
		}
		VPMOVZXBD(packed.AsX(), wide)
		VPADDD(s.offset, wide, wide)
		VMOVDQU32(wide, Mem{Base: out, Disp: 64 * quarter})
	}
	Label("stored")
	VPADDD(s.step, s.offset, s.offset)
}

func (s *avx512) high() GPVirtual {
	signs, mask := K(), GP64()
	VPMOVB2M(s.or, signs)
	KMOVQ(signs, mask)
	return mask
}
