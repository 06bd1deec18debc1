package order

import (
	"math"

	"rfq/exec"
	"rfq/vec"
)

// intake is one worker's part of a sorter.
type intake struct {
	runWriter
	arranger arranger
	sieve    sieve
	memory   *exec.Reservation

	rows      *buffer    // not yet sorted
	textBytes int64      // the length of their strings
	text      *textStore // of those rows and of the runs in memory
	runRows   int        // at which they are
	runs      []*run
	runBytes  int64
	spilling  bool
	position  int64 // of the next row
	positions vec.Vector
}

func (in *intake) add(b *vec.Batch, split int64) (err error) {
	if in.top != nil {
		if b, err = in.contenders(b); err != nil || b.N == 0 {
			return err
		}
	}
	in.position = max(in.position, split<<splitShift)
	in.positions.Reset(vec.BigInt.Type(), b.N)
	in.positions.Count(in.position, 1)
	in.position += int64(b.N)
	in.store(&in.positions, b)
	in.memory.Resize(in.bytes()) // a buffer is small, so only runs give way
	used, _ := in.rows.bytes()
	switch {
	case in.rows.N >= in.runRows || used+in.textBytes+arrangerRowBytes*int64(in.rows.N) >= in.workBytes:
		return in.seal(in.valueKeys())
	case in.top != nil && in.rows.N/2 >= in.top.rows:
		return in.keepTop()
	}
	return nil
}

// store buffers the rows of b, at those positions.
func (in *intake) store(positions *vec.Vector, b *vec.Batch) {
	in.rows.columns[positionColumn].Borrow(positions)
	for i := positionColumn + 1; i < len(b.Cols); i++ {
		in.textBytes += in.text.append(in.rows.columns[i], i, b.Cols[i])
	}
	in.rows.N += b.N
}

// bytes returns the memory held, with what sorting the buffered rows needs.
func (in *intake) bytes() int64 {
	_, held := in.rows.bytes()
	return in.runBytes + in.text.Bytes() + held + arrangerRowBytes*int64(max(in.rows.N, len(in.arranger.order)))
}

// seal turns the buffered rows into a run.
func (in *intake) seal(keys []key) error {
	src := &in.rows.Batch
	order, err := in.sorted(keys)
	if err != nil {
		return err
	}
	used, _ := in.rows.bytes()
	rowBytes := (used + in.textBytes) / int64(src.N)
	r := in.newRun(src, order, in.blockRows(len(order), rowBytes), rowBytes)
	// The runs stay while the stages after the sort need memory of their own.
	kept := in.runBytes + in.text.Bytes() + used
	if !in.spilling && kept > minWorkBytes && (kept > in.ctx.Memory.Limit/2/int64(in.ctx.Threads) || !in.memory.Resize(in.bytes()+used)) {
		err = in.startSpilling()
	}
	if err == nil && in.spilling {
		err = in.write(r, src, order)
	} else if err == nil {
		r.rows = newBuffer(in.types, len(order))
		r.rows.appendRows(src, order, &in.column, (*vec.Column).Borrow)
	}
	in.runs, in.runBytes = append(in.runs, r), in.runBytes+r.bytes()
	in.rows.clear()
	if in.textBytes = 0; in.spilling {
		in.text.reset()
	}
	in.memory.Resize(in.bytes())
	// Runs grow with the input, so that the merge's slices of them stay long.
	in.runRows = max(cachedRows, int(math.Sqrt(float64(in.sealed.Add(int64(len(order))))*blocksPerRun)))
	return err
}

func (in *intake) startSpilling() error {
	in.spilling, in.runBytes = true, 0
	for _, r := range in.runs {
		if err := in.write(r, &r.rows.Batch, vec.Sequence(r.rows.N)); err != nil {
			return err
		}
		in.runBytes += r.bytes()
	}
	return nil
}

func (in *intake) finish(keys []key) (err error) {
	if in.rows.N > 0 {
		err = in.seal(keys)
	}
	in.memory.Resize(in.runBytes + in.text.Bytes())
	return err
}
