package vec

import (
	"cmp"
	"strings"
)

// Value is one value, in the field that its type's Physical names. It serves
// constants, bounds and messages, never a loop over rows.
type Value struct {
	Type Type
	Null bool
	Bool bool
	I64  int64
	I128 Int128
	F64  float64
	Str  string
}

// NullValue returns the NULL of type t.
func NullValue(t Type) Value { return Value{Type: t, Null: true} }

// BoolValue returns a BOOLEAN.
func BoolValue(b bool) Value { return Value{Type: Boolean.Type(), Bool: b} }

// IntValue returns a BIGINT.
func IntValue(x int64) Value { return Value{Type: BigInt.Type(), I64: x} }

// TextValue returns a VARCHAR.
func TextValue(s string) Value { return Value{Type: Varchar.Type(), Str: s} }

// Owned returns v with text of its own, to outlive the batch that it came from.
func (v Value) Owned() Value {
	v.Str = strings.Clone(v.Str)
	return v
}

// Compare orders two values of one type, neither NULL. NaN equals NaN and is
// greater than every other number.
func (v Value) Compare(w Value) int {
	v, w = v.Key(), w.Key()
	switch v.Type.Physical() {
	case I128:
		return v.I128.Compare(w.I128)
	case Str:
		return strings.Compare(v.Str, w.Str)
	default:
		return cmp.Compare(v.I64, w.I64)
	}
}

// Bounds is what a file's statistics promise about some rows of a column.
type Bounds struct {
	// Min and Max enclose the values that are not NULL, in the order of Compare,
	// but need not occur. A NULL bound is unknown.
	Min, Max Value
	// MayBeNull is false if no row is NULL, MayBeValue if every row is.
	MayBeNull, MayBeValue bool
}

// Unbounded returns the bounds that promise nothing.
func Unbounded(t Type) Bounds { return Bounds{NullValue(t), NullValue(t), true, true} }

// Bounds returns the bounds of rows that all hold v.
func (v Value) Bounds() Bounds { return Bounds{v, v, v.Null, !v.Null} }
