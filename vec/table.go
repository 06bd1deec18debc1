package vec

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
