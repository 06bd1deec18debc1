package join

import (
	"rfq/vec"
	"rfq/vec/simd"
)

// entryCandidates holds the candidates of every entry of a probe key's
// dictionary, so that a row needs neither a hash nor a comparison.
type entryCandidates struct {
	watch    vec.DictionaryWatch
	found    []uint64 // a bit by code
	missing  int      // entries without a candidate
	from, to []uint32 // by code
	codes    []uint32
}

// findByEntry is find for one Coded key. It reports false if the rows are to be looked up themselves.
func (p *prober) findByEntry(keys []*vec.Vector) bool {
	// Those two compare the rows' own keys later on.
	if len(keys) > 1 || p.verify == verifyAll || p.spec.Unknown != nil {
		return false
	}
	e, c, key := &p.entries, &p.found, keys[0]
	use, fresh := e.watch.Use(key)
	if !use {
		return false
	}
	if fresh {
		p.lookUpEntries(key.Dict.Values)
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

func (p *prober) lookUpEntries(values *vec.Vector) {
	e, c := &p.entries, &p.found
	e.found, e.from, e.to = vec.Resize(e.found, values.N/64+1), vec.Resize(e.from, values.N), vec.Resize(e.to, values.N)
	clear(e.found)
	e.missing = values.N
	for first := 0; first < values.N; first += p.w.BatchRows {
		part := values.Slice(first, min(first+p.w.BatchRows, values.N))
		p.lookUp([]*vec.Vector{&part})
		e.missing -= len(c.probe)
		for i, row := range c.probe {
			code := uint32(first) + row
			e.found[code/64] |= 1 << (code % 64)
			e.from[code], e.to[code] = c.from[i], c.to[i]
		}
	}
}
