package meta

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"rfq/vec"
)

// Layout is how a leaf's stored bytes stand for values of its type.
type Layout uint8

// The layouts.
const (
	Native      Layout = iota // a Boolean, a signed integer, a float, or bytes as they are
	Unsigned                  //
	Millis                    // of a type that counts microseconds
	Nanos                     // likewise
	Int96                     // nanoseconds in the day, and the Julian day
	BigEndian                 // a decimal in two's complement
	LongDecimal               // likewise, with too many digits for a DECIMAL: read as text
	Float16                   //
	UUID                      //
	Interval                  // months, days and milliseconds
	Opaque                    // bytes of a type that rfq does not know, in an unknown order
)

// logical is a member of the LogicalType union.
type logical int

const (
	logicalNone logical = iota
	logicalString
	logicalMap
	logicalList
	logicalEnum
	logicalDecimal
	logicalDate
	logicalTime
	logicalTimestamp
	logicalInterval
	logicalInteger
	logicalNull
	logicalJSON
	logicalBSON
	logicalUUID
	logicalFloat16
)

// annotation is a field's logical type.
type annotation struct {
	logical          logical
	scale, precision int64  // of a decimal
	bits             int64  // of an integer
	unsigned         bool   //
	unit             Layout // of a time or timestamp
	utc              bool   //
}

// convertedType translates the annotation of old files.
func convertedType(code int64) annotation {
	switch converted := deprecated.ConvertedType(code); converted {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return annotation{logical: logicalString}
	case deprecated.Map, deprecated.MapKeyValue:
		return annotation{logical: logicalMap}
	case deprecated.List:
		return annotation{logical: logicalList}
	case deprecated.Decimal:
		return annotation{logical: logicalDecimal}
	case deprecated.Date:
		return annotation{logical: logicalDate}
	case deprecated.TimeMillis:
		return annotation{logical: logicalTime, unit: Millis}
	case deprecated.TimeMicros:
		return annotation{logical: logicalTime}
	case deprecated.TimestampMillis:
		return annotation{logical: logicalTimestamp, unit: Millis}
	case deprecated.TimestampMicros:
		return annotation{logical: logicalTimestamp}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return annotation{logical: logicalInteger, bits: 8 << (converted - deprecated.Uint8), unsigned: true}
	case deprecated.Int8, deprecated.Int16, deprecated.Int32, deprecated.Int64:
		return annotation{logical: logicalInteger, bits: 8 << (converted - deprecated.Int8)}
	case deprecated.Interval:
		return annotation{logical: logicalInterval}
	}
	return annotation{}
}

func (a *annotation) parseLogical(t *thrift) {
	for member := range t.fields() {
		*a = annotation{logical: logical(member)}
		for id := range t.fields() {
			a.parseParameter(t, id)
		}
	}
}

func (a *annotation) parseParameter(t *thrift, id int) {
	const millis, nanos = 1, 3
	timed := a.logical == logicalTime || a.logical == logicalTimestamp
	switch {
	case a.logical == logicalDecimal && id == 1:
		a.scale = t.int()
	case a.logical == logicalDecimal && id == 2:
		a.precision = t.int()
	case a.logical == logicalInteger && id == 1:
		a.bits = t.int()
	case a.logical == logicalInteger && id == 2:
		a.unsigned = !t.bool()
	case timed && id == 1:
		a.utc = t.bool()
	case timed && id == 2:
		switch t.member() {
		case millis:
			a.unit = Millis
		case nanos:
			a.unit = Nanos
		}
	}
}

