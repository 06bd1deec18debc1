// Command csv generates the assembly of rfq/reader/csv.
package main

//go:generate go run . -out ../../reader/csv/kernels_amd64.s -stubs ../../reader/csv/kernels_amd64.go -pkg csv

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	lineEndBytes = ConstData("lineEnds", String("\n\r"))
	classifyAVX2()
	resolve()
	positionsAVX2()
	digits("digitsAVX2", false)
	digits("looseDigitsAVX2", true)
	numerals()
	days()
	Generate()
}

func copyOf(r Op) GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}

// signBits returns the highest bit of each byte.
func signBits(v VecVirtual) GPVirtual {
	bits := GP64()
	VPMOVMSKB(v, bits.As32())
	return bits
}

var constants = map[uint64]Mem{}

// lanes returns a constant of four times the word.
func lanes(word uint64) Mem {
	if _, ok := constants[word]; !ok {
		constants[word] = GLOBL(fmt.Sprintf("four%x", word), RODATA|NOPTR)
		for i := range 4 {
			DATA(8*i, U64(word))
		}
	}
	return constants[word]
}

// apply returns the result of an instruction in a new register.
func apply(instruction func(...Op), operand Op, v VecVirtual) VecVirtual {
	result := YMM()
	instruction(operand, v, result)
	return result
}

// apply3 is apply for the instructions that always take three operands.
func apply3(instruction func(a, b, result Op), operand Op, v VecVirtual) VecVirtual {
	return apply(func(ops ...Op) { instruction(ops[0], ops[1], ops[2]) }, operand, v)
}
