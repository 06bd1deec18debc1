package stored

import (
	"math/big"

	"rfq/rf"
	"rfq/vec"
)

// family returns the kind that stands for all the types whose equal values have one canonical encoding.
func family(t vec.Type) vec.Kind {
	switch {
	case t.IsFloat():
		return vec.Double
	case t.IsNumber():
		return vec.Decimal
	case t.IsTimestamp(), t.Kind == vec.Date:
		return vec.Timestamp
	case t.Kind == vec.UUID:
		return vec.Varchar
	}
	return t.Kind
}

// Comparable reports whether keys of the two types can meet in a filter without a cast.
func Comparable(a, b vec.Type) bool {
	return family(a) == family(b) || a.Kind == vec.Null || b.Kind == vec.Null
}

// meetingType returns the type to cast to for keys that are not Comparable.
func meetingType(a, b vec.Type) vec.Type {
	if a.IsNumber() && b.IsNumber() {
		return vec.Double.Type()
	}
	return vec.Varchar.Type()
}

// wider returns a type that holds the values of two Comparable ones, short of overflow.
func wider(a, b vec.Type) vec.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b, a.Kind == vec.TimestampNS, a.Kind == vec.Varchar:
		return a
	case a.Kind == vec.Null:
		return b
	case b.Kind == vec.Decimal:
		return vec.DecimalType(vec.MaxPrecision, int(max(a.Scale, b.Scale)))
	case a.IsInteger() && a.Kind <= vec.HugeInt && b.Kind > vec.HugeInt:
		return vec.HugeInt.Type()
	}
	return b
}

// union returns the least range that has both.
func union(a, b rf.Range) rf.Range {
	t := wider(a.Min.Type, b.Min.Type)
	switch a, b = convertRange(a, t), convertRange(b, t); {
	case !a.Values:
		return b
	case !b.Values:
		return a
	}
	if b.Min.Null || !a.Min.Null && b.Min.Compare(a.Min) < 0 {
		a.Min = b.Min
	}
	if b.Max.Null || !a.Max.Null && b.Max.Compare(a.Max) > 0 {
		a.Max = b.Max
	}
	return a
}

// convertRange returns a range of the Comparable type t that has all the values of that type in r.
func convertRange(r rf.Range, t vec.Type) rf.Range {
	if !r.Values || t.Kind == vec.Null {
		return rf.EmptyRange(t)
	}
	return rf.Range{Min: convertBound(r.Min, t), Max: convertBound(r.Max, t), Values: true}
}

// convertBound rounds v down to type t. It returns NULL, which is no bound, if t has no room for it.
func convertBound(v vec.Value, t vec.Type) vec.Value {
	if kind := family(t); v.Null || v.Type == t || kind != vec.Decimal && kind != vec.Timestamp {
		v.Type = t
		return v
	}
	if family(t) == vec.Timestamp && (v.I64 == infinity(v.Type) || v.I64 == -infinity(v.Type)) {
		return vec.NullValue(t)
	}
	x := big.NewInt(v.I64)
	if v.Type.Physical() == vec.I128 {
		x = v.I128.Big()
	}
	switch x.Div(x.Mul(x, unit(v.Type).Big()), unit(t).Big()); {
	case t.Physical() == vec.I64 && x.IsInt64():
		return vec.Value{Type: t, I64: x.Int64()}
	case t.Physical() == vec.I128 && x.BitLen() < 128:
		return vec.Value{Type: t, I128: vec.FromBig(x)}
	}
	return vec.NullValue(t)
}

// unit returns what a stored 1 stands for: nanoseconds for an instant, and for a number units of the finest scale.
func unit(t vec.Type) vec.Int128 {
	switch t.Kind {
	case vec.Date:
		return vec.Widen(24 * 60 * 60 * 1e9)
	case vec.Timestamp, vec.TimestampTZ:
		return vec.Widen(1e3)
	case vec.TimestampNS:
		return vec.Widen(1)
	}
	return vec.Pow10[vec.MaxPrecision-t.Scale]
}

func infinity(instant vec.Type) int64 {
	if instant.Kind == vec.Date {
		return vec.InfiniteDate
	}
	return vec.InfiniteTimestamp
}
