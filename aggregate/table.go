package aggregate

import (
	"slices"

	"rfq/vec"
)

// table numbers the distinct rows of some key columns from 0, and keeps their keys.
//
// The general way to find a row's group is to look up its hash and compare the
// keys. Where a row's keys pack into one word, that word is looked up instead.
// For numbers it is the key itself. Equal text may pack into different words, so
// there a new word only sends the row the general way, whose answer is remembered.
type table struct {
	n       int
	shown   []*vec.Vector // by key, the value of each group
	compare []*vec.Vector // the same in key form
	text    vec.Arena
	hasText bool
	borrows bool // the text of the rows outlasts the table's contents

	hashes []uint64 // of the first groups; the others are hashed on demand
	byHash index    // of the first groups likewise

	packer  packer
	byWord  index
	groupOf []uint32 // with text, by byWord's number

	keyForm, storedForm vec.Keys
	stored, missed      vec.Scratch
	groups, answers     []uint32
	rowHashes           []uint64
	left, right         []uint32
	changed             []bool
}

func newTable(types []vec.Type) *table {
	t := &table{packer: packer{fields: make([]field, len(types))}}
	for _, typ := range types {
		shown := &vec.Vector{Type: typ}
		compare := shown
		if typ.KeyType() != typ {
			compare = &vec.Vector{Type: typ.KeyType()}
		}
		t.shown, t.compare = append(t.shown, shown), append(t.compare, compare)
	}
	t.hasText = hasText(types)
	return t
}

// newTextTable returns a table that numbers the texts of dictionaries. They seldom repeat, so it never packs them.
func newTextTable(typ vec.Type) *table {
	t := newTable([]vec.Type{typ})
	t.packer.failed = true
	return t
}

func hasText(types []vec.Type) bool {
	return slices.ContainsFunc(types, func(t vec.Type) bool { return t.Physical() == vec.Str })
}

// reset forgets every group. Their text stays valid for whoever took it.
func (t *table) reset() {
	for i, shown := range t.shown {
		clear(shown.Str)
		shown.Reset(shown.Type, 0)
		t.compare[i].Reset(t.compare[i].Type, 0)
	}
	t.n, t.text, t.hashes = 0, vec.Arena{}, t.hashes[:0]
	t.byHash.reset(0)
	t.forgetWords()
}

func (t *table) forgetWords() {
	t.byWord.reset(t.packer.span)
	t.groupOf = t.groupOf[:0]
}

// indexBytes returns the memory held beside the keys.
func (t *table) indexBytes() int64 {
	return t.byHash.bytes() + t.byWord.bytes() + int64(8*cap(t.hashes)+4*cap(t.groupOf))
}

// find returns the group of each row, to be read until the next call, and adds
// the groups that are new. hashes is nil, or what vec.Hash gives for the rows.
func (t *table) find(keys *vec.Batch, hashes []uint64) []uint32 {
	t.groups = vec.Resize(t.groups, keys.N)
	switch {
	case len(keys.Cols) == 0:
		t.n = 1 // and nothing ever writes groups, so it is all zero
	case hashes != nil, !t.findPacked(keys):
		t.findGeneral(keys, hashes, t.groups)
	}
	return t.groups
}

// findPacked reports false if the keys do not fit a word.
func (t *table) findPacked(keys *vec.Batch) bool {
	words, changed := t.packer.pack(keys)
	if words == nil {
		return false
	}
	const spareWords = 1 << 17
	if changed || len(t.groupOf) > 2*t.n+spareWords {
		t.forgetWords()
	}
	if t.hasText {
		t.findRemembered(keys, words)
		return true
	}
	if int(t.byWord.n) < t.n {
		t.indexStoredWords()
		words = t.packer.repack(keys)
	}
	t.add(keys, t.byWord.find(words, t.groups))
	return true
}

// indexStoredWords enters the groups that byWord lacks. The packer has seen, and so fits, them all.
func (t *table) indexStoredWords() {
	const step = 4096
	all := &vec.Batch{Cols: t.shown, N: t.n}
	for from := int(t.byWord.n); from < t.n; from += step {
		words := t.packer.repack(t.stored.Slice(all, from, min(from+step, t.n)))
		t.answers = vec.Resize(t.answers, len(words))
		t.byWord.find(words, t.answers)
	}
}

func (t *table) findRemembered(keys *vec.Batch, words []uint64) {
	if fresh := t.byWord.find(words, t.groups); len(fresh) > 0 {
		known := len(t.groupOf)
		t.groupOf = vec.Lengthen(t.groupOf, known+len(fresh))
		t.findGeneral(t.missed.Select(keys, fresh), nil, t.groupOf[known:])
	}
	for i, number := range t.groups {
		t.groups[i] = t.groupOf[number]
	}
}

