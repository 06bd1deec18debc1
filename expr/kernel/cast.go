package kernel

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"rfq/vec"
)

func isNumeric(t vec.Type) bool { return t.IsNumber() || t.Kind == vec.Boolean }
func isInstant(t vec.Type) bool { return t.Kind == vec.Date || t.IsTimestamp() }

// CanCast reports whether there is a cast between two types.
func CanCast(from, to vec.Type) bool {
	return from == to || from.Kind == vec.Null || from.Kind == vec.Varchar || to.Kind == vec.Varchar ||
		isNumeric(from) && isNumeric(to) || isInstant(from) && isInstant(to) || from.IsTimestamp() && to.Kind == vec.Time
}

// CastIsTotal reports whether a cast that exists converts every value.
func CastIsTotal(from, to vec.Type) bool {
	switch {
	case from == to, to.Kind == vec.Varchar:
		return true
	case from.Kind == vec.Varchar:
		return false
	case isInstant(from):
		return to.Kind == vec.Date || from.Kind != vec.Date && to.Kind != vec.TimestampNS && to.Kind != vec.Time
	case !isExact(to):
		return from.Kind != vec.Double || to.Kind != vec.Float
	case from.IsFloat():
		return false
	case from.Kind == vec.Boolean:
		return WholeDigits(to) > 0
	}
	source, target := rangeOf(from), rangeOf(to)
	least, leastFits := rescale(source.least, from, to)
	greatest, greatestFits := rescale(source.greatest, from, to)
	return leastFits && greatestFits && target.holds(least) && target.holds(greatest)
}

// StoredAlike reports whether equal values of two types have equal bits, so that they compare without a cast.
func StoredAlike(a, b vec.Type) bool {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	return a == b || a.IsFloat() && b.IsFloat() ||
		isExact(a) && isExact(b) && a.Scale == b.Scale && a.Physical() == b.Physical() ||
		a.Kind == vec.Timestamp && b.Kind == vec.TimestampTZ || a.Kind == vec.Varchar && b.Kind == vec.UUID
}

// Cast is the kernel that converts to out's type. It accepts Narrow.
func Cast() Func { return new(caster).run }

// TryCast is Cast with NULL for what does not convert.
func TryCast() Func { return (&caster{lenient: true}).run }

// CastValue converts one value as Cast does, or TryCast if lenient.
func CastValue(v vec.Value, to vec.Type, lenient bool) (vec.Value, error) {
	var in, out vec.Vector
	in.Fill(v, 1)
	out.Reset(to, 1)
	out.AddNulls(in.Nulls)
	err := (&caster{lenient: lenient}).run(&out, []*vec.Vector{&in})
	return out.Value(0), err
}

type caster struct {
	lenient bool
	text    []byte
}

func (c *caster) run(out *vec.Vector, args []*vec.Vector) error {
	in := args[0]
	from, to := in.Type, out.Type
	switch {
	case to.Kind == vec.Varchar:
		c.print(out, in)
		return nil
	case to.Kind == vec.Boolean && from.IsNumber():
		testNonZero(out, in)
		return nil
	case to.IsFloat() && isExact(from):
		exactToFloat(out, in)
		return nil
	case isExact(from) && inWords(out, args) && rescaleWords(out.I64, in.I64, from, to):
		return nil
	}
	widen(out)
	convert := c.rowConversion(out, in)
	for i := range out.N {
		switch {
		case IsNull(out, i), convert(i):
		case c.lenient:
			out.EnsureNulls()[i] = true
		default:
			return castError(in.Value(i), to)
		}
	}
	return nil
}

func castError(v vec.Value, to vec.Type) error {
	const longest = 80
	text := v.String()
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "..."
	}
	if v.Type.Kind == vec.Varchar && to.Kind == vec.Date {
		return fmt.Errorf("cannot convert '%s' to %s; write it as YYYY-MM-DD or use strptime; TRY_CAST gives NULL instead", text, to)
	}
	if v.Type.Kind == vec.Varchar {
		return fmt.Errorf("cannot convert '%s' to %s; TRY_CAST gives NULL instead", text, to)
	}
	return fmt.Errorf("cannot convert %s to %s: it is out of range; TRY_CAST gives NULL instead", text, to)
}

func (c *caster) print(out, in *vec.Vector) {
	heap := out.Heap()
	for i := range out.Str {
		if c.text = c.text[:0]; !IsNull(out, i) {
			c.text = vec.AppendText(c.text, in, i)
		}
		out.Str[i] = heap.Copy(vec.AsString(c.text))
	}
}

