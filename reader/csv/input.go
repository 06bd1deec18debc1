package csv

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/readahead"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rfq/exec"
	"rfq/reader"
)

// source is one file of the table. Offsets count its text, after any decoding.
type source struct {
	*reader.File
	position    int               // in the format's list
	compression string            // "" if there is none
	encoding    encoding.Encoding // nil for UTF-8
	layout      *layout           // nil if the file is empty
}

// sequential reports whether the text can be read from its start only.
func (s *source) sequential() bool { return s.compression != "" || s.encoding != nil }

// textBytes returns the length of the text, or an estimate.
func (s *source) textBytes() int64 {
	const usualRatio = 4
	if s.compression != "" {
		return usualRatio * s.Size()
	}
	return s.Size()
}

// compressionOf names the compression that a file's first bytes announce.
func compressionOf(start string) string {
	switch {
	case strings.HasPrefix(start, "\x1f\x8b"):
		return "gzip"
	case strings.HasPrefix(start, "\x28\xb5\x2f\xfd"), len(start) > 4 && start[0]&0xf0 == 0x50 && start[1:4] == "\x2a\x4d\x18":
		return "zstd" // a frame, or a skippable one
	case len(start) >= 10 && start[:3] == "BZh" && (start[4:10] == "1AY&SY" || start[4:10] == "\x17rE8P\x90"):
		return "bzip2" // a block, or the end of an empty stream
	}
	return ""
}

// foreignFormat names what a file's first bytes announce, if that is something rfq does not read.
func foreignFormat(start string) string {
	switch {
	case strings.HasPrefix(start, "PK\x03\x04"):
		return "a zip archive or a spreadsheet; unpack it, or save the sheet as CSV"
	case strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return "a spreadsheet; save the sheet as CSV"
	case strings.HasPrefix(start, "\xfd7zXZ\x00"), strings.HasPrefix(start, "\x04\x22\x4d\x18"):
		return "compressed with xz or lz4; unpack it into a pipe and read '-'"
	case strings.HasPrefix(start, "PAR1\x15"):
		return "Parquet; read it with read_parquet, after unpacking it if it is compressed"
	}
	return ""
}

// input is an open source. Unless it is sequential, it is safe for concurrent use.
type input struct {
	*source
	handle *reader.Handle
	stream io.Reader     // of a sequential source
	ahead  io.ReadCloser // the stream, if it is read ahead
	unread []byte        // taken from the stream, but in no row yet
}

// open opens a source, to be read from offset on.
func (s *source) open(offset int64) (*input, error) {
	handle, err := s.Open()
	if err != nil {
		return nil, err
	}
	in := &input{source: s, handle: handle}
	if s.sequential() {
		if err := in.startStream(offset); err != nil {
			return nil, in.close(err)
		}
	}
	return in, nil
}

func (in *input) startStream(offset int64) (err error) {
	in.stream = io.NewSectionReader(in.handle, 0, in.Size())
	switch in.compression {
	case "gzip":
		in.stream, err = gzip.NewReader(buffered(in.stream, in.Size()))
	case "bzip2":
		in.stream = bzip2.NewReader(buffered(in.stream, in.Size()))
	case "zstd":
		in.stream, err = zstd.NewReader(in.stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false))
	}
	if in.encoding != nil {
		in.stream = transform.NewReader(in.stream, unicode.BOMOverride(in.encoding.NewDecoder()))
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, in.stream, offset)
	}
	if err != nil {
		return in.Error(0, in.explain(err))
	}
	return nil
}

func buffered(r io.Reader, size int64) io.Reader {
	return bufio.NewReaderSize(r, int(min(size, 64<<10)))
}

// readAhead has a goroutine of its own decode a large stream, which then never waits for rows to be indexed.
func (in *input) readAhead() (err error) {
	const buffers, bufferBytes = 4, 256 << 10
	if in.stream != nil && in.textBytes() > buffers*bufferBytes {
		in.ahead, err = readahead.NewReaderSize(in.stream, buffers, bufferBytes)
		in.stream = in.ahead
	}
	return err
}

// explain puts an error of the stream in the user's terms.
func (in *input) explain(err error) error {
	var inFile *exec.FileError
	switch {
	case errors.As(err, &inFile):
		return inFile.Err
	case in.compression == "":
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return fmt.Errorf("the %s data is cut short; the file is incomplete", in.compression)
	}
	return fmt.Errorf("the %s data is damaged: %w", in.compression, err)
}

// close returns result, unless the file has changed, which explains any other error.
func (in *input) close(result error) error {
	if in.ahead != nil {
		_ = in.ahead.Close() // only stops its goroutine
	}
	if err := in.handle.Close(); err != nil {
		return err
	}
	return result
}

// extend reads on until c's text reaches end, or the end of the file.
func (in *input) extend(c *chunk, end int64) error {
	if in.stream == nil {
		end = min(end, in.Size())
		n, err := in.handle.ReadAt(c.grow(int(max(end-c.end(), 0))), c.end())
		c.buffer = c.buffer[:len(c.buffer)+n]
		c.final = c.end() >= in.Size()
		return err
	}
	for c.end() < end && !c.final {
		n, err := in.stream.Read(c.grow(int(end - c.end())))
		c.buffer = c.buffer[:len(c.buffer)+n]
		if c.final = errors.Is(err, io.EOF); err != nil && !c.final {
			return c.faultAt(len(c.buffer), in.explain(err))
		}
	}
	return nil
}

var errLongRow = fmt.Errorf("the row that starts here is over the limit of %d MiB; a quote in it may be unclosed", maxRowBytes>>20)

// readRows fills c with the rows from start up to about end, going further if
// none ends by then. It returns where the next row starts.
func (in *input) readRows(c *chunk, start, end int64) (next int64, err error) {
	c.reset(in.source, start)
	c.buffer = append(c.buffer, in.unread...)
	for {
		if err := in.extend(c, end); err != nil {
			return 0, err
		}
		if next, err = c.index(start); err != nil || c.final {
			return next, err
		}
		if next > start {
			break
		}
		if c.end()-start > maxRowBytes {
			return 0, c.faultAt(margin, errLongRow)
		}
		end = start + min(2*(c.end()-start)+1, maxRowBytes+1)
	}
	if in.stream != nil {
		in.unread = append(in.unread[:0], c.buffer[c.next:]...)
	}
	return next, nil
}

// readStart fills c with the start of the text, and learns on the way how the file is compressed and encoded.
func (in *input) readStart(c *chunk, size int64, declared encoding.Encoding) error {
	const longestSignature = 10
	for {
		c.reset(in.source, 0)
		if err := in.extend(c, max(size, longestSignature)); err != nil {
			return err
		}
		text := c.buffer[margin:]
		start := string(text[:min(len(text), longestSignature)])
		switch compression := compressionOf(start); {
		case foreignFormat(start) != "":
			return in.Error(0, errors.New("this is not CSV, but "+foreignFormat(start)))
		case in.stream == nil && compression != "":
			in.compression = compression
		case in.encoding != nil:
			return nil
		case bytes.HasPrefix(text, []byte("\xff\xfe")), bytes.HasPrefix(text, []byte("\xfe\xff")):
			in.encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
		case declared != nil:
			in.encoding = declared
		default:
			return nil
		}
		if err := in.startStream(0); err != nil {
			return err
		}
	}
}
