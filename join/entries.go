package join

import (
	"slices"

	"rfq/vec"
	"rfq/vec/simd"
)

// entryCandidates holds the candidates of every entry of a probe key's
// dictionary, so that a row needs neither a hash nor a comparison.
type entryCandidates struct {
	watch    vec.DictionaryWatch
	ids      []uint64 // of the dictionaries
	view     vec.Scratch
	found    []uint64 // a bit by code
	missing  int      // entries without a candidate
	from, to []uint32 // by code
	codes    []uint32
}

// findByEntry is find for Coded keys that all have the same codes. It reports false if the rows are to be looked up themselves.
func (p *prober) findByEntry(keys []*vec.Vector) bool {
	comparesLater := p.verify == verifyAll || p.spec.Unknown != nil
	if comparesLater || slices.ContainsFunc(keys, func(key *vec.Vector) bool {
		return !sameCodes(key, keys[0]) || key.Dict.Values.N != keys[0].Dict.Values.N
	}) {
		return false
	}
	e, c, key := &p.entries, &p.found, keys[0]
	if use, _ := e.watch.Use(key); !use {
		return false
	}
	if !slices.EqualFunc(keys, e.ids, func(key *vec.Vector, id uint64) bool { return key.Dict.ID == id }) {
		p.lookUpEntries(keys)
	}
	codes := key.Codes[:key.N]
	if c.resize(key.N); e.missing == 0 {
		copy(c.probe, vec.Sequence(key.N))
	} else if c.resize(len(simd.SelectCodes(c.probe, codes, e.found))); len(c.probe) < key.N {
		e.codes = vec.Resize(e.codes, len(c.probe))
		vec.Take(e.codes, codes, c.probe)
		codes = e.codes
	}
	if vec.Take(c.from, e.from, codes); !p.single {
		vec.Take(c.to, e.to, codes)
	}
	return true
}

func (p *prober) lookUpEntries(keys []*vec.Vector) {
	e, c, entries := &p.entries, &p.found, &vec.Batch{N: keys[0].Dict.Values.N}
	e.ids = e.ids[:0]
	for _, key := range keys {
		e.ids, entries.Cols = append(e.ids, key.Dict.ID), append(entries.Cols, key.Dict.Values)
	}
	e.found, e.from, e.to = vec.Resize(e.found, entries.N/64+1), vec.Resize(e.from, entries.N), vec.Resize(e.to, entries.N)
	clear(e.found)
	e.missing = entries.N
	for first := 0; first < entries.N; first += p.w.BatchRows {
		p.lookUp(e.view.Slice(entries, first, min(first+p.w.BatchRows, entries.N)).Cols)
		e.missing -= len(c.probe)
		for i, row := range c.probe {
			code := uint32(first) + row
			e.found[code/64] |= 1 << (code % 64)
			e.from[code], e.to[code] = c.from[i], c.to[i]
		}
	}
}
