package filtertest

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"rfq/vec"
)

// layout is how a table is stored. The zero layout is CSV.
type layout struct {
	groupRows, pageRows int
	dictionary, bloom   bool
	// restate, if set, rewrites each chunk's statistics as another writer would have them.
	restate func(column string, statistics *format.Statistics)
}

// noCount, as a NullCount, leaves the count out of the file.
const noCount = 0x123456789a

func (l layout) String() string {
	if l.groupRows == 0 {
		return "CSV"
	}
	return fmt.Sprintf("groups of %d, pages of %d, dictionary %t, Bloom %t", l.groupRows, l.pageRows, l.dictionary, l.bloom)
}

func (l layout) extension() string {
	if l.groupRows == 0 {
		return ".csv"
	}
	return ".parquet"
}

// save writes the table to its own file in dir, and returns the SQL that reads it.
func (l layout) save(t *testing.T, dir string, tab *table) string {
	l.write(t, filepath.Join(dir, tab.name), tab)
	return l.source(tab.name, tab)
}

// source returns the SQL that reads the files of a pattern, which lacks their extension.
func (l layout) source(pattern string, tab *table) string {
	if l.groupRows > 0 {
		return "'" + pattern + l.extension() + "'"
	}
	var types []string
	for i, name := range tab.columns {
		types = append(types, fmt.Sprintf("'%s': '%s'", name, tab.types[i]))
	}
	return fmt.Sprintf("read_csv('%s.csv', types = {%s})", pattern, strings.Join(types, ", "))
}

func (l layout) write(t *testing.T, path string, tab *table) {
	data := csvOf(tab)
	if l.groupRows > 0 {
		data = l.parquetOf(t, tab)
	}
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path+l.extension(), data, 0o600))
}

