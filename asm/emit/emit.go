// Package emit has the pieces of assembly that the generators share.
package emit

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Function starts a leaf function whose arguments do not escape.
func Function(name, signature, doc string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Doc(name + " " + doc)
	build.Pragma("noescape")
}

// Word loads a parameter of 64 bits.
func Word(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// Base loads where a slice parameter starts.
func Base(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }

// Slice loads a slice parameter.
func Slice(name string) (base, length reg.Register) {
	return Base(name), build.Load(build.Param(name).Len(), build.GP64())
}

// Element addresses element i of a slice.
func Element(base, i reg.Register, size uint8) operand.Mem {
	return operand.Mem{Base: base, Index: i, Scale: size}
}

// Zero returns a register that holds 0.
func Zero() reg.GPVirtual {
	r := build.GP64()
	build.XORQ(r, r)
	return r
}

// ZeroLanes returns a vector that holds 0.
func ZeroLanes() reg.VecVirtual {
	v := build.YMM()
	build.VPXOR(v, v, v)
	return v
}

// Broadcast32 fills the lanes of a vector with a 32-bit register.
func Broadcast32(x reg.Register) reg.VecVirtual {
	lanes := build.YMM()
	build.VMOVD(x, lanes.AsX())
	build.VPBROADCASTD(lanes.AsX(), lanes)
	return lanes
}

// Broadcast64 fills the lanes of a vector with a 64-bit register.
func Broadcast64(x reg.Register) reg.VecVirtual {
	lanes := build.YMM()
	build.VMOVQ(x, lanes.AsX())
	build.VPBROADCASTQ(lanes.AsX(), lanes)
	return lanes
}

// Loop runs body for i = 0, step, ... below n, and at least once.
func Loop(n reg.Register, step uint8, body func(i reg.Register)) {
	i := Zero()
	build.Label("loop")
	body(i)
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, n)
	build.JL(operand.LabelRef("loop"))
}

// Leave returns from a function that used wide registers.
func Leave() {
	build.VZEROUPPER()
	build.RET()
}
