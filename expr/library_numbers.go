package expr

import (
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"

	"rfq/expr/kernel"
	"rfq/vec"
)

func numberFunctions() []Function {
	return []Function{
		{
			Name: "abs", Aliases: []string{"@"}, Signature: "abs(x)", Doc: "The absolute value.", narrow: true,
			bind: ofNumber(func(x *Expr) (*Expr, error) { return called(atLeast64Bits(x.Type), x), nil }),
			kernel: func(call *Expr) kernel.Func {
				if call.Type.IsFloat() {
					return kernel.Map(math.Abs)
				}
				return kernel.AbsExact
			},
		},
		{
			Name: "sign", Signature: "sign(x)", Doc: "-1, 0 or 1.", bind: returns(vec.TinyInt, vec.Double), cost: 2,
			kernel: stateless(kernel.Map(func(x float64) int64 { return int64(vec.Bit(x > 0) - vec.Bit(x < 0)) })),
		},
		rounding(Function{Name: "round", Signature: "round(x[, places])", Doc: "Rounds, a half away from zero. Negative places round to tens, hundreds and so on."}, kernel.HalfAway),
		rounding(Function{Name: "round_even", Aliases: []string{"roundbankers"}, Signature: "round_even(x[, places])", Doc: "Rounds, a half to the even neighbour."}, kernel.HalfEven),
		rounding(Function{Name: "trunc", Signature: "trunc(x[, places])", Doc: "Rounds toward zero."}, kernel.TowardZero),
		rounding(Function{Name: "floor", Signature: "floor(x)", Doc: "Rounds down."}, kernel.Down),
		rounding(Function{Name: "ceil", Aliases: []string{"ceiling"}, Signature: "ceil(x)", Doc: "Rounds up."}, kernel.Up),
		{
			Name: "pow", Aliases: []string{"power", "**", "^"}, Signature: "pow(x, y), x ** y", Doc: "x to the power y.",
			bind: returns(vec.Double, vec.Double, vec.Double), kernel: stateless(kernel.Map2(math.Pow)), cost: 30,
		},
		ofDouble("sqrt", "The square root, or NaN for a negative number.", math.Sqrt),
		ofDouble("cbrt", "The cube root.", math.Cbrt),
		ofDouble("exp", "e to the power x.", math.Exp),
		ofDouble("ln", "The natural logarithm.", math.Log),
		ofDouble("log2", "The logarithm to base 2.", math.Log2),
		ofDouble("log10", "The logarithm to base 10.", log10),
		{
			Name: "log", Signature: "log([base,] x)", Doc: "The logarithm, by default to base 10.",
			bind:   either(exactly(1, callOf("log10")), returns(vec.Double, vec.Double, vec.Double)),
			kernel: stateless(kernel.Map2(func(base, x float64) float64 { return log10(x) / log10(base) })), cost: 30,
		},
		ofDouble("sin", "The sine of an angle in radians.", math.Sin),
		ofDouble("cos", "The cosine.", math.Cos),
		ofDouble("tan", "The tangent.", math.Tan),
		ofDouble("cot", "The cotangent.", func(x float64) float64 { return 1 / math.Tan(x) }),
		ofDouble("asin", "The inverse sine.", math.Asin),
		ofDouble("acos", "The inverse cosine.", math.Acos),
		ofDouble("atan", "The inverse tangent.", math.Atan),
		{
			Name: "atan2", Signature: "atan2(y, x)", Doc: "The angle of the point (x, y).",
			bind: returns(vec.Double, vec.Double, vec.Double), kernel: stateless(kernel.Map2(math.Atan2)), cost: 20,
		},
		ofDouble("sinh", "The hyperbolic sine.", math.Sinh),
		ofDouble("cosh", "The hyperbolic cosine.", math.Cosh),
		ofDouble("tanh", "The hyperbolic tangent.", math.Tanh),
		ofDouble("degrees", "Radians as degrees.", func(x float64) float64 { return x * (180 / math.Pi) }),
		ofDouble("radians", "Degrees as radians.", func(x float64) float64 { return x * (math.Pi / 180) }),
		ofDouble("gamma", "The gamma function.", math.Gamma),
		{
			Name: "pi", Signature: "pi()", Doc: "The number π.",
			bind: exactly(0, func([]*Expr) (*Expr, error) { return Const(vec.Value{Type: vec.Double.Type(), F64: math.Pi}), nil }),
		},
		{Name: "isnan", Signature: "isnan(x)", Doc: "Whether x is NaN.", bind: returns(vec.Boolean, vec.Double), kernel: stateless(kernel.Map(math.IsNaN))},
		{
			Name: "isinf", Signature: "isinf(x)", Doc: "Whether x is infinite.", bind: returns(vec.Boolean, vec.Double),
			kernel: stateless(kernel.Map(func(x float64) bool { return math.IsInf(x, 0) })),
		},
		{
			Name: "isfinite", Signature: "isfinite(x)", Doc: "Whether x is neither infinite nor NaN.", bind: returns(vec.Boolean, vec.Double),
			kernel: stateless(kernel.Map(func(x float64) bool { return math.Abs(x) <= math.MaxFloat64 })),
		},
		{
			Name: "gcd", Aliases: []string{"greatest_common_divisor"}, Signature: "gcd(a, b)", Doc: "The greatest common divisor.",
			bind: returns(vec.BigInt, vec.BigInt, vec.BigInt), kernel: stateless(divisors("gcd")), cost: 30,
		},
		{
			Name: "lcm", Aliases: []string{"least_common_multiple"}, Signature: "lcm(a, b)", Doc: "The least common multiple.",
			bind: returns(vec.BigInt, vec.BigInt, vec.BigInt), kernel: stateless(divisors("lcm")), cost: 30,
		},
		{
			Name: "factorial", Signature: "factorial(n)", Doc: "The product of 1 to n.",
			bind: returns(vec.HugeInt, vec.BigInt), kernel: stateless(kernel.Rows(factorial)), cost: 30,
		},
		{
			Name: "bit_count", Signature: "bit_count(n)", Doc: "The number of bits set, in the width of n's type.",
			bind: returns(vec.TinyInt, vec.BigInt), kernel: bitCount,
		},
		{
			Name: "random", Signature: "random()", Doc: "A random number from 0 up to 1.", bind: returns(vec.Double), volatile: true, cost: 5,
			kernel: stateless(func(out *vec.Vector, _ []*vec.Vector) error {
				for i := range out.F64 {
					out.F64[i] = rand.Float64()
				}
				return nil
			}),
		},
	}
}

