package reader

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"rfq/exec"
)

// File is one input file, as it was when the statement found it.
type File struct {
	Path  string // as messages show it
	info  fs.FileInfo
	spool *os.File
}

// NewFile returns the regular file at path, which info describes.
func NewFile(path string, info fs.FileInfo) *File { return &File{Path: path, info: info} }

// Spool copies a stream to a temporary file, which lasts until Release.
func Spool(ctx *exec.Context, path string, r io.Reader) (*File, error) {
	spool, err := ctx.TempFile()
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, spool: spool}
	done := make(chan error, 1)
	go func() { // a read from a pipe cannot be interrupted
		_, err := io.Copy(spool, r)
		done <- err
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		f.Release()
		return nil, ctx.Err()
	}
	if err == nil {
		f.info, err = spool.Stat()
	}
	if err != nil {
		f.Release()
		return nil, f.Error(0, err)
	}
	return f, nil
}

// Release deletes a spooled file, and does nothing to another.
func (f *File) Release() {
	if f.spool != nil {
		_ = f.spool.Close() // only read from here on
	}
}

// Size returns the length in bytes.
func (f *File) Size() int64 { return f.info.Size() }

// Error returns err as a fault in the file, at a line unless that is 0.
func (f *File) Error(line int64, err error) error {
	var pathErr *fs.PathError
	if errors.As(err, &pathErr) && pathErr.Path == f.Path {
		err = pathErr.Err
	}
	return &exec.FileError{Path: f.Path, Line: line, Err: err}
}

// Handle is an open File. It is safe for concurrent reads.
type Handle struct {
	file *File
	os   *os.File
}

// Open opens the file.
func (f *File) Open() (*Handle, error) {
	if f.spool != nil {
		return &Handle{f, f.spool}, nil
	}
	opened, err := os.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // the flag saves four system calls
	if err != nil {
		return nil, f.Error(0, err)
	}
	return &Handle{f, opened}, nil
}

var errChanged = errors.New("the file changed while it was being read; run the query again when nothing writes to it")

// ReadAt implements io.ReaderAt over the bytes that the file had when it was
// found. Any error but io.EOF names the file.
func (h *Handle) ReadAt(p []byte, offset int64) (int, error) {
	want := min(int64(len(p)), max(h.file.Size()-offset, 0))
	n, err := h.os.ReadAt(p[:want], offset)
	switch {
	case errors.Is(err, io.EOF):
		return n, h.file.Error(0, errChanged)
	case err != nil:
		return n, h.file.Error(0, err)
	case n < len(p):
		return n, io.EOF
	}
	return n, nil
}

// Close returns an error if the file is no longer as it was found, in which case
// nothing read from it can be trusted.
func (h *Handle) Close() error {
	if h.file.spool != nil {
		return nil
	}
	was := h.file.info
	now, err := h.os.Stat()
	if err == nil && (!os.SameFile(was, now) || now.Size() != was.Size() || !now.ModTime().Equal(was.ModTime())) {
		err = errChanged
	}
	if err = errors.Join(err, h.os.Close()); err != nil {
		return h.file.Error(0, err)
	}
	return nil
}
