package order

import (
	"slices"

	"rfq/exec"
	"rfq/vec"
)

// buffer is a Flat batch that grows. It owns the text that it does not borrow.
type buffer struct {
	vec.Batch
	columns []*vec.Column
}

func newBuffer(types []vec.Type, room int) *buffer {
	b := new(buffer)
	for _, t := range types {
		col := vec.NewColumn(t, room)
		b.columns, b.Cols = append(b.columns, col), append(b.Cols, &col.Vector)
	}
	return b
}

// append copies the rows of src, which may have more columns.
func (b *buffer) append(src *vec.Batch) {
	for i, col := range b.columns {
		col.Append(src.Cols[i])
	}
	b.N += src.N
}

// borrow is append for rows whose text outlives b's use of it.
func (b *buffer) borrow(src *vec.Batch) {
	for i, col := range b.columns {
		col.Borrow(src.Cols[i])
	}
	b.N += src.N
}

// appendRows adds some rows of src. It goes column by column, so that each is read while it is in the cache.
func (b *buffer) appendRows(src *vec.Batch, rows []uint32, scratch *vec.Vector, add func(*vec.Column, *vec.Vector)) {
	for i, col := range b.columns {
		for piece := range slices.Chunk(rows, exec.DefaultBatchRows) {
			scratch.Gather(src.Cols[i], piece)
			add(col, scratch)
		}
	}
	b.N += len(rows)
}

func (b *buffer) clear() {
	for _, col := range b.columns {
		col.Clear()
	}
	b.N = 0
}

// bytes returns the memory that the rows take, and that which is held.
func (b *buffer) bytes() (used, held int64) {
	for _, col := range b.columns {
		used, held = used+col.UsedBytes(), held+col.Bytes()
	}
	return used, held
}

// run is sorted rows in short blocks, in memory or in the spill file.
type run struct {
	fences    *buffer // the position and the keys of each block's first row
	blockRows int     // at most; in memory, of every block but the last
	rowBytes  int64   // on average

	rows   *buffer // nil if spilled
	blocks []exec.Block
}

const blocksPerRun = 512

// blockRows returns the length of a new run's blocks. Short ones let more runs merge
// at once, but each has a fence that stays in memory, and is a read of its own.
func (s *sorter) blockRows(rows int, rowBytes int64) int {
	const leastRows, enoughRows, fanIn = 16, cachedRows / blocksPerRun, 48
	return max(rows/blocksPerRun, int(min(s.workBytes/fanIn/rowBytes, enoughRows)), leastRows)
}

// bytes returns the memory held.
func (r *run) bytes() int64 {
	const blockBytes = 24
	_, held := r.fences.bytes()
	if r.rows != nil {
		_, rows := r.rows.bytes()
		held += rows
	}
	return held + blockBytes*int64(cap(r.blocks))
}

// runWriter is one goroutine's memory for making runs.
type runWriter struct {
	*sorter
	column vec.Vector
	block  vec.Scratch
	spill  exec.SpillBuffer
}

// newRun returns a run with the fences of src's rows in that order, for the caller to give the rows.
func (w *runWriter) newRun(src *vec.Batch, order []uint32, blockRows int, rowBytes int64) *run {
	var firsts []uint32
	for block := range slices.Chunk(order, blockRows) {
		firsts = append(firsts, block[0])
	}
	r := &run{fences: newBuffer(w.types[:w.keyCols], len(firsts)), blockRows: blockRows, rowBytes: rowBytes}
	r.fences.appendRows(src, firsts, &w.column, (*vec.Column).Append)
	return r
}

// write puts a run's rows, which are those of src in that order, in the spill file.
func (w *runWriter) write(r *run, src *vec.Batch, order []uint32) error {
	r.rows, r.blocks = nil, make([]exec.Block, 0, r.fences.N)
	var view vec.Scratch
	for piece := range slices.Chunk(order, r.blockRows*max(exec.DefaultBatchRows/4/r.blockRows, 1)) {
		if err := w.ctx.Err(); err != nil {
			return err
		}
		rows := w.block.Gather(src, piece)
		for from := 0; from < rows.N; from += r.blockRows {
			block, err := w.file.Write(view.Slice(rows, from, min(from+r.blockRows, rows.N)), &w.spill)
			if err != nil {
				return err
			}
			r.blocks = append(r.blocks, block)
		}
	}
	return nil
}
