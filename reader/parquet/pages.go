package parquet

import (
	"errors"
	"hash/crc32"
	"sort"
	"sync/atomic"

	"github.com/parquet-go/parquet-go/format"

	"rfq/reader"
	"rfq/reader/parquet/decode"
	"rfq/reader/parquet/meta"
)

// input is one goroutine's access to one file at a time.
type input struct {
	file       *file
	handle     *reader.Handle
	counted    *atomic.Int64 // bytes read
	cache      *pageCache
	common     *commonPages // of the row group, if it has several splits
	codecs     decode.Decompressor
	compressed []byte // serves every column, and so stays in the cache
	index      []byte
}

func (in *input) open(f *file) (err error) {
	if in.file == f {
		return nil
	}
	if err := in.close(); err != nil {
		return err
	}
	if in.handle, err = f.Open(); err == nil {
		in.file = f
	}
	return err
}

func (in *input) close() error {
	if in.file == nil {
		return nil
	}
	in.file = nil
	return in.handle.Close()
}

// ReadAt implements io.ReaderAt.
func (in *input) ReadAt(p []byte, offset int64) (int, error) {
	in.counted.Add(int64(len(p)))
	return in.handle.ReadAt(p, offset)
}

// readIndex returns a part of the file, valid until the next call.
func (in *input) readIndex(part meta.Extent) ([]byte, error) {
	in.index = resized(in.index, int(part.Length))
	_, err := in.ReadAt(in.index, part.Offset)
	return in.index, err
}

// page is a page whose header has been read.
type page struct {
	meta.PageHeader
	body int64 // where the bytes after the header start
}

// pageReader walks the pages of a chunk.
type pageReader struct {
	in    *input
	chunk meta.Chunk
	next  int64 // where the next header starts
	// The current data page holds the chunk's values, counting NULLs, from up to to.
	page      page
	from, to  int64
	locations []meta.PageLocation // of the data pages; empty until needed

	dictionary page // its body is 0 if there is none

	window   []byte // bytes around a header, which may hold several small pages
	windowAt int64
}

func (r *pageReader) reset(in *input, chunk meta.Chunk) {
	*r = pageReader{in: in, chunk: chunk, next: chunk.Pages.Offset, locations: r.locations[:0], window: r.window[:0]}
}

// buffered returns the window from an offset on, if it has that.
func (r *pageReader) buffered(offset int64) []byte {
	if skip := offset - r.windowAt; skip >= 0 && skip < int64(len(r.window)) {
		return r.window[skip:]
	}
	return nil
}

// header reads the next page's header. Only the footer limits it, since a chunk's length may be wrong.
func (r *pageReader) header() (page, error) {
	const leastWindow, usualWindow, mostWindow = 128, 8 << 10, 64 << 20
	left := r.in.file.Start - r.next
	size := min(max(r.chunk.Pages.Offset+r.chunk.Pages.Length-r.next, leastWindow), usualWindow)
	if max(r.page.Compressed, r.dictionary.Compressed) > usualWindow { // the next page will not fit either
		size = min(size, 4*leastWindow)
	}
	for {
		data := r.buffered(r.next)
		header, err := meta.ParsePageHeader(data)
		if err == nil {
			p := page{header, r.next + int64(header.Length)}
			if r.next = p.body + int64(p.Compressed); r.next > r.in.file.Start {
				return p, meta.Damaged("a page runs past the end of the data")
			}
			return p, nil
		}
		if !errors.Is(err, meta.ErrShortHeader) || int64(len(data)) >= min(left, mostWindow) {
			return page{}, err
		}
		size = min(max(size, 4*int64(len(data))), left)
		r.window, r.windowAt = resized(r.window, int(size)), r.next
		if _, err := r.in.ReadAt(r.window, r.next); err != nil {
			return page{}, err
		}
	}
}

// step moves on by one page of any type.
func (r *pageReader) step() error {
	p, err := r.header()
	switch {
	case err != nil:
		return err
	case p.IsData():
		r.page, r.from, r.to = p, r.to, r.to+int64(p.Values)
		if r.to > r.chunk.Values {
			return meta.Damaged("the pages hold more values than the footer says")
		}
	case p.Type == format.DictionaryPage:
		if r.dictionary.body != 0 || r.to > 0 {
			return meta.Damaged("a dictionary is not its column's first page")
		}
		r.dictionary = p
	}
	return nil
}

// start reads the first header, which is the dictionary's if there is one.
func (r *pageReader) start() error {
	if r.next != r.chunk.Pages.Offset {
		return nil
	}
	return r.step()
}

// seek moves forward to the page that holds a value, reading only headers and the offset index.
func (r *pageReader) seek(value int64) error {
	if err := r.start(); err != nil {
		return err
	}
	for r.to <= value {
		if value-r.to >= int64(r.page.Values) && value > r.to && r.chunk.OffsetIndex.Length > 0 && r.chunk.Leaf.Flat() {
			return r.jump(value)
		}
		if err := r.step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *pageReader) jump(row int64) error {
	locations, err := r.locate()
	if err != nil {
		return err
	}
	target := locations[sort.Search(len(locations), func(i int) bool { return locations[i].To > row })]
	r.next, r.to = target.Offset, target.From
	if err := r.step(); err != nil || r.to == target.To {
		return err
	}
	return meta.Damaged("the offset index does not agree with the pages")
}

// locate returns the offset index, which the chunk must have.
func (r *pageReader) locate() ([]meta.PageLocation, error) {
	if len(r.locations) > 0 {
		return r.locations, nil
	}
	data, err := r.in.readIndex(r.chunk.OffsetIndex)
	if err == nil {
		r.locations, err = meta.ParseOffsetIndex(r.locations, data, r.chunk.Values)
	}
	return r.locations, err
}

// load returns a page's uncompressed bytes, with padding, in buffer's memory if that is large enough.
func (r *pageReader) load(p *page, buffer []byte) ([]byte, error) {
	codec, levels := r.chunk.Codec, p.RepetitionBytes+p.DefinitionBytes
	if p.Stored {
		codec = format.Uncompressed
	}
	if err := decode.CheckExpansion(codec, p.Compressed-levels, p.Uncompressed-levels); err != nil {
		return buffer, err
	}
	if codec == format.Uncompressed {
		buffer = resized(buffer, p.Compressed)
		return buffer, r.readBody(p, buffer)
	}
	in := r.in
	in.compressed = resized(in.compressed, p.Compressed)
	if err := r.readBody(p, in.compressed); err != nil {
		return buffer, err
	}
	buffer = resized(buffer, p.Uncompressed)
	copy(buffer, in.compressed[:levels])
	return buffer, in.codecs.Decompress(codec, buffer[levels:], in.compressed[levels:])
}

func (r *pageReader) readBody(p *page, body []byte) error {
	if n := copy(body, r.buffered(p.body)); n < len(body) {
		if _, err := r.in.ReadAt(body[n:], p.body+int64(n)); err != nil {
			return err
		}
	}
	if p.HasChecksum && crc32.ChecksumIEEE(body) != p.Checksum {
		return meta.Damaged("a page does not match its checksum")
	}
	return nil
}
