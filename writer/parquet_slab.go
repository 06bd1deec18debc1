package writer

import (
	"sync"

	"github.com/bits-and-blooms/bitset"

	"rfq/exec"
	"rfq/vec"
)

const slabRows = exec.DefaultBatchRows

// slab is a copy of some consecutive rows.
type slab struct {
	columns        []*vec.Column
	rows           int
	used, reserved int64 // bytes
}

// append copies a batch, and returns the bytes that this took.
func (s *slab) append(b *vec.Batch) int64 {
	before := s.used
	s.rows, s.used = s.rows+b.N, 0
	for i, column := range s.columns {
		column.Append(b.Cols[i])
		s.used += column.UsedBytes()
	}
	return s.used - before
}

// slabPool reuses slabs, and reserves their memory. It is safe for concurrent use.
type slabPool struct {
	types  []vec.Type
	memory *exec.Reservation

	mu    sync.Mutex
	spare []*slab
	bytes int64
	room  int // the most rows that a slab has had
}

func (p *slabPool) get() *slab {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.spare) - 1; last >= 0 {
		reused := p.spare[last]
		p.spare = p.spare[:last]
		return reused
	}
	fresh := new(slab)
	for _, t := range p.types {
		fresh.columns = append(fresh.columns, vec.NewColumn(t, p.room))
	}
	return fresh
}

func (p *slabPool) put(s *slab) {
	s.rows, s.used = 0, 0
	for _, column := range s.columns {
		column.Clear()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spare = append(p.spare, s)
}

// account reserves the memory by which slabs have grown, which the size of a row group bounds.
func (p *slabPool) account(grown []*slab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, s := range grown {
		if p.room = max(p.room, s.rows); s.used > s.reserved {
			p.bytes, s.reserved = p.bytes+s.used-s.reserved, s.used
		}
	}
	p.memory.Resize(p.bytes)
}

// slabPart is a slab's rows from up to to.
type slabPart struct {
	*slab
	from, to int
}

// stagedGroup is the rows of a row group, before they are encoded.
type stagedGroup struct {
	parts []slabPart
	rows  int
	bytes int64
}

func (g *stagedGroup) add(part slabPart) {
	g.parts, g.rows = append(g.parts, part), g.rows+part.to-part.from
	g.bytes += part.used * int64(part.to-part.from) / int64(part.rows)
}

// absorb copies a slab to the end of the last one, if no other row group shares that and it has the room.
func (g *stagedGroup) absorb(next *slab) bool {
	if len(g.parts) == 0 {
		return false
	}
	last := &g.parts[len(g.parts)-1]
	if last.from > 0 || last.rows+next.rows > slabRows {
		return false
	}
	b := &vec.Batch{N: next.rows}
	for _, column := range next.columns {
		b.Cols = append(b.Cols, &column.Vector)
	}
	g.rows, g.bytes = g.rows+next.rows, g.bytes+last.append(b)
	last.to = last.rows
	return true
}

// repeats reports whether a column has few enough values for a dictionary to pay.
// It counts the bits that their hashes set, in a table so large that few collide.
func (g *stagedGroup) repeats(col int) bool {
	const rowsPerValue, bitsPerRow = 4, 4
	size := uint64(bitsPerRow*g.rows + 1)
	seen, distinct := bitset.New(uint(size)), 0
	var hashes []uint64
	var keys vec.Keys
	for _, part := range g.parts {
		values := part.columns[col].Slice(part.from, part.to)
		hashes = vec.Resize(hashes, values.N)
		vec.Hash(hashes, keys.Of([]*vec.Vector{&values}))
		for _, hash := range hashes {
			bit := uint(hash >> 32 * size >> 32)
			distinct += vec.Bit(!seen.Test(bit))
			seen.Set(bit)
		}
		if distinct*rowsPerValue > g.rows {
			return false
		}
	}
	return g.rows > 0
}
