package parquet

import (
	"sync/atomic"

	"rfq/vec"
)

// groupReader is one goroutine's state for reading row groups, and the reader.Block of the rows that it is at.
type groupReader struct {
	table *table
	in    input
	group rowGroup
	block

	columns []openColumn // by the table's column
}

type openColumn struct {
	columnReader
	group rowGroup // that it is set up for
}

func (t *table) newGroupReader(bytesRead *atomic.Int64) *groupReader {
	return &groupReader{table: t, in: input{counted: bytesRead, cache: t.cache}, columns: make([]openColumn, len(t.columns))}
}

// enter moves to a row group. Staying in one keeps its pages and dictionaries, for later rows.
func (r *groupReader) enter(group rowGroup) error {
	r.group = group
	return r.in.open(group.file)
}

func (r *groupReader) close() error {
	for _, col := range r.columns {
		if col.columnReader != nil {
			col.release()
		}
	}
	recycle(r.in.compressed, r.in.index)
	r.columns, r.in.compressed, r.in.index = nil, nil, nil
	return r.in.close()
}

func (r *groupReader) Rows() int { return r.rows }
func (r *groupReader) File() int { return r.group.file.position }

func (r *groupReader) Column(col int, sel []uint32) (*vec.Vector, error) {
	column, err := r.column(col)
	var v *vec.Vector
	if err == nil {
		v, err = column.read(r.first, sel)
	}
	if err != nil {
		return nil, r.group.fault(col, err)
	}
	return v, nil
}

// column returns the reader of a column in the current row group.
func (r *groupReader) column(col int) (columnReader, error) {
	open := &r.columns[col]
	if open.group == r.group {
		return open.columnReader, nil
	}
	node, as := r.group.file.fields[col], r.table.columns[col].Type
	flat, _ := open.columnReader.(*flatReader)
	hasValues := node != nil && typeOf(node).Kind != vec.Null
	if open.columnReader != nil && (flat == nil || !hasValues || !node.Flat()) {
		open.release()
		*open, flat = openColumn{}, nil
	}
	switch {
	case !hasValues:
		open.columnReader = &nullReader{as: as}
	case node.Flat():
		chunk, err := r.group.chunk(node)
		if err != nil {
			return nil, err
		}
		if flat == nil {
			flat = flatReaders.Get().(*flatReader)
		}
		flat.reset(&r.in, chunk, as)
		flat.col, flat.block, flat.loadedTo, open.columnReader = col, &r.block, 0, flat
	default:
		nested, err := newNestedReader(&r.in, r.group, node, as)
		if err != nil {
			return nil, err
		}
		open.columnReader = nested
	}
	open.group = r.group
	return open.columnReader, nil
}

// flat returns the reader of a column for which flatChunk has answered.
func (r *groupReader) flat(col int) (*flatReader, error) {
	column, err := r.column(col)
	if err != nil {
		return nil, err
	}
	return column.(*flatReader), nil
}
