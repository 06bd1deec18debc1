package expr

import (
	"slices"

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
			bind: either(bindBlobs, returns(vec.Varchar, vec.Varchar, vec.Varchar)), kernel: stateless(kernel.Concat), cost: 15,
		},
		like("like", "text LIKE pattern [ESCAPE character]", "Whether the text fits a pattern, in which % is any text and _ any one character."),
		like("ilike", "text ILIKE pattern [ESCAPE character]", "LIKE in any letter case."),
	}
}

// arithmetic gives NULLs and string literals a type that suits the other operand, and refuses text.
func arithmetic(bind binder) binder {
	return func(args []*Expr) (*Expr, error) {
		if len(args) != 1 && len(args) != 2 {
			return nil, errMismatch
		}
		i := slices.IndexFunc(args, func(e *Expr) bool { return e.Type.Kind == vec.Null || e.Type.Kind == vec.Varchar })
		if i < 0 {
			return bind(args)
		}
		var candidates []binder
		for _, t := range partnerTypes(args[len(args)-1-i].Type) {
			candidates = append(candidates, func(args []*Expr) (_ *Expr, err error) {
				typed := slices.Clone(args)
				if t.IsNumber() {
					typed[i], err = asNumber(args[i])
				} else {
					typed[i], err = pass(args[i], t.Kind)
				}
				if err != nil {
					return nil, err
				}
				return arithmetic(bind)(typed)
			})
		}
		return either(candidates...)(args)
	}
}

// additive is arithmetic for + and -. A NULL without a type may be a number, a date or an
// interval there, so the result has no type either.
func additive(bind binder) binder {
	return func(args []*Expr) (*Expr, error) {
		call, err := arithmetic(bind)(args)
		if err == nil && slices.ContainsFunc(args, func(e *Expr) bool { return e.Type.Kind == vec.Null }) {
			return Const(vec.NullValue(vec.Null.Type())), nil
		}
		return call, err
	}
}

// partnerTypes lists what an operand with no type of its own may be beside one of type t, likeliest first.
func partnerTypes(t vec.Type) []vec.Type {
	switch {
	case t.Kind == vec.Interval:
		return []vec.Type{vec.Timestamp.Type(), t, vec.BigInt.Type()}
	case t.Kind == vec.Date:
		return []vec.Type{vec.BigInt.Type(), t, vec.Interval.Type()}
	case isTemporal(t):
		return []vec.Type{t, vec.Interval.Type()}
	}
	return []vec.Type{vec.BigInt.Type()}
}

func bindSum(args []*Expr) (*Expr, error) {
	if len(args) == 1 {
		if !args[0].Type.IsNumber() && args[0].Type.Kind != vec.Interval {
			return nil, errMismatch
		}
		return args[0], nil
	}
	if a, b := args[0].Type, args[1].Type; isTemporal(b) && (!isTemporal(a) || a.Kind > b.Kind) {
		args[0], args[1] = args[1], args[0]
	}
	if args[0].Type.Kind == vec.Date && args[1].Type.Kind == vec.Time {
		return Call("+", args[0], called(vec.Interval.Type(), args[1], Const(vec.Value{Type: vec.Time.Type()})).named("-"))
	}
	return bindShift(args)
}

// named returns a binder's result as a call of another function.
func (e *Expr) named(name string) *Expr {
	e.Name = name
	return e
}

func bindDifference(args []*Expr) (*Expr, error) {
	a, b := args[0].Type, args[len(args)-1].Type
	switch {
	case len(args) == 1 && a.Kind == vec.Interval:
		return called(a, Const(vec.Value{Type: a}), args[0]), nil
	case len(args) == 1 && a.IsNumber():
		return called(atLeast64Bits(a), args...), nil
	case len(args) == 1:
		return nil, errMismatch
	case a.Kind == vec.Date && b.Kind == vec.Date:
		return called(vec.BigInt.Type(), args...), nil
	case a.Kind == vec.Time && b.Kind == vec.Time:
		return called(vec.Interval.Type(), args...), nil
	case isInstant(a) && isInstant(b):
		return returns(vec.Interval, vec.Timestamp, vec.Timestamp)(args)
	}
	return bindShift(args)
}

// bindShift binds what + and - have in common.
func bindShift(args []*Expr) (*Expr, error) {
	switch a, b := args[0].Type, args[1].Type; {
	case a.Kind == vec.Date && b.IsNumber():
		return returns(vec.Date, vec.Date, vec.BigInt)(args)
	case b.Kind != vec.Interval:
		return alignNumbers(args, 1)
	case a.Kind == vec.Date, a.Kind == vec.TimestampNS:
		return returns(vec.Timestamp, vec.Timestamp, vec.Interval)(args)
	case isTemporal(a):
		return called(a, args...), nil
	}
	return nil, errMismatch
}

