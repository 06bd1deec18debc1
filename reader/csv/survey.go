package csv

import (
	"errors"
	"slices"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// surveyor gathers evidence about one column, on one goroutine.
type surveyor struct {
	evidence
	col     int
	options *options
	*scratch
	usual converter // by the verdict so far
}

// survey takes in n rows of a chunk, from row first on.
func (s *surveyor) survey(c *chunk, first, n int) {
	const opening = 8 // rows that are looked at one by one, to have a verdict to go by
	f, ok := c.column(s.col, first, n)
	if !ok || s.isText() && s.typed {
		return
	}
	s.heap.Reset()
	s.addRows(f, first, vec.Sequence(min(n, opening)))
	if n > opening {
		s.addRows(f, first, s.telling(f))
	}
}

// telling returns the rows that may show something new. Those that follow a habit of
// the reading so far cannot, but for the number of digits in the least and the greatest.
func (s *surveyor) telling(f fields) []uint32 {
	r := s.verdict(s.options).reading
	if s.usual.scratch == nil || s.usual.reading != r {
		s.usual = newConverter(r, s.options, s.scratch)
	}
	if r.Physical() != vec.I64 || r.Kind == vec.Null || s.readsTwoWays() {
		return vec.Sequence(f.n)
	}
	s.usual.begin(f)
	s.usual.sweep(0, f.n)
	s.usual.loosen()
	odd := s.usual.odd
	values, skip := s.usual.out.I64, s.usual.out.EnsureNulls()
	for _, row := range odd {
		skip[row] = true
	}
	least := slices.Index(skip, false)
	if least < 0 {
		return odd
	}
	greatest := least
	for row, value := range values {
		if !skip[row] && value < values[least] {
			least = row
		} else if !skip[row] && value > values[greatest] {
			greatest = row
		}
	}
	for _, row := range [...]uint32{uint32(least), uint32(greatest)} {
		at, _ := slices.BinarySearch(odd, row)
		odd = slices.Insert(odd, at, row)
	}
	return odd
}

func (s *surveyor) addRows(f fields, first int, rows []uint32) {
	const patience = 256 // rows of plain text in which to look for a number or date
	for i, row := range rows {
		if s.isText() && (s.typed || i > patience) {
			return
		}
		if text, present := f.value(int(row), s.options.nullTexts, &s.heap); present {
			s.add(witness{f.chunk.placeOf(first + int(row)), text}, s.options.dateFormats)
		}
	}
}

// surveyChunk gives all of a chunk's rows to each surveyor.
func surveyChunk(c *chunk, surveyors []surveyor) {
	for first := 0; first < c.rows; first += exec.DefaultBatchRows {
		for i := range surveyors {
			surveyors[i].survey(c, first, min(exec.DefaultBatchRows, c.rows-first))
		}
	}
}

func (f *format) newSurveyors(columns []column, cols []int) []surveyor {
	shared := new(scratch)
	surveyors := make([]surveyor, len(cols))
	for i, col := range cols {
		surveyors[i] = surveyor{evidence: *columns[col].evidence, col: col, options: f.options, scratch: shared}
	}
	return surveyors
}

// Confirm implements reader.Format.
func (f *format) Confirm(ctx *exec.Context, cols []int) error {
	f.confirming.Lock()
	defer f.confirming.Unlock()
	columns := f.current().columns
	cols = slices.DeleteFunc(slices.Clone(cols), func(col int) bool { return columns[col].confirmed })
	if len(cols) == 0 {
		return nil
	}
	type worker struct {
		chunk     *chunk
		surveyors []surveyor
	}
	workers := make([]worker, ctx.Threads)
	p := f.newPass(ctx, f.allFiles(), new(reader.ScanCounters))
	err := ctx.Parallel(p.splits, func(id, split int) error {
		w := &workers[id]
		if w.chunk == nil {
			*w = worker{p.newChunk(), f.newSurveyors(columns, cols)}
		}
		return p.read(split, w.chunk, func() error {
			surveyChunk(w.chunk, w.surveyors)
			return nil
		})
	})
	if errors.Is(err, exec.ErrNoSplit) {
		err = nil
	}
	if err = p.close(err); err != nil {
		return err
	}
	merged := f.newSurveyors(columns, cols)
	for _, w := range workers {
		for i := range w.surveyors {
			merged[i].merge(&w.surveyors[i].evidence)
		}
	}
	if f.judge(ctx, merged, true) {
		return reader.ErrRetyped
	}
	return nil
}
