// Command csv generates the assembly of rfq/reader/csv.
package main

//go:generate go run . -out ../../reader/csv/kernels_amd64.s -stubs ../../reader/csv/kernels_amd64.go -pkg csv

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	index("markAVX2", new(avx2))
	index("markAVX512", new(avx512))
	digits()
	Generate()
}

func copyOf(r Op) GPVirtual {
	c := GP64()
	MOVQ(r, c)
	return c
}

// without returns a &^ b.
func without(a Op, b Register) GPVirtual {
	r := GP64()
	ANDNQ(a, b, r)
	return r
}
