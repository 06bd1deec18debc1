package kernel

import (
	"fmt"
	"math"

	"rfq/vec"
)

// Exact numbers are integers and decimals, which are integers with a scale.

func isExact(t vec.Type) bool { return t.IsInteger() || t.Kind == vec.Decimal }

// WholeDigits returns the most digits that an exact type has before the point.
func WholeDigits(t vec.Type) int {
	if t.Kind == vec.Decimal {
		return int(t.Precision - t.Scale)
	}
	return [...]int{
		vec.Boolean: 1, vec.TinyInt: 3, vec.SmallInt: 5, vec.Integer: 10, vec.BigInt: 19, vec.HugeInt: 39,
		vec.UTinyInt: 3, vec.USmallInt: 5, vec.UInteger: 10, vec.UBigInt: 20,
	}[t.Kind]
}

// exactRange is the unscaled values of an exact type.
type exactRange struct{ least, greatest vec.Int128 }

func rangeOf(t vec.Type) exactRange {
	switch t.Kind {
	case vec.Decimal:
		greatest := vec.Pow10[t.Precision].Sub(vec.Widen(1))
		return exactRange{greatest.Neg(), greatest}
	case vec.HugeInt:
		return exactRange{vec.Int128{Hi: math.MinInt64}, vec.Int128{Lo: math.MaxUint64, Hi: math.MaxInt64}}
	case vec.UBigInt:
		return exactRange{greatest: vec.Int128{Lo: math.MaxUint64}}
	}
	least, greatest := vec.IntegerRange(t.Kind)
	return exactRange{vec.Widen(least), vec.Widen(greatest)}
}

func (r exactRange) holds(x vec.Int128) bool { return !x.Less(r.least) && !r.greatest.Less(x) }

// saturate returns the 64-bit integer nearest to x.
func saturate(x vec.Int128) int64 {
	if narrow, ok := x.Narrow(); ok {
		return narrow
	}
	return math.MaxInt64 ^ x.Hi>>63
}

// exactAt returns row i of an exact or Boolean vector, unscaled.
func exactAt(v *vec.Vector, i int) vec.Int128 {
	switch v.Stored() {
	case vec.I64:
		return vec.Widen(v.I64[i])
	case vec.Bool:
		return vec.Widen(int64(vec.Bit(v.Bool[i])))
	}
	return v.I128[i]
}

// widen gives up out's Narrow form, and the values in it.
func widen(out *vec.Vector) {
	if out.Form == vec.Narrow {
		out.Form, out.I128 = vec.Flat, vec.Resize(out.I128, out.N)
	}
}

// setExact writes row i of a Flat vector whose type holds x.
func setExact(out *vec.Vector, i int, x vec.Int128) {
	if out.Stored() == vec.I64 {
		out.I64[i] = int64(x.Lo)
	} else {
		out.I128[i] = x
	}
}

// inWords reports whether out and args all lie in I64.
func inWords(out *vec.Vector, args []*vec.Vector) bool {
	for _, arg := range args {
		if arg.Stored() != vec.I64 {
			return false
		}
	}
	return out.Stored() == vec.I64
}

// carefully computes the rows that are not NULL in 128 bits, and fails on one that out's type does not hold.
func carefully(out *vec.Vector, args []*vec.Vector, name string, f func(a, b vec.Int128) (vec.Int128, bool)) error {
	widen(out)
	fits, first, last := rangeOf(out.Type), args[0], args[len(args)-1]
	for i := range out.N {
		if IsNull(out, i) {
			continue
		}
		x, ok := f(exactAt(first, i), exactAt(last, i))
		if !ok || !fits.holds(x) {
			return Overflow(name, out.Type, args, i)
		}
		setExact(out, i, x)
	}
	return nil
}

// Overflow reports that an operator's or function's result for row i does not fit its type.
func Overflow(name string, result vec.Type, args []*vec.Vector, i int) error {
	advice := ""
	if isExact(result) {
		advice = "; cast an operand to a wider type or to DOUBLE"
	}
	return fmt.Errorf("overflow: %s is out of range for %s%s", spell(name, args, i), result, advice)
}

// spell writes a call with the operands of row i.
func spell(name string, args []*vec.Vector, i int) string {
	if len(args) == 2 && name[0] < 'a' {
		return fmt.Sprintf("%s %s %s", args[0].Value(i), name, args[1].Value(i))
	}
	text, separator := name+"(", ""
	for _, arg := range args {
		text, separator = text+separator+arg.Value(i).String(), ", "
	}
	return text + ")"
}
