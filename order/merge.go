package order

import (
	"math"
	"sort"

	"rfq/exec"
	"rfq/vec"
)

// merge divides the rows of some runs into pages: ranges of the order, each small
// enough to sort in the cache. Any goroutine can read any page.
type merge struct {
	*sorter
	runs   []*run
	fences *buffer // of all the runs
	cuts   []cut   // where each page starts
}

// cut lies before the first row that is not less than a fence by the given keys.
type cut struct {
	fence int
	keys  []key
}

// newMerge plans pages for a reader that needs so many bytes for each row of one, beside the row.
func (s *sorter) newMerge(runs []*run, extraRowBytes int64) (*merge, error) {
	m := &merge{sorter: s, runs: runs, fences: newBuffer(s.types[:s.keyCols], 0)}
	var owners []*run
	var rows, oneBlockEach int
	for _, r := range runs {
		m.fences.borrow(&r.fences.Batch)
		for range r.fences.N {
			owners = append(owners, r)
		}
		rows, oneBlockEach = rows+r.fences.N*r.blockRows, oneBlockEach+r.blockRows
	}
	_, held := m.fences.bytes()
	s.reserve().Resize(held)
	const minPageRows = 1 << 12
	pageRows := max(min(rows/(2*s.ctx.Threads), cachedRows/2), minPageRows, 2*oneBlockEach)
	if rows <= pageRows && len(runs) == 1 && runs[0].rows != nil {
		m.cuts = []cut{{0, s.keys}}
		return m, nil
	}
	order, err := new(arranger).sort(s.ctx, &m.fences.Batch, s.keys, math.MaxInt)
	var roomRows int
	var roomBytes int64
	for _, fence := range order {
		if roomRows <= 0 || roomBytes <= 0 {
			m.cuts, roomRows, roomBytes = append(m.cuts, cut{int(fence), s.keys}), pageRows, s.workBytes
		}
		r := owners[fence]
		roomRows, roomBytes = roomRows-r.blockRows, roomBytes-int64(r.blockRows)*(r.rowBytes+arrangerRowBytes+extraRowBytes)
	}
	return m, err
}

// before returns how many of b's sorted rows lie before a page, which may be the one past the last.
func (m *merge) before(page int, b *vec.Batch) int {
	switch page {
	case 0:
		return 0
	case len(m.cuts):
		return b.N
	}
	c := m.cuts[page]
	return sort.Search(b.N, func(row int) bool { return compareRows(c.keys, b, row, &m.fences.Batch, c.fence) >= 0 })
}

// pageReader is one goroutine's memory for one page at a time.
type pageReader struct {
	*merge
	arranger     arranger
	memory       *exec.Reservation
	pile         vec.Pile
	text         vec.Arena
	spill        exec.SpillBuffer
	blocks, view vec.Scratch
}

func (m *merge) newReader() *pageReader { return &pageReader{merge: m, memory: m.reserve()} }

// read returns a page's rows and their order, valid until the next call.
func (p *pageReader) read(page int) (*vec.Batch, []uint32, error) {
	p.pile.Reset(p.types)
	p.text.Reset()
	var last span // of the pile: the rows of the latest run that had any
	ascending := true
	for _, r := range p.runs {
		if err := p.readRun(r, page); err != nil {
			return nil, nil, err
		}
		if rows := &p.pile.Batch; rows.N > last.to {
			ascending = ascending && (last.to == 0 || compareRows(p.keys, rows, last.to-1, rows, last.to) < 0)
			last = span{last.to, rows.N}
		}
	}
	p.memory.Resize(int64(p.pile.N)*(vec.RowBytes(p.types)+arrangerRowBytes) + p.text.Bytes())
	if ascending {
		return &p.pile.Batch, vec.Sequence(p.pile.N), nil
	}
	order, err := p.arranger.sort(p.ctx, &p.pile.Batch, p.keys, math.MaxInt)
	return &p.pile.Batch, order, err
}

// readRun piles up a run's rows of a page.
func (p *pageReader) readRun(r *run, page int) error {
	from, to := max(p.before(page, &r.fences.Batch)-1, 0), p.before(page+1, &r.fences.Batch)
	if r.rows != nil {
		if from < to {
			p.take(p.blocks.Slice(&r.rows.Batch, from*r.blockRows, min(to*r.blockRows, r.rows.N)), page, true, true)
		}
		return p.ctx.Err()
	}
	for block := from; block < to; block++ {
		b, err := p.file.Read(r.blocks[block], p.types, &p.spill)
		if err != nil {
			return err
		}
		known := p.pile.N
		p.take(b, page, block == from, block == to-1)
		for _, col := range p.pile.Cols {
			col.CopyText(known, &p.text)
		}
	}
	return p.ctx.Err()
}

// take piles up sorted rows, less those at either end that may belong to other pages.
func (p *pageReader) take(b *vec.Batch, page int, trimStart, trimEnd bool) {
	from, to := 0, b.N
	if trimStart {
		from = p.before(page, b)
	}
	if trimEnd {
		to = p.before(page+1, b)
	}
	if from < to {
		p.pile.Extend(p.view.Slice(b, from, to))
	}
}

// reduceRuns merges runs into longer ones until a block of each fits in a page's memory.
func (s *sorter) reduceRuns() error {
	const leastFanIn = 8
	for {
		var groups [][]*run
		var room int64
		for _, r := range s.runs {
			last := len(groups) - 1
			if last < 0 || room <= 0 && len(groups[last]) >= leastFanIn {
				groups, last, room = append(groups, nil), last+1, s.workBytes
			}
			groups[last], room = append(groups[last], r), room-int64(r.blockRows)*(r.rowBytes+arrangerRowBytes)
		}
		if len(groups) <= 1 {
			return nil
		}
		s.runs = nil
		for _, group := range groups {
			merged, err := s.mergeRuns(group)
			if err != nil {
				return err
			}
			s.runs = append(s.runs, merged)
		}
		s.texts = nil
		var bytes int64
		for _, r := range s.runs {
			bytes += r.bytes()
		}
		for _, memory := range s.held {
			memory.Release()
		}
		s.reserve().Resize(bytes)
	}
}

// mergeRuns writes the rows of some runs to the spill file as one.
func (s *sorter) mergeRuns(runs []*run) (*run, error) {
	m, err := s.newMerge(runs, 0)
	if err != nil {
		return nil, err
	}
	merged := &run{fences: newBuffer(s.types[:s.keyCols], 0)}
	for _, r := range runs {
		merged.blockRows, merged.rowBytes = max(merged.blockRows, r.blockRows), merged.rowBytes+r.rowBytes
	}
	merged.rowBytes /= int64(len(runs))
	readers, writers, pages := make([]*pageReader, s.ctx.Threads), make([]runWriter, s.ctx.Threads), make([]*run, len(m.cuts))
	err = s.ctx.Parallel(len(pages), func(worker, page int) error {
		if readers[worker] == nil {
			readers[worker], writers[worker].sorter = m.newReader(), s
		}
		rows, order, err := readers[worker].read(page)
		if err != nil {
			return err
		}
		pages[page] = writers[worker].newRun(rows, order, merged.blockRows, merged.rowBytes)
		return writers[worker].write(pages[page], rows, order)
	})
	release(readers)
	if err != nil {
		return nil, err
	}
	for _, page := range pages {
		merged.fences.append(&page.fences.Batch)
		merged.blocks = append(merged.blocks, page.blocks...)
	}
	return merged, nil
}

func release(readers []*pageReader) {
	for _, r := range readers {
		if r != nil {
			r.memory.Release()
		}
	}
}
