package parquet

import (
	"cmp"

	"github.com/parquet-go/parquet-go/format"

	"rfq/reader/parquet/decode"
	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// leafReader reads the values of a chunk, leaving their levels to its user.
type leafReader struct {
	pageReader
	col int      // the table's; -1 for a leaf of a nested column
	as  vec.Type // that values are widened to

	// Of the loaded page.
	data     []byte
	coded    bool
	codes    decode.Hybrid
	plain    decode.Plain
	rewriter decode.Rewriter
	widener  widener

	dict           *vec.Dictionary // nil until it is needed
	entries        vec.Vector      // the dictionary's, and perhaps one more that is NULL
	dictionaryData []byte          // nil until it is needed
	dictionaryRoom []byte
}

func (r *leafReader) reset(in *input, chunk meta.Chunk, as vec.Type) {
	r.pageReader.reset(in, chunk)
	r.col, r.as, r.dict, r.dictionaryData = -1, as, nil, nil
}

// release gives up the large buffers.
func (r *leafReader) release() {
	recycle(r.data, r.dictionaryRoom, r.window)
	r.data, r.dictionaryData, r.dictionaryRoom, r.window, r.in = nil, nil, nil, nil, nil
}

// loadPage reads the current page. Its values must then be given to startValues.
func (r *leafReader) loadPage() (repetition, definition decode.Hybrid, values []byte, err error) {
	r.coded = meta.IsCoded(r.page.Encoding)
	data, err := r.fetch(&r.page, &r.data)
	if err != nil {
		return
	}
	return decode.SplitPage(&r.page.PageHeader, r.chunk.Leaf, data)
}

func (r *leafReader) startValues(data []byte, count int) (err error) {
	if r.coded {
		r.codes, err = decode.NewCodes(data)
		return err
	}
	return r.startPlain(r.page.Encoding, data, count)
}

func (r *leafReader) startPlain(encoding format.Encoding, data []byte, count int) error {
	data, err := r.rewriter.Rewrite(r.chunk.Leaf, encoding, data, count)
	if err != nil {
		return err
	}
	return r.plain.Reset(r.chunk.Leaf, data, count)
}

// readPlain returns the selected values of a page that is not coded.
func (r *leafReader) readPlain(base int, sel []uint32) (*vec.Vector, error) {
	values, err := r.plain.Read(base, sel)
	if err != nil {
		return nil, err
	}
	return r.widener.widen(values, r.as)
}

// readCodes fills dst with the selected values of a coded page.
func (r *leafReader) readCodes(dst []uint32, base int, sel []uint32) (err error) {
	if decode.Span(sel) == len(sel) {
		err = r.codes.Read(dst, base+int(sel[0]))
	} else {
		err = r.codes.Pick(dst, base, sel)
	}
	if err == nil && int(decode.Greatest(dst)) >= r.dictionary.Values {
		return meta.Damaged("a page refers to a value that its dictionary lacks")
	}
	return err
}

// startDictionary has r.plain read the dictionary's entries, in place of any page's values.
func (r *leafReader) startDictionary() (err error) {
	p := &r.dictionary
	if p.body == 0 || p.Encoding != format.Plain && p.Encoding != meta.PlainDictionary {
		return meta.Damaged("a coded page has no PLAIN dictionary")
	}
	if r.dictionaryData == nil {
		if r.dictionaryData, err = r.fetch(p, &r.dictionaryRoom); err != nil {
			return err
		}
	}
	return r.startPlain(format.Plain, r.dictionaryData, p.Values)
}

// readEntries returns the selected values of a coded page of a fixed width, and decodes no other entries of the dictionary.
func (r *leafReader) readEntries(codes []uint32, base int, sel []uint32) (*vec.Vector, error) {
	if err := cmp.Or(r.startDictionary(), r.readCodes(codes, base, sel)); err != nil {
		return nil, err
	}
	values, err := r.plain.Pick(0, codes)
	if err != nil {
		return nil, err
	}
	return r.widener.widen(values, r.as)
}

// loadDictionary decodes the whole dictionary, once.
func (r *leafReader) loadDictionary() error {
	if r.dict != nil {
		return nil
	}
	if err := r.startDictionary(); err != nil {
		return err
	}
	p := &r.dictionary
	r.entries.Reset(r.as, p.Values+1) // makes room
	r.entries.Reset(r.as, 0)
	const step = 2048
	for from := 0; from < p.Values; from += step {
		values, err := r.readPlain(from, vec.Sequence(min(step, p.Values-from)))
		if err != nil {
			return err
		}
		// Text that was not spelled on the way lies in data, which lasts.
		spelled := r.chunk.Leaf.Layout != meta.Native || r.chunk.Leaf.Type != r.as
		appendRows(&r.entries, values, spelled)
	}
	r.dict = vec.NewDictionary(&r.entries)
	return nil
}

// nullCode returns the code of NULL, first adding that to the dictionary if need be.
func (r *leafReader) nullCode() uint32 {
	if r.entries.N == r.dictionary.Values {
		r.entries.Grow(r.entries.N + 1)
		r.entries.Set(r.dictionary.Values, vec.NullValue(r.as))
		r.dict = vec.NewDictionary(&r.entries)
	}
	return uint32(r.dictionary.Values)
}