// setType gives a leaf its type. An annotation that does not fit the physical type is left aside.
func (n *Node) setType(e element, binaryAsText bool) error {
	n.Physical = e.physical
	switch e.physical {
	case format.Boolean:
		n.Width, n.Type.Kind = 1, vec.Boolean
	case format.Int32:
		n.Width = 4
		n.setIntegerType(e.annotation, vec.Integer)
	case format.Int64:
		n.Width = 8
		n.setIntegerType(e.annotation, vec.BigInt)
	case format.Int96:
		n.Width, n.Layout, n.Type.Kind = 12, Int96, vec.Timestamp
	case format.Float:
		n.Width, n.Type.Kind = 4, vec.Float
	case format.Double:
		n.Width, n.Type.Kind = 8, vec.Double
	case format.ByteArray:
		n.setBytesType(e.annotation, binaryAsText)
	case format.FixedLenByteArray:
		if e.length <= 0 || e.length > MaxPageBytes {
			return Damaged("column %q has values of %d bytes", n.Path(), e.length)
		}
		n.Width = int(e.length)
		n.setBytesType(e.annotation, binaryAsText)
	default:
		return Damaged("field %q has neither a type nor fields of its own", n.Path())
	}
	switch e.logical {
	case logicalNull:
		n.Type, n.Layout = vec.Null.Type(), Opaque
	case logicalDecimal:
		return n.setDecimalType(e.precision, e.scale)
	}
	return nil
}

func (n *Node) setIntegerType(a annotation, plain vec.Kind) {
	n.Type.Kind = plain
	switch {
	case a.logical == logicalDate && n.Width == 4:
		n.Type.Kind = vec.Date
	case a.logical == logicalTime:
		n.Type.Kind, n.Layout = vec.Time, a.unit
	case a.logical == logicalTimestamp && a.unit == Nanos:
		n.Type.Kind = vec.TimestampNS
	case a.logical == logicalTimestamp && a.utc:
		n.Type.Kind, n.Layout = vec.TimestampTZ, a.unit
	case a.logical == logicalTimestamp:
		n.Type.Kind, n.Layout = vec.Timestamp, a.unit
	case a.logical == logicalInteger:
		if n.Width == 4 && a.bits == 8 {
			n.Type.Kind = vec.TinyInt
		} else if n.Width == 4 && a.bits == 16 {
			n.Type.Kind = vec.SmallInt
		}
		if a.unsigned {
			n.Type.Kind, n.Layout = n.Type.Kind-vec.TinyInt+vec.UTinyInt, Unsigned
		}
	}
}

func (n *Node) setBytesType(a annotation, binaryAsText bool) {
	switch {
	case a.logical == logicalString, a.logical == logicalEnum, a.logical == logicalJSON, a.logical == logicalNone && binaryAsText:
		n.Type.Kind = vec.Varchar
	case a.logical == logicalUUID && n.Width == 16:
		n.Type.Kind, n.Layout = vec.UUID, UUID
	case a.logical == logicalFloat16 && n.Width == 2:
		n.Type.Kind, n.Layout = vec.Float, Float16
	case a.logical == logicalInterval && n.Width == 12:
		n.Type.Kind, n.Layout = vec.Interval, Interval
	case a.logical == logicalNone, a.logical == logicalBSON:
		n.Type.Kind = vec.Blob
	default:
		n.Type.Kind, n.Layout = vec.Blob, Opaque
	}
}

// MaxDecimalDigits is the limit on the precision of a LongDecimal.
const MaxDecimalDigits = 1000

func (n *Node) setDecimalType(precision, scale int64) error {
	inBytes := n.Physical == format.ByteArray || n.Physical == format.FixedLenByteArray
	switch {
	case precision < 1 || scale < 0 || scale > precision || !inBytes && (!n.Type.IsInteger() || precision > vec.MaxPrecision):
		return Damaged("column %q is a DECIMAL(%d,%d) stored as %v", n.Path(), precision, scale, n.Physical)
	case precision > MaxDecimalDigits:
		return PastLimit("digits in a decimal", precision, MaxDecimalDigits)
	case precision > vec.MaxPrecision:
		n.Type, n.Layout, n.Scale = vec.Varchar.Type(), LongDecimal, int(scale)
	case inBytes:
		n.Type, n.Layout = vec.DecimalType(int(precision), int(scale)), BigEndian
	default:
		n.Type = vec.DecimalType(int(precision), int(scale))
	}
	return nil
}

// signed reports whether the leaf sorts as its deprecated statistics do.
func (n *Node) signed() bool {
	return n.Layout != Unsigned && n.Physical != format.ByteArray && n.Physical != format.FixedLenByteArray
}
