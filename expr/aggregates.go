package expr

import (
	"errors"
	"fmt"
	"math"

	"rfq/vec"
)

const approxCountDistinct = "approx_count_distinct"

// IsAggregate reports whether name is an aggregate function.
func IsAggregate(name string) bool { return hasKind(name, AggregateFunction) }

func hasKind(name string, kind FunctionKind) bool {
	f := Lookup(name)
	return f != nil && f.Kind == kind
}

// NewAggregate types a call of an aggregate function. For count(*), args is empty.
func NewAggregate(name string, args []*Expr) (*Aggregate, error) {
	if !IsAggregate(name) {
		return nil, fmt.Errorf("%s is not an aggregate function", name)
	}
	return Lookup(name).overRows(args)
}

// overRows types a call of an aggregate or window function.
func (f *Function) overRows(args []*Expr) (*Aggregate, error) {
	call, err := f.apply(args)
	if err != nil {
		return nil, err
	}
	if call.Name == approxCountDistinct {
		return &Aggregate{Name: "count", Type: call.Type, Args: call.Args, Distinct: true}, nil
	}
	return &Aggregate{Name: call.Name, Type: call.Type, Args: call.Args}, nil
}

func ofKind(kind FunctionKind, functions []Function) []Function {
	for i := range functions {
		functions[i].Kind = kind
	}
	return functions
}

// aggregateFunctions holds the signatures. Package aggregate computes them.
func aggregateFunctions() []Function {
	ofDouble, ofPair := returns(vec.Double, vec.Double), returns(vec.Double, vec.Double, vec.Double)
	ofBoolean, ofAny := returns(vec.Boolean, vec.Boolean), exactly(1, likeFirst)
	return ofKind(AggregateFunction, []Function{
		{Name: "count", Aliases: []string{"count_star"}, Signature: "count(*), count(x)", Doc: "The number of rows, or of values that are not NULL.", bind: bindCount},
		{Name: approxCountDistinct, Signature: "approx_count_distinct(x)", Doc: "count(DISTINCT x), which is exact.", bind: exactly(1, bindCount)},
		{Name: "count_if", Aliases: []string{"countif"}, Signature: "count_if(condition)", Doc: "The number of rows for which the condition is true.", bind: exactly(1, bindCountIf)},
		{Name: "sum", Signature: "sum(number)", Doc: "The sum, exact for integers and decimals.", bind: exactly(1, bindTotal)},
		{Name: "avg", Aliases: []string{"mean"}, Signature: "avg(x)", Doc: "The mean of numbers, times or intervals.", bind: exactly(1, bindAverage)},
		{Name: "min", Signature: "min(x)", Doc: "The least value.", bind: ofAny},
		{Name: "max", Signature: "max(x)", Doc: "The greatest value.", bind: ofAny},
		{Name: "product", Signature: "product(number)", Doc: "The product, as a DOUBLE.", bind: ofDouble},
		{Name: "stddev_samp", Aliases: []string{"stddev"}, Signature: "stddev_samp(number)", Doc: "The standard deviation of a sample.", bind: ofDouble},
		{Name: "stddev_pop", Signature: "stddev_pop(number)", Doc: "The standard deviation of a population.", bind: ofDouble},
		{Name: "var_samp", Aliases: []string{"variance"}, Signature: "var_samp(number)", Doc: "The variance of a sample.", bind: ofDouble},
		{Name: "var_pop", Signature: "var_pop(number)", Doc: "The variance of a population.", bind: ofDouble},
		{Name: "covar_samp", Signature: "covar_samp(y, x)", Doc: "The covariance of a sample.", bind: ofPair},
		{Name: "covar_pop", Signature: "covar_pop(y, x)", Doc: "The covariance of a population.", bind: ofPair},
		{Name: "corr", Signature: "corr(y, x)", Doc: "Pearson's correlation coefficient.", bind: ofPair},
		{Name: "median", Signature: "median(x)", Doc: "The middle value. Between two it is their mean, or for text the lesser.", bind: exactly(1, bindMedian)},
		{Name: "quantile_cont", Aliases: []string{"percentile_cont"}, Signature: "quantile_cont(x, fraction)", Doc: "The interpolated quantile. A negative fraction counts from the top.", bind: exactly(2, bindContinuousQuantile)},
		{Name: "quantile_disc", Aliases: []string{"quantile", "percentile_disc", "approx_quantile"}, Signature: "quantile_disc(x, fraction)", Doc: "The first value that the fraction of all values reaches.", bind: optional(exactly(2, bindQuantile), 1, oneHalf())},
		{Name: "mode", Signature: "mode(x)", Doc: "The most frequent value; of several, the first.", bind: ofAny},
		{Name: "string_agg", Aliases: []string{"group_concat", "listagg"}, Signature: "string_agg(text [, separator])", Doc: "The values joined by a constant separator, by default a comma.", bind: optional(exactly(2, bindStringAgg), 1, vec.TextValue(","))},
		{Name: "arg_min", Aliases: []string{"argmin", "min_by"}, Signature: "arg_min(x, by)", Doc: "x of the row with the least `by`, among those where neither is NULL.", bind: exactly(2, likeFirst)},
		{Name: "arg_max", Aliases: []string{"argmax", "max_by"}, Signature: "arg_max(x, by)", Doc: "x of the row with the greatest `by`, among those where neither is NULL.", bind: exactly(2, likeFirst)},
		{Name: "any_value", Signature: "any_value(x)", Doc: "The first value that is not NULL.", bind: ofAny},
		{Name: "first", Aliases: []string{"arbitrary"}, Signature: "first(x)", Doc: "The first value, even if NULL.", bind: ofAny},
		{Name: "last", Signature: "last(x)", Doc: "The last value, even if NULL.", bind: ofAny},
		{Name: "bool_and", Aliases: []string{"every"}, Signature: "bool_and(condition)", Doc: "Whether every value is true.", bind: ofBoolean},
		{Name: "bool_or", Signature: "bool_or(condition)", Doc: "Whether any value is true.", bind: ofBoolean},
		{Name: "bit_and", Signature: "bit_and(integer)", Doc: "The bits set in every value.", bind: exactly(1, bindBitAggregate)},
		{Name: "bit_or", Signature: "bit_or(integer)", Doc: "The bits set in any value.", bind: exactly(1, bindBitAggregate)},
		{Name: "bit_xor", Signature: "bit_xor(integer)", Doc: "The bits set in an odd number of values.", bind: exactly(1, bindBitAggregate)},
	})
}

