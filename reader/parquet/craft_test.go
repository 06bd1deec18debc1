package parquet

import (
	"encoding/binary"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// crafted is a file of one column and one page of values, which no sound writer need be willing to write.
type crafted struct {
	physical   format.Type
	optional   bool
	rows       int32
	codec      format.CompressionCodec
	dictionary []byte // of 32-bit values
	encoding   format.Encoding
	body       []byte

	header func(*format.PageHeader)
	chunk  func(*format.ColumnMetaData)
	footer func(*format.FileMetaData)
	bytes  func(footer []byte) []byte
}

func marshal(t testing.TB, structure any) []byte {
	data, err := thrift.Marshal(new(thrift.CompactProtocol), structure)
	must(t, err)
	return data
}

func apply[T any](edit func(*T), to *T) *T {
	if edit != nil {
		edit(to)
	}
	return to
}

func little(values ...any) (data []byte) {
	for _, value := range values {
		data, _ = binary.Append(data, binary.LittleEndian, value)
	}
	return data
}

func (c crafted) file(t testing.TB) []byte {
	data := []byte("PAR1")
	if size := int32(len(c.dictionary)); size > 0 {
		data = append(append(data, marshal(t, &format.PageHeader{
			Type: format.DictionaryPage, UncompressedPageSize: size, CompressedPageSize: size,
			DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: size / 4}),
		})...), c.dictionary...)
	}
	data = append(append(data, marshal(t, apply(c.header, &format.PageHeader{
		UncompressedPageSize: int32(len(c.body)), CompressedPageSize: int32(len(c.body)),
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: c.rows, Encoding: c.encoding, DefinitionLevelEncoding: format.RLE}),
	}))...), c.body...)
	chunk := apply(c.chunk, &format.ColumnMetaData{
		Type: c.physical, Codec: c.codec, NumValues: int64(c.rows), DataPageOffset: 4, TotalCompressedSize: int64(len(data) - 4),
	})
	repetition := format.Required
	if c.optional {
		repetition = format.Optional
	}
	footer := marshal(t, apply(c.footer, &format.FileMetaData{
		NumRows: int64(c.rows),
		Schema: []format.SchemaElement{
			{Name: "schema", NumChildren: thrift.New(int32(1))},
			{Name: "x", Type: thrift.New(c.physical), RepetitionType: thrift.New(repetition)},
		},
		RowGroups: []format.RowGroup{{NumRows: int64(c.rows), Columns: []format.ColumnChunk{{MetaData: *chunk}}}},
	}))
	if c.bytes != nil {
		footer = c.bytes(footer)
	}
	return append(append(data, footer...), little(uint32(len(footer)), []byte("PAR1"))...)
}
