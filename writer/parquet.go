package writer

import (
	"cmp"
	"io/fs"
	"sync"

	"github.com/parquet-go/parquet-go/compress"

	"rfq/exec"
	"rfq/vec"
)

const (
	// A row group is the unit of parallel work, here and for readers.
	defaultGroupRows = 120 << 10
	maxGroupBytes    = 32 << 20
	// A page is the least that a reader can skip.
	defaultPageRows = 16 << 10
)

// parquetSink writes Parquet. Workers copy their rows into slabs, and in their turn
// add those to the open row group. Row groups do not follow the splits, so each is
// encoded by a goroutine of its own, which commits it after the one before.
type parquetSink struct {
	*result
	codec      compress.Codec
	groupRows  int
	groupBytes int64
	slabs      slabPool
	idle       chan *groupEncoder // one for each thread

	// These belong to the worker whose turn it is.
	file     *parquetFile // nil until the first row group has shown which columns repeat
	open     stagedGroup
	lastDone chan struct{} // closed once the last row group begun is written

	mu  sync.Mutex
	err error
}

func openParquet(r *result) (exec.Sink, error) {
	codec, err := parquetCodec(r.options.Compression)
	if err != nil {
		return nil, err
	}
	threads := r.ctx.Threads
	s := &parquetSink{
		result:     r,
		codec:      codec,
		groupRows:  cmp.Or(r.options.GroupRows, defaultGroupRows),
		groupBytes: min(maxGroupBytes, r.ctx.Memory.Limit/aheadShare/int64(threads)),
		slabs:      slabPool{types: r.types, memory: r.ctx.Memory.Reserve()},
		idle:       make(chan *groupEncoder, threads),
		lastDone:   make(chan struct{}),
	}
	close(s.lastDone)
	for range threads {
		s.idle <- &groupEncoder{names: r.names, pageRows: cmp.Or(r.options.PageRows, defaultPageRows)}
	}
	return s, nil
}

func (s *parquetSink) NewStream(w *exec.Worker) exec.Stream {
	p := &parquetWorker{sink: s, worker: w}
	w.OnSplitEnd(p.handOver)
	return p
}

// fail records err, which may be nil, and returns the first error so far.
func (s *parquetSink) fail(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = cmp.Or(s.err, err)
	return s.err
}

// writeError returns what a failed step of the library comes down to, or nil for nil.
func (s *parquetSink) writeError(err error) error {
	return cmp.Or(s.out.err, fileError(s.out.end.name, err))
}

// add takes the next rows.
func (s *parquetSink) add(next *slab) {
	if s.open.rows+next.rows < s.groupRows && s.open.absorb(next) {
		s.slabs.put(next)
		next = nil
	}
	for from := 0; next != nil; {
		part := slabPart{next, from, min(next.rows, from+s.groupRows-s.open.rows)}
		if from = part.to; from == next.rows {
			next = nil // it may be reused as soon as its last rows are written
		}
		if s.open.add(part); s.open.rows == s.groupRows {
			s.writeGroup()
		}
	}
	if s.open.rows > 0 && s.open.bytes >= s.groupBytes {
		s.writeGroup()
	}
}

func (s *parquetSink) startFile() {
	if s.file == nil {
		s.file = newParquetFile(s.out, parquetSchema(uniqueNames(s.names), s.types, s.open.repeats), s.codec)
	}
}

// writeGroup starts to encode the open rows, once a thread is free.
func (s *parquetSink) writeGroup() {
	s.startFile()
	encoder, group, before, done := <-s.idle, s.open, s.lastDone, make(chan struct{})
	s.open, s.lastDone = stagedGroup{}, done
	if encoder.group == nil {
		encoder.group = s.file.BeginRowGroup()
	}
	go func() {
		err := s.fail(nil)
		if err == nil {
			err = exec.Guard(func() error { return fileError(s.out.end.name, encoder.encode(group.parts)) })
		}
		if <-before; s.fail(err) == nil {
			_ = s.fail(exec.Guard(func() error { return s.writeError(encoder.commit()) })) // the next turn reports it
		}
		for _, part := range group.parts {
			if part.to == part.rows {
				s.slabs.put(part.slab)
			}
		}
		s.idle <- encoder
		close(done)
	}()
	if s.ctx.Threads == 1 {
		<-done
	}
}

func (s *parquetSink) Finish() error {
	if s.open.rows > 0 {
		s.writeGroup()
	}
	<-s.lastDone
	if err := s.fail(nil); err != nil {
		return err
	}
	s.startFile()
	if err := s.writeError(s.file.Close()); err != nil {
		return err
	}
	return s.out.commit()
}

func (s *parquetSink) Close() {
	_ = s.fail(fs.ErrClosed) // keeps row groups under way from being written
	<-s.lastDone
	s.slabs.memory.Release()
	s.out.discard()
}

// parquetWorker keeps one goroutine's rows until its turn.
type parquetWorker struct {
	sink    *parquetSink
	worker  *exec.Worker
	pending []*slab
	bytes   int64
}

func (p *parquetWorker) Push(b *vec.Batch) error {
	if n := len(p.pending); n == 0 || p.pending[n-1].rows+b.N > slabRows {
		p.pending = append(p.pending, p.sink.slabs.get())
	}
	last := p.pending[len(p.pending)-1]
	p.bytes += last.append(b)
	if p.bytes >= p.sink.groupBytes || last.rows+b.N > slabRows && p.worker.HasTurn() {
		return p.handOver()
	}
	return nil
}

func (p *parquetWorker) handOver() error {
	pending := p.pending
	if len(pending) == 0 {
		return nil
	}
	p.pending, p.bytes = pending[:0], 0
	p.sink.slabs.account(pending)
	if err := p.worker.AwaitTurn(); err != nil {
		return err
	}
	for _, slab := range pending {
		p.sink.add(slab)
	}
	return p.sink.fail(nil)
}
