// Package parquet reads Parquet files, doing as little as the query allows.
//
// Decompression is most of the cost of a scan, so the work is arranged around
// avoiding it. A row group is first tested against the scan's conditions by its
// statistics, Bloom filters, page index and dictionaries. What is left is offered
// in blocks that hold no data: a page is read only when a block is asked for one of
// its rows, and only those rows are decoded. Dictionary-coded pages stay coded.
package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"rfq/exec"
	"rfq/reader"
	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// table is a reader.Format.
type table struct {
	files   []*file
	columns []reader.Column
	rows    int64
	cache   *pageCache

	mu       sync.Mutex
	profiles map[int]reader.Profile
	samples  map[int]*vec.Vector
}

// file is one of a table's files.
type file struct {
	*reader.File
	*meta.Footer
	position int
	fields   []*meta.Node // by the table's column; nil for one that the file lacks
}

// Open reads the footers of the files.
func Open(ctx *exec.Context, files []*reader.File, options map[string]reader.Option) (reader.Format, error) {
	var schemas meta.Schemas
	if err := applyOptions(&schemas, options); err != nil {
		return nil, err
	}
	t := &table{cache: newPageCache(ctx), files: make([]*file, len(files)), profiles: map[int]reader.Profile{}, samples: map[int]*vec.Vector{}}
	err := ctx.Parallel(len(files), func(_, i int) error {
		handle, err := files[i].Open()
		if err != nil {
			return err
		}
		f := &file{File: files[i], position: i}
		f.Footer, err = meta.ReadFooter(handle, f.Size(), &schemas)
		t.files[i] = f
		return cmp.Or(handle.Close(), f.fault(err))
	})
	if err != nil {
		return nil, err
	}
	t.columns = mergeSchemas(t.files)
	for group := range t.groups() {
		t.rows += group.rows()
	}
	return t, nil
}

func applyOptions(schemas *meta.Schemas, options map[string]reader.Option) error {
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if name != "binary_as_string" && name != "union_by_name" {
			return fmt.Errorf("read_parquet has no option %q; it has binary_as_string, filename, hive_partitioning and union_by_name", name)
		}
		values := options[name].Values
		var on, ok bool
		if len(values) == 1 && !values[0].Null {
			on, ok = vec.ParseBool(values[0].String())
		}
		switch {
		case !ok:
			return fmt.Errorf("the option %s must be true or false", name)
		case name == "binary_as_string":
			schemas.BinaryAsText = on
		case !on:
			return errors.New("union_by_name=false is not supported: files are always merged by column name")
		}
	}
	return nil
}

// fault returns an error, if there is one, as naming the file.
func (f *file) fault(err error) error {
	if _, named := errors.AsType[*exec.FileError](err); err == nil || named {
		return err
	}
	return f.Error(0, err)
}

func (t *table) Name() string             { return "Parquet" }
func (t *table) Columns() []reader.Column { return t.columns }
func (t *table) Rows() float64            { return float64(t.rows) }

// Confirm has nothing to do: the footers state the types.
func (t *table) Confirm(*exec.Context, []int) error { return nil }

// rowGroup is one of a file's row groups.
type rowGroup struct {
	file  *file
	index int
}

func (g rowGroup) rows() int64 { return g.file.Groups[g.index].Rows }

func (g rowGroup) chunk(leaf *meta.Node) (meta.Chunk, error) { return g.file.Chunk(g.index, leaf) }

// flatChunk returns the chunk of a table's column, if it has a sound one of a value for each row.
func (g rowGroup) flatChunk(col int) (meta.Chunk, bool) {
	leaf := g.file.fields[col]
	if leaf == nil || !leaf.Flat() || leaf.Type.Kind == vec.Null {
		return meta.Chunk{}, false
	}
	chunk, err := g.chunk(leaf)
	return chunk, err == nil
}

// fault returns an error, if there is one, as naming the file, the row group and a column.
func (g rowGroup) fault(col int, err error) error {
	if _, named := errors.AsType[*exec.FileError](err); err == nil || named {
		return err
	}
	return g.file.fault(fmt.Errorf("column %q of row group %d: %w", g.file.fields[col].Path(), g.index+1, err))
}

func (t *table) groups() iter.Seq[rowGroup] {
	return func(yield func(rowGroup) bool) {
		for _, f := range t.files {
			for i := range f.Groups {
				if !yield(rowGroup{f, i}) {
					return
				}
			}
		}
	}
}
