package parquet

import (
	"slices"
	"sync"

	"rfq/reader/parquet/decode"
	"rfq/vec"
)

// columnReader reads one of a table's columns, going forward through one row group at a time.
type columnReader interface {
	// read returns the rows base+sel[i], valid until the next call.
	read(base int64, sel []uint32) (*vec.Vector, error)
	// release ends its use.
	release()
}

// nullReader reads a column that the file lacks, or that has no type.
type nullReader struct {
	as  vec.Type
	out vec.Vector
}

func (r *nullReader) read(_ int64, sel []uint32) (*vec.Vector, error) {
	r.out.ResetConstant(vec.NullValue(r.as), len(sel))
	return &r.out, nil
}

func (r *nullReader) release() {}

// block is the rows that a goroutine is at, with memory that its flatReaders need only during a call.
type block struct {
	first int64
	rows  int

	present       decode.Present
	codes, spread []uint32
}

// flatReader reads a column that has one value or NULL for each row.
type flatReader struct {
	leafReader
	block       *block
	loadedTo    int64 // the end of the loaded page's rows
	presence    decode.Presence
	out, joined vec.Vector
}

// flatReaders keeps vectors from one scan to the next.
var flatReaders = sync.Pool{New: func() any { return new(flatReader) }}

func (r *flatReader) release() {
	r.leafReader.release()
	flatReaders.Put(r)
}

func (r *flatReader) read(base int64, sel []uint32) (*vec.Vector, error) {
	for first := true; ; first = false {
		if err := r.loadRow(base + int64(sel[0])); err != nil {
			return nil, err
		}
		n := len(sel)
		if base+int64(sel[n-1]) >= r.to {
			n, _ = slices.BinarySearch(sel, uint32(r.to-base))
		}
		part, err := r.readInPage(int(base-r.from), sel[:n])
		if sel = sel[n:]; err != nil || first && len(sel) == 0 {
			return part, err
		}
		if r.join(part, first, len(sel) == 0); len(sel) == 0 {
			return &r.joined, nil
		}
	}
}

// join collects the parts of a block that crosses pages. It stays coded while they all are.
func (r *flatReader) join(part *vec.Vector, first, last bool) {
	joined := &r.joined
	if first {
		if joined.Reset(r.as, 0); part.Form == vec.Coded {
			joined.ResetCoded(part.Dict, 0)
		}
	}
	if joined.Form == vec.Coded {
		if part.Form == vec.Coded {
			joined.Codes, joined.N, joined.Dict = append(joined.Codes, part.Codes...), joined.N+part.N, part.Dict
			return
		}
		joined.Gather(joined.Dict.Values, joined.Codes)
	}
	appendRows(joined, part, !last)
}

// appendRows adds src, in any form, to the Flat dst, which borrows the text unless told to copy it.
func appendRows(dst, src *vec.Vector, copyText bool) {
	first := dst.N
	if dst.Extend(src); copyText {
		dst.CopyText(first, dst.Heap())
	}
}

func (r *flatReader) loadRow(row int64) error {
	if row < r.loadedTo {
		return nil
	}
	if err := r.seek(row); err != nil {
		return err
	}
	_, levels, values, err := r.loadPage()
	if err != nil {
		return err
	}
	if err := r.presence.Reset(levels, r.chunk.Leaf.Definition, r.page.Values); err != nil {
		return err
	}
	r.loadedTo = r.to
	return r.startValues(values, r.presence.Values)
}

func (r *flatReader) readInPage(base int, sel []uint32) (*vec.Vector, error) {
	switch {
	case r.coded && !r.needsFewEntries(len(sel)):
		return r.readCoded(base, sel)
	case !r.presence.HasNulls():
		return r.readValues(base, sel)
	}
	present := &r.block.present
	r.presence.Select(present, base, sel)
	if len(present.Sel) == 0 {
		r.out.Fill(vec.NullValue(r.as), len(sel))
		return &r.out, nil
	}
	values, err := r.readValues(present.Base, present.Sel)
	if err != nil || values.N == len(sel) {
		return values, err
	}
	r.block.codes = vec.Resize(r.block.codes, len(sel))
	present.Spread(r.block.codes, vec.Sequence(len(sel)), 0)
	r.out.Gather(values, r.block.codes)
	present.MarkNulls(r.out.EnsureNulls())
	return &r.out, nil
}

// needsFewEntries reports whether, at so many rows a block, fewer values are read than the dictionary has.
func (r *flatReader) needsFewEntries(rows int) bool {
	return r.dict == nil && r.chunk.Leaf.Width > 0 && int64(rows)*r.chunk.Values < int64(r.dictionary.Values)*int64(r.block.rows)
}

func (r *flatReader) readValues(base int, sel []uint32) (*vec.Vector, error) {
	if !r.coded {
		return r.readPlain(base, sel)
	}
	r.block.codes = vec.Resize(r.block.codes, len(sel))
	return r.readEntries(r.block.codes, base, sel)
}

func (r *flatReader) readCoded(base int, sel []uint32) (*vec.Vector, error) {
	if err := r.loadDictionary(); err != nil {
		return nil, err
	}
	if r.presence.HasNulls() {
		r.nullCode()
	}
	r.out.ResetCoded(r.dict, len(sel))
	span := decode.Span(sel)
	if span == len(sel) || decode.Sparse(sel, r.presence.HasNulls()) {
		return &r.out, r.readRowCodes(r.out.Codes, base, sel)
	}
	first := int(sel[0])
	all := vec.Resize(r.block.spread, first+span)
	r.block.spread = all
	err := r.readRowCodes(all[first:], base+first, vec.Sequence(span))
	vec.Take(r.out.Codes, all, sel)
	return &r.out, err
}

// readRowCodes is readCodes for rows, of which some may be NULL.
func (r *flatReader) readRowCodes(dst []uint32, base int, sel []uint32) error {
	if !r.presence.HasNulls() {
		return r.readCodes(dst, base, sel)
	}
	present := &r.block.present
	r.presence.Select(present, base, sel)
	r.block.codes = vec.Resize(r.block.codes, len(sel))
	codes := r.block.codes[:len(present.Sel)]
	if len(codes) > 0 {
		if err := r.readCodes(codes, present.Base, present.Sel); err != nil {
			return err
		}
	}
	present.Spread(dst, codes, r.nullCode())
	return nil
}