// atLeast64Bits returns the type in which arithmetic on t is done.
func atLeast64Bits(t vec.Type) vec.Type {
	switch {
	case !t.IsInteger():
		return t
	case t.Physical() == vec.I128:
		return vec.HugeInt.Type()
	}
	return vec.BigInt.Type()
}

// alignNumbers gives two numbers one scale, for a result that may need more digits than either.
func alignNumbers(args []*Expr, moreDigits int) (*Expr, error) {
	if !args[0].Type.IsNumber() || !args[1].Type.IsNumber() {
		return nil, errMismatch
	}
	common, _ := CommonType(args[0].Type, args[1].Type)
	result := atLeast64Bits(common)
	if common.Kind == vec.Decimal {
		result = decimalType(kernel.WholeDigits(common)+moreDigits, int(common.Scale))
	}
	for i, arg := range args {
		if isExact(common) && arg.Type.Scale == common.Scale || kernel.StoredAlike(arg.Type, common) {
			continue
		}
		var err error
		if args[i], err = Cast(arg, common); err != nil {
			return nil, err
		}
	}
	return called(result, args...), nil
}

func bindProduct(args []*Expr) (*Expr, error) {
	if args[1].Type.Kind == vec.Interval {
		args[0], args[1] = args[1], args[0]
	}
	a, b := args[0].Type, args[1].Type
	switch scale := int(a.Scale + b.Scale); {
	case a.Kind == vec.Interval:
		return returns(vec.Interval, vec.Interval, vec.Double)(args)
	case !isExact(a) || !isExact(b) || a.IsInteger() && b.IsInteger():
		return alignNumbers(args, 0)
	case scale <= vec.MaxPrecision:
		return called(decimalType(kernel.WholeDigits(a)+kernel.WholeDigits(b), scale), args...), nil
	}
	return returns(vec.Double, vec.Double, vec.Double)(args)
}

func bindFraction(args []*Expr) (*Expr, error) {
	switch a, b := args[0].Type, args[1].Type; {
	case a.Kind == vec.Interval:
		return returns(vec.Interval, vec.Interval, vec.Double)(args)
	case a.IsFloat() || b.IsFloat():
		return alignNumbers(args, 0)
	}
	return returns(vec.Double, vec.Double, vec.Double)(args)
}

func bindQuotient(args []*Expr) (*Expr, error) {
	if args[0].Type.IsInteger() && args[1].Type.IsInteger() {
		return alignNumbers(args, 0)
	}
	return bindFraction(args)
}

func sumKernel(sign int64) func(*Expr) kernel.Func {
	return func(call *Expr) kernel.Func {
		switch a := call.Args[0].Type; {
		case len(call.Args) == 1 && a.IsFloat():
			return kernel.Map(func(x float64) float64 { return -x })
		case len(call.Args) == 1:
			return kernel.NegateExact
		case call.Type.Kind == vec.Date:
			return kernel.AddDays(sign)
		case a.Kind == vec.Interval:
			return kernel.AddIntervals(sign)
		case call.Type.Kind == vec.Interval:
			return kernel.SubtractTimestamps()
		case isTemporal(call.Type):
			return kernel.AddInterval(sign)
		case sign < 0:
			return numberKernel(kernel.SubtractExact)(call)
		}
		return numberKernel(kernel.AddExact)(call)
	}
}

// numberKernel chooses an operator's kernel by its result's type.
func numberKernel(exact kernel.Func) func(*Expr) kernel.Func {
	return func(call *Expr) kernel.Func {
		switch {
		case call.Type.Kind == vec.Interval:
			return kernel.ScaleInterval(call.Name)
		case call.Type.IsFloat():
			return kernel.FloatArithmetic(call.Name)
		}
		return exact
	}
}

// shiftsByConstant reports whether a sum or difference keeps its first operand's order. One with
// months does not, for the last days of a month can meet, nor one that wraps around midnight.
func shiftsByConstant(call *Expr) bool {
	if len(call.Args) != 2 || call.Args[1].Op != OpConst || call.Type.IsFloat() || call.Type.Kind == vec.Time {
		return false
	}
	months, _, _ := call.Args[1].Value.I128.Interval()
	return call.Args[1].Type.Kind != vec.Interval || months == 0
}

func mayDivideByZero(call *Expr) bool {
	divisor := call.Args[1]
	return divisor.Op != OpConst || divisor.Value == vec.Value{Type: divisor.Type}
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
