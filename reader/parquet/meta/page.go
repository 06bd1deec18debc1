package meta

import (
	"errors"

	"github.com/parquet-go/parquet-go/format"
)

// ErrShortHeader says that the bytes given do not hold a whole header.
var ErrShortHeader = errors.New("the Parquet file is damaged: a page header cannot be parsed")

// PageHeader describes a page of any type.
type PageHeader struct {
	Type                     format.PageType
	Length                   int // of the header itself
	Compressed, Uncompressed int // bytes that follow it
	Values                   int // counting NULLs
	Encoding                 format.Encoding
	Checksum                 uint32
	HasChecksum              bool

	// Of a first-version data page.
	RepetitionEncoding, DefinitionEncoding format.Encoding
	// Of a second-version data page, whose levels are never compressed.
	RepetitionBytes, DefinitionBytes int
	Stored                           bool // its values are not either
}

// IsData reports whether the page holds rows.
func (h *PageHeader) IsData() bool { return h.Type == format.DataPage || h.Type == format.DataPageV2 }

// ParsePageHeader parses the header at the start of data.
func ParsePageHeader(data []byte) (PageHeader, error) {
	h := PageHeader{Type: -1, Compressed: -1, Uncompressed: -1, Encoding: -1}
	t := structAt(data, 0)
	for id := range t.fields() {
		switch id {
		case 1:
			h.Type = format.PageType(t.int())
		case 2:
			h.Uncompressed = int(t.int())
		case 3:
			h.Compressed = int(t.int())
		case 4:
			h.Checksum, h.HasChecksum = uint32(t.int()), true
		case 5, 7:
			h.parseFirstVersion(t)
		case 8:
			h.parseSecondVersion(t)
		}
	}
	h.Length = t.pos
	switch size := max(h.Compressed, h.Uncompressed); {
	case t.failed:
		return h, ErrShortHeader
	case h.Type < 0 || min(h.Compressed, h.Uncompressed, h.Values, h.RepetitionBytes, h.DefinitionBytes) < 0:
		return h, Damaged("a page header lacks its type or sizes")
	case size > MaxPageBytes:
		return h, PastLimit("bytes in a page", int64(size), MaxPageBytes)
	case h.Values > MaxPageValues:
		return h, PastLimit("values in a page", int64(h.Values), MaxPageValues)
	case h.RepetitionBytes > min(h.Compressed, h.Uncompressed)-h.DefinitionBytes:
		return h, Damaged("a page's levels are longer than the page")
	}
	return h, nil
}

// parseFirstVersion reads a dictionary page's header too, which starts alike.
func (h *PageHeader) parseFirstVersion(t *thrift) {
	for id := range t.fields() {
		switch id {
		case 1:
			h.Values = int(t.int())
		case 2:
			h.Encoding = format.Encoding(t.int())
		case 3:
			h.DefinitionEncoding = format.Encoding(t.int())
		case 4:
			h.RepetitionEncoding = format.Encoding(t.int())
		}
	}
}

func (h *PageHeader) parseSecondVersion(t *thrift) {
	for id := range t.fields() {
		switch id {
		case 1:
			h.Values = int(t.int())
		case 4:
			h.Encoding = format.Encoding(t.int())
		case 5:
			h.DefinitionBytes = int(t.int())
		case 6:
			h.RepetitionBytes = int(t.int())
		case 7:
			h.Stored = !t.bool()
		}
	}
}