// rowConversion returns the function that converts one row, and reports whether it could.
func (c *caster) rowConversion(out, in *vec.Vector) func(i int) bool {
	from, to := in.Type, out.Type
	switch {
	case from.Kind == vec.Varchar:
		return c.parser(out, in)
	case isInstant(from):
		return func(i int) (ok bool) {
			out.I64[i], ok = convertInstant(in.I64[i], from.Kind, to.Kind)
			return ok
		}
	case to.IsFloat() && from.IsFloat():
		return func(i int) bool {
			if out.F64[i] = in.F64[i]; to.Kind == vec.Float {
				out.F64[i] = float64(float32(in.F64[i]))
			}
			return math.IsInf(out.F64[i], 0) == math.IsInf(in.F64[i], 0)
		}
	case to.IsFloat():
		return func(i int) bool {
			out.F64[i] = float64(vec.Bit(in.Bool[i]))
			return true
		}
	}
	fits := rangeOf(to)
	return func(i int) (ok bool) {
		var x vec.Int128
		if from.IsFloat() {
			x, ok = floatToExact(in.F64[i], to)
		} else {
			x, ok = rescale(exactAt(in, i), from, to)
		}
		setExact(out, i, x)
		return ok && fits.holds(x)
	}
}

func (c *caster) parser(out, in *vec.Vector) func(i int) bool {
	to := out.Type
	if to.Physical() != vec.Str {
		return func(i int) bool {
			value, ok := vec.Parse(in.Str[i], to)
			out.Set(i, value)
			return ok
		}
	}
	parse := vec.AppendParsedBlob
	if to.Kind == vec.UUID {
		parse = vec.AppendParsedUUID
	}
	return func(i int) (ok bool) {
		c.text, ok = parse(c.text[:0], in.Str[i])
		out.Str[i] = out.Heap().Copy(vec.AsString(c.text))
		return ok
	}
}

func testNonZero(out, in *vec.Vector) {
	for i := range out.Bool {
		if in.Type.IsFloat() {
			out.Bool[i] = in.F64[i] != 0
		} else {
			out.Bool[i] = exactAt(in, i) != vec.Int128{}
		}
	}
}

// rescale changes an exact number's scale, rounding, and reports whether the result fits 128 bits.
func rescale(x vec.Int128, from, to vec.Type) (vec.Int128, bool) {
	switch {
	case to.Scale == from.Scale:
		return x, true
	case to.Scale < from.Scale:
		return HalfAway.dropDigits(x, int(from.Scale-to.Scale)), true
	}
	return x.MulChecked(vec.Pow10[to.Scale-from.Scale])
}

// rescaleWords converts between exact types, and reports whether every result fits.
func rescaleWords(out, in []int64, from, to vec.Type) bool {
	shift := int(to.Scale) - int(from.Scale)
	if max(shift, -shift) > vec.MaxNarrowPrecision {
		return false
	}
	if shift < 0 {
		HalfAway.dropDigitsInWords(out, in, -shift)
		in, shift = out, 0
	}
	fits, factor := rangeOf(to), int64(vec.Pow10[shift].Lo)
	least := saturate(fits.least) / factor
	span, farthest := uint64(saturate(fits.greatest)/factor-least), uint64(0)
	for i, x := range in[:len(out)] {
		farthest = max(farthest, uint64(x-least))
		out[i] = x * factor
	}
	return farthest <= span
}

// exactToFloat divides the whole part separately where a float64 cannot hold the unscaled number.
func exactToFloat(out, in *vec.Vector) {
	const exactBits = 53
	results, unit := out.F64, vec.Pow10[in.Type.Scale]
	divisor := math.Pow10(int(in.Type.Scale))
	var seen int64 = math.MaxInt64
	if in.Stored() == vec.I64 {
		seen = 0
		for i, x := range in.I64[:len(results)] {
			seen |= x ^ x>>63
			results[i] = float64(x) / divisor
		}
	}
	if seen>>exactBits != 0 {
		for i := range results {
			x := exactAt(in, i)
			if size := x.Abs(); size.Hi == 0 && size.Lo>>exactBits == 0 {
				results[i] = x.Float() / divisor
				continue
			}
			whole, fraction := x.QuoRem(unit)
			results[i] = whole.Float() + fraction.Float()/divisor
		}
	}
	roundToWidth(out)
}

// floatToExact rounds a half to even for an integer and away from zero for a decimal, as DuckDB does.
func floatToExact(x float64, to vec.Type) (vec.Int128, bool) {
	if to.Kind == vec.Decimal {
		x = math.Round(x * math.Pow10(int(to.Scale)))
	} else {
		x = math.RoundToEven(x)
	}
	switch size := math.Abs(x); {
	case size < 1<<63:
		return vec.Widen(int64(x)), true
	case size < 1<<127:
		whole, _ := big.NewFloat(x).Int(nil)
		return vec.FromBig(whole), true
	}
	return vec.Int128{}, false
}
