package exec

import "rfq/vec"

// Partitioned is some rows that are divided into numbered parts, in memory or in a Spill.
type Partitioned struct {
	Batch  *vec.Batch // the rows part by part; nil if they are spilled
	Starts []uint32   // of each part, and the end of the last

	spill  *Spill
	blocks []Block // by part
}

// Rows returns the number of rows in a part.
func (p *Partitioned) Rows(part int) int { return int(p.Starts[part+1] - p.Starts[part]) }

// PartBuffer is one goroutine's memory for reading and writing parts.
type PartBuffer struct {
	spill SpillBuffer
	view  vec.Scratch
	pile  vec.Pile
}

// Each passes f the rows of the parts from up to to, in batches of any length but
// zero. The text of spilled rows lasts only until f returns.
func (p *Partitioned) Each(from, to int, types []vec.Type, buf *PartBuffer, f func(*vec.Batch) error) error {
	if p.Starts[from] == p.Starts[to] {
		return nil
	}
	if p.Batch != nil {
		return f(buf.view.Slice(p.Batch, int(p.Starts[from]), int(p.Starts[to])))
	}
	for _, block := range p.blocks[from:to] {
		if block.Rows == 0 {
			continue
		}
		b, err := p.spill.Read(block, types, &buf.spill)
		if err == nil {
			err = f(b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// WriteParts joins one or more chunks that are in memory, part by part, and stores them.
func (s *Spill) WriteParts(chunks []*Partitioned, buf *PartBuffer) (*Partitioned, error) {
	parts, types := len(chunks[0].Starts)-1, chunks[0].Batch.Types()
	stored := &Partitioned{Starts: make([]uint32, parts+1), spill: s, blocks: make([]Block, parts)}
	for part := range parts {
		buf.pile.Reset(types)
		for _, chunk := range chunks {
			if chunk.Rows(part) > 0 {
				buf.pile.Extend(buf.view.Slice(chunk.Batch, int(chunk.Starts[part]), int(chunk.Starts[part+1])))
			}
		}
		stored.Starts[part+1] = stored.Starts[part] + uint32(buf.pile.N)
		err := s.ctx.Err()
		if err == nil && buf.pile.N > 0 {
			stored.blocks[part], err = s.Write(&buf.pile.Batch, &buf.spill)
		}
		if err != nil {
			return nil, err
		}
	}
	buf.pile = vec.Pile{} // its strings would keep the chunks' text alive
	return stored, nil
}
