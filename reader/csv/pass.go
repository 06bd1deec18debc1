package csv

import (
	"context"
	"runtime"
	"sort"
	"sync"
	"sync/atomic"

	"rfq/exec"
	"rfq/reader"
)

// A split's text and index should stay in a core's own cache, yet hold enough rows to make a batch worthwhile.
const (
	leastSplitBytes = 256 << 10
	mostSplitBytes  = 4 << 20
	leastSplitRows  = 256
)

// pass reads some files once, as numbered splits that may run in parallel.
//
// A split has the rows that end in its byte range. It guesses where the first of
// them starts and indexes from there, all before it needs anything of the split
// before it. That one then hands on the true start, which nearly always confirms
// the guess; if not, the split reads again. A sequential file's splits take turns
// to decode and index, and convert in parallel.
type pass struct {
	format   *format
	ctx      *exec.Context
	counters *reader.ScanCounters
	relays   []relay
	splits   int
	unread   atomic.Int64 // files not yet read to their end
	underway atomic.Int64 // splits begun that have not succeeded

	mu      sync.Mutex
	changed sync.Cond
	unwatch func() bool
	chunks  []*chunk
}

// relay is the state that the splits of one file hand on.
type relay struct {
	*source
	first, count int // its splits
	splitBytes   int64

	opening sync.Once
	in      *input
	openErr error
	reading atomic.Int64 // splits that still need the file open

	turn   atomic.Int64 // the split, within the file, that may use what follows
	start  int64        // of the first row that no earlier split has
	ended  bool         // no text is left
	failed bool         // an earlier split found no start to hand on
}

var chunkPool = sync.Pool{New: func() any { return new(chunk) }}

func (f *format) newPass(ctx *exec.Context, files []int, counters *reader.ScanCounters) *pass {
	p := &pass{format: f, ctx: ctx, counters: counters, relays: make([]relay, 0, len(files))}
	for i, file := range files {
		s := f.sources[file]
		if s.layout == nil {
			continue
		}
		size := f.splitBytes(s.layout)
		count := max(1, (s.Size()-s.layout.dataStart+size-1)/size)
		if s.sequential() {
			// Only the last file can leave its number of splits open. The last split reads whatever remains.
			const highRatio = 64
			if count *= highRatio; i < len(files)-1 {
				count = 1
			}
		}
		p.relays = append(p.relays, relay{source: s, first: p.splits, count: int(count), splitBytes: size, start: s.layout.dataStart})
		p.relays[len(p.relays)-1].reading.Store(count)
		p.splits += int(count)
		counters.Planned.Add(s.textBytes())
	}
	p.unread.Store(int64(len(p.relays)))
	p.changed.L = &p.mu
	p.unwatch = context.AfterFunc(ctx, p.wake)
	return p
}

func (f *format) splitBytes(l *layout) int64 {
	if f.fixedSplitBytes > 0 {
		return f.fixedSplitBytes
	}
	return min(max(leastSplitBytes, leastSplitRows*l.rowBytes), mostSplitBytes)
}

// newChunk returns the buffers of one goroutine, which last until close.
func (p *pass) newChunk() *chunk {
	c := chunkPool.Get().(*chunk)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.chunks = append(p.chunks, c)
	return c
}

// read indexes the rows of a split in c, and calls use each time that c is full.
func (p *pass) read(split int, c *chunk, use func() error) error {
	r := &p.relays[sort.Search(len(p.relays), func(i int) bool { return p.relays[i].first > split })-1]
	p.underway.Add(1)
	err := p.readFile(r, split-r.first, c, use)
	if err == nil || err == exec.ErrNoSplit { //nolint:errorlint // only this pass's own
		p.underway.Add(-1)
	}
	return locate(p.ctx, err)
}

func (p *pass) readFile(r *relay, split int, c *chunk, use func() error) error {
	err := p.fill(r, split, c)
	for err == nil {
		if err = c.checkEncoding(); err == nil && c.rows > 0 {
			err = use()
		}
		if err != nil || split < r.count-1 || r.ended {
			break
		}
		if err = p.ctx.Err(); err == nil {
			err = p.advance(r, c, r.start+r.splitBytes)
		}
	}
	if err == nil && r.reading.Add(-1) == 0 {
		err, r.in = r.in.close(nil), nil
	}
	return err
}

