package kernel

import (
	"fmt"
	"math"
	"math/bits"

	"rfq/vec"
)

// The kernels for exact numbers accept Narrow. Their result type must hold any
// result that fits 64 bits, unless the operands' types rule that result out.

// AddExact adds numbers of one scale.
func AddExact(out *vec.Vector, args []*vec.Vector) error {
	if inWords(out, args) && addWords(out.I64, args[0].I64, args[1].I64) {
		return nil
	}
	return carefully(out, args, "+", vec.Int128.AddChecked)
}

func addWords(out, a, b []int64) (fits bool) {
	a, b = a[:len(out)], b[:len(out)]
	var wrapped int64
	for i := range out {
		sum := a[i] + b[i]
		wrapped |= (a[i] ^ sum) & (b[i] ^ sum)
		out[i] = sum
	}
	return wrapped >= 0
}

// SubtractExact subtracts numbers of one scale.
func SubtractExact(out *vec.Vector, args []*vec.Vector) error {
	if inWords(out, args) && subtractWords(out.I64, args[0].I64, args[1].I64) {
		return nil
	}
	return carefully(out, args, "-", vec.Int128.SubChecked)
}

func subtractWords(out, a, b []int64) (fits bool) {
	a, b = a[:len(out)], b[:len(out)]
	var wrapped int64
	for i := range out {
		difference := a[i] - b[i]
		wrapped |= (a[i] ^ b[i]) & (a[i] ^ difference)
		out[i] = difference
	}
	return wrapped >= 0
}

// MultiplyExact multiplies numbers whose scales add up to the result's.
func MultiplyExact(out *vec.Vector, args []*vec.Vector) error {
	if inWords(out, args) && multiplyWords(out.I64, args[0].I64, args[1].I64) {
		return nil
	}
	return carefully(out, args, "*", vec.Int128.MulChecked)
}

// multiplyWords judges by the longest operands, so it can doubt products that fit.
func multiplyWords(out, a, b []int64) (fits bool) {
	a, b = a[:len(out)], b[:len(out)]
	var aBits, bBits int64
	for i := range out {
		x, y := a[i], b[i]
		aBits |= x ^ x>>63
		bBits |= y ^ y>>63
		out[i] = x * y
	}
	return bits.Len64(uint64(aBits))+bits.Len64(uint64(bBits)) < 63
}

// DivideExact divides integers, truncating.
func DivideExact(out *vec.Vector, args []*vec.Vector) error { return divide(out, args, "//") }

// RemainderExact gives what DivideExact leaves, for numbers of one scale.
func RemainderExact(out *vec.Vector, args []*vec.Vector) error { return divide(out, args, "%") }

func divide(out *vec.Vector, args []*vec.Vector, name string) error {
	remainder := name == "%"
	if inWords(out, args) && divideWords(out.I64, args[0].I64, args[1].I64, remainder) {
		return nil
	}
	for i := range out.N {
		if !IsNull(out, i) && exactAt(args[1], i) == (vec.Int128{}) {
			return divisionByZero(name, args, i)
		}
	}
	return carefully(out, args, name, func(a, b vec.Int128) (vec.Int128, bool) {
		quo, rem := a.QuoRem(b)
		if remainder {
			return rem, true
		}
		return quo, a.Hi&b.Hi&quo.Hi >= 0
	})
}

func divideWords(out, a, b []int64, remainder bool) (fits bool) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		x, y := a[i], b[i]
		switch {
		case y == 0, x == math.MinInt64:
			return false
		case remainder:
			out[i] = x % y
		default:
			out[i] = x / y
		}
	}
	return true
}

func divisionByZero(name string, args []*vec.Vector, i int) error {
	return fmt.Errorf("division by zero in %s; write nullif(divisor, 0) to get NULL", spell(name, args, i))
}

// NegateExact changes the sign.
func NegateExact(out *vec.Vector, args []*vec.Vector) error { return flipSigns(out, args, "-", -1) }

// AbsExact drops the sign.
func AbsExact(out *vec.Vector, args []*vec.Vector) error { return flipSigns(out, args, "abs", 0) }

// flipSigns negates negative numbers, and the others too if every is all ones.
func flipSigns(out *vec.Vector, args []*vec.Vector, name string, every int64) error {
	if inWords(out, args) {
		var wrapped int64
		results := out.I64
		for i, x := range args[0].I64[:len(results)] {
			flip := x>>63 | every
			results[i] = x ^ flip - flip
			wrapped |= x & results[i]
		}
		if wrapped >= 0 {
			return nil
		}
	}
	return carefully(out, args, name, func(x, _ vec.Int128) (vec.Int128, bool) {
		if x.Hi|every >= 0 {
			return x, true
		}
		return vec.Int128{}.SubChecked(x)
	})
}

// FloatArithmetic returns the kernel of +, -, *, /, // or % for FLOAT or DOUBLE.
func FloatArithmetic(operator string) Func {
	return func(out *vec.Vector, args []*vec.Vector) error {
		results := out.F64
		a, b := args[0].F64[:len(results)], args[1].F64[:len(results)]
		switch operator {
		case "+":
			for i := range results {
				results[i] = a[i] + b[i]
			}
		case "-":
			for i := range results {
				results[i] = a[i] - b[i]
			}
		case "*":
			for i := range results {
				results[i] = a[i] * b[i]
			}
		case "%":
			for i := range results {
				results[i] = math.Mod(a[i], b[i])
			}
		case "//":
			for i, divisor := range b {
				if divisor == 0 && !IsNull(out, i) {
					return divisionByZero(operator, args, i)
				}
			}
			fallthrough
		default:
			for i := range results {
				results[i] = a[i] / b[i]
			}
		}
		roundToWidth(out)
		return nil
	}
}

// roundToWidth makes the values of a FLOAT those of a float32.
func roundToWidth(v *vec.Vector) {
	if v.Type.Kind == vec.Float {
		for i, x := range v.F64 {
			v.F64[i] = float64(float32(x))
		}
	}
}

// Bitwise returns the kernel of &, | or xor for integers. It accepts Narrow.
func Bitwise(operator string) Func {
	// Each is a choice among the bits set in both operands and those set in just one.
	both, one := -int64(vec.Bit(operator != "xor")), -int64(vec.Bit(operator != "&"))
	combine := func(a, b int64) int64 { return a&b&both | (a^b)&one }
	return func(out *vec.Vector, args []*vec.Vector) error {
		if !inWords(out, args) {
			return carefully(out, args, operator, func(a, b vec.Int128) (vec.Int128, bool) {
				return vec.Int128{Lo: uint64(combine(int64(a.Lo), int64(b.Lo))), Hi: combine(a.Hi, b.Hi)}, true
			})
		}
		for i := range out.I64 {
			out.I64[i] = combine(args[0].I64[i], args[1].I64[i])
		}
		return nil
	}
}
