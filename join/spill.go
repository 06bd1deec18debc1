package join

import (
	"slices"

	"rfq/exec"
	"rfq/vec"
)

const (
	partitionBits = 6
	// A worker collects this much before it sorts the rows into partitions, so that each gets a fair block.
	bufferRows, bufferBytes = 1 << 16, 4 << 20
)

// partitionKeys returns the keys on which every pair that matters agrees.
func (s *Spec) partitionKeys() []Key {
	return slices.DeleteFunc(slices.Clone(s.Keys), func(key Key) bool { return key.Tested })
}

// partitions is an exec.Sink that writes one side's rows to disk, split by the hash of their keys.
type partitions struct {
	ctx     *exec.Context
	types   []vec.Type
	keys    []int
	spill   *exec.Spill
	writers []partitionWriter
}

// partitionWriter is one worker's part of partitions.
type partitionWriter struct {
	blocks   [][]exec.Block // by partition
	pending  []*vec.Column
	rows     int
	members  [][]uint32
	hashes   []uint64
	keys     vec.Keys
	gathered vec.Scratch
	buf      exec.SpillBuffer
}

func newPartitions(ctx *exec.Context, types []vec.Type, keys []int, counters *exec.Counters) *partitions {
	return &partitions{ctx, types, keys, ctx.NewSpill(counters), make([]partitionWriter, ctx.Threads)}
}

func (p *partitions) NewStream(w *exec.Worker) exec.Stream {
	return exec.StreamFunc(func(b *vec.Batch) error { return p.add(w.ID, b) })
}

func (p *partitions) add(worker int, b *vec.Batch) error {
	w := &p.writers[worker]
	if w.blocks == nil {
		w.blocks, w.members = make([][]exec.Block, 1<<partitionBits), make([][]uint32, 1<<partitionBits)
		for _, t := range p.types {
			w.pending = append(w.pending, vec.NewColumn(t, b.N))
		}
	}
	var bytes int64
	for i, col := range w.pending {
		col.Append(b.Cols[i])
		bytes += col.UsedBytes()
	}
	if w.rows += b.N; w.rows < bufferRows && bytes < min(bufferBytes, p.ctx.Memory.Limit/16) {
		return nil
	}
	return p.flush(w)
}

func (p *partitions) flush(w *partitionWriter) error {
	if w.rows == 0 {
		return nil
	}
	b := &vec.Batch{N: w.rows}
	for _, col := range w.pending {
		b.Cols = append(b.Cols, &col.Vector)
	}
	w.hashes = vec.Resize(w.hashes, b.N)
	vec.Hash(w.hashes, w.keys.Of(w.gathered.Pick(b, p.keys).Cols))
	for row, h := range w.hashes {
		// These bits choose neither a bucket nor a tag within a partition.
		part := h >> 8 % (1 << partitionBits)
		w.members[part] = append(w.members[part], uint32(row))
	}
	for part, members := range w.members {
		for rows := range slices.Chunk(members, p.ctx.BatchRows) {
			block, err := p.spill.Write(w.gathered.Gather(b, rows), &w.buf)
			if err != nil {
				return err
			}
			w.blocks[part] = append(w.blocks[part], block)
		}
		w.members[part] = members[:0]
	}
	for _, col := range w.pending {
		col.Clear()
	}
	w.rows = 0
	return nil
}

func (p *partitions) Finish() error {
	return p.ctx.Parallel(len(p.writers), func(_, i int) error {
		err := p.flush(&p.writers[i])
		p.writers[i] = partitionWriter{blocks: p.writers[i].blocks}
		return err
	})
}

func (p *partitions) Close() { p.spill.Close() }

// blocks returns the blocks of partitions from up to to.
func (p *partitions) blocks(from, to int) (blocks []exec.Block) {
	for i := range p.writers {
		if own := p.writers[i].blocks; own != nil {
			blocks = append(blocks, slices.Concat(own[from:to]...)...)
		}
	}
	return blocks
}

func (p *partitions) rows() (rows int) {
	for _, block := range p.blocks(0, 1<<partitionBits) {
		rows += block.Rows
	}
	return rows
}

// each visits every stored batch.
func (p *partitions) each(visit func(*vec.Batch)) error {
	var buf exec.SpillBuffer
	for _, block := range p.blocks(0, 1<<partitionBits) {
		b, err := p.spill.Read(block, p.types, &buf)
		if err != nil {
			return err
		}
		if visit(b); p.ctx.Err() != nil {
			break
		}
	}
	return p.ctx.Err()
}

// probeSpilled partitions the probe side like the build side, and joins partition by partition.
func (j *Join) probeSpilled(flow Flow) error {
	probe := newPartitions(j.ctx, j.spec.ProbeTypes, probeColumns(j.spec.partitionKeys()), j.counters)
	defer probe.Close()
	if err := flow.Into(probe); err != nil {
		return err
	}
	for part := range 1 << partitionBits {
		if err := j.joinPartition(flow, j.disk.blocks(part, part+1), probe, probe.blocks(part, part+1)); err != nil {
			return err
		}
	}
	return nil
}

// joinPartition loads the build rows in pieces that fit, usually one, and probes
// each with all the probe rows. However skewed the keys are, that finishes.
func (j *Join) joinPartition(flow Flow, build []exec.Block, probe *partitions, probeBlocks []exec.Block) error {
	if len(probeBlocks) == 0 && !j.spec.Kind.KeepsRight() {
		return nil
	}
	outcomes := make([][]outcome, len(probeBlocks))
	for first := true; first || len(build) > 0; first = false {
		var piece *table
		err := j.counters.Time(func() (err error) {
			piece, build, err = j.loadPiece(build)
			return err
		})
		if err != nil {
			return err
		}
		err = flow.From(exec.NewSource(len(probeBlocks), func(w *exec.Worker) exec.SplitReader {
			p := piece.newProber(w, nil)
			var buf exec.SpillBuffer
			return func(split int, out exec.Stream) error {
				b, err := probe.spill.Read(probeBlocks[split], probe.types, &buf)
				if err != nil {
					return err
				}
				if first {
					outcomes[split] = make([]outcome, b.N)
				}
				p.next, p.outcomes = out, outcomes[split]
				return p.probe(b, first, len(build) == 0)
			}
		}))
		if err == nil && j.spec.tracksBuild() {
			err = flow.From(piece.rest(j.ctx))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// loadPiece indexes as many of the blocks as fit, at least one if there is any, and returns the others.
func (j *Join) loadPiece(blocks []exec.Block) (*table, []exec.Block, error) {
	own := &j.workers[0]
	var buf exec.SpillBuffer
	for room := true; room && len(blocks) > 0; blocks = blocks[1:] {
		b, err := j.disk.spill.Read(blocks[0], j.disk.types, &buf)
		if err != nil {
			return nil, nil, err
		}
		own.rows.Append(b)
		room = own.fits(j.ctx, 1)
	}
	piece, err := newTable(j.ctx, j.spec, takeChunks(j.workers[:1], false))
	return piece, blocks, err
}
