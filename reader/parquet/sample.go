package parquet

import (
	"cmp"
	"sync/atomic"

	"rfq/exec"
	"rfq/vec"
)

// A sample is rows of the middle row group: spread over all of a small one, and
// over a few windows of a large one, so that few of its pages are read.
const (
	sampleRows       = 2048
	mostSpannedRows  = 1 << 17
	sampleWindows    = 4
	sampleWindowRows = 4096
)

func (t *table) Sample(_ *exec.Context, col int) (*vec.Vector, error) {
	t.mu.Lock()
	sample := t.samples[col]
	t.mu.Unlock()
	if sample != nil {
		return sample, nil
	}
	column := vec.NewColumn(t.columns[col].Type, int(min(t.rows, sampleRows)))
	if t.rows > 0 {
		r := t.newGroupReader(new(atomic.Int64))
		err := r.sample(column, col, t.middleGroup())
		if err = cmp.Or(r.close(), err); err != nil {
			return nil, err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.samples[col] = &column.Vector
	return &column.Vector, nil
}

func (r *groupReader) sample(dst *vec.Column, col int, group rowGroup) error {
	if err := r.enter(group); err != nil {
		return err
	}
	rows, windows := group.rows(), int64(1)
	width := rows
	if rows > mostSpannedRows {
		windows, width = sampleWindows, sampleWindowRows
	}
	for window := range windows {
		r.first, r.rows = (rows-width)*(2*window+1)/(2*windows), int(width)
		part, err := r.Column(col, spreadRows(int(width), int(min(width, sampleRows/windows))))
		if err != nil {
			return err
		}
		dst.Append(part)
	}
	return nil
}

// spreadRows picks a row in each of n equal parts. Its place in the part varies, since data may be periodic.
func spreadRows(rows, n int) []uint32 {
	sel := make([]uint32, n)
	for i := range sel {
		from, to := i*rows/n, (i+1)*rows/n
		const golden = 0x9E3779B9
		sel[i] = uint32(from) + uint32(uint64(uint32(i*i)*golden)*uint64(to-from)>>32)
	}
	return sel
}
