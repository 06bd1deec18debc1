package reader

import (
	"slices"

	"rfq/exec"
	"rfq/vec"
)

// Scan is an exec.Source of a table's rows that pass some conditions.
type Scan struct {
	Files int // that partition values did not rule out

	table      *Table
	output     []int
	conditions []*Condition
	splits     Splits
}

// Scan starts a scan for the output columns, and again is Request.Again. The conditions are tried
// in the order given until their worth is known, and none may depend on another to keep it from failing.
func (t *Table) Scan(ctx *exec.Context, output, again []int, conditions []*Condition, counters *ScanCounters) (*Scan, error) {
	request := &Request{Again: again, Counters: counters}
	used := slices.Clone(output)
	for _, c := range conditions {
		used = append(used, c.Columns...)
		if len(t.stored(c.Columns)) == len(c.Columns) {
			request.Conditions = append(request.Conditions, c)
		}
	}
	slices.Sort(used)
	request.Columns = t.stored(slices.Compact(used))
	request.Files = t.filesFor(conditions)
	splits, err := t.Format.Scan(ctx, request)
	return &Scan{len(request.Files), t, output, conditions, splits}, err
}

// filesFor returns the files whose paths leave the conditions a chance.
func (t *Table) filesFor(conditions []*Condition) []int {
	files := make([]int, len(t.Files))
	for i := range files {
		files[i] = i
	}
	for _, c := range conditions {
		if len(t.stored(c.Columns)) == len(c.Columns) {
			continue
		}
		before := len(files)
		columns, matcher := t.Columns(), c.NewMatcher()
		files = slices.DeleteFunc(files, func(file int) bool { return !t.mayMatch(file, c, columns, matcher) })
		c.Counters.Files.Add(int64(before - len(files)))
	}
	return files
}

func (t *Table) mayMatch(file int, c *Condition, columns []Column, matcher vec.Matcher) bool {
	var bounds []vec.Bounds
	row := &vec.Batch{N: 1}
	for _, col := range c.Columns {
		path := t.pathColumn(col)
		if path == nil {
			bounds = append(bounds, vec.Unbounded(columns[col].Type))
			continue
		}
		bounds = append(bounds, path.Values[file].Bounds())
		row.Cols = append(row.Cols, new(vec.Vector))
		row.Cols[len(row.Cols)-1].Fill(path.Values[file], 1)
	}
	if len(row.Cols) < len(c.Columns) {
		return c.MayMatch(bounds)
	}
	sel, err := matcher.Match(row)
	return err != nil || len(sel) > 0 // the scan reports the error, if a row meets it
}

// Splits implements exec.Source.
func (s *Scan) Splits() int { return s.splits.Count() }

// NewReader implements exec.Source.
func (s *Scan) NewReader(w *exec.Worker) exec.SplitReader {
	loop, read := newSieve(w, s.conditions, s.output), s.splits.NewReader(w)
	withPaths := &pathBlock{table: s.table, stored: len(s.table.Format.Columns()), constants: make([]vec.Vector, len(s.table.FromPath))}
	return func(split int, out exec.Stream) error {
		return read(split, func(block Block) error {
			withPaths.Block = block
			return loop.push(withPaths, out)
		})
	}
}

// Close ends the scan, as Splits.Close does.
func (s *Scan) Close(result error) error { return s.splits.Close(result) }

// pathBlock adds the columns that come from a file's path.
type pathBlock struct {
	Block
	table     *Table
	stored    int
	constants []vec.Vector
}

func (b *pathBlock) Column(col int, sel []uint32) (*vec.Vector, error) {
	i := col - b.stored
	if i < 0 {
		return b.Block.Column(col, sel)
	}
	b.constants[i].ResetConstant(b.table.FromPath[i].Values[b.File()], len(sel))
	return &b.constants[i], nil
}
