package aggregate

import (
	"slices"
	"unsafe"

	"rfq/exec"
	"rfq/vec"
)

const (
	partBits = 7
	parts    = 1 << partBits // by the next bits of the keys' hash, from the top

	batchesInCache = 8 // a table of so many batches of groups is fast
	passingFills   = 7 // of a table without look-ups, before they are tried again
)

// partial is one goroutine's groups: those in its table, and chunks of earlier
// ones, divided by hash. A key may be in any number of them.
type partial struct {
	*grouping
	level  int // how many times the rows have been divided before
	table  *table
	states *states
	memory *exec.Reservation

	spilled, held []*exec.Partitioned
	heldBytes     int64

	limit   int // groups at which the table either grows or is flushed
	passing int // fills that are still to go without look-ups
	rows    int
	// The runs of rows seen as the table neared its limit, and those that fell in its newer half.
	runs, returns int

	view             vec.Scratch
	reading, writing exec.PartBuffer
	partOf           []uint32
	order            []uint32
}

func (g *grouping) newPartial(level int) *partial {
	return &partial{
		grouping: g, level: level, table: newTable(g.keyTypes), states: g.calls.newStates(),
		memory: g.ctx.Memory.Reserve(), limit: batchesInCache * g.ctx.BatchRows,
	}
}

// add takes input rows for the folds of a feed.
func (p *partial) add(feed int, keys *vec.Batch, inputs []*vec.Vector) error {
	groups := p.assign(keys)
	if err := p.states.add(feed, groups, p.table.n, inputs); err != nil {
		return err
	}
	return p.settle()
}

// merge takes partial states.
func (p *partial) merge(keys *vec.Batch, states []*vec.Vector) error {
	groups := p.assign(keys)
	if err := p.states.merge(groups, p.table.n, states); err != nil {
		return err
	}
	return p.settle()
}

func (p *partial) assign(keys *vec.Batch) []uint32 {
	if p.rows += keys.N; p.passing > 0 {
		return p.table.addRuns(keys)
	}
	known := uint32(p.table.n)
	groups := p.table.find(keys, nil)
	if p.table.n >= p.limit-p.limit/8 {
		for i := 1; i < len(groups); i++ {
			starts := vec.Bit(groups[i] != groups[i-1])
			p.runs += starts
			p.returns += starts & vec.Bit(groups[i] < known) & vec.Bit(groups[i] >= known/2)
		}
	}
	return groups
}

// worthGrowing estimates the number of keys from how often recent ones came back.
// Holding them all pays if they are not very many, or if the rows so far outnumber them.
func (p *partial) worthGrowing() bool {
	const tablesAlwaysWorth = 12
	worth := max(p.rows, tablesAlwaysWorth*batchesInCache*p.ctx.BatchRows)
	return p.table.n/2*p.runs <= worth*p.returns
}

// settle keeps the table within its limit, and everything within the budget.
func (p *partial) settle() error {
	if p.table.n >= p.limit {
		if p.passing == 0 && p.worthGrowing() {
			p.limit *= 2
		} else {
			if err := p.flush(); err != nil {
				return err
			}
			p.passing = (p.passing + passingFills) % (passingFills + 1)
		}
		p.runs, p.returns = 0, 0
	}
	if p.memory.Resize(p.bytes()) || len(p.keyTypes) == 0 {
		return nil
	}
	return p.spillAll()
}

// groupBytes returns the memory that the table's keys and states take.
func (p *partial) groupBytes() int64 {
	return int64(p.table.n)*p.rowBytes + p.table.text.Bytes() + p.states.extraBytes()
}

// bytes returns the memory held, and what growing or flushing the table would take.
func (p *partial) bytes() int64 {
	return p.heldBytes + p.groupBytes() + 2*int64(p.table.n)*p.rowBytes + 2*p.table.indexBytes()
}

// batch returns the table's keys and states, to be read until they change.
func (p *partial) batch() (*vec.Batch, error) {
	states, err := p.states.partial()
	return &vec.Batch{Cols: slices.Concat(p.table.shown, states), N: p.table.n}, err
}

// flush moves the table's groups to a new chunk.
func (p *partial) flush() error {
	if p.table.n == 0 {
		return nil
	}
	b, err := p.batch()
	if err != nil {
		return err
	}
	hashes := p.table.allHashes()
	if p.table.hasText {
		b.Cols = append(b.Cols, &vec.Vector{Type: vec.BigInt.Type(), N: b.N, I64: reinterpret[int64](hashes)})
	}
	p.partOf, p.order = vec.Resize(p.partOf, b.N), vec.Resize(p.order, b.N)
	shift := (wordBits - partBits*(p.level+1)) & 63
	for i, hash := range hashes {
		p.partOf[i] = uint32(hash>>shift) % parts
	}
	starts := vec.Distribute(p.order, p.partOf, parts)
	p.held = append(p.held, &exec.Partitioned{Batch: inOrder(b, p.order), Starts: starts})
	p.heldBytes += p.groupBytes()
	p.clear()
	return nil
}

// inOrder returns a copy of some rows with short text of its own, which the collector
// need not scan, and which is read in the order in which it lies.
func inOrder(b *vec.Batch, rows []uint32) *vec.Batch {
	const step, longText = 1024, 1024
	copied := &vec.Batch{N: len(rows)}
	var texts vec.Vector
	for _, col := range b.Cols {
		isText, textBytes := col.Type.Physical() == vec.Str, 0
		if isText {
			textBytes = col.TextBytes()
		}
		if !isText || textBytes > longText*col.N {
			gathered := new(vec.Vector)
			gathered.Gather(col, rows)
			copied.Cols = append(copied.Cols, gathered)
			continue
		}
		owned := vec.NewColumn(col.Type, len(rows))
		owned.Heap().Reserve(textBytes)
		for part := range slices.Chunk(rows, step) {
			vec.Touch(col.Str, part)
			texts.Gather(col, part)
			owned.Append(&texts)
		}
		copied.Cols = append(copied.Cols, &owned.Vector)
	}
	return copied
}

func reinterpret[To, From int64 | uint64](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}

// clear empties the table, and frees its memory if it had outgrown the cache.
func (p *partial) clear() {
	if small := batchesInCache * p.ctx.BatchRows; p.limit > small {
		p.table, p.states, p.limit = newTable(p.keyTypes), p.calls.newStates(), small
		p.partOf, p.order = nil, nil
		return
	}
	p.table.reset()
	p.states.resize(0)
}

// spillAll moves every group to the spill file.
func (p *partial) spillAll() error {
	if err := p.flush(); err != nil || len(p.held) == 0 {
		return err
	}
	stored, err := p.spill.WriteParts(p.held, &p.writing)
	if err != nil {
		return err
	}
	p.spilled, p.held, p.heldBytes = append(p.spilled, stored), nil, 0
	p.memory.Resize(p.bytes())
	return nil
}

func (p *partial) chunks() []*exec.Partitioned { return slices.Concat(p.spilled, p.held) }
