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
		c.extend(src)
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

// extend appends the elements of a Flat vector, but not their text.
func (c *Column) extend(src *Vector) {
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
	c.extend(src)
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

// Table keeps copies of batches, in chunks that never move. The zero Table is empty.
type Table struct {
	Chunks []*Batch // of Flat vectors
	Rows   int

	open      []*Column // the last chunk's
	room      int       // rows that the last chunk can still take
	fullBytes int64     // of the chunks before it
}

const maxChunkRows = 1 << 14

// Append copies b to the end.
func (t *Table) Append(b *Batch) {
	if b.N == 0 {
		return
	}
	if b.N > t.room {
		t.startChunk(b)
	}
	for i, col := range t.open {
		col.Append(b.Cols[i])
	}
	t.Chunks[len(t.Chunks)-1].N += b.N
	t.Rows += b.N
	t.room -= b.N
}

func (t *Table) startChunk(b *Batch) {
	t.fullBytes = t.Bytes()
	t.room = max(b.N, min(t.Rows, maxChunkRows))
	chunk := &Batch{Cols: make([]*Vector, len(b.Cols))}
	t.open = Resize(t.open, len(b.Cols))
	for i, src := range b.Cols {
		col := NewColumn(src.Type, t.room)
		if before := t.open[i]; before != nil {
			col.scratch, before.scratch = before.scratch, nil
		}
		t.open[i], chunk.Cols[i] = col, &col.Vector
	}
	t.Chunks = append(t.Chunks, chunk)
}

// Bytes returns the memory held.
func (t *Table) Bytes() int64 {
	bytes := t.fullBytes
	for _, col := range t.open {
		bytes += col.Bytes()
	}
	return bytes
}

// Concat joins column col of Tables' chunks into one, with room for spare more rows.
func Concat(t Type, chunks []*Batch, col, spare int) *Column {
	for _, chunk := range chunks {
		spare += chunk.N
	}
	whole := NewColumn(t, spare)
	for _, chunk := range chunks {
		whole.Adopt(chunk.Cols[col])
	}
	return whole
}
