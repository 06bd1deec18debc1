package expr

import (
	"slices"

	"rfq/expr/kernel"
	"rfq/vec"
)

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

// Shift applies + or - as Call does, except that a TIMESTAMP_NS moved by an interval keeps its nanoseconds.
func Shift(operator string, x, distance *Expr) (*Expr, error) {
	if x.Type.Kind == vec.TimestampNS && distance.Type.Kind == vec.Interval {
		return called(x.Type, x, distance).named(operator), nil
	}
	return Call(operator, x, distance)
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
