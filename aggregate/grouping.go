package aggregate

import (
	"cmp"
	"slices"

	"rfq/exec"
	"rfq/vec"
)

// grouping brings equal keys together and folds their rows. Its result is batches
// of keys and then states, with each key once, in at most parts splits.
type grouping struct {
	ctx        *exec.Context
	spill      *exec.Spill
	calls      *calls
	keyTypes   []vec.Type
	chunkTypes []vec.Type // keys, states and, with text among the keys, their hash
	rowBytes   int64

	workers []*partial // by Worker.ID
	mergers []*partial // likewise

	// After finish, the groups are either complete or in chunks.
	complete *vec.Batch
	chunks   []*exec.Partitioned
	bounds   []int // of the splits: rows of complete, or parts of chunks
}

func newGrouping(ctx *exec.Context, spill *exec.Spill, keyTypes []vec.Type, calls *calls) *grouping {
	types := slices.Concat(keyTypes, calls.stateTypes)
	if hasText(keyTypes) {
		types = append(types, vec.BigInt.Type())
	}
	return &grouping{
		ctx: ctx, spill: spill, calls: calls, keyTypes: keyTypes, chunkTypes: types, rowBytes: vec.RowBytes(types),
		workers: make([]*partial, ctx.Threads), mergers: make([]*partial, ctx.Threads),
	}
}

func (g *grouping) worker(id int) *partial {
	if g.workers[id] == nil {
		g.workers[id] = g.newPartial(0)
	}
	return g.workers[id]
}

func (g *grouping) close() {
	for _, p := range slices.Concat(g.workers, g.mergers) {
		if p != nil {
			p.memory.Release()
		}
	}
	clear(g.workers)
	clear(g.mergers)
	g.complete, g.chunks = nil, nil
}

// States of more than heavyBytes, such as a median's, are worth finishing in parallel however few the groups.
const heavyBytes = 1 << 20

// finish ends the input. Merging many groups is left to those who read the splits.
func (g *grouping) finish() error {
	if len(g.keyTypes) == 0 {
		first := g.worker(0)
		first.table.n = 1
		first.states.resize(1)
	}
	workers := slices.DeleteFunc(slices.Clone(g.workers), func(p *partial) bool { return p == nil })
	if len(workers) == 0 {
		return nil
	}
	largest := slices.MaxFunc(workers, func(a, b *partial) int { return a.table.n - b.table.n })
	others, divided, heavy := -largest.table.n, false, false
	for _, p := range workers {
		others += p.table.n
		heavy = heavy || p.states.extraBytes() > heavyBytes
		divided = divided || len(p.chunks()) > 0
	}
	if divided || len(g.keyTypes) > 0 && (heavy || others > 2*g.ctx.BatchRows) {
		return g.divide(workers, heavy)
	}
	return g.mergeInto(largest, workers)
}

func (g *grouping) mergeInto(whole *partial, workers []*partial) (err error) {
	for _, p := range workers {
		if p == whole || p.table.n == 0 {
			continue
		}
		b, err := p.batch()
		if err == nil {
			err = whole.absorb(b)
		}
		if err != nil {
			return err
		}
	}
	g.complete, err = whole.batch()
	for from := 0; from < whole.table.n; from += max(2*g.ctx.BatchRows, whole.table.n/parts+1) {
		g.bounds = append(g.bounds, from)
	}
	g.bounds = append(g.bounds, whole.table.n)
	return err
}

func (g *grouping) divide(workers []*partial, heavy bool) error {
	spills := slices.ContainsFunc(workers, func(p *partial) bool { return len(p.spilled) > 0 })
	err := g.ctx.Parallel(len(workers), func(_, i int) error {
		p := workers[i]
		err := p.flush()
		// Merging, and whatever takes the result, need room too.
		if p.memory.Resize(p.heldBytes); err == nil && (spills || g.ctx.Memory.Used() > g.ctx.Memory.Limit/2) {
			err = p.spillAll()
		}
		p.memory.Resize(p.heldBytes)
		p.table, p.states = nil, nil
		return err
	})
	for _, p := range workers {
		g.chunks = append(g.chunks, p.chunks()...)
		spills = spills || len(p.spilled) > 0
	}
	// Small parts are merged together, so that the result has full batches.
	g.bounds = []int{0}
	rows := 0
	for part := range parts {
		for _, chunk := range g.chunks {
			rows += chunk.Rows(part)
		}
		if spills || heavy && rows > 0 || rows >= 2*g.ctx.BatchRows || part == parts-1 {
			g.bounds, rows = append(g.bounds, part+1), 0
		}
	}
	return err
}

func (g *grouping) splits() int { return max(len(g.bounds)-1, 0) }

// read pushes the groups of a split to out, on behalf of a worker.
func (g *grouping) read(worker, split int, out exec.Stream) error {
	from, to := g.bounds[split], g.bounds[split+1]
	if g.complete != nil {
		var rows, view vec.Scratch
		return g.ctx.PushSliced(rows.Slice(g.complete, from, to), &view, out)
	}
	if g.mergers[worker] == nil {
		g.mergers[worker] = g.newPartial(1)
	}
	return g.mergers[worker].mergeParts(g.chunks, from, to, out)
}

// absorb merges a batch of keys and states, and perhaps hashes, into the table.
func (p *partial) absorb(b *vec.Batch) error {
	keys, states := len(p.keyTypes), len(p.calls.stateTypes)
	var hashes []uint64
	if len(b.Cols) > keys+states {
		hashes = reinterpret[uint64](b.Cols[keys+states].I64[:b.N])
	}
	groups := p.table.find(&vec.Batch{Cols: b.Cols[:keys], N: b.N}, hashes)
	return p.states.merge(groups, p.table.n, b.Cols[keys:])
}

// mergeParts pushes the merged groups of some parts of the chunks to out. If they
// do not fit in memory, it divides them again.
func (p *partial) mergeParts(chunks []*exec.Partitioned, from, to int, out exec.Stream) error {
	const deepestLevel = 3
	absorb := exec.StreamFunc(func(b *vec.Batch) error {
		if err := cmp.Or(p.ctx.Err(), p.absorb(b)); err != nil {
			return err
		}
		if p.memory.Resize(p.bytes()) || p.table.n <= p.ctx.BatchRows || p.level > deepestLevel {
			return nil
		}
		return p.spillAll()
	})
	for _, chunk := range chunks {
		p.table.borrows = chunk.Batch != nil
		err := chunk.Each(from, to, p.chunkTypes, &p.reading, func(b *vec.Batch) error { return p.ctx.PushSliced(b, &p.view, absorb) })
		if err != nil {
			return err
		}
	}
	if len(p.spilled) > 0 {
		return p.mergeSpilled(out)
	}
	defer p.clear()
	b, err := p.batch()
	if err != nil {
		return err
	}
	return p.ctx.PushSliced(b, &p.view, out)
}

func (p *partial) mergeSpilled(out exec.Stream) error {
	err := p.spillAll()
	chunks, deeper := p.spilled, p.newPartial(p.level+1)
	defer deeper.memory.Release()
	p.table, p.states, p.spilled = newTable(p.keyTypes), p.calls.newStates(), nil
	p.memory.Release()
	for part := 0; part < parts && err == nil; part++ {
		err = deeper.mergeParts(chunks, part, part+1, out)
	}
	return err
}
