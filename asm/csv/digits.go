package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"rfq/asm/emit"
)

// The layout of csv.spelling, and of csv.shape's choices.
const (
	leastAt = 16 * iota
	mostAt
	orderAt

	spellingShift = 6
	tooLong       = 17
	distanceBits  = 5
)

// digits generates what csv.shape.readPortable does, for four fields at a time.
// Each field is the 16 bytes up to its end, in one half of a vector.
func digits(name string, loose bool) {
	more := ", ignored, after int"
	if loose {
		more = ", choices *uint16, prefix int, point byte"
	}
	emit.Function(name, "func(spellings, text *byte, ends *uint32, stride int, out *int64, fours int"+more+") (odd bool)",
		"is shape.readPortable for one or more fours of fields.")
	spellings, text, ends := emit.Word("spellings"), emit.Word("text"), emit.Word("ends")
	stride, out, fours := emit.Word("stride"), emit.Word("out"), emit.Word("fours")
	longest, skipped := GP64(), GP64()
	MOVQ(U32(tooLong), longest)
	MOVQ(I32(-1), skipped)

	// choose turns a field's length into the number of its spelling.
	choose := func(_, _ GPVirtual, _ Mem) {}
	if loose {
		choices, prefix, points := emit.Word("choices"), emit.Word("prefix"), XMM()
		point, _ := Param("point").Resolve()
		VPBROADCASTB(point.Addr, points)
		INCQ(prefix)
		choose = func(length, end GPVirtual, window Mem) {
			found, x := XMM(), GP64()
			VPCMPEQB(window, points, found)
			VPMOVMSKB(found, x.As32())
			LZCNTL(x.As32(), x.As32())
			SHLL(U8(distanceBits), length.As32())
			LEAL(Mem{Base: length, Index: x, Scale: 1, Disp: -16}, length.As32())
			MOVL(Mem{Base: ends}, x.As32())
			ADDQ(prefix, x)
			CMPQ(x, end)
			CMOVQHI(end, x)
			MOVBLZX(Mem{Base: text, Index: x, Scale: 1}, x.As32())
			XORL(U8('-'), x.As32())
			CMPL(x.As32(), U8(1))
			ADCL(length.As32(), length.As32())
			MOVWLZX(Mem{Base: choices, Index: length, Scale: 2}, length.As32())
		}
	} else {
		SUBQ(emit.Word("ignored"), skipped)
		SUBQ(emit.Word("after"), text)
	}
	zero, allFit := emit.ZeroLanes(), YMM()
	VPCMPEQB(allFit, allFit, allFit)

	// A pair is two fields, one in each half of its vectors.
	type pair struct{ text, least, most, order VecVirtual }
	fill := func(p pair, upper bool) {
		load := func(from Mem, v VecVirtual) {
			if upper {
				VINSERTI128(U8(1), from, v, v)
			} else {
				VMOVDQU(from, v.AsX())
			}
		}
		end, length := GP64(), GP64()
		MOVL(Mem{Base: ends, Disp: 4}, end.As32())
		LEAL(Mem{Base: end, Index: skipped, Scale: 1}, length.As32())
		SUBL(Mem{Base: ends}, length.As32())
		CMPL(length.As32(), longest.As32())
		CMOVLHI(longest.As32(), length.As32())
		window := Mem{Base: text, Index: end, Scale: 1, Disp: -16}
		choose(length, end, window)
		LEAQ(Mem{Base: ends, Index: stride, Scale: 4}, ends)
		SHLL(U8(spellingShift), length.As32())
		spelling := Mem{Base: spellings, Index: length, Scale: 1}
		load(window, p.text)
		load(spelling.Offset(leastAt), p.least)
		load(spelling.Offset(mostAt), p.most)
		load(spelling.Offset(orderAt), p.order)
	}
	// read returns groups of four digits, the bytes that do not fit, and the minus signs.
	read := func(p pair) (groups, misfits, signs VecVirtual) {
		if loose {
			signs = apply(VPCMPEQB, lanes('-'*0x0101010101010101), p.least)
		}
		VPSUBUSB(p.text, p.least, p.least)
		VPSUBUSB(p.most, p.text, p.most)
		VPOR(p.least, p.most, p.most)
		VPAND(lanes(0x0f0f0f0f0f0f0f0f), p.text, p.text)
		VPSHUFB(p.order, p.text, p.text)
		VPMADDUBSW(lanes(0x010a010a010a010a), p.text, p.text)
		VPMADDWD(lanes(0x0001006400010064), p.text, p.text)
		return p.text, p.most, signs
	}
	// Signed saturation keeps a word that is not zero from becoming zero.
	allZero := func(first, second VecVirtual) VecVirtual {
		return apply(VPCMPEQQ, zero, apply(VPACKSSWB, second, first))
	}

	Label("four")
	pairs := [2]pair{{YMM(), YMM(), YMM(), YMM()}, {YMM(), YMM(), YMM(), YMM()}}
	for i := range 4 { // packing the pairs puts the fields back in order
		fill(pairs[i%2], i >= 2)
	}
	values, misfits, signs := read(pairs[0])
	moreValues, moreMisfits, moreSigns := read(pairs[1])
	VPACKUSDW(moreValues, values, values)
	VPMADDWD(lanes(0x0001271000012710), values, values)
	VPADDQ(apply(VPMULUDQ, lanes(1e8), values), apply(VPSRLQ, U8(32), values), values)
	if loose {
		positive := allZero(signs, moreSigns)
		VPSUBQ(apply3(VPXOR, positive, values), positive, values)
	}
	fits := allZero(misfits, moreMisfits)
	VPAND(fits, allFit, allFit)
	VMOVDQU(orMisfit(values, fits), Mem{Base: out})
	ADDQ(U8(32), out)
	DECQ(fours)
	JNZ(LabelRef("four"))
	returnOdd(allFit)
}

// orMisfit returns the values that fit, and csv.misfit for the others.
func orMisfit(values, fits VecVirtual) VecVirtual {
	result, misfits := YMM(), YMM()
	VMOVDQU(lanes(1<<63), misfits)
	VBLENDVPD(fits, values, misfits, result)
	return result
}

// returnOdd returns whether any byte of allFit is clear.
func returnOdd(allFit VecVirtual) {
	mask, odd := signBits(allFit), GP8()
	INCL(mask.As32())
	SETNE(odd)
	Store(odd, Return("odd"))
	emit.Leave()
}
