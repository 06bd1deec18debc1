package vec

import (
	"fmt"
	"strings"
)

// TypeNamed returns the type that SQL calls name, in any letter case, with the
// numbers in parentheses after it. The words of a name are one space apart.
func TypeNamed(name string, modifiers ...int) (Type, error) {
	kind, ok := kindNamed(strings.ToLower(name))
	switch {
	case !ok:
		return Type{}, fmt.Errorf("the type %s is not supported; the types are %s", name, strings.Join(kindNames[Boolean:], ", "))
	case kind == Decimal:
		return decimalNamed(modifiers)
	case len(modifiers) == 0, len(modifiers) == 1 && kind == Varchar: // a length is not enforced
		return kind.Type(), nil
	case len(modifiers) == 1 && kind == Float && modifiers[0] >= 1 && modifiers[0] <= 53: // bits of mantissa
		return (Float + Kind(Bit(modifiers[0] > 24))).Type(), nil
	case len(modifiers) == 1 && kind == Timestamp && modifiers[0] >= 4 && modifiers[0] <= 9: // places of a second
		return (Timestamp + Kind(Bit(modifiers[0] > 6))).Type(), nil
	}
	return Type{}, fmt.Errorf("the type %s does not take these numbers in parentheses; leave them out", name)
}

func decimalNamed(modifiers []int) (Type, error) {
	precision, scale := MaxNarrowPrecision, 3
	if len(modifiers) > 0 {
		precision, scale = modifiers[0], 0
	}
	if len(modifiers) > 1 {
		scale = modifiers[1]
	}
	if len(modifiers) > 2 || precision < 1 || precision > MaxPrecision || scale < 0 || scale > precision {
		return Type{}, fmt.Errorf("DECIMAL(p, s) takes a precision p from 1 to %d and a scale s from 0 to p", MaxPrecision)
	}
	return DecimalType(precision, scale), nil
}

func kindNamed(name string) (Kind, bool) {
	switch name {
	case "bool", "logical":
		return Boolean, true
	case "int1":
		return TinyInt, true
	case "int2", "int16", "short":
		return SmallInt, true
	case "int", "int4", "int32", "signed":
		return Integer, true
	case "int8", "int64", "long":
		return BigInt, true
	case "int128":
		return HugeInt, true
	case "uint8":
		return UTinyInt, true
	case "uint16":
		return USmallInt, true
	case "uint32":
		return UInteger, true
	case "uint64":
		return UBigInt, true
	case "numeric", "dec":
		return Decimal, true
	case "real", "float4":
		return Float, true
	case "double precision", "float8":
		return Double, true
	case "time without time zone":
		return Time, true
	case "datetime", "timestamp_us", "timestamp without time zone":
		return Timestamp, true
	case "timestamp with time zone":
		return TimestampTZ, true
	case "text", "string", "char", "bpchar", "nvarchar", "character", "character varying", "char varying":
		return Varchar, true
	case "bytea", "binary", "varbinary":
		return Blob, true
	case "guid":
		return UUID, true
	}
	for kind := Boolean; int(kind) < len(kindNames); kind++ {
		if strings.EqualFold(name, kindNames[kind]) {
			return kind, true
		}
	}
	return Null, false
}
