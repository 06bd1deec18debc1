// Package meta parses the metadata of Parquet files: footers, schemas, page
// headers and indexes.
//
// A query uses few of a footer's column chunks, so reading one only notes where
// each chunk's metadata starts, to be parsed on demand and without allocating.
// That, and checking each claimed size against the bytes at hand, is why this
// package walks the Thrift encoding itself. Numbers in switches are the field IDs
// of parquet.thrift.
package meta

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Limits on what a file may claim.
const (
	MaxFooterBytes = 1 << 30
	MaxPageBytes   = 1 << 30
	MaxPageValues  = 1 << 28
	MaxGroupRows   = 1 << 32
	MaxFields      = 1 << 17
	MaxNesting     = 100
)

// Damaged returns the error for a file that breaks the format.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("the Parquet file is damaged: "+format, args...)
}

// PastLimit returns the error for a file that claims more of something than rfq reads.
func PastLimit(what string, claimed, limit int64) error {
	return fmt.Errorf("the file claims %d %s, and the limit is %d; it is damaged, or must be written in smaller parts", claimed, what, limit)
}

var (
	errEncrypted  = errors.New("encrypted Parquet files are not supported; decrypt it first")
	errNotParquet = errors.New("not a Parquet file: it does not start with PAR1")
	errCut        = errors.New("the Parquet file is cut short or still being written: it does not end with a footer")
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerBytes   = 8 // the footer's length, and the magic
)

// Footer describes a file.
type Footer struct {
	Schema    *Schema
	Groups    []RowGroup // those that have rows
	CreatedBy string
	Start     int64 // in the file, and so the end of all else

	data   []byte
	orders []int // by leaf, the member of ColumnOrder; empty in old files
}

// RowGroup is some consecutive rows, with a chunk for each leaf of the schema.
type RowGroup struct {
	Rows   int64
	chunks []uint32 // where their metadata starts in the footer
}

// ReadFooter reads the footer of a file of the given size.
func ReadFooter(file io.ReaderAt, size int64, schemas *Schemas) (*Footer, error) {
	length, err := footerLength(file, size)
	if err != nil {
		return nil, err
	}
	f := &Footer{Start: size - trailerBytes - length, data: make([]byte, length)}
	if _, err := file.ReadAt(f.data, f.Start); err != nil {
		return nil, err
	}
	if err := f.parse(schemas); err != nil {
		return nil, err
	}
	return f, f.checkGroups()
}

func footerLength(file io.ReaderAt, size int64) (int64, error) {
	var trailer [trailerBytes]byte
	if size >= trailerBytes {
		if _, err := file.ReadAt(trailer[:], size-trailerBytes); err != nil {
			return 0, err
		}
	}
	switch length := int64(binary.LittleEndian.Uint32(trailer[:])); {
	case string(trailer[4:]) == encryptedMagic:
		return 0, errEncrypted
	case string(trailer[4:]) != magic:
		if n, _ := file.ReadAt(trailer[:len(magic)], 0); string(trailer[:n]) != magic[:n] {
			return 0, errNotParquet
		}
		return 0, errCut
	case length > size-trailerBytes-int64(len(magic)):
		return 0, Damaged("its footer claims %d bytes of a file of %d", length, size)
	case length > MaxFooterBytes:
		return 0, PastLimit("bytes of footer", length, MaxFooterBytes)
	default:
		return length, nil
	}
}

func (f *Footer) parse(schemas *Schemas) error {
	var schema []byte
	var hasGroups, encrypted bool
	t := structAt(f.data, 0)
	for id := range t.fields() {
		switch start := t.pos; id {
		case 2:
			if t.wire == wireList {
				t.skip(wireList, 0)
				schema = f.data[start:t.pos]
			}
		case 4:
			hasGroups = t.wire == wireList
			f.parseGroups(t)
		case 6:
			f.CreatedBy = string(t.binary())
		case 7:
			if len(f.Groups) > 0 {
				f.orders = make([]int, 0, len(f.Groups[0].chunks))
			}
			for range t.elements() {
				f.orders = append(f.orders, t.member())
			}
		case 8:
			encrypted = true
		}
	}
	switch {
	case t.failed || schema == nil || !hasGroups:
		return Damaged("its footer cannot be parsed")
	case encrypted:
		return errEncrypted
	}
	var err error
	f.Schema, err = schemas.parse(schema)
	return err
}

func (f *Footer) parseGroups(t *thrift) {
	columns := 0
	for range t.elements() {
		group := RowGroup{Rows: -1, chunks: make([]uint32, 0, columns)}
		for id := range t.fields() {
			switch id {
			case 1:
				for range t.elements() {
					group.chunks = append(group.chunks, uint32(t.pos))
				}
			case 3:
				group.Rows = t.int()
			}
		}
		if group.Rows < 0 {
			t.fail()
		} else if group.Rows > 0 {
			f.Groups = append(f.Groups, group)
		}
		columns = len(group.chunks)
	}
}

// checkGroups confirms the row counts, on which a query that reads no column relies.
func (f *Footer) checkGroups() error {
	leaves := f.Schema.Leaves
	for i, group := range f.Groups {
		if group.Rows > MaxGroupRows {
			return PastLimit("rows in a row group", group.Rows, MaxGroupRows)
		}
		if len(group.chunks) != len(leaves) {
			return Damaged("row group %d has %d columns, and the schema %d", i+1, len(group.chunks), len(leaves))
		}
		if _, err := f.Chunk(i, leaves[0]); err != nil {
			return err
		}
	}
	return nil
}
