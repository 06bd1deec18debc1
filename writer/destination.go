package writer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"rfq/exec"
)

// holdBackBytes is how much a stream keeps to itself. A result that fits needs
// no extra pass to confirm its types.
const holdBackBytes = 8 << 20

// target takes the bytes of one attempt at a result.
type target interface {
	io.Writer
	// revocable reports whether discard takes back what was written.
	revocable() bool
	commit() error
	// discard frees the target, and does nothing more after commit.
	discard()
}

type streamTarget struct{ io.Writer }

func (streamTarget) revocable() bool { return false }
func (streamTarget) commit() error   { return nil }
func (streamTarget) discard()        {}

// destination is what a format writes to, from one goroutine at a time. The
// bytes are held back, then compressed, then given to the target.
type destination struct {
	holding    bool
	held       [][]byte // blocks, since growing one slice would leave four times its size in garbage
	heldBytes  int
	confirm    func() error
	next       io.Writer // compressor, or else end
	compressor io.WriteCloser
	end        checkedTarget
	err        error
}

func newDestination(ctx *exec.Context, name string, t target, confirm func() error) *destination {
	d := &destination{holding: !t.revocable(), confirm: confirm, end: checkedTarget{ctx: ctx, name: name, target: t}}
	d.next = &d.end
	return d
}

// compress has all that is written compressed as a whole.
func (d *destination) compress(c Compression) error {
	compressor, err := c.wrap(&d.end, d.end.ctx.Threads)
	if compressor != nil && err == nil {
		d.compressor, d.next = compressor, compressor
	}
	return err
}

// Write returns confirm's error as it is, and any other as an *exec.FileError.
func (d *destination) Write(p []byte) (int, error) {
	if d.holding && d.err == nil {
		if d.heldBytes+len(p) <= holdBackBytes {
			d.hold(p)
			return len(p), nil
		}
		if d.confirm != nil {
			d.err = d.confirm()
		}
		d.release()
	}
	if d.pass(p); d.err != nil {
		return 0, d.err
	}
	return len(p), nil
}

func (d *destination) hold(p []byte) {
	const mostSpare = 256 << 10
	last := len(d.held) - 1
	if last < 0 || len(d.held[last])+len(p) > cap(d.held[last]) {
		d.held, last = append(d.held, make([]byte, 0, max(len(p), min(d.heldBytes, mostSpare)))), last+1
	}
	d.held[last], d.heldBytes = append(d.held[last], p...), d.heldBytes+len(p)
}

func (d *destination) pass(p []byte) {
	if d.err == nil && len(p) > 0 {
		_, d.err = d.next.Write(p)
	}
}

func (d *destination) release() {
	for _, block := range d.held {
		d.pass(block)
	}
	d.holding, d.held = false, nil
}

// commit makes everything visible.
func (d *destination) commit() error {
	if d.release(); d.err == nil && d.compressor != nil {
		d.err, d.compressor = d.compressor.Close(), nil
	}
	if d.err == nil {
		d.err = d.end.do(d.end.target.commit)
	}
	return d.err
}

// discard takes back what it can, unless commit has succeeded.
func (d *destination) discard() {
	d.end.closed.Store(true)
	if d.compressor != nil {
		_ = d.compressor.Close() // stops its goroutines; the trailer that would make a cut stream look whole is refused
		d.compressor = nil
	}
	d.end.target.discard()
}

// checkedTarget stops at cancellation, and names the file in errors.
type checkedTarget struct {
	ctx    *exec.Context
	name   string
	target target
	closed atomic.Bool
}

func (c *checkedTarget) Write(p []byte) (n int, err error) {
	err = c.do(func() (err error) {
		n, err = c.target.Write(p)
		return err
	})
	return n, err
}

func (c *checkedTarget) do(step func() error) error {
	err := c.ctx.Err()
	switch {
	case err != nil:
		return err
	case c.closed.Load():
		err = fs.ErrClosed
	case c.ctx.WriteFault != nil:
		err = c.ctx.WriteFault()
	}
	if err == nil {
		err = step()
	}
	return fileError(c.name, err)
}

// fileError leaves out the paths in err, which may be a temporary file's. It returns nil for nil.
func fileError(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return &exec.FileError{Path: name, Err: fmt.Errorf("cannot write: %w", err)}
}
