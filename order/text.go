package order

import (
	"math/bits"
	"slices"
	"strings"
	"unsafe"

	"rfq/vec"
)

// textStore holds the text of one worker's rows. A dictionary is copied once, and its rows share the copy.
type textStore struct {
	vec.Arena
	dictionaries []dictionary // by column: the latest
	flat         vec.Vector
}

type dictionary struct {
	id     uint64
	values vec.Vector
}

func newTextStore(columns int) *textStore {
	return &textStore{dictionaries: make([]dictionary, columns)}
}

// reset frees the text.
func (t *textStore) reset() {
	t.Reset()
	clear(t.dictionaries)
}

// append adds src, of any form and type, to the column of that number, and returns the length of its text.
func (t *textStore) append(to *vec.Column, column int, src *vec.Vector) (length int64) {
	from, d := to.N, &t.dictionaries[column]
	switch {
	case src.Type.Physical() != vec.Str:
		to.Borrow(src.Flat(&t.flat))
		return 0
	case src.Form == vec.Coded && (d.id == src.Dict.ID || src.Dict.Values.N <= src.N):
		if d.id != src.Dict.ID {
			d.id = src.Dict.ID
			d.values.Reset(src.Type, 0)
			d.values.Extend(src.Dict.Values)
			d.values.CopyText(0, &t.Arena)
		}
		t.flat.Gather(&d.values, src.Codes)
		to.Borrow(&t.flat)
	default:
		to.Borrow(src.Flat(&t.flat))
		to.CopyText(from, &t.Arena)
	}
	for _, text := range to.Str[from:] {
		length += int64(len(text))
	}
	return length
}

func touchText(b *vec.Batch) {
	for _, col := range b.Cols {
		if col.Stored() == vec.Str {
			vec.Touch(col.Str, vec.Sequence(len(col.Str)))
		}
	}
}

// sharedLimb is rankLimb for rows that share a few strings, as those from dictionaries do.
// It tells strings apart by their addresses, and gives up if they are many.
func sharedLimb(limb []uint64, texts []string, rows []uint32) bool {
	const rowsPerString, mostStrings, slotsPerString = 16, 2048, 4
	most := min(len(rows)/rowsPerString, mostStrings)
	if most < rowsPerString {
		return false
	}
	slotBits := bits.Len(uint(slotsPerString*most - 1))
	slots, found := make([]uint16, 1<<slotBits), make([]string, 1, most+1) // a slot of 0 is free
	for i, row := range rows {
		text := texts[row]
		address := unsafe.StringData(text)
		for at := uint64(uintptr(unsafe.Pointer(address))) * 0x9e3779b97f4a7c15 >> (64 - slotBits); ; at = (at + 1) & uint64(len(slots)-1) {
			if slots[at] == 0 {
				if len(found) > most {
					return false
				}
				slots[at], found = uint16(len(found)), append(found, text)
			}
			if known := found[slots[at]]; unsafe.StringData(known) == address && len(known) == len(text) {
				limb[i] = uint64(slots[at] - 1)
				break
			}
		}
	}
	ranks := make([]uint64, len(found)-1)
	rankLimb(ranks, found[1:], vec.Sequence(len(ranks)))
	for i, entry := range limb {
		limb[i] = ranks[entry]
	}
	return true
}

// rankLimb fills limb with the ranks of the rows' strings, found by comparison.
func rankLimb(limb []uint64, texts []string, rows []uint32) {
	places := slices.Clone(vec.Sequence(len(rows)))
	slices.SortFunc(places, func(a, b uint32) int { return strings.Compare(texts[rows[a]], texts[rows[b]]) })
	rank, previous := uint64(0), ""
	for _, i := range places {
		text := texts[rows[i]]
		rank += uint64(vec.Bit(text != previous))
		limb[i], previous = rank, text
	}
}