func csvOf(tab *table) []byte {
	text := []byte(strings.Join(tab.columns, ",") + "\n")
	for _, row := range tab.rows {
		for _, value := range row {
			if !value.Null {
				text = append(value.AppendText(append(text, '"')), '"')
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}

func (l layout) parquetOf(t *testing.T, tab *table) []byte {
	group, names := parquet.Group{}, slices.Sorted(slices.Values(tab.columns)) // the order of a Group
	var blooms []parquet.BloomFilterColumn
	for i, name := range tab.columns {
		node, _ := stored(vec.NullValue(tab.types[i]))
		if l.dictionary && tab.types[i].Kind != vec.Boolean {
			node = parquet.Encoded(node, &parquet.RLEDictionary)
		}
		if group[name] = parquet.Optional(node); l.bloom && tab.types[i].Kind != vec.Boolean {
			blooms = append(blooms, parquet.SplitBlockFilter(16, name))
		}
	}
	var file bytes.Buffer
	w := parquet.NewWriter(&file, parquet.NewSchema(tab.name, group), parquet.BloomFilters(blooms...), parquet.PageBufferSize(1))
	for rows := range slices.Chunk(tab.rows, l.groupRows) {
		for page := range slices.Chunk(rows, l.pageRows) {
			for i, name := range tab.columns {
				var values []parquet.Value
				position := slices.Index(names, name)
				for _, row := range page {
					_, value := stored(row[i])
					if row[i].Null {
						value = parquet.NullValue()
					}
					values = append(values, value.Level(0, vec.Bit(!row[i].Null), position))
				}
				_, err := w.ColumnWriters()[position].WriteRowValues(values)
				must(t, err)
			}
		}
		must(t, w.Flush())
	}
	must(t, w.Close())
	if l.restate == nil {
		return file.Bytes()
	}
	return l.restated(t, file.Bytes())
}

// restated returns the file with other statistics, and with no page index to contradict them.
func (l layout) restated(t *testing.T, file []byte) []byte {
	const trailer = 8
	start := len(file) - trailer - int(binary.LittleEndian.Uint32(file[len(file)-trailer:]))
	var footer format.FileMetaData
	must(t, thrift.Unmarshal(new(thrift.CompactProtocol), file[start:len(file)-trailer], &footer))
	for _, group := range footer.RowGroups {
		for i := range group.Columns {
			chunk := &group.Columns[i]
			chunk.ColumnIndexOffset, chunk.ColumnIndexLength = 0, 0
			l.restate(chunk.MetaData.PathInSchema[0], &chunk.MetaData.Statistics)
		}
	}
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &footer)
	must(t, err)
	// The library always writes null_count, so it becomes the next field, distinct_count.
	// A field's header has the step from the field before it in its high four bits.
	marker := binary.AppendVarint(nil, noCount)
	for at := bytes.Index(encoded, marker); at >= 0; at = bytes.Index(encoded, marker) {
		encoded[at-1] += 0x10
		if next := &encoded[at+len(marker)]; *next != 0 {
			*next -= 0x10
		}
		encoded = slices.Replace(encoded, at, at+len(marker), 2)
	}
	return append(binary.LittleEndian.AppendUint32(slices.Concat(file[:start], encoded), uint32(len(encoded))), "PAR1"...)
}

// stored returns the Parquet type of v, and v as that.
func stored(v vec.Value) (parquet.Node, parquet.Value) {
	narrow, wide := parquet.Int32Value(int32(v.I64)), parquet.Int64Value(v.I64)
	switch t := v.Type; t.Kind {
	case vec.Boolean:
		return parquet.Leaf(parquet.BooleanType), parquet.BooleanValue(v.Bool)
	case vec.TinyInt, vec.SmallInt, vec.Integer:
		return parquet.Int(8 << (t.Kind - vec.TinyInt)), narrow
	case vec.UTinyInt, vec.USmallInt, vec.UInteger:
		return parquet.Uint(8 << (t.Kind - vec.UTinyInt)), narrow
	case vec.BigInt:
		return parquet.Int(64), wide
	case vec.UBigInt:
		return parquet.Uint(64), parquet.Int64Value(int64(v.I128.Lo))
	case vec.Decimal:
		physical, value := parquet.Int32Type, narrow
		if t.Physical() == vec.I128 {
			digits := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(v.I128.Hi)), v.I128.Lo)
			physical, value = parquet.FixedLenByteArrayType(16), parquet.FixedLenByteArrayValue(digits)
		} else if t.Precision > 9 {
			physical, value = parquet.Int64Type, wide
		}
		return parquet.Decimal(int(t.Scale), int(t.Precision), physical), value
	case vec.Float:
		return parquet.Leaf(parquet.FloatType), parquet.FloatValue(float32(v.F64))
	case vec.Double:
		return parquet.Leaf(parquet.DoubleType), parquet.DoubleValue(v.F64)
	case vec.Date:
		return parquet.Date(), narrow
	case vec.Time:
		return parquet.TimeAdjusted(parquet.Microsecond, false), wide
	case vec.Timestamp: // in another unit than rfq's own
		return parquet.TimestampAdjusted(parquet.Millisecond, false), parquet.Int64Value(v.I64 / 1000)
	case vec.TimestampNS:
		return parquet.TimestampAdjusted(parquet.Nanosecond, false), wide
	case vec.TimestampTZ:
		return parquet.Timestamp(parquet.Microsecond), wide
	case vec.UUID:
		raw, _ := hex.DecodeString(strings.ReplaceAll(v.Str, "-", "")) // parsed before
		return parquet.UUID(), parquet.FixedLenByteArrayValue(raw)
	case vec.Blob:
		return parquet.Leaf(parquet.ByteArrayType), parquet.ByteArrayValue([]byte(v.Str))
	}
	return parquet.String(), parquet.ByteArrayValue([]byte(v.Str))
}

func noStatistics(_ string, s *format.Statistics) { *s = format.Statistics{NullCount: noCount} }