// likeFirst binds a function whose result has its first operand's type.
func likeFirst(args []*Expr) (*Expr, error) { return called(args[0].Type, args...), nil }

func bindCount(args []*Expr) (*Expr, error) {
	if len(args) > 1 {
		return nil, errMismatch
	}
	return called(vec.BigInt.Type(), args...), nil
}

func bindCountIf(args []*Expr) (*Expr, error) {
	condition, err := pass(args[0], vec.Boolean)
	if err != nil {
		return nil, err
	}
	return bindTotal([]*Expr{condition})
}

func bindTotal(args []*Expr) (*Expr, error) {
	x := args[0]
	var err error
	switch x.Type.Kind {
	case vec.Interval:
		return likeFirst(args)
	case vec.Boolean:
		x, err = Cast(x, vec.Integer.Type())
	default:
		x, err = asNumber(x)
	}
	switch {
	case err != nil:
		return nil, err
	case x.Type.IsFloat():
		return called(vec.Double.Type(), x), nil
	case x.Type.Kind == vec.Decimal:
		return called(vec.DecimalType(vec.MaxPrecision, int(x.Type.Scale)), x), nil
	}
	return called(vec.HugeInt.Type(), x), nil
}

// asQuantity returns an operand between two of whose values lies a third.
func asQuantity(arg *Expr) (*Expr, error) {
	switch {
	case arg.Type.Kind == vec.Date:
		return Cast(arg, vec.Timestamp.Type())
	case isTemporal(arg.Type):
		return arg, nil
	}
	return asNumber(arg)
}

func bindAverage(args []*Expr) (*Expr, error) {
	x, err := asQuantity(args[0])
	switch {
	case err != nil:
		return nil, err
	case x.Type.IsNumber():
		return called(vec.Double.Type(), x), nil
	}
	return called(x.Type, x), nil
}

func oneHalf() vec.Value { return vec.Value{Type: vec.Double.Type(), F64: 0.5} }

// bindMedian gives median the operands of a quantile.
func bindMedian(args []*Expr) (*Expr, error) {
	if t := args[0].Type; t.Kind == vec.Boolean || t.Physical() == vec.Str {
		return bindQuantile(append(args, Const(oneHalf())))
	}
	return bindContinuousQuantile(append(args, Const(oneHalf())))
}

func bindContinuousQuantile(args []*Expr) (*Expr, error) {
	x, err := asQuantity(args[0])
	if err == nil && x.Type.IsInteger() {
		x, err = Cast(x, vec.Double.Type())
	}
	if err != nil {
		return nil, err
	}
	return bindQuantile([]*Expr{x, args[1]})
}

func bindQuantile(args []*Expr) (*Expr, error) {
	fraction, err := pass(args[1], vec.Double)
	if err != nil {
		return nil, err
	}
	if fraction = Fold(fraction); fraction.Op != OpConst || fraction.Value.Null || !(math.Abs(fraction.Value.F64) <= 1) {
		return nil, errors.New("a quantile's fraction must be a constant from -1 to 1")
	}
	return called(args[0].Type, args[0], fraction), nil
}

func bindStringAgg(args []*Expr) (*Expr, error) {
	call, err := printingBlobs(returns(vec.Varchar, vec.Varchar, vec.Varchar))(args)
	if err != nil {
		return nil, err
	}
	separator := Fold(call.Args[1])
	switch {
	case separator.Op != OpConst:
		return nil, errors.New("string_agg's separator must be a constant")
	case separator.Value.Null:
		return call.WithArgs(separator, separator), nil
	}
	return call.WithArgs(call.Args[0], separator), nil
}

func bindBitAggregate(args []*Expr) (*Expr, error) {
	if args[0].Type.IsInteger() {
		return likeFirst(args)
	}
	return returns(vec.BigInt, vec.BigInt)(args)
}
