package vec

import "unsafe"

// Column is a Flat vector that grows and owns its text. The collector does not
// scan its strings, so only Column's methods may write them.
type Column struct {
	Vector
	room    int
	scratch *Vector
}

// NewColumn returns an empty column with room for that many rows.
func NewColumn(t Type, room int) *Column {
	c := &Column{Vector: Vector{Type: t}}
	c.reserve(room)
	return c
}

func (c *Column) reserve(room int) {
	c.room = room
	switch c.Type.Physical() {
	case Bool:
		c.Bool = append(make([]bool, 0, room), c.Bool...)
	case I64:
		c.I64 = append(make([]int64, 0, room), c.I64...)
	case I128:
		c.I128 = append(make([]Int128, 0, room), c.I128...)
	case F64:
		c.F64 = append(make([]float64, 0, room), c.F64...)
	case Str:
		unscanned := make([][2]uintptr, room)
		c.Str = append(unsafe.Slice((*string)(unsafe.Pointer(unsafe.SliceData(unscanned))), room)[:0], c.Str...)
	}
}

// Append copies the rows of src, of any form, to the end.
func (c *Column) Append(src *Vector) {
	if src.Form != Flat {
		if c.scratch == nil {
			c.scratch = new(Vector)
		}
		src = src.Flat(c.scratch)
	}
	if c.Type.Physical() != Str {
		c.Borrow(src)
		return
	}
	start := c.N
	c.grow(src)
	c.Str = c.Str[:c.N]
	heap, owned := c.Heap(), c.Str[start:]
	for i, s := range src.Str[:len(owned)] {
		if src.Nulls != nil && src.Nulls[i] {
			s = ""
		}
		owned[i] = heap.Copy(s)
	}
}

// grow makes room for the rows of src, counts them and copies their NULLs.
func (c *Column) grow(src *Vector) {
	if c.N+src.N > c.room {
		c.reserve(max(c.N+src.N, 2*c.room))
	}
	if c.Nulls == nil && AnyTrue(src.Nulls) {
		c.Nulls = make([]bool, c.N, c.room)
	}
	if c.Nulls != nil {
		c.Nulls = append(c.Nulls, make([]bool, src.N)...)
		copy(c.Nulls[c.N:], src.Nulls)
	}
	c.N += src.N
}

// Borrow appends the elements of a Flat vector, but not their text, which the caller must keep alive.
func (c *Column) Borrow(src *Vector) {
	c.grow(src)
	switch c.Type.Physical() {
	case Bool:
		c.Bool = append(c.Bool, src.Bool[:src.N]...)
	case I64:
		c.I64 = append(c.I64, src.I64[:src.N]...)
	case I128:
		c.I128 = append(c.I128, src.I128[:src.N]...)
	case F64:
		c.F64 = append(c.F64, src.F64[:src.N]...)
	case Str:
		c.Str = append(c.Str, src.Str[:src.N]...)
	}
}

// Adopt appends the rows of a vector that a Column filled, sharing their text.
func (c *Column) Adopt(src *Vector) {
	c.Borrow(src)
	if src.heap != nil {
		heap := c.Heap()
		heap.full = append(append(heap.full, src.heap.full...), src.heap.block)
		heap.bytes += src.heap.bytes
	}
}

// Bytes returns the memory held.
func (c *Column) Bytes() int64 {
	bytes := int64(c.room*c.Type.Physical().Width() + cap(c.Nulls))
	if c.heap != nil {
		bytes += c.heap.Bytes()
	}
	return bytes
}

// UsedBytes returns about the memory that the rows take, without the room for more.
func (c *Column) UsedBytes() int64 {
	return c.Bytes() - int64((c.room-c.N)*c.Type.Physical().Width())
}

// Clear empties the column for reuse.
func (c *Column) Clear() {
	clear(c.Str) // while their text is still alive
	c.Reset(c.Type, 0)
}
