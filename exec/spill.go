package exec

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"rfq/vec"
)

// TempFile returns a private file that disappears when it is closed or the process ends.
func (c *Context) TempFile() (*os.File, error) {
	f, err := openTemp(cmp.Or(c.TempDir, os.TempDir()))
	return f, c.TempError(err)
}

// TempError explains a failure to use a temporary file. It returns nil for nil.
func (c *Context) TempError(err error) error {
	if err == nil {
		return nil
	}
	return &FileError{
		Path: cmp.Or(c.TempDir, os.TempDir()),
		Err:  fmt.Errorf("cannot use a temporary file: %w; try --temp-dir with a folder that has room", err),
	}
}

// Spill is a sink's temporary file of batches, made on the first write. It is
// safe for concurrent use.
type Spill struct {
	ctx      *Context
	counters *Counters
	open     func() (*os.File, error)
	file     atomic.Pointer[os.File]
	end      atomic.Int64
}

// NewSpill returns an empty spill file whose bytes count toward counters.
func (c *Context) NewSpill(counters *Counters) *Spill {
	s := &Spill{ctx: c, counters: counters}
	s.open = sync.OnceValues(func() (*os.File, error) {
		f, err := c.TempFile()
		s.file.Store(f)
		return f, err
	})
	return s
}

// Close deletes the file.
func (s *Spill) Close() {
	if f := s.file.Swap(nil); f != nil {
		_ = f.Close() // nothing in it is needed any more
	}
}

// Block locates one batch in a Spill.
type Block struct {
	offset      int64
	Bytes, Rows int
}

// SpillBuffer is one goroutine's memory for moving batches to and from a Spill.
type SpillBuffer struct {
	bytes   []byte
	lengths []uint32
	flat    vec.Vector
	vectors []vec.Vector
	batch   vec.Batch
}

// Write stores b. A column is a byte that says whether NULL flags follow, then
// its elements as they are in memory, or for strings their lengths and their text.
func (s *Spill) Write(b *vec.Batch, buf *SpillBuffer) (Block, error) {
	out := buf.bytes[:0]
	for _, col := range b.Cols {
		col = col.Flat(&buf.flat)
		out = append(out, byte(vec.Bit(col.Nulls != nil)))
		if col.Nulls != nil {
			out = append(out, vec.RawBytes(col.Nulls[:b.N])...)
		}
		if col.Type.Physical() != vec.Str {
			out = append(out, elementBytes(col)...)
			continue
		}
		buf.lengths = vec.Resize(buf.lengths, b.N)
		for i, text := range col.Str[:b.N] {
			buf.lengths[i] = uint32(len(text))
		}
		out = append(out, vec.RawBytes(buf.lengths)...)
		for _, text := range col.Str[:b.N] {
			out = append(out, text...)
		}
	}
	buf.bytes = out
	size := int64(len(out))
	block := Block{s.end.Add(size) - size, len(out), b.N}
	s.counters.Spilled.Add(size)
	s.ctx.Memory.spilled.Add(size)
	f, err := s.open()
	if err != nil {
		return block, err
	}
	if s.ctx.WriteFault != nil {
		err = s.ctx.WriteFault()
	}
	if err == nil {
		_, err = f.WriteAt(out, block.offset)
	}
	return block, s.ctx.TempError(err)
}

// Read returns a stored batch of the given types, Flat, and valid until buf is used again.
func (s *Spill) Read(block Block, types []vec.Type, buf *SpillBuffer) (*vec.Batch, error) {
	buf.bytes = vec.Resize(buf.bytes, block.Bytes)
	if _, err := s.file.Load().ReadAt(buf.bytes, block.offset); err != nil {
		return nil, s.ctx.TempError(err)
	}
	buf.vectors = vec.Resize(buf.vectors, len(types))
	buf.batch = vec.Batch{Cols: buf.batch.Cols[:0], N: block.Rows}
	in := buf.bytes
	for i, t := range types {
		col := &buf.vectors[i]
		buf.batch.Cols = append(buf.batch.Cols, col)
		col.Reset(t, block.Rows)
		hasNulls := in[0] != 0
		if in = in[1:]; hasNulls {
			in = in[copy(vec.RawBytes(col.EnsureNulls()), in):]
		}
		if t.Physical() != vec.Str {
			in = in[copy(elementBytes(col), in):]
			continue
		}
		buf.lengths = vec.Resize(buf.lengths, block.Rows)
		in = in[copy(vec.RawBytes(buf.lengths), in):]
		for row, length := range buf.lengths {
			col.Str[row], in = vec.AsString(in[:length]), in[length:]
		}
	}
	return &buf.batch, nil
}

func elementBytes(col *vec.Vector) []byte {
	switch col.Type.Physical() {
	case vec.Bool:
		return vec.RawBytes(col.Bool[:col.N])
	case vec.I64:
		return vec.RawBytes(col.I64[:col.N])
	case vec.I128:
		return vec.RawBytes(col.I128[:col.N])
	default:
		return vec.RawBytes(col.F64[:col.N])
	}
}
