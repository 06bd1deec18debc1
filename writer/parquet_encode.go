package writer

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"unsafe"

	"github.com/parquet-go/parquet-go"

	"rfq/vec"
)

const (
	valuesAtOnce = 512     // keeps converted values in the nearest cache
	pageBytes    = 1 << 20 // after which the library ends a page, though only between calls
)

// groupEncoder encodes one row group at a time.
type groupEncoder struct {
	group    *parquet.ConcurrentRowGroupWriter
	names    []string
	pageRows int

	values [valuesAtOnce]parquet.Value
	fixed  [valuesAtOnce][16]byte // what values of a fixed length refer to
}

func (e *groupEncoder) encode(parts []slabPart) error {
	for col, column := range e.group.ColumnWriters() {
		if err := e.encodeColumn(column, parts, col); err != nil {
			return fmt.Errorf("column %q: %w", e.names[col], err)
		}
	}
	return nil
}

func (e *groupEncoder) commit() error {
	_, err := e.group.Commit()
	return err
}

func (e *groupEncoder) encodeColumn(column *parquet.ColumnWriter, parts []slabPart, col int) error {
	room := e.pageRows
	for _, part := range parts {
		step := int(min(1+pageBytes/(1+part.used/int64(part.rows)), valuesAtOnce))
		for from := part.from; from < part.to; {
			v := part.columns[col].Slice(from, min(part.to, from+room, from+step))
			values, err := e.convert(&v)
			if err == nil {
				_, err = column.WriteRowValues(values)
			}
			if from, room = from+v.N, room-v.N; room == 0 && err == nil {
				room, err = e.pageRows, column.Flush()
			}
			if err != nil {
				return err
			}
		}
	}
	return column.Flush()
}

// defined gives a value the level that tells it from NULL. A column's writer reads no other.
func defined(v parquet.Value) parquet.Value { return v.Level(0, 1, 0) }

// cell is the layout of a parquet.Value, which every test of written values confirms. Making values
// one by one through the library's calls costs more than encoding them.
type cell struct {
	bytes *byte
	word  uint64 // a number, or the length of bytes
	_     uint64 // the kind and levels
}

// blank sets all values to a defined one like model, and returns them to be filled.
func blank(values []parquet.Value, model parquet.Value) []cell {
	vec.Repeat(values, defined(model))
	return unsafe.Slice((*cell)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// convert returns the rows of a Flat vector, valid until the next call.
func (e *groupEncoder) convert(v *vec.Vector) ([]parquet.Value, error) {
	values := e.values[:v.N]
	switch kind := v.Type.Kind; {
	case kind == vec.Null:
		clear(values)
	case kind == vec.Boolean:
		for i, x := range v.Bool {
			values[i] = defined(parquet.BooleanValue(x))
		}
	case kind == vec.Float:
		for i, cells := 0, blank(values, parquet.FloatValue(0)); i < len(cells); i++ {
			cells[i].word = uint64(math.Float32bits(float32(v.F64[i])))
		}
	case kind == vec.Double:
		for i, cells := 0, blank(values, parquet.DoubleValue(0)); i < len(cells); i++ {
			cells[i].word = math.Float64bits(v.F64[i])
		}
	case kind == vec.Varchar, kind == vec.Blob:
		for i, cells := 0, blank(values, parquet.ByteArrayValue(nil)); i < len(cells); i++ {
			cells[i].bytes, cells[i].word = unsafe.StringData(v.Str[i]), uint64(len(v.Str[i]))
		}
	case kind == vec.UBigInt:
		for i, cells := 0, blank(values, parquet.Int64Value(0)); i < len(cells); i++ {
			cells[i].word = v.I128[i].Lo
		}
	case v.Stored() == vec.I64: // a 32-bit column takes the low half
		for i, cells := 0, blank(values, parquet.Int64Value(0)); i < len(cells); i++ {
			cells[i].word = uint64(v.I64[i])
		}
	default:
		return values, e.convertFixed(values, v)
	}
	for i, null := range v.Nulls {
		if null {
			values[i] = parquet.Value{}
		}
	}
	return values, nil
}

func (e *groupEncoder) convertFixed(values []parquet.Value, v *vec.Vector) (err error) {
	for i := range values {
		stored := e.fixed[i][:0]
		switch {
		case v.Nulls != nil && v.Nulls[i]:
			values[i] = parquet.Value{}
			continue
		case v.Type.Kind == vec.UUID:
			stored, err = appendUUID(stored, v.Str[i])
		case v.Type.Kind == vec.Interval:
			stored, err = appendInterval(stored, v, i)
		default:
			stored, err = appendDecimal(stored, v, i)
		}
		if err != nil {
			return err
		}
		values[i] = defined(parquet.FixedLenByteArrayValue(stored))
	}
	return nil
}

func appendUUID(dst []byte, text string) (_ []byte, err error) {
	for _, part := range [...]string{text[:8], text[9:13], text[14:18], text[19:23], text[24:]} {
		if dst, err = hex.AppendDecode(dst, vec.AsBytes(part)); err != nil {
			break
		}
	}
	return dst, err
}

func appendDecimal(dst []byte, v *vec.Vector, row int) ([]byte, error) {
	x := v.I128[row]
	if size := x.Abs(); size.Hi < 0 || !size.Less(vec.Pow10[vec.MaxPrecision]) {
		return nil, fmt.Errorf("%v has more than the %d digits of a Parquet decimal; cast it to DOUBLE or VARCHAR", v.Value(row), vec.MaxPrecision)
	}
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(dst, uint64(x.Hi)), x.Lo), nil
}

func appendInterval(dst []byte, v *vec.Vector, row int) ([]byte, error) {
	months, days, micros := v.I128[row].Interval()
	if months < 0 || days < 0 || micros < 0 || micros%1000 != 0 || micros/1000 > math.MaxUint32 {
		return nil, fmt.Errorf("a Parquet interval is months, days and up to 49 days of whole milliseconds, none negative, which %v is not; cast it to VARCHAR", v.Value(row))
	}
	for _, part := range [...]uint32{uint32(months), uint32(days), uint32(micros / 1000)} {
		dst = binary.LittleEndian.AppendUint32(dst, part)
	}
	return dst, nil
}