func ofDouble(name, doc string, f func(float64) float64) Function {
	return Function{Name: name, Signature: name + "(x)", Doc: doc, bind: returns(vec.Double, vec.Double), kernel: stateless(kernel.Map(f)), cost: 15}
}

// ofNumber binds a function of one number of any type.
func ofNumber(bind func(x *Expr) (*Expr, error)) binder {
	return exactly(1, func(args []*Expr) (*Expr, error) {
		x, err := asNumber(args[0])
		if err != nil {
			return nil, err
		}
		return bind(x)
	})
}

// log10 is exact for the powers of ten, where math.Log10 can fall just short.
func log10(x float64) float64 {
	result := math.Log10(x)
	if whole := math.Round(result); math.Abs(result-whole) < 1e-12 && math.Pow10(int(whole)) == x {
		return whole
	}
	return result
}

// rounding completes a function that rounds in that way.
func rounding(f Function, way kernel.Rounding) Function {
	toWhole := way == kernel.Down || way == kernel.Up
	f.bind = func(args []*Expr) (*Expr, error) {
		if len(args) != 1 && (len(args) != 2 || toWhole) {
			return nil, errMismatch
		}
		return bindRounding(args, toWhole)
	}
	f.kernel = func(call *Expr) kernel.Func {
		if call.Type.IsFloat() {
			return kernel.RoundFloat(way)
		}
		return kernel.RoundExact(way, placesOf(call.Args))
	}
	f.narrow, f.cost = true, 4
	return f
}

func bindRounding(args []*Expr, integerAsDouble bool) (_ *Expr, err error) {
	if args[0], err = asNumber(args[0]); err != nil {
		return nil, err
	}
	if len(args) == 2 {
		if args[1], err = pass(Fold(args[1]), vec.BigInt); err != nil {
			return nil, err
		}
	}
	t := args[0].Type
	switch places := placesOf(args); {
	case t.IsFloat():
		return called(t, args...), nil
	case integerAsDouble && t.IsInteger():
		return Cast(args[0], vec.Double.Type())
	case !all(args[1:], isConstant):
		return nil, errors.New("an integer or decimal can be rounded only to a constant number of places; cast it to DOUBLE")
	case places >= int(t.Scale) && !args[len(args)-1].isNullConstant():
		return args[0], nil
	case t.IsInteger():
		return called(atLeast64Bits(t), args...), nil
	default:
		scale := max(places, 0)
		return called(decimalType(max(int(t.Precision)-scale, kernel.WholeDigits(t)+1), scale), args...), nil
	}
}

func placesOf(args []*Expr) int {
	const beyondAny = 2 * vec.MaxPrecision
	if len(args) < 2 {
		return 0
	}
	return int(min(max(args[1].Value.I64, -beyondAny), beyondAny))
}

// divisors returns the kernel of gcd or lcm.
func divisors(name string) kernel.Func {
	return kernel.Rows(func(out *vec.Vector, args []*vec.Vector, i int) error {
		a, b := args[0].I64[i], args[1].I64[i]
		divisor := a
		for rest := b; rest != 0; {
			divisor, rest = rest, divisor%rest
		}
		result := vec.Widen(divisor)
		if name == "lcm" && divisor != 0 {
			result = vec.Mul64(a/divisor, b)
		}
		var fits bool
		if out.I64[i], fits = result.Abs().Narrow(); !fits {
			return kernel.Overflow(name, out.Type, args, i)
		}
		return nil
	})
}

func factorial(out *vec.Vector, args []*vec.Vector, i int) error {
	product, fits := vec.Widen(1), args[0].I64[i] >= 0
	for n := int64(2); n <= args[0].I64[i] && fits; n++ {
		product, fits = product.MulChecked(vec.Widen(n))
	}
	if out.I128[i] = product; !fits {
		return kernel.Overflow("factorial", out.Type, args, i)
	}
	return nil
}

func bitCount(call *Expr) kernel.Func {
	least, greatest := vec.IntegerRange(call.Args[0].Type.Kind)
	width := uint64(greatest - least)
	return kernel.Map(func(x int64) int64 { return int64(bits.OnesCount64(uint64(x) & width)) })
}
