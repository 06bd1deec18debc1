package reader

import (
	"slices"
	"sync"
	"unsafe"

	"rfq/exec"
	"rfq/vec"
)

// Table is files in one format, with the columns that their paths supply.
type Table struct {
	Name     string // as the query spells it
	Files    []*File
	Format   Format
	FromPath []PathColumn // these follow the format's columns

	mu       sync.Mutex
	columns  []Column // kept, since they are asked for once per column
	madeFrom *Column  // the format replaces its list when a type changes
}

// PathColumn has one value per file: a hive partition's, or the file's name.
type PathColumn struct {
	Column
	Values []vec.Value
}

// Option is the value of a named argument of read_csv or read_parquet: one value,
// a list, or a struct, whose field names are Keys.
type Option struct {
	Values []vec.Value
	Keys   []string
	Listed bool // as a list or struct, even of one value
}

// Columns returns all the columns.
func (t *Table) Columns() []Column {
	t.mu.Lock()
	defer t.mu.Unlock()
	stored := t.Format.Columns()
	if len(t.columns) != len(stored)+len(t.FromPath) || unsafe.SliceData(stored) != t.madeFrom {
		t.columns, t.madeFrom = slices.Clip(stored), unsafe.SliceData(stored)
		for _, col := range t.FromPath {
			t.columns = append(t.columns, col.Column)
		}
	}
	return t.columns
}

// pathColumn returns column col if it comes from the paths, else nil.
func (t *Table) pathColumn(col int) *PathColumn {
	if i := col - len(t.Format.Columns()); i >= 0 {
		return &t.FromPath[i]
	}
	return nil
}

// Profile is Format.Profile for any column.
func (t *Table) Profile(col int) Profile {
	path := t.pathColumn(col)
	if path == nil {
		return t.Format.Profile(col)
	}
	distinct := map[vec.Value]bool{}
	for _, value := range path.Values {
		distinct[value] = true
	}
	return Profile{Min: vec.NullValue(path.Type), Max: vec.NullValue(path.Type), Distinct: float64(len(distinct))}
}

// Sample is Format.Sample for any column. It returns nil for one that comes from the paths.
func (t *Table) Sample(ctx *exec.Context, col int) (*vec.Vector, error) {
	if t.pathColumn(col) != nil {
		return nil, nil
	}
	return t.Format.Sample(ctx, col)
}

// Confirm is Format.Confirm for any columns.
func (t *Table) Confirm(ctx *exec.Context, cols []int) error {
	return t.Format.Confirm(ctx, t.stored(cols))
}

// stored returns those of cols that the format reads.
func (t *Table) stored(cols []int) []int {
	return slices.DeleteFunc(slices.Clone(cols), func(col int) bool { return t.pathColumn(col) != nil })
}
