package expr

import (
	"rfq/expr/kernel"
	"rfq/vec"
)

func operators() []Function {
	return []Function{
		{
			Name: "+", Aliases: []string{"add"}, Signature: "a + b",
			Doc:  "Adds numbers or intervals, days to a date, a time to a date, or an interval to a date, time or timestamp.",
			bind: additive(bindSum), kernel: sumKernel(1), narrow: true, monotone: shiftsByConstant,
		},
		{
			Name: "-", Aliases: []string{"subtract"}, Signature: "a - b, -a",
			Doc:  "Subtracts or negates. Two dates differ by days, two timestamps by an interval.",
			bind: additive(bindDifference), kernel: sumKernel(-1), narrow: true, monotone: shiftsByConstant,
		},
		{
			Name: "*", Aliases: []string{"multiply"}, Signature: "a * b", Doc: "Multiplies numbers, or an interval by a number.",
			bind: arithmetic(exactly(2, bindProduct)), kernel: numberKernel(kernel.MultiplyExact), narrow: true,
		},
		{
			Name: "/", Signature: "a / b", Doc: "Divides, giving a DOUBLE even for integers. Division by zero gives infinity or NaN.",
			bind: arithmetic(exactly(2, bindFraction)), kernel: numberKernel(nil), cost: 2,
		},
		{
			Name: "//", Aliases: []string{"divide"}, Signature: "a // b", Doc: "Divides, truncating if both are integers. Division by zero is an error.",
			bind: arithmetic(exactly(2, bindQuotient)), kernel: numberKernel(kernel.DivideExact), narrow: true, cost: 4, mayFail: mayDivideByZero,
		},
		{
			Name: "%", Aliases: []string{"mod"}, Signature: "a % b", Doc: "The remainder, with the sign of a.",
			bind:   arithmetic(exactly(2, func(args []*Expr) (*Expr, error) { return alignNumbers(args, 0) })),
			kernel: numberKernel(kernel.RemainderExact), narrow: true, cost: 4, mayFail: mayDivideByZero,
		},
		bitwise("&", "a & b", "The bits set in both integers."),
		bitwise("|", "a | b", "The bits set in either integer."),
		bitwise("xor", "xor(a, b)", "The bits set in just one of the integers."),
		{
			Name: "~", Signature: "~a", Doc: "The integer with every bit inverted.",
			bind: exactly(1, func(args []*Expr) (*Expr, error) { return Call("xor", args[0], allBits(args[0].Type)) }),
		},
		{
			Name: "<<", Signature: "a << n", Doc: "Shifts an integer left. Losing a bit is an error.",
			bind: returns(vec.BigInt, vec.BigInt, vec.BigInt), kernel: stateless(kernel.Rows(shiftLeft)), mayFail: always, cost: 3,
		},
		{
			Name: ">>", Signature: "a >> n", Doc: "Shifts an integer right.",
			bind: returns(vec.BigInt, vec.BigInt, vec.BigInt), kernel: stateless(kernel.Map2(shiftRight)), cost: 2,
		},
		{
			Name: "||", Signature: "a || b", Doc: "Joins two values as text, or gives NULL if either is NULL.",
			bind: either(bindBlobs, exactly(2, ofTexts(2))), kernel: stateless(kernel.Concat), cost: 15,
		},
		like("like", "text LIKE pattern [ESCAPE character]", "Whether the text fits a pattern, in which % is any text and _ any one character."),
		like("ilike", "text ILIKE pattern [ESCAPE character]", "LIKE in any letter case."),
	}
}

func bitwise(name, signature, doc string) Function {
	bind := func(args []*Expr) (*Expr, error) {
		if !args[0].Type.IsInteger() || !args[1].Type.IsInteger() {
			return nil, errMismatch
		}
		return alignNumbers(args, 0)
	}
	return Function{
		Name: name, Signature: signature, Doc: doc,
		bind: arithmetic(exactly(2, bind)), kernel: func(*Expr) kernel.Func { return kernel.Bitwise(name) }, narrow: true,
	}
}

// allBits returns the integer in which every bit of type t is set.
func allBits(t vec.Type) *Expr {
	switch t.Kind {
	case vec.UBigInt:
		return Const(vec.Value{Type: t, I128: vec.Int128{Lo: 1<<64 - 1}})
	case vec.UTinyInt, vec.USmallInt, vec.UInteger:
		_, greatest := vec.IntegerRange(t.Kind)
		return Const(vec.IntValue(greatest))
	}
	return Const(vec.IntValue(-1))
}

func shiftLeft(out *vec.Vector, args []*vec.Vector, i int) error {
	x, by := args[0].I64[i], args[1].I64[i]
	if x < 0 || by < 0 || x<<by>>by != x {
		return kernel.Overflow("<<", out.Type, args, i)
	}
	out.I64[i] = x << by
	return nil
}

func shiftRight(x, by int64) int64 {
	if uint64(by) >= 64 {
		return 0
	}
	return x >> by
}

func bindBlobs(args []*Expr) (*Expr, error) {
	if len(args) != 2 || args[0].Type.Kind != vec.Blob || args[1].Type.Kind != vec.Blob {
		return nil, errMismatch
	}
	return called(args[0].Type, args...), nil
}

func like(name, signature, doc string) Function {
	return Function{
		Name: name, Signature: signature, Doc: doc, cost: 15,
		bind: either(returns(vec.Boolean, vec.Varchar, vec.Varchar), returns(vec.Boolean, vec.Varchar, vec.Varchar, vec.Varchar)),
		kernel: func(call *Expr) kernel.Func {
			return kernel.Like(all(call.Args[1:], isConstant), name == "ilike")
		},
	}
}
