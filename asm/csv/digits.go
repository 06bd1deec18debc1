package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// The layout of csv.shape.
const (
	patternAt = 16 * iota
	greatestAt
	orderAt
	byLengthAt

	tooLong     = 17
	lengthShift = 5 // an entry of byLength is 32 bytes: keep, then least
)

// digits generates what csv.shape.readPortable does, for four fields at a time.
// Each field is the 16 bytes up to its end, in one half of a vector.
func digits() {
	TEXT("digitsAVX2", NOSPLIT, "func(shape *byte, text *byte, ends *uint32, stride int, out *int64, fours int) (odd bool)")
	Pragma("noescape")
	shape := Load(Param("shape"), GP64())
	text := Load(Param("text"), GP64())
	ends := Load(Param("ends"), GP64())
	stride := Load(Param("stride"), GP64())
	out := Load(Param("out"), GP64())
	fours := Load(Param("fours"), GP64())
	longest := GP64()
	MOVQ(U32(tooLong+1), longest)

	fromShape := func(at int) VecVirtual {
		v := YMM()
		VBROADCASTI128(Mem{Base: shape, Disp: at}, v)
		return v
	}
	constant := func(name string, word uint64) VecVirtual {
		v := YMM()
		VPBROADCASTQ(ConstData(name, U64(word)), v)
		return v
	}
	pattern, greatest, order := fromShape(patternAt), fromShape(greatestAt), fromShape(orderAt)
	tens := constant("tens", 0x010a010a010a010a)
	hundreds := constant("hundreds", 0x0001006400010064)
	myriads := constant("myriads", 0x0001271000012710)
	allFit := YMM()
	VPCMPEQB(allFit, allFit, allFit)

	// pair reads two fields into groups of four digits, and the bytes that do not fit the shape.
	pair := func() (groups, misfits VecVirtual) {
		groups, misfits = YMM(), YMM()
		keep, least := YMM(), YMM()
		for half := range 2 {
			end, span := GP64(), GP64()
			MOVL(Mem{Base: ends, Disp: 4}, end.As32())
			MOVL(end.As32(), span.As32())
			SUBL(Mem{Base: ends}, span.As32()) // the length, plus one
			LEAQ(Mem{Base: ends, Index: stride, Scale: 4}, ends)
			CMPQ(span, longest)
			CMOVQHI(longest, span)
			SHLQ(U8(lengthShift), span)
			entry := Mem{Base: shape, Index: span, Scale: 1, Disp: byLengthAt - 1<<lengthShift}
			sources := []Mem{{Base: text, Index: end, Scale: 1, Disp: -16}, entry, entry.Offset(16)}
			for i, v := range []VecVirtual{groups, keep, least} {
				if half == 0 {
					VMOVDQU(sources[i], v.AsX())
				} else {
					VINSERTI128(U8(1), sources[i], v, v)
				}
			}
		}
		VPXOR(pattern, groups, groups)
		VPAND(keep, groups, groups)
		VPSUBUSB(groups, least, least)
		VPSUBUSB(greatest, groups, misfits)
		VPOR(least, misfits, misfits)
		VPSHUFB(order, groups, groups)
		VPMADDUBSW(tens, groups, groups)
		VPMADDWD(hundreds, groups, groups)
		return groups, misfits
	}

	Label("four")
	values, misfits := pair()
	moreValues, moreMisfits := pair()
	VPACKUSDW(moreValues, values, values)
	VPMADDWD(myriads, values, values)
	upper := moreValues
	VPBROADCASTQ(ConstData("eightPlaces", U64(1e8)), upper)
	VPMULUDQ(upper, values, upper)
	VPSRLQ(U8(32), values, values)
	VPADDQ(upper, values, values)
	Comment("Signed saturation keeps a word that is not zero from becoming zero.")
	VPACKSSWB(moreMisfits, misfits, misfits)
	zero := moreMisfits
	VPXOR(zero, zero, zero)
	VPCMPEQQ(zero, misfits, misfits)
	VPAND(misfits, allFit, allFit)
	VPCMPEQQ(zero, misfits, misfits)
	VPOR(misfits, values, values)
	VPERMQ(U8(0b11_01_10_00), values, values)
	VMOVDQU(values, Mem{Base: out})
	ADDQ(U8(32), out)
	DECQ(fours)
	JNZ(LabelRef("four"))
	returnOdd(allFit)
}

// returnOdd returns whether any byte of allFit is clear.
func returnOdd(allFit VecVirtual) {
	mask, odd := GP32(), GP8()
	VPMOVMSKB(allFit, mask)
	INCL(mask)
	SETNE(odd)
	Store(odd, Return("odd"))
	VZEROUPPER()
	RET()
}
