package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"rfq/asm/emit"
)

// Offsets of the fields of csv.marker.
const (
	separatorAt = 8 * iota
	quoteAt
	insideAt
	afterBoundAt
	afterQuoteAt
	afterReturnAt
	linesAt
	irregularAt
	doubledAt
	highAt
	quotesAt

	windowBlocks = 128
	endsAt       = quotesAt + 8*windowBlocks
	lineEndsAt   = endsAt + 8*windowBlocks
	quotedAt     = lineEndsAt + 8*windowBlocks
)

var lineEndBytes Mem

// classifyAVX2 generates what csv.marker.classifyPortable does.
func classifyAVX2() {
	emit.Function("classifyAVX2", "func(state *uint64, text *byte, groups int)",
		"is marker.classifyPortable for one or more groups.")
	state, text := Mem{Base: emit.Word("state")}, Mem{Base: emit.Word("text")}
	groups, masks, high := emit.Word("groups"), Mem{Base: copyOf(state.Base)}, emit.Zero()
	var sought [4]VecVirtual
	for i, source := range []Mem{state.Offset(separatorAt), state.Offset(quoteAt), lineEndBytes, lineEndBytes.Offset(1)} {
		sought[i] = YMM()
		VPBROADCASTB(source, sought[i])
	}
	Label("group")
	all := emit.ZeroLanes()
	for half := range 8 {
		bytes := YMM()
		VMOVDQU(text.Offset(32*half), bytes)
		VPOR(bytes, all, all)
		var found [4]VecVirtual
		for i := range found {
			found[i] = apply(VPCMPEQB, sought[i], bytes)
		}
		store := func(v VecVirtual, at int) { MOVL(signBits(v).As32(), masks.Offset(at+4*half)) }
		store(found[1], quotesAt)
		store(apply3(VPOR, found[0], found[2]), endsAt)
		store(apply3(VPOR, found[3], found[2]), lineEndsAt)
	}
	NEGQ(signBits(all))
	ADCQ(high, high)
	ADDQ(U32(256), text.Base)
	ADDQ(U8(32), masks.Base)
	DECQ(groups)
	JNZ(LabelRef("group"))
	MOVQ(high, state.Offset(highAt))
	emit.Leave()
}

// resolve generates what csv.marker.resolvePortable does, for four blocks at a time.
func resolve() {
	emit.Function("resolveAVX2", "func(state *uint64, fours int)",
		"is marker.resolvePortable for one or more fours of blocks.")
	state := Mem{Base: emit.Word("state")}
	fours, masks, lines := emit.Word("fours"), Mem{Base: copyOf(state.Base)}, copyOf(state.Offset(linesAt))
	carriesAt := []int{insideAt, afterBoundAt, afterQuoteAt, afterReturnAt}
	carries := map[int]VecVirtual{}
	for _, at := range carriesAt {
		carries[at] = YMM()
		VPBROADCASTQ(state.Offset(at), carries[at])
	}
	zero, irregular, doubled := emit.ZeroLanes(), emit.ZeroLanes(), emit.ZeroLanes()
	without := func(a, b VecVirtual) VecVirtual { return apply3(VPANDN, a, b) }
	// follow returns the bytes that come after those of mask. The carry is in the first lane.
	follow := func(mask VecVirtual, carryAt int) VecVirtual {
		rotated, first := apply(VPERMQ, U8(0b10_01_00_11), apply(VPSRLQ, U8(63), mask)), YMM()
		VPBLENDD(U8(0b11), carries[carryAt], rotated, first)
		VMOVDQA(rotated, carries[carryAt])
		return apply3(VPOR, first, apply(VPADDQ, mask, mask))
	}

	load := func(at int) VecVirtual {
		v := YMM()
		VMOVDQU(masks.Offset(at), v)
		return v
	}
	repeat := func(label string) {
		ADDQ(U8(32), masks.Base)
		DECQ(fours)
		JNZ(LabelRef(label))
	}

	Label("parity")
	Comment("The running parity of the quotes: in each block, then across blocks.")
	inside := load(quotesAt)
	for shift := uint8(1); shift < 64; shift *= 2 {
		inside = apply3(VPXOR, apply(VPSLLQ, U8(shift), inside), inside)
	}
	own := apply(VPCMPGTQ, inside, zero)
	running := apply3(VPXOR, apply3(VPSLLDQ, U8(8), own), own)
	lower := apply(VPERMQ, U8(0b01_01_01_01), running)
	VPBLENDD(U8(0b1111), zero, lower, lower)
	VPXOR(lower, running, running)
	VPXOR(apply3(VPXOR, own, carries[insideAt]), inside, inside)
	VPXOR(running, inside, inside)
	VPXOR(apply(VPERMQ, U8(0xff), running), carries[insideAt], carries[insideAt])
	VMOVDQU(inside, masks.Offset(quotedAt))
	repeat("parity")

	MOVQ(state.Base, masks.Base)
	Load(Param("fours"), fours)
	Label("checks")
	quotes, inside := load(quotesAt), load(quotedAt)
	ends, lineEnds := apply3(VPANDN, masks.Offset(endsAt), inside), apply3(VPANDN, masks.Offset(lineEndsAt), inside)
	newlines := apply3(VPAND, ends, lineEnds)
	VMOVDQU(ends, masks.Offset(endsAt))
	VMOVDQU(newlines, masks.Offset(lineEndsAt))
	VPOR(without(follow(without(lineEnds, ends), afterReturnAt), newlines), irregular, irregular)
	bounds := apply3(VPOR, apply3(VPOR, inside, quotes), apply3(VPOR, ends, lineEnds))
	afterQuote := follow(quotes, afterQuoteAt)
	VPOR(without(afterQuote, bounds), irregular, irregular)
	VPOR(without(quotes, follow(bounds, afterBoundAt)), irregular, irregular)
	VPOR(apply3(VPAND, afterQuote, apply3(VPAND, quotes, inside)), doubled, doubled)
	for i := range 4 {
		count := GP64()
		POPCNTQ(masks.Offset(lineEndsAt+8*i), count)
		ADDQ(count, lines)
	}
	repeat("checks")

	MOVQ(lines, state.Offset(linesAt))
	for _, at := range carriesAt {
		VMOVQ(carries[at].AsX(), state.Offset(at))
	}
	flag := func(v VecVirtual, at int) {
		set := signBits(apply(VPCMPEQQ, zero, v))
		NOTL(set.As32())
		ORQ(set, state.Offset(at))
	}
	flag(irregular, irregularAt)
	flag(doubled, doubledAt)
	emit.Leave()
}
