package catalog

import (
	"io"
	"os"

	"rfq/reader"
)

// spoolPipe copies a named pipe or a device.
func (s *Statement) spoolPipe(path string) ([]*reader.File, error) {
	stream := &lazyFile{path: path}
	files, err := s.spool(path, stream)
	if s.ctx.Err() == nil { // else the copying goroutine may still hold it
		stream.close()
	}
	return files, err
}

// lazyFile opens at the first read: opening a named pipe waits for its writer, and
// only while reading does reader.Spool notice a cancellation.
type lazyFile struct {
	path string
	file *os.File
}

func (f *lazyFile) Read(p []byte) (n int, err error) {
	if f.file == nil {
		if f.file, err = os.Open(f.path); err != nil {
			return 0, err
		}
	}
	return f.file.Read(p)
}

func (f *lazyFile) close() {
	if f.file != nil {
		_ = f.file.Close() // only read
	}
}

func (s *Statement) spool(path string, stream io.Reader) ([]*reader.File, error) {
	c := s.catalog
	if c.spools[path] == nil {
		file, err := reader.Spool(s.ctx, path, stream)
		if err != nil {
			return nil, err
		}
		if c.spools == nil {
			c.spools = map[string]*reader.File{}
		}
		c.spools[path] = file
	}
	return []*reader.File{c.spools[path]}, nil
}
