package kernel

import (
	"math"

	"rfq/vec"
)

// Rounding says which way a quotient goes.
type Rounding uint8

// The ways.
const (
	HalfAway Rounding = iota // from zero
	HalfEven
	Down
	Up
	TowardZero
)

// bias returns what to add to a magnitude so that truncating its quotient by divisor rounds it.
func (r Rounding) bias(divisor vec.Int128, negative bool) vec.Int128 {
	switch {
	case r <= HalfEven:
		half, _ := divisor.QuoRem(vec.Widen(2))
		return half
	case r == Up && !negative, r == Down && negative:
		return divisor.Sub(vec.Widen(1))
	}
	return vec.Int128{}
}

// dropDigits returns x without its last digits.
func (r Rounding) dropDigits(x vec.Int128, digits int) vec.Int128 {
	if digits > vec.MaxPrecision {
		return vec.Int128{}
	}
	divisor := vec.Pow10[digits]
	quo, rem := x.QuoRem(divisor)
	threshold := divisor.Sub(r.bias(divisor, x.Hi < 0))
	if rem.Abs().Less(threshold) || r == HalfEven && rem.Abs() == threshold && quo.Lo%2 == 0 {
		return quo
	}
	return quo.Add(vec.Widen(x.Hi>>63 | 1))
}

// dropDigitsInWords is dropDigits over a slice, for at most 18 digits and not HalfEven.
func (r Rounding) dropDigitsInWords(out, in []int64, digits int) {
	divisor := vec.Pow10[digits]
	biases := [2]uint64{r.bias(divisor, false).Lo, r.bias(divisor, true).Lo}
	for i, x := range in[:len(out)] {
		sign := x >> 63
		quo := int64((uint64(x^sign-sign) + biases[sign&1]) / divisor.Lo)
		out[i] = quo ^ sign - sign
	}
}

// RoundExact rounds exact numbers to that many places, or to tens and beyond if
// negative. The result's scale is places, or 0. It accepts Narrow.
func RoundExact(r Rounding, places int) Func {
	return func(out *vec.Vector, args []*vec.Vector) error {
		digits := int(args[0].Type.Scale) - places
		if r != HalfEven && places >= 0 && digits <= vec.MaxNarrowPrecision && inWords(out, args[:1]) {
			r.dropDigitsInWords(out.I64, args[0].I64, digits)
			return nil
		}
		unit := vec.Pow10[min(max(-places, 0), vec.MaxPrecision)]
		return carefully(out, args[:1], "round", func(x, _ vec.Int128) (vec.Int128, bool) {
			return r.dropDigits(x, digits).MulChecked(unit)
		})
	}
}

// RoundFloat returns the kernel that rounds floating-point numbers, to the places in a second operand if there is one.
func RoundFloat(r Rounding) Func {
	round := [...]func(float64) float64{math.Round, math.RoundToEven, math.Floor, math.Ceil, math.Trunc}[r]
	toWhole := Map(round)
	toPlaces := Map2(func(x float64, places int64) float64 {
		unit := math.Pow10(int(max(min(places, 400), -max(places, -400))))
		var rounded float64
		if places >= 0 {
			rounded = round(x*unit) / unit
		} else if rounded = round(x / unit); rounded != 0 { // zero stays zero, even in an infinite unit
			rounded *= unit
		}
		if math.Abs(rounded) <= math.MaxFloat64 {
			return rounded
		}
		return x
	})
	return func(out *vec.Vector, args []*vec.Vector) error {
		if len(args) == 1 {
			return toWhole(out, args)
		}
		err := toPlaces(out, args)
		roundToWidth(out)
		return err
	}
}
