package meta

import (
	"encoding/binary"
	"iter"
)

// The types of Thrift's compact protocol.
const (
	wireTrue = 1 + iota
	wireFalse
	wireByte
	wireI16
	wireI32
	wireI64
	wireDouble
	wireBinary
	wireList
	wireSet
	wireMap
	wireStruct
	wireUUID
)

// thrift walks the compact protocol in place. A value that the caller leaves
// unread, or asks for as the wrong type, is skipped. After a fault every loop ends.
type thrift struct {
	data   []byte
	pos    int
	wire   byte // of the value at pos
	failed bool
}

func structAt(data []byte, pos int) *thrift { return &thrift{data: data, pos: pos, wire: wireStruct} }

func (t *thrift) fail() { t.failed, t.pos = true, len(t.data) }

func (t *thrift) byte() byte {
	if t.pos >= len(t.data) {
		t.failed = true
		return 0
	}
	t.pos++
	return t.data[t.pos-1]
}

func (t *thrift) uvarint() uint64 {
	x, n := binary.Uvarint(t.data[t.pos:])
	if n <= 0 {
		t.fail()
		return 0
	}
	t.pos += n
	return x
}

func (t *thrift) zigzag() int64 {
	x := t.uvarint()
	return int64(x>>1) ^ -int64(x&1)
}

// fitting returns n, a count of things of at least a byte each, if they can follow.
func (t *thrift) fitting(n uint64) int {
	if n > uint64(len(t.data)-t.pos) {
		t.fail()
		return 0
	}
	return int(n)
}

func (t *thrift) take(n uint64) []byte {
	size := t.fitting(n)
	t.pos += size
	return t.data[t.pos-size : t.pos : t.pos]
}

// int returns an integer of any width, or -1 for a value of another type.
func (t *thrift) int() int64 {
	switch t.wire {
	case wireByte:
		return int64(int8(t.byte()))
	case wireI16, wireI32, wireI64:
		return t.zigzag()
	}
	return -1
}

// bool returns a Boolean field, or an element of a list of them.
func (t *thrift) bool() bool {
	return t.wire == wireTrue || t.wire == wireByte && t.byte() == wireTrue
}

// binary returns a string, which is nil only for a value of another type.
func (t *thrift) binary() []byte {
	if t.wire != wireBinary {
		return nil
	}
	return t.take(t.uvarint())
}

// fields yields the IDs of a struct's fields.
func (t *thrift) fields() iter.Seq[int] {
	return func(yield func(int) bool) {
		if t.wire != wireStruct {
			return
		}
		id := 0
		for header := t.byte(); header != 0; header = t.byte() {
			if id += int(header >> 4); header>>4 == 0 {
				id = int(t.zigzag())
			}
			if !t.visit(header&15, id, yield) {
				return
			}
		}
	}
}

// elements yields the positions of a list's elements.
func (t *thrift) elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		if t.wire != wireList {
			return
		}
		wire, n := t.listHeader()
		for i := 0; i < n && !t.failed && t.visit(wire, i, yield); i++ {
		}
	}
}

func (t *thrift) visit(wire byte, label int, yield func(int) bool) bool {
	start := t.pos
	t.wire = wire
	more := yield(label)
	if t.pos == start {
		t.skip(wire, 0)
	}
	return more
}

// member returns the ID of the field that a union holds.
func (t *thrift) member() (id int) {
	for id = range t.fields() {
	}
	return id
}

func (t *thrift) listHeader() (wire byte, n int) {
	header := t.byte()
	count := uint64(header >> 4)
	if count == 15 {
		count = t.uvarint()
	}
	return elementWire(header & 15), t.fitting(count)
}

// elementWire accounts for Booleans taking a byte of their own outside a struct.
func elementWire(wire byte) byte {
	if wire == wireTrue || wire == wireFalse {
		return wireByte
	}
	return wire
}

func (t *thrift) skip(wire byte, depth int) {
	const maxDepth = 32 // several times that of Parquet's structures
	if depth > maxDepth {
		t.fail()
		return
	}
	switch wire {
	case wireTrue, wireFalse:
	case wireByte:
		t.byte()
	case wireI16, wireI32, wireI64:
		for t.byte() >= 0x80 {
		}
	case wireDouble:
		t.take(8)
	case wireUUID:
		t.take(16)
	case wireBinary:
		t.take(t.uvarint())
	case wireList, wireSet:
		for element, n := t.listHeader(); n > 0 && !t.failed; n-- {
			t.skip(element, depth+1)
		}
	case wireMap:
		n, wires := t.fitting(t.uvarint()), byte(0)
		if n > 0 {
			wires = t.byte()
		}
		for ; n > 0 && !t.failed; n-- {
			t.skip(elementWire(wires>>4), depth+1)
			t.skip(elementWire(wires&15), depth+1)
		}
	case wireStruct:
		for header := t.byte(); header != 0; header = t.byte() {
			if header>>4 == 0 {
				t.uvarint()
			}
			t.skip(header&15, depth+1)
		}
	default:
		t.fail()
	}
}
