// Package vec holds rfq's data in memory: types, values, column vectors and
// batches, their conversion from and to text, and the key form and hash that
// joins, groupings and runtime filters share.
//
// Batches are dense. A predicate yields a selection, the ascending numbers of
// the rows that pass, and whoever needs those rows gathers them. So every kernel
// is one loop over plain slices.
package vec

import "fmt"

// Kind is a logical type without its parameters.
type Kind uint8

// The logical types.
const (
	Null Kind = iota // of a bare NULL, or a column with no values: fits any use
	Boolean
	TinyInt
	SmallInt
	Integer
	BigInt
	HugeInt
	UTinyInt
	USmallInt
	UInteger
	UBigInt
	Decimal     // the unscaled integer
	Float       // a float64 that holds a float32's value
	Double      //
	Date        // days since 1970-01-01
	Time        // microseconds since midnight
	Timestamp   // microseconds since 1970-01-01
	TimestampNS // nanoseconds since 1970-01-01
	TimestampTZ // microseconds since 1970-01-01 UTC
	Interval    // see MakeInterval
	Varchar     // valid UTF-8
	Blob        //
	UUID        // its 36 lower-case characters
)

var kindNames = [...]string{
	"NULL", "BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT", "UTINYINT", "USMALLINT",
	"UINTEGER", "UBIGINT", "DECIMAL", "FLOAT", "DOUBLE", "DATE", "TIME", "TIMESTAMP", "TIMESTAMP_NS",
	"TIMESTAMPTZ", "INTERVAL", "VARCHAR", "BLOB", "UUID",
}

// Limits on a decimal's digits: in 64 bits, and at all.
const (
	MaxNarrowPrecision = 18
	MaxPrecision       = 38
)

// Type is a logical type. Types compare with ==.
type Type struct {
	Kind             Kind
	Precision, Scale uint8 // of a Decimal
}

// Type returns the type of a kind that has no parameters.
func (k Kind) Type() Type { return Type{Kind: k} }

// DecimalType returns DECIMAL(precision, scale).
func DecimalType(precision, scale int) Type {
	return Type{Decimal, uint8(precision), uint8(scale)}
}

func (t Type) String() string {
	if t.Kind == Decimal {
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	}
	return kindNames[t.Kind]
}

// IsInteger reports whether t is a signed or unsigned integer type.
func (t Type) IsInteger() bool { return t.Kind >= TinyInt && t.Kind <= UBigInt }

// IsFloat reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloat() bool { return t.Kind == Float || t.Kind == Double }

// IsNumber reports whether t is an integer, decimal or floating-point type.
func (t Type) IsNumber() bool { return t.Kind >= TinyInt && t.Kind <= Double }

// IsTimestamp reports whether t is one of the timestamp types.
func (t Type) IsTimestamp() bool { return t.Kind >= Timestamp && t.Kind <= TimestampTZ }

// Physical names the slice of a Vector, or the field of a Value, that a type uses.
type Physical uint8

// The physical types.
const (
	Bool Physical = iota
	I64
	I128
	F64
	Str
)

// Physical returns how values of t are stored.
func (t Type) Physical() Physical {
	switch t.Kind {
	case Null, Boolean:
		return Bool
	case HugeInt, UBigInt, Interval:
		return I128
	case Decimal:
		if t.Precision > MaxNarrowPrecision {
			return I128
		}
	case Float, Double:
		return F64
	case Varchar, Blob, UUID:
		return Str
	}
	return I64
}

// Width returns the bytes that a value takes in a vector, not counting a string's text.
func (p Physical) Width() int { return [...]int{1, 8, 16, 8, 16}[p] }
