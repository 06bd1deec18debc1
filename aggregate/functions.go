package aggregate

import (
	"fmt"
	"math"

	"rfq/expr"
	"rfq/vec"
)

// op is a kind of fold.
type op uint8

const (
	opCount op = iota
	opExactSum
	opFloatSum
	opProduct
	opMin
	opMax
	opAnd
	opOr
	opXor
	opPickLeast
	opPickGreatest
	opComoment
	opList
)

// newFold returns an empty fold over operands of the given types.
func (o op) newFold(operands []vec.Type) fold {
	switch o {
	case opCount:
		return new(count)
	case opExactSum:
		return new(exactSum)
	case opFloatSum:
		return new(floatFold)
	case opProduct:
		return &floatFold{cells[float64]{identity: 1}, true}
	case opMin:
		return &reduce{cells[int64]{identity: math.MaxInt64}, o}
	case opMax:
		return &reduce{cells[int64]{identity: math.MinInt64}, o}
	case opAnd:
		return &reduce{cells[int64]{identity: -1}, o}
	case opOr, opXor:
		return &reduce{op: o}
	case opPickLeast, opPickGreatest:
		return newPick(operands, o == opPickGreatest)
	case opComoment:
		return new(comoment)
	}
	return new(list)
}

// A finisher fills out, which is Flat and has the call's type and length, from the
// state columns of the call's folds. It may borrow their text.
type finisher func(states []*vec.Vector, out *vec.Vector) error

// define says how a function is computed: it adds the folds and returns the finisher.
func (b *callBuilder) define() finisher {
	switch name := b.call.Name; name {
	case "count":
		b.fold(opCount)
		return lastState
	case "sum", "count_if":
		return b.sum(false)
	case "avg":
		return b.sum(true)
	case "product":
		b.fold(opProduct, b.arg(0, asIs))
		return lastState
	case "min", "bool_and":
		return b.extreme(opMin, opPickLeast)
	case "max", "bool_or":
		return b.extreme(opMax, opPickGreatest)
	case "bit_and":
		return b.bitwise(opAnd)
	case "bit_or":
		return b.bitwise(opOr)
	case "bit_xor":
		return b.bitwise(opXor)
	case "any_value":
		return b.pick(opPickLeast, b.position())
	case "first":
		b.notNull = nil
		return b.pick(opPickLeast, b.position())
	case "last":
		b.notNull = nil
		return b.pick(opPickGreatest, b.position())
	case "arg_min", "arg_max":
		return b.argExtreme(name == "arg_max")
	case "var_pop", "stddev_pop", "covar_pop":
		b.comoment(0, len(b.call.Args)-1)
		return covariance(0, name == "stddev_pop")
	case "var_samp", "stddev_samp", "covar_samp":
		b.comoment(0, len(b.call.Args)-1)
		return covariance(1, name == "stddev_samp")
	case "corr":
		b.comoment(0, 1)
		b.comoment(0, 0)
		b.comoment(1, 1)
		return correlation
	case "median", "quantile_cont", "quantile_disc":
		b.fold(opList, b.ordered(0))
		return quantileOf(b.call).finish
	case "mode":
		b.fold(opList, b.rank(), b.ordered(0))
		return mostFrequent
	case "string_agg":
		b.fold(opList, b.rank(), b.arg(0, asIs))
		return joinTexts(b.call.Args[1].Value.Str)
	}
	return func([]*vec.Vector, *vec.Vector) error {
		return fmt.Errorf("the aggregate function %s is not supported", b.call.Name)
	}
}

func isQuantile(call *expr.Aggregate) bool {
	return call.Name == "median" || call.Name == "quantile_cont" || call.Name == "quantile_disc"
}

func quantileOf(call *expr.Aggregate) quantile {
	stored := call.Type.Physical()
	return quantile{call.Args[1].Value.F64, call.Name != "quantile_disc" && stored != vec.Bool && stored != vec.Str}
}

// ignoresRepeats reports whether DISTINCT makes no difference to a function.
func ignoresRepeats(name string) bool {
	switch name {
	case "min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "any_value", "first", "last", "arg_min", "arg_max":
		return true
	}
	return false
}

func (b *callBuilder) sum(average bool) finisher {
	finish := exactTotal
	switch t := b.call.Args[0].Type; {
	case t.Kind == vec.Interval:
		for _, part := range [...]form{asMonths, asDays, asMicros} {
			b.fold(opExactSum, b.arg(0, part))
		}
		finish = intervalTotal
	case t.IsFloat():
		b.fold(opFloatSum, b.arg(0, asIs))
		if finish = lastState; average {
			finish = floatAverage
		}
	default:
		b.fold(opExactSum, b.arg(0, asIs))
		if average {
			finish = exactAverage(int(t.Scale))
		}
	}
	if average {
		b.fold(opCount)
	}
	return finish
}

func (b *callBuilder) extreme(ofIntegers, ofOthers op) finisher {
	if stored := b.call.Type.Physical(); stored == vec.I128 || stored == vec.Str {
		b.fold(ofOthers, b.arg(0, asIs))
		return lastState
	}
	b.fold(ofIntegers, b.ordered(0))
	return func(states []*vec.Vector, out *vec.Vector) error {
		fromOrdered(states[0], out)
		out.AddNulls(states[0].Nulls)
		return nil
	}
}

func (b *callBuilder) bitwise(o op) finisher {
	if b.call.Type.Physical() == vec.I64 {
		b.fold(o, b.arg(0, asIs))
		return lastState
	}
	b.fold(o, b.arg(0, asLowHalf))
	b.fold(o, b.arg(0, asHighHalf))
	return func(halves []*vec.Vector, out *vec.Vector) error {
		for i := range out.I128 {
			out.I128[i] = vec.Int128{Lo: uint64(halves[0].I64[i]), Hi: halves[1].I64[i]}
		}
		out.AddNulls(halves[0].Nulls)
		return nil
	}
}

func (b *callBuilder) pick(o op, rank operand) finisher {
	b.fold(o, rank, b.arg(0, asIs))
	return lastState
}

func (b *callBuilder) argExtreme(greatest bool) finisher {
	switch {
	case len(b.call.OrderBy) > 0:
		return b.pick(opPickLeast, b.rank(expr.SortKey{Expr: b.call.Args[1], Descending: greatest}))
	case greatest:
		return b.pick(opPickGreatest, b.ordered(1))
	}
	return b.pick(opPickLeast, b.ordered(1))
}

func (b *callBuilder) comoment(y, x int) { b.fold(opComoment, b.arg(y, asIs), b.arg(x, asIs)) }
