package join

import (
	"slices"
	"sync"
	"sync/atomic"

	"rfq/exec"
	"rfq/plan"
	"rfq/rf"
	"rfq/vec"
)

// Join is the exec.Sink of a build side and, once that is finished, the way to probe it.
type Join struct {
	ctx      *exec.Context
	spec     *Spec
	counters *exec.Counters
	workers  []builder
	choosing sync.Once
	codable  []int // chosen by the first batch
	spilling atomic.Bool
	disk     *partitions // of the build side, once spilling
	table    *table      // after Finish, unless spilling
	rows     int
}

// builder is one worker's share of the build side.
type builder struct {
	rows   vec.Table
	coders []*coder
	batch  vec.Batch
	memory *exec.Reservation
}

func (b *builder) append(rows *vec.Batch, codable []int) {
	for _, col := range codable[len(b.coders):] {
		b.coders = append(b.coders, &coder{col: col, texts: vec.NewColumn(rows.Cols[col].Type, 0)})
	}
	b.batch = vec.Batch{Cols: append(b.batch.Cols[:0], rows.Cols...), N: rows.N}
	for _, c := range b.coders {
		b.batch.Cols[c.col] = c.number(rows.Cols[c.col])
	}
	b.rows.Append(&b.batch)
}

// indexBytesPerRow allows for an index, and for a column's second copy while it is gathered.
const indexBytesPerRow = 48

// New returns a join with an empty build side.
func New(ctx *exec.Context, spec *Spec, counters *exec.Counters) *Join {
	j := &Join{ctx: ctx, spec: spec, counters: counters, workers: make([]builder, ctx.Threads)}
	j.disk = newPartitions(ctx, spec.BuildTypes, buildColumns(spec.partitionKeys()), counters)
	for i := range j.workers {
		j.workers[i].memory = ctx.Memory.Reserve()
	}
	return j
}

// fits reserves memory for rows, and reports whether they may grow. One build
// side leaves half of the budget to the operators that its probe feeds.
func (b *builder) fits(ctx *exec.Context, sharers int) bool {
	bytes := b.rows.Bytes() + indexBytesPerRow*int64(b.rows.Rows)
	for _, c := range b.coders {
		bytes += c.texts.Bytes()
	}
	return b.memory.Resize(bytes) && bytes <= ctx.Memory.Limit/2/int64(sharers)
}

// NewStream implements exec.Sink.
func (j *Join) NewStream(w *exec.Worker) exec.Stream {
	own := &j.workers[w.ID]
	return exec.StreamFunc(func(b *vec.Batch) error {
		if !j.spilling.Load() {
			j.choosing.Do(func() { j.codable = j.spec.codableColumns(b) })
			if own.append(b, j.codable); own.fits(j.ctx, j.ctx.Threads) {
				return nil
			}
			j.spilling.Store(true)
			return j.evict(w.ID)
		}
		if err := j.evict(w.ID); err != nil {
			return err
		}
		return j.disk.add(w.ID, b)
	})
}

// evict moves a worker's rows to disk.
func (j *Join) evict(worker int) error {
	chunks := takeChunks(j.workers[worker:worker+1], false)
	for i, chunk := range chunks {
		if err := j.disk.add(worker, chunk); err != nil {
			return err
		}
		chunks[i] = nil
	}
	j.workers[worker].memory.Release()
	return nil
}

// Finish implements exec.Sink.
func (j *Join) Finish() (err error) {
	if j.spilling.Load() {
		if err = j.ctx.Parallel(len(j.workers), func(_, worker int) error { return j.evict(worker) }); err == nil {
			err = j.disk.Finish()
		}
		j.rows = j.disk.rows()
		return err
	}
	if j.table, err = newTable(j.ctx, j.spec, takeChunks(j.workers, j.spec.padsBuild())); err == nil {
		j.rows = j.table.rows
	}
	return err
}

// Close implements exec.Sink.
func (j *Join) Close() {
	for i := range j.workers {
		j.workers[i].rows, j.workers[i].coders = vec.Table{}, nil
		j.workers[i].memory.Release()
	}
	j.table = nil
	j.disk.Close()
}

// Rows returns the number of build rows.
func (j *Join) Rows() int { return j.rows }

// OnlyTestsKeys reports whether the join does no more than keep the probe rows
// whose key is on the build side, so that an exact filter can stand in for it.
func (j *Join) OnlyTestsKeys() bool {
	spec := j.spec
	return len(spec.Keys) == 1 && spec.Residual == nil && len(spec.BuildOutput) == 0 &&
		(spec.Kind == plan.Semi || spec.Kind == plan.Inner && j.table != nil && j.table.unique)
}

// Keys returns some build columns for a runtime filter to be built from.
func (j *Join) Keys(cols []int, nullSafe []bool) *rf.Keys {
	keys := &rf.Keys{NullSafe: nullSafe, Rows: j.rows}
	for _, col := range cols {
		keys.Types = append(keys.Types, j.spec.BuildTypes[col])
	}
	var view vec.Scratch
	keys.Each = func(visit func([]*vec.Vector)) error {
		if j.table == nil {
			return j.disk.each(func(b *vec.Batch) { visit(view.Pick(b, cols).Cols) })
		}
		return j.ctx.PushSliced(j.table.view(cols), &view, exec.StreamFunc(func(b *vec.Batch) error {
			visit(b.Cols)
			return j.ctx.Err()
		}))
	}
	if j.table != nil && slices.Equal(cols, buildColumns(j.spec.Keys)) {
		keys.Bitmap, keys.Unique = j.table.set, j.table.unique
	}
	return keys
}

// ShareFound returns the share of some probe keys that have a candidate, unless the build side is on disk.
func (j *Join) ShareFound(keys []*vec.Vector) (share float64, known bool) {
	if j.table == nil || j.table.index == nil {
		return 0, false
	}
	p := j.table.newProber(nil, nil)
	p.lookUp(keys)
	return float64(len(p.found.probe)) / float64(keys[0].N), true
}

// Flow is how a join's rows get from its probe side to its consumer.
type Flow struct {
	// Through runs the probe side through an operator and on to the consumer.
	Through func(exec.Operator) error
	// Into runs the probe side into a sink, and finishes that.
	Into func(exec.Sink) error
	// From runs a source of joined rows to the consumer.
	From func(exec.Source) error
}

// Probe joins the probe side with the finished build side.
func (j *Join) Probe(flow Flow) error {
	if j.table == nil {
		return j.probeSpilled(flow)
	}
	if err := flow.Through(j.table); err != nil || !j.spec.tracksBuild() {
		return err
	}
	return flow.From(j.table.rest(j.ctx))
}

// NewStream implements exec.Operator.
func (t *table) NewStream(w *exec.Worker, next exec.Stream) exec.Stream { return t.newProber(w, next) }
