package decode

import (
	"encoding/binary"
	"fmt"

	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/parquet-go/format"

	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// Rewriter gives a page's values the form that Plain reads.
type Rewriter struct {
	out               []byte
	numbers, prefixes []int64
}

// Rewrite returns the count values in data as Plain reads them: data itself, or bytes valid until the next call.
func (r *Rewriter) Rewrite(leaf *meta.Node, encoding format.Encoding, data []byte, count int) ([]byte, error) {
	if size := int64(count) * int64(leaf.Width); size > meta.MaxPageBytes {
		return nil, meta.PastLimit("bytes in a page", size, meta.MaxPageBytes)
	}
	var err error
	switch physical := leaf.Physical; {
	case count == 0, encoding == format.Plain && physical != format.Boolean:
		return data, nil
	case physical == format.Boolean && (encoding == format.Plain || encoding == format.RLE):
		err = r.booleans(encoding, data, count)
	case encoding == format.ByteStreamSplit && physical != format.Boolean && leaf.Width > 0:
		err = r.streams(data, count, leaf.Width)
	case encoding == format.DeltaBinaryPacked && (physical == format.Int32 || physical == format.Int64):
		return r.integers(data, count, leaf.Width)
	case encoding == format.DeltaLengthByteArray && physical == format.ByteArray,
		encoding == format.DeltaByteArray && (physical == format.ByteArray || physical == format.FixedLenByteArray):
		err = r.arrays(data, count, leaf.Width, encoding == format.DeltaByteArray)
	default:
		err = fmt.Errorf("encoding %d (%v) of %v values is not supported", encoding, encoding, physical)
	}
	return r.out, err
}

func (r *Rewriter) booleans(encoding format.Encoding, data []byte, count int) error {
	runs := onlyPacked(data, 1, 8*len(data))
	if encoding == format.RLE {
		encoded, _, _ := cutPrefixed(data)
		runs = NewHybrid(encoded, 1)
	}
	if whole := runs; !whole.seek(count - 1) {
		return errShort("values")
	}
	r.out = vec.Resize(r.out, count)
	for at := 0; at < count; at = runs.to {
		runs.seek(at)
		part := r.out[at:min(runs.to, count)]
		if runs.repeated {
			vec.Repeat(part, byte(runs.value&1))
			continue
		}
		packed := runs.packed()
		for i := range part {
			part[i] = packed[i/8] >> (i % 8) & 1
		}
	}
	return nil
}

func (r *Rewriter) streams(data []byte, count, width int) error {
	if len(data) != count*width {
		return meta.Damaged("a page has %d bytes for %d values of %d", len(data), count, width)
	}
	r.out = vec.Resize(r.out, len(data))
	const step = 1024 // values, which stay in the cache while their bytes arrive
	for from := 0; from < count; from += step {
		for stream := range width {
			out := r.out[from*width+stream:]
			for i, b := range data[stream*count:][from:min(from+step, count)] {
				out[i*width] = b
			}
		}
	}
	return nil
}

func (r *Rewriter) integers(data []byte, count, width int) (plain []byte, err error) {
	if r.numbers, _, err = deltas(r.numbers, data, count); err != nil {
		return nil, err
	}
	plain = vec.RawBytes(r.numbers)
	if width == 4 {
		narrow := view[int32](plain)
		for i, x := range r.numbers {
			narrow[i] = int32(x)
		}
	}
	return plain[:count*width], nil
}

// arrays rewrites byte arrays that follow their lengths, and if prefixed, each start like the one before.
func (r *Rewriter) arrays(data []byte, count, width int, prefixed bool) (err error) {
	if prefixed {
		if r.prefixes, data, err = deltas(r.prefixes, data, count); err != nil {
			return err
		}
	}
	if r.numbers, data, err = deltas(r.numbers, data, count); err != nil {
		return err
	}
	if !prefixed {
		r.prefixes = vec.Resize(r.prefixes, count)
		clear(r.prefixes)
	}
	size, err := r.arrayBytes(len(data), width)
	if err != nil {
		return err
	}
	out := vec.Resize(r.out, size)[:0]
	var before []byte
	for i, suffix := range r.numbers {
		prefix, suffix := uint32(r.prefixes[i]), uint32(suffix)
		if width == 0 {
			out = binary.LittleEndian.AppendUint32(out, prefix+suffix)
		}
		start := len(out)
		out = append(append(out, before[:prefix]...), data[:suffix]...)
		before, data = out[start:], data[suffix:]
	}
	r.out = out
	return nil
}

// arrayBytes checks the arrays' lengths, and returns the room that they need.
func (r *Rewriter) arrayBytes(stored, width int) (int, error) {
	size, before := 0, 0
	for i, suffix := range r.numbers {
		prefix, suffix := int(uint32(r.prefixes[i])), int(uint32(suffix))
		if stored -= suffix; stored < 0 || prefix > before || width > 0 && prefix+suffix != width {
			return 0, meta.Damaged("a page's lengths do not fit its byte arrays")
		}
		before = prefix + suffix
		if size += 4 + before; size > meta.MaxPageBytes {
			return 0, meta.PastLimit("bytes in a page", int64(size), meta.MaxPageBytes)
		}
	}
	return size, nil
}

// deltas decodes count DELTA_BINARY_PACKED integers, and returns the bytes after them. It works in
// 64 bits for 32-bit values too, for which DuckDB writes differences of 33.
func deltas(buf []int64, data []byte, count int) (values []int64, rest []byte, err error) {
	var header [3]uint64
	for i := range header {
		x, n := binary.Uvarint(data)
		if n <= 0 {
			return nil, nil, errShort("values")
		}
		header[i], data = x, data[n:]
	}
	blockValues, parts, total := header[0], header[1], header[2]
	last, n := binary.Varint(data)
	if n <= 0 || total != uint64(count) || blockValues == 0 || blockValues > meta.MaxPageValues ||
		parts == 0 || parts > blockValues || blockValues%(8*parts) != 0 || total > 1+uint64(len(data))*blockValues {
		return nil, nil, meta.Damaged("a page's differences have a wrong header")
	}
	values, data = vec.Resize(buf, count), data[n:]
	values[0] = last
	partValues := int(blockValues / parts)
	for pending := values[1:]; len(pending) > 0; {
		least, n := binary.Varint(data)
		if n <= 0 || len(data)-n < int(parts) {
			return nil, nil, errShort("values")
		}
		widths := data[n : n+int(parts)]
		data = data[n+len(widths):]
		for ; len(widths) > 0 && len(pending) > 0; widths = widths[1:] {
			part, width := pending[:min(partValues, len(pending))], int(widths[0])
			if width > 64 || len(part)*width > 8*len(data) {
				return nil, nil, errShort("values")
			}
			if width == 0 {
				clear(part)
			} else {
				bitpack.Unpack(part, data, uint(width))
			}
			for i, delta := range part {
				last += least + delta
				part[i] = last
			}
			pending, data = pending[len(part):], data[min(partValues/8*width, len(data)):]
		}
	}
	return values, data, nil
}
