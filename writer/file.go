package writer

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const newFileMode = 0o666 // less the umask

// openPath returns the target for whatever is at path.
func openPath(ctx context.Context, path string) (target, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, syscall.EISDIR
	case !old.Mode().IsRegular() || namesDescriptor(path):
		return &device{path: path}, nil
	default:
		// A rename would replace even a file that its owner has protected.
		probe, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		_ = probe.Close() // nothing was written
	}
	return newReplacement(ctx, followLinks(path), old)
}

// namesDescriptor reports whether path stands for a file that the caller's shell has open.
func namesDescriptor(path string) bool {
	return strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/")
}

// followLinks returns where path leads, even if nothing is there yet. It has no loop, or Stat would have failed.
func followLinks(path string) string {
	for {
		next, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if !filepath.IsAbs(next) {
			next = beside(path, next)
		}
		path = next
	}
}

// beside is not filepath.Join, which would cancel ".." against a symbolic link.
func beside(path, name string) string {
	dir, _ := filepath.Split(path)
	return dir + name
}

// replacement is a new file that takes the place of path when it is complete.
type replacement struct {
	*os.File
	path, temporary string
	unnamed         bool        // it gets the temporary name only at commit
	stopWatching    func() bool // for cancellation
}

func newReplacement(ctx context.Context, path string, old fs.FileInfo) (target, error) {
	mode := fs.FileMode(newFileMode)
	if old != nil {
		mode = old.Mode().Perm()
	}
	r := &replacement{path: path, temporary: beside(path, ".rfq-"+rand.Text())}
	var err error
	r.File, err = openUnnamed(beside(path, "."), mode)
	if r.unnamed = err == nil; !r.unnamed {
		r.File, err = os.OpenFile(r.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	if err != nil {
		return nil, err
	}
	if old != nil {
		// Not every user or file system may set these, and the mode is never wider than it was.
		_ = copyOwner(r.File, old)
		_ = r.Chmod(mode)
	}
	// After a signal the process may exit without waiting for the statement.
	r.stopWatching = context.AfterFunc(ctx, r.remove)
	return r, nil
}

func (r *replacement) revocable() bool { return true }

func (r *replacement) commit() error {
	if r.unnamed {
		if err := linkUnnamed(r.File, r.temporary); err != nil {
			return err
		}
	}
	if err := r.Close(); err != nil {
		return err
	}
	return os.Rename(r.temporary, r.path)
}

func (r *replacement) discard() {
	r.stopWatching()
	r.remove()
}

// remove's steps fail when there is nothing left for them to do.
func (r *replacement) remove() {
	_ = r.Close()
	_ = os.Remove(r.temporary)
}

// device is opened on first use: a pipe's reader would take the end of a
// discarded attempt for the end of the result.
type device struct {
	path string
	file *os.File
}

func (d *device) open() (err error) {
	if d.file == nil {
		d.file, err = os.OpenFile(d.path, os.O_WRONLY|os.O_APPEND, 0)
	}
	return err
}

func (d *device) Write(p []byte) (int, error) {
	if err := d.open(); err != nil {
		return 0, err
	}
	return d.file.Write(p)
}

func (d *device) revocable() bool { return false }

func (d *device) commit() error {
	if err := d.open(); err != nil {
		return err
	}
	return d.file.Close()
}

func (d *device) discard() { _ = d.file.Close() } // harmless if never opened, or closed
