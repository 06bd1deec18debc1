package csv

import (
	"unsafe"

	"rfq/vec"
)

// A coder takes this many distinct fields, in a table sparse enough to be free of collisions after a few tries.
const (
	maxCodes     = 60
	codeSlotBits = 9
)

// coder turns a text column of few, short values into a Coded vector. That costs
// no more than making strings, and lets filters and groupings work on the values
// once instead of on every row. The zero coder is ready.
type coder struct {
	gaveUp     bool
	style      fieldStyle // of the known fields
	known      []codedField
	slots      *[1 << codeSlotBits]codedField
	multiplier uint64
	values     *vec.Column
	dictionary *vec.Dictionary
}

// fieldStyle is what decides a field's value, beside its bytes. In rewritten
// text, two quotes inside a field are two, and elsewhere they are one.
type fieldStyle struct{ padded, rewritten bool }

// codedField is a field as it stands in the text, with its code.
type codedField struct {
	bytes twoWords // those up to its end, with zeros before its start
	span  uint32   // its length plus one, so that an empty slot matches nothing
	code  uint32
}

// tailMasks holds 16 zeros and then 16 bytes of ones: from position n on, it masks the last n of 16 bytes.
var tailMasks = [2 * shapeBytes]byte{
	shapeBytes: 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff,
}

// lastBytes returns the last 16 bytes of a field, or as many as it has.
func lastBytes(text []byte, start, end uint32) twoWords {
	bytes := (*twoWords)(unsafe.Pointer(byteAt(text, end-shapeBytes)))
	mask := (*twoWords)(unsafe.Pointer(byteAt(tailMasks[:], min(end-start, shapeBytes))))
	return twoWords{bytes.first & mask.first, bytes.last & mask.last}
}

func (w twoWords) slot(multiplier uint64) uint64 {
	return (w.first*multiplier>>7 + w.first + w.last) * multiplier >> (64 - codeSlotBits)
}

// code fills out with the rows sel of f, and reports whether the column still has few enough values.
func (c *coder) code(out *vec.Vector, f fields, sel []uint32, nullTexts []string) bool {
	if c.gaveUp {
		return false
	}
	if style := (fieldStyle{f.padded, f.chunk.wasRewritten()}); c.style != style {
		*c = coder{style: style}
	}
	codes := vec.Resize(out.Codes, len(sel))
	for done := 0; ; {
		if c.slots != nil {
			done += lookUp(codes[done:], sel[done:], f.text, f.ends, f.stride, c.slots, c.multiplier)
		}
		if done == len(sel) {
			break
		}
		if !c.learn(&f, int(sel[done]), nullTexts) {
			*c = coder{gaveUp: true}
			return false
		}
	}
	if c.dictionary == nil {
		values := c.values.Vector // later values leave these as they are
		c.dictionary = vec.NewDictionary(&values)
	}
	out.Codes = codes
	out.ResetCoded(c.dictionary, len(sel))
	return true
}

// lookUp codes rows up to the first that has no slot, and returns how many.
func lookUp(codes, sel []uint32, text []byte, ends []uint32, stride int, slots *[1 << codeSlotBits]codedField, multiplier uint64) int {
	codes = codes[:len(sel)]
	for i, row := range sel {
		start, end := spanAt(ends, int(row)*stride)
		bytes := lastBytes(text, start, end)
		slot := &slots[bytes.slot(multiplier)]
		if slot.bytes != bytes || slot.span != end-start+1 {
			return i
		}
		codes[i] = slot.code
	}
	return len(sel)
}

// learn gives a row's field a code, and reports whether there was room.
func (c *coder) learn(f *fields, row int, nullTexts []string) bool {
	start, end := f.span(row)
	if end-start > shapeBytes || len(c.known) == maxCodes {
		return false
	}
	if c.slots == nil {
		c.slots, c.values, c.multiplier = new([1 << codeSlotBits]codedField), vec.NewColumn(vec.Varchar.Type(), 0), 0x9e3779b97f4a7c15
	}
	var value vec.Vector
	text, present := f.value(row, nullTexts, new(vec.Arena))
	value.Fill(vec.Value{Type: vec.Varchar.Type(), Null: !present, Str: text}, 1)
	c.values.Append(&value)
	c.known, c.dictionary = append(c.known, codedField{lastBytes(f.text, start, end), end - start + 1, uint32(len(c.known))}), nil
	const tries = 200
	for try, unplaced := 0, c.known[len(c.known)-1:]; !c.place(unplaced); try, unplaced = try+1, c.known {
		if try == tries {
			return false
		}
		clear(c.slots[:])
		c.multiplier = vec.HashWord(0, c.multiplier) | 1
	}
	return true
}

// place puts fields in their slots, and reports whether each was free.
func (c *coder) place(fields []codedField) bool {
	for _, field := range fields {
		slot := &c.slots[field.bytes.slot(c.multiplier)]
		if slot.span != 0 {
			return false
		}
		*slot = field
	}
	return true
}
