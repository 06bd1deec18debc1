package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"rfq/asm/emit"
)

// days generates what csv.daysPortable does, for four numbers at a time, each in 64 bits.
func days() {
	emit.Function("daysAVX2", "func(values *int64, fours int) (odd bool)",
		"is daysPortable for one or more fours of values.")
	values, fours := emit.Word("values"), emit.Word("fours")
	times := func(v VecVirtual, factor uint64) VecVirtual { return apply(VPMULUDQ, lanes(factor), v) }
	divided := func(v VecVirtual, reciprocal uint64, shift uint8) VecVirtual {
		return apply(VPSRLQ, U8(shift), times(v, reciprocal))
	}
	byHundred := func(v VecVirtual) VecVirtual { return divided(v, 0x51eb851f, 37) }
	table := func(name, entries string) VecVirtual {
		v := YMM()
		VBROADCASTI128(ConstData(name, String(entries)), v)
		return v
	}
	Comment("By month: its length, and the days since 1 March beyond 30 for each month.")
	lengths := table("monthLengths", "\x00\x1f\x1c\x1f\x1e\x1f\x1e\x1f\x1f\x1e\x1f\x1e\x1f\x00\x00\x00")
	extras := table("monthExtras", "\x00\x06\x07\x00\x01\x01\x02\x02\x03\x04\x04\x05\x05\x00\x00\x00")
	zero, allFit := emit.ZeroLanes(), YMM()
	VPCMPEQB(allFit, allFit, allFit)

	Label("four")
	digits := YMM()
	VMOVDQU(Mem{Base: values}, digits)
	yearMonth, year := byHundred(digits), divided(digits, 0xd1b71759, 45)
	day := apply(VPSUBD, times(yearMonth, 100), apply3(VPAND, lanes(1<<32-1), digits))
	month := apply(VPMINUD, lanes(13), apply(VPSUBD, times(year, 100), yearMonth))

	Comment("A leap year is a multiple of 4, and of 16 if it is one of 100.")
	round := apply(VPCMPEQQ, times(byHundred(year), 100), year)
	leap := apply(VPCMPEQQ, zero, apply3(VPAND, year, apply3(VPOR, lanes(3), apply3(VPAND, lanes(12), round))))
	length := apply(VPSUBQ, apply3(VPAND, leap, apply(VPCMPEQQ, lanes(2), month)), apply(VPSHUFB, month, lengths))
	fits := apply3(VPANDN, apply(VPCMPGTQ, zero, day), apply(VPCMPGTQ, length, day))
	VPAND(apply(VPCMPGTQ, lanes(9999), digits), fits, fits)
	VPAND(fits, allFit, allFit)

	Comment("Years start in March, so that a leap day comes last.")
	late := apply(VPCMPGTQ, lanes(2), month)
	year = apply(VPSUBQ, late, apply(VPSUBQ, lanes(1), year))
	century := byHundred(year)
	sum := apply(VPADDQ, divided(year, 1461, 2), day)
	VPSUBQ(apply(VPSUBQ, apply(VPSRLQ, U8(2), century), century), sum, sum)
	VPADDQ(apply(VPADDQ, times(month, 30), apply(VPSHUFB, month, extras)), sum, sum)
	const epoch = 719_468 + 1 + 3*30 - 12*30
	VPSUBQ(apply(VPADDQ, lanes(epoch), apply3(VPAND, lanes(12*30), late)), sum, sum)
	VMOVDQU(orMisfit(sum, fits), Mem{Base: values})
	ADDQ(U8(32), values)
	DECQ(fours)
	JNZ(LabelRef("four"))
	returnOdd(allFit)
}
