package meta

import (
	"errors"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"rfq/vec"
)

// Extent is a part of a file. The zero Extent is absent.
type Extent struct{ Offset, Length int64 }

// Statistics describes the values of a chunk or a page. A count is negative if unknown.
type Statistics struct {
	// Min and Max are PLAIN, without a length, and bound all but NULL and NaN in
	// the order of the logical type. They are nil if unknown.
	Min, Max                      []byte
	Values, Nulls, NaNs, Distinct int64 // Values counts NULLs too
}

// Chunk describes one leaf's pages in a row group.
type Chunk struct {
	Statistics
	Leaf  *Node
	Codec format.CompressionCodec
	// Pages starts at the first page. Old writers give too small a length.
	Pages     Extent
	DataPages int64 // or 0 if unknown
	// SomeCoded and AllCoded say which data pages are known to use the dictionary.
	SomeCoded, AllCoded      bool
	OffsetIndex, ColumnIndex Extent
	Bloom                    int64 // the offset of a Bloom filter's header, or 0
}

// Chunk returns a leaf's chunk in a row group, without the pruning aids that cannot be trusted.
func (f *Footer) Chunk(group int, leaf *Node) (Chunk, error) {
	c := Chunk{Leaf: leaf, Codec: -1, Statistics: Statistics{Values: -1, Nulls: -1, NaNs: -1, Distinct: -1}}
	t := structAt(f.data, int(f.Groups[group].chunks[leaf.Index]))
	var elsewhere bool
	for id := range t.fields() {
		switch id {
		case 1:
			elsewhere = len(t.binary()) > 0
		case 3:
			c.parse(t)
		case 4:
			c.OffsetIndex.Offset = t.int()
		case 5:
			c.OffsetIndex.Length = t.int()
		case 6:
			c.ColumnIndex.Offset = t.int()
		case 7:
			c.ColumnIndex.Length = t.int()
		}
	}
	switch rows := f.Groups[group].Rows; {
	case elsewhere:
		return c, errors.New("this Parquet file only lists the columns of other files; read those instead")
	case t.failed || c.Pages.Offset < int64(len(magic)) || c.Pages.Offset >= f.Start:
		return c, Damaged("the footer does not locate column %q in row group %d", leaf.Path(), group+1)
	case c.Values < rows || c.Values > rows && leaf.Repetition == 0:
		return c, Damaged("row group %d has %d rows, but %d values of column %q", group+1, rows, c.Values, leaf.Path())
	}
	f.distrust(&c)
	return c, nil
}

func (f *Footer) distrust(c *Chunk) {
	if !f.holds(c.OffsetIndex) {
		c.OffsetIndex = Extent{}
	}
	ordered := f.ordered(c.Leaf)
	if !ordered {
		c.Min, c.Max = nil, nil
	}
	if !ordered || !f.holds(c.ColumnIndex) || c.OffsetIndex.Length == 0 {
		c.ColumnIndex = Extent{}
	}
	// parquet-go leaves out of its filters what follows an overflow of the dictionary.
	incomplete := c.SomeCoded && !c.AllCoded && strings.Contains(f.CreatedBy, "parquet-go")
	if incomplete || !f.holds(Extent{c.Bloom, 1}) {
		c.Bloom = 0
	}
}

func (f *Footer) holds(e Extent) bool {
	return e.Offset > 0 && e.Length > 0 && e.Length <= min(f.Start-e.Offset, MaxFooterBytes)
}

// ordered reports whether the bounds of a leaf are in the order of its values.
func (f *Footer) ordered(leaf *Node) bool {
	const typeOrder, floatOrder = 1, 2
	if leaf.Index < len(f.orders) {
		if order := f.orders[leaf.Index]; order != typeOrder && (order != floatOrder || !leaf.Type.IsFloat()) {
			return false
		}
	}
	switch leaf.Layout {
	case Int96, Interval, LongDecimal, Opaque:
		return false
	case BigEndian: // before version 4, when it was renamed, Arrow's writer compared these wrongly
		return !strings.HasPrefix(f.CreatedBy, "parquet-cpp version")
	}
	return true
}

func (c *Chunk) parse(t *thrift) {
	var dictionary int64
	for id := range t.fields() {
		switch id {
		case 1:
			if format.Type(t.int()) != c.Leaf.Physical {
				t.fail()
			}
		case 2:
			c.parseEncodings(t)
		case 4:
			c.Codec = format.CompressionCodec(t.int())
		case 5:
			c.Values = t.int()
		case 7:
			c.Pages.Length = t.int()
		case 9:
			c.Pages.Offset = t.int()
		case 11:
			dictionary = t.int()
		case 12:
			c.parseStatistics(t)
		case 13:
			c.parsePageCounts(t)
		case 14:
			c.Bloom = t.int()
		}
	}
	if dictionary > 0 && dictionary < c.Pages.Offset {
		c.Pages.Offset = dictionary
	}
}

// PlainDictionary is the old name of the encodings of both a dictionary and its codes, which DuckDB still writes.
const PlainDictionary format.Encoding = 2

// IsCoded reports whether data pages of that encoding hold positions in a dictionary.
func IsCoded(encoding format.Encoding) bool {
	return encoding == PlainDictionary || encoding == format.RLEDictionary
}

func (c *Chunk) parseEncodings(t *thrift) {
	other := false
	for range t.elements() {
		switch encoding := format.Encoding(t.int()); {
		case IsCoded(encoding):
			c.SomeCoded = true
		case encoding != format.RLE && encoding != format.BitPacked || c.Leaf.Physical == format.Boolean:
			other = true
		}
	}
	c.AllCoded = c.SomeCoded && !other
}

// parsePageCounts tells PLAIN data pages from a PLAIN dictionary, which the list of encodings cannot.
func (c *Chunk) parsePageCounts(t *thrift) {
	var coded int64
	for range t.elements() {
		var fields [4]int64
		for id := range t.fields() {
			if uint(id) < uint(len(fields)) {
				fields[id] = t.int()
			}
		}
		kind, encoding, count := format.PageType(fields[1]), format.Encoding(fields[2]), fields[3]
		if kind == format.DataPage || kind == format.DataPageV2 {
			c.DataPages += count
			coded += count * int64(vec.Bit(IsCoded(encoding)))
		}
	}
	if c.DataPages > 0 {
		c.SomeCoded, c.AllCoded = coded > 0, coded == c.DataPages
	}
}

func (c *Chunk) parseStatistics(t *thrift) {
	var signedMin, signedMax []byte
	for id := range t.fields() {
		switch id {
		case 1:
			signedMax = t.binary()
		case 2:
			signedMin = t.binary()
		case 3:
			c.Nulls = t.int()
		case 4:
			c.Distinct = t.int()
		case 5:
			c.Max = t.binary()
		case 6:
			c.Min = t.binary()
		case 9:
			c.NaNs = t.int()
		}
	}
	if c.Min == nil && c.Max == nil && c.Leaf.signed() {
		c.Min, c.Max = signedMin, signedMax
	}
}
