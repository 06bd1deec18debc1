package aggregate

import (
	"encoding/binary"
	"slices"

	"rfq/vec"
)

// source turns a key column into integers that differ wherever the keys do.
type source struct {
	ints    []int64 // nil if an earlier key's integers tell the rows apart as well
	nulls   []bool  // nil if there is no NULL
	meaning meaning
	codes   []uint32 // if ints are these

	watch    vec.DictionaryWatch
	texts    *table  // numbers the texts of every dictionary, while they are few
	numbers  []int64 // by code
	numerous bool    // texts overflowed
	buffer   []int64
	scratch  vec.KeyScratch
}

// meaning says what a source's integers stand for. Those of different meanings do not compare.
type meaning struct {
	kind       int
	dictionary uint64
}

const (
	byValue  = iota // a number itself, or the bytes of a short text
	byNumber        // the text's number in texts
	byCode
	byEarlierKey // plus its position: its codes are the same, as for two columns from one side of a join
)

// load reads col, and reports false if it has no such integers.
func (s *source) load(col *vec.Vector, earlier []field) bool {
	s.ints, s.nulls, s.codes = nil, nil, nil
	for i := range earlier {
		if col.Form == vec.Coded && slices.Equal(earlier[i].codes, col.Codes[:col.N]) {
			s.meaning = meaning{byEarlierKey + i, col.Dict.ID}
			return true
		}
	}
	if col.Type.Physical() == vec.Str {
		if use, fresh := s.watch.Use(col); use {
			s.loadCoded(col, fresh)
			return true
		}
	}
	s.meaning = meaning{kind: byValue}
	if col.Form != vec.Narrow {
		col = col.Key(&s.scratch)
	}
	if vec.AnyTrue(col.Nulls) {
		s.nulls = col.Nulls
	}
	if col.Stored() == vec.I64 {
		s.ints = col.I64[:col.N]
		return true
	}
	s.buffer = vec.Resize(s.buffer, col.N)
	s.ints = s.buffer
	if col.Stored() == vec.Str {
		return shortTexts(s.ints, col.Str, s.nulls)
	}
	for i, x := range col.I128[:col.N] {
		var fits bool
		if s.ints[i], fits = x.Narrow(); !fits && (s.nulls == nil || !s.nulls[i]) {
			return false
		}
	}
	return true
}

// shortTexts packs texts of up to seven bytes, with a set bit above them for the length.
func shortTexts(ints []int64, texts []string, nulls []bool) bool {
	for i, text := range texts[:len(ints)] {
		var word uint64
		switch n := len(text); {
		case n == 1:
			word = uint64(text[0]) | 1<<8
		case n == 0:
		case n < 4:
			word = uint64(text[0]) | uint64(text[1])<<8 | uint64(text[n-1])<<(8*(n-1)&63) | 1<<(8*n&63)
		case n < 8:
			head, tail := binary.LittleEndian.Uint32(vec.AsBytes(text)), binary.LittleEndian.Uint32(vec.AsBytes(text[n-4:]))
			word = uint64(head) | uint64(tail)<<(8*(n-4)&63) | 1<<(8*n&63)
		case nulls == nil || !nulls[i]:
			return false
		}
		ints[i] = int64(word)
	}
	return true
}

func (s *source) loadCoded(col *vec.Vector, fresh bool) {
	if fresh && !s.numerous {
		s.numberEntries(col.Dict.Values)
	}
	s.buffer = vec.Resize(s.buffer, col.N)
	s.ints = s.buffer
	if !s.numerous {
		s.meaning = meaning{kind: byNumber}
		vec.Take(s.ints, s.numbers, col.Codes[:col.N])
		return
	}
	s.meaning, s.codes = meaning{byCode, col.Dict.ID}, col.Codes[:col.N]
	ints := s.ints[:len(s.codes)]
	for i, code := range s.codes {
		ints[i] = int64(code)
	}
}

// numberEntries gives equal entries, of this and other dictionaries, equal numbers.
func (s *source) numberEntries(entries *vec.Vector) {
	const step, maxTexts = 1024, 2048
	if s.texts == nil {
		s.texts = newTextTable(entries.Type)
	}
	s.numbers = s.numbers[:0]
	for from := 0; from < entries.N; from += step {
		part := entries.Slice(from, min(from+step, entries.N))
		for _, number := range s.texts.find(&vec.Batch{Cols: []*vec.Vector{&part}, N: part.N}, nil) {
			s.numbers = append(s.numbers, int64(number))
		}
		if s.texts.n > maxTexts {
			s.texts, s.numbers, s.numerous = nil, nil, true
			return
		}
	}
}
