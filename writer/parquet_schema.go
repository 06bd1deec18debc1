package writer

import (
	"io"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/snappy"
	"github.com/parquet-go/parquet-go/format"

	"rfq/vec"
)

// quickSnappy searches for repeats about as hard as other Parquet writers do, which is less than the library's default.
type quickSnappy struct{ snappy.Codec }

func (*quickSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}

func parquetCodec(c Compression) (compress.Codec, error) {
	switch c {
	case "", Snappy:
		return &quickSnappy{}, nil
	case Gzip:
		return &parquet.Gzip, nil
	case Zstd:
		return &parquet.Zstd, nil
	}
	return &parquet.Uncompressed, c.check()
}

// parquetFile takes its values column by column, and so has no type of rows.
type parquetFile = parquet.GenericWriter[any]

func newParquetFile(out io.Writer, schema *parquet.Schema, codec compress.Codec) *parquetFile {
	const dictionaryBytes, boundBytes, writeBytes = 1 << 20, 64, 256 << 10
	return parquet.NewGenericWriter[any](out, schema,
		&parquet.WriterConfig{CreatedBy: "rfq", Compression: codec, PageBufferSize: pageBytes, WriteBufferSize: writeBytes},
		parquet.DataPageVersion(1),        // which every reader knows
		parquet.DataPageStatistics(false), // the page index has them
		parquet.DictionaryMaxBytes(dictionaryBytes),
		parquet.ColumnIndexSizeLimit(func([]string) int { return boundBytes }))
}

// orderedGroup keeps its fields in the order given, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g *orderedGroup) Fields() []parquet.Field { return g.fields }

// parquetSchema gives dictionaries to the columns whose values repeat.
func parquetSchema(names []string, types []vec.Type, repeats func(col int) bool) *parquet.Schema {
	root := &orderedGroup{Group: parquet.Group{}}
	for col, t := range types {
		leaf := parquetLeaf(t)
		node := parquet.Encoded(leaf, &parquet.Plain)
		if mayBeCoded(leaf.Type().Kind()) && repeats(col) {
			node = parquet.Encoded(leaf, &parquet.RLEDictionary)
		}
		root.fields = append(root.fields, parquet.Group{names[col]: parquet.Optional(node)}.Fields()...)
	}
	return parquet.NewSchema("schema", root)
}

// mayBeCoded leaves out floats, where a NaN in the library's dictionary spoils
// the bounds of pages, and fixed lengths, whose dictionary would bypass fixedType.
func mayBeCoded(kind parquet.Kind) bool {
	return kind == parquet.Int32 || kind == parquet.Int64 || kind == parquet.ByteArray
}

const decimalBytes, digitsIn32Bits = 16, 9

func parquetLeaf(t vec.Type) parquet.Node {
	switch t.Kind {
	case vec.Null:
		return parquet.Leaf(untyped{parquet.Int32Type})
	case vec.Boolean:
		return parquet.Leaf(parquet.BooleanType)
	case vec.TinyInt, vec.SmallInt, vec.Integer, vec.BigInt:
		return parquet.Int(8 << (t.Kind - vec.TinyInt))
	case vec.UTinyInt, vec.USmallInt, vec.UInteger, vec.UBigInt:
		return parquet.Uint(8 << (t.Kind - vec.UTinyInt))
	case vec.HugeInt:
		return decimalLeaf(vec.MaxPrecision, 0)
	case vec.Decimal:
		return decimalLeaf(int(t.Precision), int(t.Scale))
	case vec.Float:
		return parquet.Leaf(parquet.FloatType)
	case vec.Double:
		return parquet.Leaf(parquet.DoubleType)
	case vec.Date:
		return parquet.Date()
	case vec.Time:
		return parquet.TimeAdjusted(parquet.Microsecond, false)
	case vec.Timestamp, vec.TimestampTZ:
		return parquet.TimestampAdjusted(parquet.Microsecond, t.Kind == vec.TimestampTZ)
	case vec.TimestampNS:
		return parquet.TimestampAdjusted(parquet.Nanosecond, false)
	case vec.Interval:
		return fixedLeaf(parquet.IntervalNode())
	case vec.UUID:
		return fixedLeaf(parquet.UUID())
	case vec.Blob:
		return parquet.Leaf(parquet.ByteArrayType)
	}
	return parquet.String()
}

func decimalLeaf(precision, scale int) parquet.Node {
	switch {
	case precision <= digitsIn32Bits:
		return parquet.Decimal(scale, precision, parquet.Int32Type)
	case precision <= vec.MaxNarrowPrecision:
		return parquet.Decimal(scale, precision, parquet.Int64Type)
	}
	return fixedLeaf(parquet.Decimal(scale, precision, parquet.FixedLenByteArrayType(decimalBytes)))
}

// untyped is the type of a column that can only be NULL.
type untyped struct{ parquet.Type }

func (untyped) LogicalType() *format.LogicalType {
	return &format.LogicalType{Value: &format.NullType{}}
}

// fixedType mends the page index of a fixed-length type. The library leaves out the
// bounds of a page of NULLs, which gives each later page those of another.
type fixedType struct{ parquet.Type }

func fixedLeaf(node parquet.Node) parquet.Node { return parquet.Leaf(fixedType{node.Type()}) }

func (t fixedType) NewColumnIndexer(sizeLimit int) parquet.ColumnIndexer {
	return fixedIndexer{t.Type.NewColumnIndexer(sizeLimit), parquet.FixedLenByteArrayValue(make([]byte, t.Length()))}
}

type fixedIndexer struct {
	parquet.ColumnIndexer
	filler parquet.Value
}

func (x fixedIndexer) IndexPage(values, nulls int64, least, greatest parquet.Value) {
	if least.IsNull() {
		least, greatest = x.filler, x.filler
	}
	x.ColumnIndexer.IndexPage(values, nulls, least, greatest)
}
