package parquet

import (
	"rfq/reader/parquet/decode"
	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// entryReader reads a leaf of a nested column entry by entry: two levels, and a value if they say so.
type entryReader struct {
	leafReader
	repetition, definition decode.Hybrid
	decoded, valuesRead    int // of the page

	// Some consecutive entries, of which at is the current one.
	repetitions, definitions []uint32
	values                   *vec.Vector
	at, valueAt              int
	codedValues              vec.Vector

	ended bool // there is no current entry, and the levels read 0
	err   error
}

const entriesAtOnce = 1024

// levels returns those of the current entry.
func (r *entryReader) levels() (repetition, definition uint32) {
	if r.at == len(r.definitions) && !r.ended {
		r.refill()
	}
	if r.ended {
		return 0, 0
	}
	return r.repetitions[r.at], r.definitions[r.at]
}

// take moves past the current entry, and returns the row of its value in values, or -1 if it has none.
func (r *entryReader) take() int {
	_, definition := r.levels()
	if r.ended {
		if r.err == nil {
			r.err = meta.Damaged("a nested column ends before its rows do")
		}
		return -1
	}
	if r.at++; definition != r.chunk.Leaf.Definition {
		return -1
	}
	r.valueAt++
	return r.valueAt - 1
}

func (r *entryReader) skipRow() {
	for repetition := uint32(1); repetition > 0; repetition, _ = r.levels() {
		r.take()
	}
}

func (r *entryReader) refill() {
	if r.decoded == r.page.Values {
		if r.ended = r.to == r.chunk.Values; r.ended {
			return
		}
		r.err = r.nextPage()
	}
	if r.err == nil {
		r.err = r.decodeEntries()
	}
	r.ended = r.err != nil
}

func (r *entryReader) nextPage() (err error) {
	if err = r.seek(r.to); err != nil {
		return err
	}
	var values []byte
	if r.repetition, r.definition, values, err = r.loadPage(); err != nil {
		return err
	}
	var presence decode.Presence
	if err := presence.Reset(r.definition, r.chunk.Leaf.Definition, r.page.Values); err != nil {
		return err
	}
	r.decoded, r.valuesRead = 0, 0
	return r.startValues(values, presence.Values)
}

func (r *entryReader) decodeEntries() (err error) {
	leaf, n := r.chunk.Leaf, min(r.page.Values-r.decoded, entriesAtOnce)
	if r.repetitions, err = readLevels(r.repetitions, &r.repetition, leaf.Repetition, r.decoded, n); err != nil {
		return err
	}
	if r.definitions, err = readLevels(r.definitions, &r.definition, leaf.Definition, r.decoded, n); err != nil {
		return err
	}
	count := 0
	for _, level := range r.definitions {
		count += vec.Bit(level == leaf.Definition)
	}
	switch {
	case count == 0 || leaf.Type.Kind == vec.Null:
	case r.coded:
		if err := r.loadDictionary(); err != nil {
			return err
		}
		r.values = &r.codedValues
		r.values.ResetCoded(r.dict, count)
		err = r.readCodes(r.values.Codes, r.valuesRead, vec.Sequence(count))
	default:
		r.values, err = r.readPlain(r.valuesRead, vec.Sequence(count))
	}
	r.decoded, r.valuesRead, r.at, r.valueAt = r.decoded+n, r.valuesRead+count, 0, 0
	return err
}

func readLevels(buf []uint32, levels *decode.Hybrid, greatest uint32, first, n int) ([]uint32, error) {
	buf = vec.Resize(buf, n)
	if greatest == 0 {
		clear(buf)
		return buf, nil
	}
	err := levels.Read(buf, first)
	if err == nil && decode.Greatest(buf) > greatest {
		err = meta.Damaged("a page has levels deeper than its column")
	}
	return buf, err
}
