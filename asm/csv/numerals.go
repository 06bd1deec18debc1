package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"rfq/asm/emit"
)

// The limits of csv.numeral.
const numeralDigits, numeralHighest = 24, 922

// numerals generates what csv.fields.numeralsPortable does. A field is the 32 bytes up to its end.
func numerals() {
	tails := GLOBL("tails", RODATA|NOPTR) // from byte n on, a mask for the last n of 32 bytes
	for i := range 8 {
		DATA(8*i, U64(-uint64(i/4)))
	}
	emit.Function("numeralsAVX2", "func(text *byte, ends *uint32, stride int, rows []uint32, quote, point byte, out *uint64)",
		"is fields.numeralsPortable for one or more fields with no padding.")
	text, ends, out, masks := emit.Word("text"), emit.Word("ends"), emit.Word("out"), GP64()
	rows, left := emit.Slice("rows")
	stride, _ := Param("stride").Resolve()
	quote, _ := Param("quote").Resolve()
	point, _ := Param("point").Resolve()
	points := YMM()
	VPBROADCASTB(point.Addr, points)
	LEAQ(tails, masks)
	refused := LabelRef("refused")

	Label("field")
	start, end, flag := GP64(), GP64(), GP64()
	is := func(at Register, offset int, c Op) {
		MOVBLZX(Mem{Base: text, Index: at, Scale: 1, Disp: offset}, flag.As32())
		CMPB(flag.As8(), c)
		SETEQ(flag.As8())
	}
	MOVL(Mem{Base: rows}, end.As32())
	IMULQ(stride.Addr, end)
	MOVL(emit.Element(ends, end, 4), start.As32())
	MOVL(emit.Element(ends, end, 4).Offset(4), end.As32())
	INCQ(start)
	is(end, -1, U8('\r'))
	SUBQ(flag, end)
	is(start, 0, quote.Addr)
	ADDQ(flag, start)
	SUBQ(flag, end)
	is(start, 0, U8('-'))
	ADDQ(flag, start)
	SHLQ(U8(63), flag)
	MOVQ(flag, Mem{Base: out})
	digits := copyOf(end)
	SUBQ(start, digits)
	JLE(refused)

	Comment("The bytes before the point, if there is one, move up into its place.")
	window, moved, mask := YMM(), YMM(), YMM()
	VMOVDQU(Mem{Base: text, Index: end, Scale: 1, Disp: -32}, window)
	VMOVDQU(Mem{Base: text, Index: end, Scale: 1, Disp: -33}, moved)
	staying := signBits(apply(VPCMPEQB, points, window))
	LZCNTL(staying.As32(), staying.As32())
	JEQ(refused)
	places := emit.Zero()
	CMPQ(staying, digits)
	CMOVQCS(staying, places)
	SBBQ(U8(0), digits)
	CMPQ(digits, U8(numeralDigits))
	JHI(refused)
	VMOVDQU(emit.Element(masks, staying, 1), mask)
	VPBLENDVB(mask, window, moved, window)
	VPXOR(lanes('0'*0x0101010101010101), window, window)
	VPAND(emit.Element(masks, digits, 1), window, window)
	excess := apply(VPSUBUSB, lanes(0x0909090909090909), window)
	VPTEST(excess, excess)
	JNE(refused)

	Comment("Only a single whole digit may be a zero.")
	SUBQ(places, digits)
	JEQ(refused)
	is(start, 0, U8('0'))
	DECQ(digits)
	IMULQ(flag, digits)
	TESTQ(digits, digits)
	JNE(refused)

	VPMADDUBSW(lanes(0x010a010a010a010a), window, window)
	VPMADDWD(lanes(0x0001006400010064), window, window)
	VPACKUSDW(window, window, window)
	VPMADDWD(lanes(0x0001271000012710), window, window)
	VPADDQ(apply(VPMULUDQ, lanes(1e8), window), apply(VPSRLQ, U8(32), window), window)
	high, low, upper := GP64(), GP64(), XMM()
	VEXTRACTI128(U8(1), window, upper)
	VMOVQ(window.AsX(), high)
	VMOVQ(upper, low)
	CMPQ(high, U32(numeralHighest))
	JCC(refused)
	IMULQ(lanes(1e16), high)
	ADDQ(low, high)
	ORQ(high, Mem{Base: out})
	MOVQ(places, Mem{Base: out, Disp: 8})
	Label("next")
	ADDQ(U8(16), out)
	ADDQ(U8(4), rows)
	DECQ(left)
	JNZ(LabelRef("field"))
	emit.Leave()

	Label("refused")
	MOVQ(U32(0), Mem{Base: out})
	MOVQ(I32(-1), Mem{Base: out, Disp: 8})
	JMP(LabelRef("next"))
}
