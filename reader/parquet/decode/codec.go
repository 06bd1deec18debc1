package decode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"rfq/reader/parquet/meta"
)

var errSize = errors.New("it is not of the size that its header gives")

// CheckExpansion refuses a size that a codec cannot make of so few bytes, before memory is taken for it.
func CheckExpansion(codec format.CompressionCodec, compressed, uncompressed int) error {
	var most int // bytes out for one in
	switch codec {
	case format.Uncompressed:
		most = 1
	case format.Snappy:
		most = 22
	case format.Lz4, format.Lz4Raw:
		most = 255
	case format.Gzip:
		most = 1032
	case format.Zstd:
		most = 1 << 15
	case format.Brotli:
		most = 1 << 21
	default:
		return fmt.Errorf("compression %d (%v) is not supported; write the file with Snappy or zstd", codec, codec)
	}
	if uncompressed > most*compressed {
		return meta.Damaged("a page of %d bytes claims to hold %d", compressed, uncompressed)
	}
	return nil
}

// Decompressor keeps one goroutine's state of the codecs.
type Decompressor struct {
	source bytes.Reader
	gzip   gzip.Reader
	brotli *brotli.Reader
	zstd   *zstd.Decoder
}

// Decompress fills dst, which has Padding, with exactly what src holds.
func (d *Decompressor) Decompress(codec format.CompressionCodec, dst, src []byte) error {
	if len(dst) == 0 {
		return nil
	}
	n, err := d.decompress(codec, dst, src)
	if err == nil && n != len(dst) {
		err = errSize
	}
	if err != nil {
		return meta.Damaged("a %v page cannot be decompressed: %w", codec, err)
	}
	return nil
}

func (d *Decompressor) decompress(codec format.CompressionCodec, dst, src []byte) (n int, err error) {
	switch codec {
	case format.Snappy:
		if n, err = s2.DecodedLen(src); err == nil && n == len(dst) {
			_, err = s2.Decode(dst, src)
		}
		return n, err
	case format.Zstd:
		if d.zstd == nil {
			if d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
				return 0, err
			}
		}
		out, err := d.zstd.DecodeAll(src, dst[:0:len(dst)+Padding])
		return len(out), err
	case format.Lz4, format.Lz4Raw:
		if codec == format.Lz4 && hadoopLZ4(dst, src) {
			return len(dst), nil
		}
		return lz4.UncompressBlock(src, dst)
	case format.Gzip:
		d.source.Reset(src)
		if err := d.gzip.Reset(&d.source); err != nil {
			return 0, err
		}
		return readStream(dst, &d.gzip)
	case format.Brotli:
		d.source.Reset(src)
		if d.brotli == nil {
			d.brotli = brotli.NewReader(&d.source)
		} else if err := d.brotli.Reset(&d.source); err != nil {
			return 0, err
		}
		return readStream(dst, d.brotli)
	}
	copy(dst, src)
	return len(src), nil
}

// readStream reads on to the end, where a stream's checksum is.
func readStream(dst []byte, stream io.Reader) (int, error) {
	n, err := io.ReadFull(stream, dst)
	if err != nil {
		return n, err
	}
	extra, err := io.Copy(io.Discard, io.LimitReader(stream, 1))
	return n + int(extra), err
}

// hadoopLZ4 decompresses blocks that each follow their two sizes, and reports whether src is
// that. Other writers gave the same codec number to one bare block.
func hadoopLZ4(dst, src []byte) bool {
	for len(src) >= 8 {
		size, stored := int(binary.BigEndian.Uint32(src)), int(binary.BigEndian.Uint32(src[4:]))
		if src = src[8:]; size > len(dst) || stored > len(src) {
			return false
		}
		if n, err := lz4.UncompressBlock(src[:stored], dst[:size]); err != nil || n != size {
			return false
		}
		dst, src = dst[size:], src[stored:]
	}
	return len(src) == 0 && len(dst) == 0
}
