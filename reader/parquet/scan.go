package parquet

import (
	"slices"
	"sync"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// rowRange is the rows of a row group from up to to.
type rowRange struct{ from, to int64 }

// split is a row group, or a part of a large one.
type split struct {
	group rowGroup
	rowRange
	// The first of a group's splits to start prunes it for all.
	wanted *wantedRows
	common *commonPages // nil if it is the whole group
}

type wantedRows struct {
	once   sync.Once
	ranges []rowRange
	err    error
}

// scan is a reader.Splits.
type scan struct {
	table      *table
	counters   *reader.ScanCounters
	conditions []*reader.Condition // the static ones first
	splits     []split

	mu      sync.Mutex
	readers []*groupReader
}

func (t *table) Scan(ctx *exec.Context, request *reader.Request) (reader.Splits, error) {
	s := &scan{table: t, counters: request.Counters, conditions: slices.Clone(request.Conditions)}
	slices.SortStableFunc(s.conditions, func(a, b *reader.Condition) int { return vec.Bit(a.Runtime) - vec.Bit(b.Runtime) })
	t.cache.startScan(request.Columns, request.Again)
	var groups []rowGroup
	var rows int64
	for _, position := range request.Files {
		f := t.files[position]
		s.counters.TotalBytes.Add(f.Size())
		for i, group := range f.Groups {
			groups, rows = append(groups, rowGroup{f, i}), rows+group.Rows
		}
	}
	s.counters.TotalRowGroups.Add(int64(len(groups)))
	s.counters.Planned.Add(rows)
	s.cut(groups, splitRows(ctx, rows, len(groups)))
	return s, nil
}

// splitRows returns the rows of a split that is cut from a large row group: few enough to keep all
// threads busy to the end, but many, since each thread decodes the group's dictionaries again.
func splitRows(ctx *exec.Context, rows int64, groups int) int64 {
	const perThread, leastBatches, leastIfIdle, most = 8, 32, 4, 1 << 20
	if ctx.Threads == 1 {
		return most
	}
	if groups < ctx.Threads && rows < int64(leastBatches*ctx.BatchRows*ctx.Threads) { // the repeated work falls to idle threads
		return max(rows/int64(ctx.Threads), int64(leastIfIdle*ctx.BatchRows))
	}
	return min(max(rows/int64(perThread*ctx.Threads), int64(leastBatches*ctx.BatchRows)), most)
}

func (s *scan) cut(groups []rowGroup, splitRows int64) {
	wanted := make([]wantedRows, len(groups))
	for i, group := range groups {
		rows := group.rows()
		parts := max(rows/splitRows, 1)
		var common *commonPages
		if parts > 1 {
			common = &commonPages{pages: map[int64]*heldPage{}, splits: parts}
		}
		for part := range parts {
			s.splits = append(s.splits, split{group, rowRange{rows * part / parts, rows * (part + 1) / parts}, &wanted[i], common})
		}
	}
}

func (s *scan) Count() int { return len(s.splits) }

func (s *scan) NewReader(w *exec.Worker) func(int, func(reader.Block) error) error {
	r := s.table.newGroupReader(&s.counters.Bytes)
	s.mu.Lock()
	s.readers = append(s.readers, r)
	s.mu.Unlock()
	p := &pruner{groupReader: r, conditions: s.conditions, batchRows: w.BatchRows}
	return func(i int, visit func(reader.Block) error) error {
		if i >= len(s.splits) {
			return exec.ErrNoSplit
		}
		part := &s.splits[i]
		defer s.counters.Done.Add(part.to - part.from)
		if r.in.common = part.common; part.common != nil {
			defer part.common.endSplit()
		}
		wanted := part.wanted
		wanted.once.Do(func() {
			wanted.ranges, wanted.err = p.prune(part.group)
			s.counters.RowGroups.Add(int64(min(len(wanted.ranges), 1)))
		})
		if len(wanted.ranges) == 0 {
			return wanted.err
		}
		return r.offer(w, part, visit)
	}
}

// offer visits the wanted rows of a split.
func (r *groupReader) offer(w *exec.Worker, part *split, visit func(reader.Block) error) error {
	if err := r.enter(part.group); err != nil {
		return err
	}
	for _, rows := range part.wanted.ranges {
		end := min(rows.to, part.to)
		for r.first = max(rows.from, part.from); r.first < end; r.first += int64(r.rows) {
			r.rows = int(min(end-r.first, int64(w.BatchRows)))
			if err := w.Err(); err != nil {
				return err
			}
			if err := visit(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *scan) Close(result error) error {
	for _, r := range s.readers {
		if err := r.close(); err != nil {
			result = err
		}
	}
	s.readers = nil
	return result
}
