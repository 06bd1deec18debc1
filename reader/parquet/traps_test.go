package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

var oneTwo = little(int32(1), int32(2))

func statistics(s format.Statistics) func(*format.ColumnMetaData) {
	return func(c *format.ColumnMetaData) { c.Statistics = s }
}

func uncompressedSize(size int32) func(*format.PageHeader) {
	return func(h *format.PageHeader) { h.UncompressedPageSize = size }
}

func asText(f *format.FileMetaData) { f.Schema[1].ConvertedType = thrift.New(deprecated.UTF8) }

// replacing edits the bytes of a footer, to leave out what the library always writes.
func replacing(t *testing.T, old, with string) func([]byte) []byte {
	return func(footer []byte) []byte {
		if bytes.Count(footer, []byte(old)) != 1 {
			t.Fatalf("%q is not once in %q", old, footer)
		}
		return bytes.Replace(footer, []byte(old), []byte(with), 1)
	}
}

func TestOddFilesAreRead(t *testing.T) {
	lz4Block := append([]byte{8 << 4}, oneTwo...)
	// The differences are 2³²-1 and its negative, so that the first less the second has 33 bits.
	wideDeltas := binary.AppendVarint(binary.AppendVarint([]byte{128, 1, 4, 3}, math.MinInt32), -math.MaxUint32)
	wideDeltas = append(wideDeltas, little([]byte{33, 0, 0, 0}, uint64(2*math.MaxUint32), make([]byte, 124))...)
	doubles, texts := little(1.0, math.NaN(), 2.0), little(int32(2), []byte("az"), int32(2), []byte("é"))
	for name, c := range map[string]struct {
		crafted
		want string
	}{
		"differences of 33 bits": {crafted{physical: format.Int32, rows: 3, encoding: format.DeltaBinaryPacked, body: wideDeltas}, "-2147483648 2147483647 -2147483648"},
		"no count of NULLs": {crafted{
			physical: format.Int32, optional: true, rows: 3, body: little(int32(2), []byte{3, 0b101}, oneTwo),
			chunk: statistics(format.Statistics{NullCount: 63, MinValue: oneTwo[:4], MaxValue: oneTwo[4:]}), bytes: replacing(t, "\x36\x7e\x28", "\x58"),
		}, "1 ∅ 2"},
		"a key without a value": {crafted{
			physical: format.Int32, rows: 2, body: oneTwo, bytes: replacing(t, "key\x18\x01v", "key"),
			footer: func(f *format.FileMetaData) { f.KeyValueMetadata = []format.KeyValue{{Key: "key", Value: "v"}} },
		}, "1 2"},
		"LZ4 in a bare block": {crafted{physical: format.Int32, rows: 2, codec: format.Lz4, body: lz4Block, header: uncompressedSize(8)}, "1 2"},
		"LZ4 in Hadoop's frames": {crafted{
			physical: format.Int32, rows: 2, codec: format.Lz4, body: append([]byte{0, 0, 0, 8, 0, 0, 0, 9}, lz4Block...), header: uncompressedSize(8),
		}, "1 2"},
		"no compressed bytes": {crafted{
			physical: format.Int32, optional: true, rows: 2, codec: format.Snappy, body: []byte{2 << 1, 0}, chunk: statistics(format.Statistics{NullCount: 2}),
			header: func(h *format.PageHeader) {
				h.Type, h.DataPageHeader = format.DataPageV2, thrift.Null[format.DataPageHeader]{}
				h.DataPageHeaderV2 = thrift.New(format.DataPageHeaderV2{NumValues: 2, NumNulls: 2, NumRows: 2, DefinitionLevelsByteLength: 2})
			},
		}, "∅ ∅"},
		"wrong totals": {crafted{
			physical: format.Int32, rows: 2, body: oneTwo,
			chunk: func(c *format.ColumnMetaData) { c.TotalCompressedSize = 3 }, footer: func(f *format.FileMetaData) { f.NumRows = 0 },
		}, "1 2"},
		"an unpadded last run": {crafted{physical: format.Int32, rows: 2, dictionary: oneTwo, encoding: format.RLEDictionary, body: []byte{8, 3, 1, 0}}, "2 1"},
		"NaN left out of bounds": {crafted{
			physical: format.Double, rows: 3, body: doubles, chunk: statistics(format.Statistics{MinValue: little(1.0), MaxValue: little(2.0)}),
		}, "1.0 nan 2.0"},
		"NaN as a bound": {crafted{
			physical: format.Double, rows: 3, body: doubles, chunk: statistics(format.Statistics{MinValue: little(math.NaN()), MaxValue: little(math.NaN())}),
		}, "1.0 nan 2.0"},
		"bounds in signed order": {crafted{
			physical: format.ByteArray, rows: 3, body: little(int32(3), []byte("aé"), int32(1), []byte("b"), int32(2), []byte("az")), footer: asText,
			chunk: statistics(format.Statistics{Min: []byte("aé"), Max: []byte("b")}),
		}, "aé b az"},
		"bounds that are cut short": {crafted{
			physical: format.ByteArray, rows: 2, body: texts, footer: asText, chunk: statistics(format.Statistics{MinValue: []byte("a"), MaxValue: []byte("\xc4")}),
		}, "az é"},
		"INT96 beyond nanoseconds": {crafted{physical: format.Int96, rows: 1, body: little(int64(1000), int32(5373484))}, "9999-12-31 00:00:00.000001"},
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(t, save(t, c.file(t)))
			if got := read(t, tab)[0]; strings.Join(got, " ") != c.want || tab.Rows() != float64(len(got)) {
				t.Errorf("got %q of %v rows, want %s", got, tab.Rows(), c.want)
			}
			checkPruning(t, tab)
		})
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	sound := crafted{physical: format.Int32, rows: 2, body: oneTwo}
	with := func(edit func(*crafted)) []byte {
		c := sound
		return apply(edit, &c).file(t)
	}
	coded := func(body ...byte) []byte {
		return with(func(c *crafted) { c.dictionary, c.encoding, c.body = oneTwo, format.RLEDictionary, body })
	}
	whole := sound.file(t)
	for want, data := range map[string][]byte{
		"not a Parquet file": []byte("a,b\n1,2\n3,4\n"),
		"cut short":          whole[:len(whole)-1],
		"encrypted Parquet":  slices.Concat(whole[:len(whole)-1], []byte("E")),
		"are not supported; decrypt": with(func(c *crafted) {
			c.bytes = func(footer []byte) []byte { return append(footer[:len(footer)-1], 0x0c, 2*8, 0, 0) }
		}),
		"footer claims":                     slices.Concat(whole[:len(whole)-8], little(int32(math.MaxInt32)), []byte("PAR1")),
		"bytes in a page, and the limit is": with(func(c *crafted) { c.header = uncompressedSize(math.MaxInt32) }),
		"values in a page, and the limit":   with(func(c *crafted) { c.rows = math.MaxInt32 }),
		"claims to hold":                    with(func(c *crafted) { c.codec, c.header = format.Snappy, uncompressedSize(1<<29) }),
		"cannot be decompressed":            with(func(c *crafted) { c.codec, c.body = format.Lz4Raw, bytes.Repeat([]byte{0x0f}, 9) }),
		"(LZO) is not supported":            with(func(c *crafted) { c.codec = format.LZO }),
		"checksum":                          with(func(c *crafted) { c.header = func(h *format.PageHeader) { h.CRC = 1 } }),
		"ends before its values":            coded(8, 3, 1),
		"its dictionary lacks":              coded(8, 3, 1, 2),
		"codes of 33 bits":                  coded(33, 3, 1, 0),
		"not valid UTF-8": with(func(c *crafted) {
			c.physical, c.rows, c.body, c.footer = format.ByteArray, 1, little(int32(1), byte(0xff)), asText
		}),
	} {
		path := save(t, data)
		if err := readWhole(path); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPageIndexOfALaterColumnOnly(t *testing.T) {
	data := aidedFile(t)
	start := len(data) - 8 - int(binary.LittleEndian.Uint32(data[len(data)-8:]))
	var footer format.FileMetaData
	must(t, thrift.Unmarshal(new(thrift.CompactProtocol), slices.Clone(data[start:len(data)-8]), &footer))
	for _, group := range footer.RowGroups {
		group.Columns[0] = format.ColumnChunk{MetaData: group.Columns[0].MetaData}
	}
	edited := marshal(t, &footer)
	tab := open(t, save(t, slices.Concat(data[:start], edited, little(uint32(len(edited))), []byte("PAR1"))))
	facts, err := tab.Describe(testContext(1))
	if must(t, err); !slices.Contains(facts, "page index: Hashed, Coded") {
		t.Errorf("got %q", facts)
	}
	checkPruning(t, tab)
}