func (t *table) findGeneral(keys *vec.Batch, hashes []uint64, groups []uint32) {
	t.indexStoredHashes()
	cols := t.keyForm.Of(keys.Cols)
	if hashes == nil {
		t.rowHashes = vec.Resize(t.rowHashes, keys.N)
		hashes = t.rowHashes
		vec.Hash(hashes, cols)
	}
	fresh := t.byHash.find(hashes, groups)
	t.addHashed(keys, hashes, fresh)

	t.left, t.right = vec.Resize(t.left, keys.N), vec.Resize(t.right, keys.N)
	next, old := uint32(t.n-len(fresh)), 0
	for row, group := range groups {
		t.left[old], t.right[old] = uint32(row), group
		isNew := vec.Bit(group == next)
		next += uint32(isNew)
		old += 1 - isNew
	}
	if t.countEqual(cols, t.left[:old], t.right[:old]) < old {
		t.resolveCollisions(keys, cols, hashes, groups)
	}
}

// countEqual returns how many rows have the keys of their groups. It overwrites both lists.
func (t *table) countEqual(cols []*vec.Vector, rows, groups []uint32) int {
	for i, col := range cols {
		rows = rows[:vec.KeepEqual(col, t.compare[i], rows, groups)]
	}
	return len(rows)
}

// otherHash returns the word to try after one that belongs to another group.
func otherHash(word uint64) uint64 { return word + 1 }

// resolveCollisions corrects the rows that share all of their hash with another group.
func (t *table) resolveCollisions(keys *vec.Batch, cols []*vec.Vector, hashes []uint64, groups []uint32) {
	for row, word := range hashes {
		for t.countEqual(cols, []uint32{uint32(row)}, []uint32{groups[row]}) == 0 {
			word = otherHash(word)
			if len(t.byHash.find([]uint64{word}, groups[row:])) > 0 {
				t.addHashed(keys, hashes, []uint32{uint32(row)})
			}
		}
	}
}

// indexStoredHashes enters the groups that byHash lacks.
func (t *table) indexStoredHashes() {
	var word [1]uint64
	var number [1]uint32
	for _, word[0] = range t.allHashes()[t.byHash.n:] {
		for len(t.byHash.find(word[:], number[:])) == 0 {
			word[0] = otherHash(word[0])
		}
	}
}

// allHashes returns the hash of each group.
func (t *table) allHashes() []uint64 {
	if from := len(t.hashes); from < t.n {
		t.hashes = vec.Lengthen(t.hashes, t.n)
		vec.Hash(t.hashes[from:], t.stored.Slice(&vec.Batch{Cols: t.compare}, from, t.n).Cols)
	}
	return t.hashes
}

func (t *table) addHashed(keys *vec.Batch, hashes []uint64, rows []uint32) {
	t.hashes = vec.Lengthen(t.hashes, t.n+len(rows))
	vec.Take(t.hashes[t.n:], hashes, rows)
	t.add(keys, rows)
}

// add makes a group of each of the rows.
func (t *table) add(keys *vec.Batch, rows []uint32) {
	if len(rows) == 0 {
		return
	}
	for i, shown := range t.shown {
		shown.ExtendRows(keys.Cols[i], rows)
		if !t.borrows {
			shown.CopyText(t.n, &t.text)
		}
		if t.compare[i] != shown {
			added := shown.Slice(t.n, shown.N)
			t.compare[i].Extend(t.storedForm.Of([]*vec.Vector{&added})[0])
		}
	}
	t.n += len(rows)
}

// addRuns is find without the look-up: each run of equal rows becomes a group,
// so a key may get several. Only reset ends that state.
func (t *table) addRuns(keys *vec.Batch) []uint32 {
	t.changed = vec.Resize(t.changed, keys.N)
	clear(t.changed)
	t.changed[0] = true
	for _, col := range keys.Cols {
		col.MarkChanges(t.changed)
	}
	t.groups, t.left = vec.Resize(t.groups, keys.N), vec.Resize(t.left, keys.N+1)
	groups, heads, before, runs := t.groups[:len(t.changed)], t.left, uint32(t.n-1), 0
	for i, changed := range t.changed {
		heads[runs] = uint32(i)
		runs += vec.Bit(changed)
		groups[i] = before + uint32(runs)
	}
	t.add(keys, heads[:runs])
	return groups
}

// Seen remembers rows. It is for one goroutine.
type Seen struct {
	table *table
	rows  []uint32
}

// NewSeen returns an empty memory for rows of the given types.
func NewSeen(types []vec.Type) *Seen { return &Seen{table: newTable(types)} }

// Unseen returns the rows of b that equal no earlier one, ascending, to be read until the next call.
func (s *Seen) Unseen(b *vec.Batch) []uint32 {
	if b.N == 0 {
		return nil
	}
	known := s.table.n
	groups := s.table.find(b, nil)
	s.rows = vec.Resize(s.rows, s.table.n-known)
	for row, group := range slices.Backward(groups) {
		if int(group) >= known {
			s.rows[int(group)-known] = uint32(row)
		}
	}
	slices.Sort(s.rows)
	return s.rows
}
