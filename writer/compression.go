package writer

import (
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/klauspost/pgzip"
)

// Compression names a way to compress output.
type Compression string

// The compressions.
const (
	Uncompressed Compression = "none"
	Gzip         Compression = "gzip"
	Zstd         Compression = "zstd"
	Snappy       Compression = "snappy" // of Parquet only, and its default
)

// compressionOf also knows extensions that cannot be written, so that such a
// file is refused instead of getting plain text.
func compressionOf(extension string) (Compression, bool) {
	switch extension {
	case ".gz":
		return Gzip, true
	case ".zst", ".zstd":
		return Zstd, true
	case ".bz2", ".xz", ".zip", ".lz4", ".br", ".7z":
		return Compression(extension[1:]), true
	}
	return "", false
}

// wrap returns nil for no compression.
func (c Compression) wrap(w io.Writer, threads int) (io.WriteCloser, error) {
	switch c {
	case Gzip:
		const blockBytes = 1 << 20
		z := pgzip.NewWriter(w)
		return z, z.SetConcurrency(blockBytes, threads)
	case Zstd:
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(threads), zstd.WithZeroFrames(true))
	}
	return nil, c.check()
}

func (c Compression) check() error {
	if c == "" || c == Uncompressed || c == Gzip || c == Zstd {
		return nil
	}
	return fmt.Errorf("rfq cannot write %s compression; use gzip (.gz) or zstd (.zst)", c)
}
