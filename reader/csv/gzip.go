package csv

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/pgzip"
)

// gzipStream inflates an archive. One goroutine works ahead, and so never waits for rows to be indexed.
//
// The library takes an archive that is cut in a later member's header for a whole one. So it
// goes from member to member by itself only while too much is left for that, and then Read does.
type gzipStream struct {
	inflater *pgzip.Reader
	packed   *bufio.Reader
	left     int64 // bytes that packed has yet to take
}

func newGzipStream(archive io.Reader, size int64) (s *gzipStream, err error) {
	const leastBlock, mostBlock, blocks = 4 << 10, 256 << 10, 4
	s = &gzipStream{left: size}
	s.packed = buffered(gzipFeed{archive, s}, size)
	if s.inflater, err = pgzip.NewReaderN(s.packed, int(min(max(size, leastBlock), mostBlock)), blocks); err != nil {
		return nil, err
	}
	s.stopAtMemberIfNearEnd()
	return s, nil
}

func (s *gzipStream) stopAtMemberIfNearEnd() {
	const longestHeader = 66 << 10 // an extra field, and the name and comment that the library allows
	if s.inflater != nil && s.left <= longestHeader {
		s.inflater.Multistream(false)
	}
}

func (s *gzipStream) Read(text []byte) (int, error) {
	n, err := s.inflater.Read(text)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	if _, err = s.packed.Peek(1); err != nil {
		return n, err
	}
	if err = s.inflater.Reset(s.packed); errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	s.stopAtMemberIfNearEnd()
	return n, err
}

func (s *gzipStream) release() { _ = s.inflater.Close() } // Read has reported any fault

// gzipFeed counts the bytes of an archive as a stream takes them.
type gzipFeed struct {
	archive io.Reader
	stream  *gzipStream
}

func (f gzipFeed) Read(packed []byte) (int, error) {
	n, err := f.archive.Read(packed)
	f.stream.left -= int64(n)
	f.stream.stopAtMemberIfNearEnd()
	return n, err
}
