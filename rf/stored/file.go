package stored

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"rfq/rf"
	"rfq/vec"
)

// A file is
//
//	magic | version | length of header | header | bits | checksum
//
// The header is JSON, and the three numbers are little-endian uint32. The
// checksum is the CRC-32C of all before it.
const (
	magic   = "RFQFILT\x00"
	version = 1
	prefix  = len(magic) + 8
)

type header struct {
	Hash        string   `json:"hash"`
	Bytes       int64    `json:"bytes"`
	Hashes      int      `json:"hashes"`
	PlannedKeys int64    `json:"planned_keys"`
	Columns     []column `json:"columns"`
}

// column has its bounds as CAST to VARCHAR spells them. One that is left out is no bound.
type column struct {
	Type  string  `json:"type"`
	Empty bool    `json:"empty,omitempty"`
	Min   *string `json:"min,omitempty"`
	Max   *string `json:"max,omitempty"`
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

// Encode returns the filter's file.
func (f *Filter) Encode() []byte {
	h := header{Hash: hashName, Bytes: f.Bytes(), Hashes: f.Hashes, PlannedKeys: f.PlannedKeys}
	for _, r := range f.Ranges {
		h.Columns = append(h.Columns, column{r.Min.Type.String(), !r.Values, spell(r.Min), spell(r.Max)})
	}
	text, _ := json.Marshal(h) // of strings and integers, which cannot fail
	file := binary.LittleEndian.AppendUint32([]byte(magic), version)
	file = binary.LittleEndian.AppendUint32(file, uint32(len(text)))
	file = append(append(file, text...), f.bits...)
	return binary.LittleEndian.AppendUint32(file, checksum(file))
}

// spell leaves out a bound that would not read back.
func spell(bound vec.Value) *string {
	if bound.Null {
		return nil
	}
	text := bound.String()
	if back, ok := vec.Parse(text, bound.Type); !ok || back.Compare(bound) != 0 {
		return nil
	}
	return &text
}

var (
	errNotFilter = errors.New("this is not a filter file; make one with rfq filter build")
	errDamaged   = errors.New("the filter file is cut short or damaged; copy or build it again")
)

// Read reads a filter's file. It refuses any other after the first few bytes.
func Read(r io.Reader) (*Filter, error) {
	var file bytes.Buffer
	if _, err := file.ReadFrom(io.LimitReader(r, int64(prefix))); err != nil {
		return nil, err
	}
	start := file.String()
	switch {
	case start == "" || !strings.HasPrefix(magic, start[:min(len(start), len(magic))]):
		return nil, errNotFilter
	case len(start) < prefix:
		return nil, errDamaged
	}
	if v := binary.LittleEndian.Uint32(file.Bytes()[len(magic):]); v > version {
		return nil, fmt.Errorf("the filter file has format version %d, and this rfq reads up to %d; upgrade rfq, or build the filter again with this one", v, version)
	}
	if _, err := file.ReadFrom(r); err != nil {
		return nil, err
	}
	return decode(file.Bytes())
}

func decode(file []byte) (*Filter, error) {
	end := len(file) - crc32.Size
	if end < prefix || binary.LittleEndian.Uint32(file[end:]) != checksum(file[:end]) {
		return nil, errDamaged
	}
	body, length := file[prefix:end], binary.LittleEndian.Uint32(file[prefix-4:])
	var h header
	if int64(length) >= int64(len(body)) || json.Unmarshal(body[:length], &h) != nil {
		return nil, errDamaged
	}
	if h.Hash != hashName {
		return nil, fmt.Errorf("the filter file uses the hash %q, which this rfq lacks; upgrade rfq, or build the filter again with this one", h.Hash)
	}
	f := &Filter{Hashes: h.Hashes, PlannedKeys: h.PlannedKeys, bits: body[length:]}
	if h.Bytes != f.Bytes() || h.Hashes < 1 || h.Hashes > maxHashes || h.PlannedKeys < 1 || len(h.Columns) == 0 {
		return nil, errDamaged
	}
	for _, c := range h.Columns {
		r, err := c.parse()
		if err != nil {
			return nil, err
		}
		f.Ranges = append(f.Ranges, r)
	}
	return f, nil
}

func (c column) parse() (rf.Range, error) {
	t, err := typeNamed(c.Type)
	if err != nil {
		return rf.Range{}, fmt.Errorf("the filter file has keys of type %q, which this rfq lacks; upgrade rfq", c.Type)
	}
	r := rf.EmptyRange(t)
	r.Values = !c.Empty
	for bound, text := range map[*vec.Value]*string{&r.Min: c.Min, &r.Max: c.Max} {
		if text == nil {
			continue
		}
		value, ok := vec.Parse(*text, t)
		if !ok {
			return r, errDamaged
		}
		*bound = value
	}
	return r, nil
}

// typeNamed undoes vec.Type.String.
func typeNamed(name string) (vec.Type, error) {
	var precision, scale int
	if _, err := fmt.Sscanf(name, "DECIMAL(%d,%d)", &precision, &scale); err == nil {
		return vec.TypeNamed("DECIMAL", precision, scale)
	}
	if null := vec.Null.Type(); name == null.String() {
		return null, nil
	}
	return vec.TypeNamed(name)
}