// fill puts a split's first rows in c, and lets the next split go on.
func (p *pass) fill(r *relay, split int, c *chunk) (err error) {
	handedOn := false
	defer func() {
		if !handedOn && p.await(r, split) == nil { // even after a panic
			r.failed = true
			p.handOn(r)
		}
	}()
	r.opening.Do(func() {
		if r.in, r.openErr = r.open(r.layout.dataStart); r.openErr == nil && r.count > 1 && p.ctx.Threads > 1 {
			r.openErr = r.in.readAhead()
		}
	})
	if r.openErr != nil {
		return r.openErr
	}
	from := r.layout.dataStart + int64(split)*r.splitBytes
	guess, next := int64(-1), int64(0)
	if split > 0 && !r.sequential() {
		guess, next = r.indexAhead(c, from)
	}
	if err := p.await(r, split); err != nil {
		return err
	}
	switch end := from + r.splitBytes; {
	case r.failed:
		return exec.ErrEnough // the earlier split's error is the one that counts
	case r.sequential() && r.ended:
		err = exec.ErrNoSplit
	case r.sequential():
		err = p.advance(r, c, r.start+r.splitBytes)
	case r.ended || r.start >= end:
		c.rows = 0
	case r.start == guess && next > guess:
		p.accept(r, c, next)
	default:
		err = p.advance(r, c, end)
	}
	if handedOn = err == nil || r.ended; handedOn {
		p.handOn(r)
	}
	return err
}

// indexAhead indexes the split at from on a guess at its first row. It returns
// the guess and where the rows end, or -1 if they seem broken.
func (r *relay) indexAhead(c *chunk, from int64) (guess, next int64) {
	lookBehind := min(1024+4*r.layout.rowBytes, r.splitBytes)
	c.reset(r.source, from-lookBehind)
	if r.in.extend(c, from+r.splitBytes) != nil {
		return -1, 0
	}
	guess = c.guessRowStart(from)
	next, err := c.index(guess)
	if err != nil {
		return -1, 0
	}
	return guess, next
}

// advance reads the rows from the true start.
func (p *pass) advance(r *relay, c *chunk, end int64) error {
	next, err := r.in.readRows(c, r.start, end)
	if err == nil {
		p.accept(r, c, next)
	}
	return err
}

// accept records that c has the file's rows up to next.
func (p *pass) accept(r *relay, c *chunk, next int64) {
	done := func(offset int64) int64 { return min(offset, r.textBytes()) }
	was, now := done(r.start), done(next)
	if r.start == r.layout.dataStart {
		was = 0
	}
	if r.start, r.ended = next, c.final; r.ended {
		now = r.textBytes()
		p.unread.Add(-1)
		p.format.noteLastRows(p.ctx, c)
	}
	p.counters.Done.Add(now - was)
	ratio := max(r.textBytes()/max(r.Size(), 1), 1)
	p.counters.Bytes.Add(now/ratio - was/ratio)
}

// await waits for a split's turn. That is seldom longer than it takes to index one, so it spins at first.
func (p *pass) await(r *relay, split int) error {
	const spins = 500
	for range spins {
		if r.turn.Load() == int64(split) {
			return nil
		}
		runtime.Gosched()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for r.turn.Load() != int64(split) {
		if err := p.ctx.Err(); err != nil {
			return err
		}
		p.changed.Wait()
	}
	return nil
}

func (p *pass) handOn(r *relay) {
	r.turn.Add(1)
	p.wake()
}

func (p *pass) wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.changed.Broadcast()
}

// complete reports whether every row has been used.
func (p *pass) complete() bool { return p.unread.Load() == 0 && p.underway.Load() == 0 }

// close ends the pass. It returns result, unless a file has changed.
func (p *pass) close(result error) error {
	p.unwatch()
	for i := range p.relays {
		if r := &p.relays[i]; r.in != nil {
			result, r.in = r.in.close(result), nil
		}
	}
	for _, c := range p.chunks {
		chunkPool.Put(c)
	}
	p.chunks = nil
	return result
}
