package parquet

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"io"
	"math"
	"strings"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/bloom/xxhash"
	"github.com/parquet-go/parquet-go/format"

	"rfq/reader"
	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// maxBloomProbes is where a stored filter, at the usual 1% of false positives, can hardly reject them all.
const maxBloomProbes = 256

// byBloomFilter drops every row if the stored filter of the condition's column at a position has none of its points.
func (p *pruner) byBloomFilter(c *reader.Condition, position int, wanted []rowRange) ([]rowRange, error) {
	col := c.Columns[position]
	chunk, ok := p.group.flatChunk(col)
	as := p.table.columns[col].Type
	if !ok || chunk.Bloom == 0 || chunk.Leaf.Type != as && (!as.IsInteger() || as.Physical() != chunk.Leaf.Type.Physical()) {
		return wanted, nil
	}
	points := c.Points(position)
	if points == nil {
		return wanted, nil
	}
	least, greatest := p.stats.extremes(chunk.Leaf, &chunk.Statistics, as)
	var hashes []uint64
	for _, point := range points {
		if point.Type != as || math.IsNaN(point.F64) { // NaN has many bit patterns
			return wanted, nil
		}
		if !least.Null && point.Compare(least) < 0 || !greatest.Null && point.Compare(greatest) > 0 {
			continue
		}
		if hashes, ok = appendHashes(hashes, chunk.Leaf, point); !ok || len(hashes) > maxBloomProbes {
			return wanted, nil
		}
	}
	if found, err := p.probe(chunk.Bloom, hashes); found || err != nil {
		return wanted, err
	}
	return nil, nil
}

// probe reports whether the filter at an offset may hold one of the hashes.
func (p *pruner) probe(offset int64, hashes []uint64) (bool, error) {
	const bytesPerRead = 4096 // that cost as much as a read itself
	if len(hashes) == 0 {
		return false, nil
	}
	f := p.group.file
	header, err := p.in.readIndex(meta.Extent{Offset: offset, Length: min(meta.BloomHeaderBytes, f.Start-offset)})
	bits := f.ParseBloomHeader(header, offset)
	if err != nil || bits.Length == 0 {
		return true, err
	}
	var filter io.ReaderAt = io.NewSectionReader(&p.in, bits.Offset, bits.Length)
	if bits.Length <= int64(len(hashes))*bytesPerRead {
		whole, err := p.in.readIndex(bits)
		if err != nil {
			return true, err
		}
		filter = bytes.NewReader(whole)
	}
	for _, hash := range hashes {
		if found, err := bloom.CheckSplitBlock(filter, bits.Length, hash); found || err != nil {
			return true, err
		}
	}
	return false, nil
}

// appendHashes appends the hash of each way that a leaf may store a value, and reports whether those are known.
func appendHashes(hashes []uint64, leaf *meta.Node, v vec.Value) ([]uint64, bool) {
	if v.Type.IsFloat() && v.F64 == 0 {
		hashes, _ = appendHash(hashes, leaf, v)
		v.F64 = -v.F64
	}
	return appendHash(hashes, leaf, v)
}

func appendHash(hashes []uint64, leaf *meta.Node, v vec.Value) ([]uint64, bool) {
	number := v.I128
	if v.Type.Physical() == vec.I64 {
		number = vec.Widen(v.I64)
	}
	switch leaf.Layout {
	case meta.Millis:
		number = vec.Widen(v.I64 / 1000)
	case meta.Nanos:
		number = vec.Widen(v.I64 * 1000)
	}
	var hash uint64
	switch {
	case leaf.Physical == format.Int32:
		hash = xxhash.Sum64Uint32(uint32(number.Lo))
	case leaf.Physical == format.Int64:
		hash = xxhash.Sum64Uint64(number.Lo)
	case leaf.Physical == format.Float:
		hash = xxhash.Sum64Uint32(math.Float32bits(float32(v.F64)))
	case leaf.Physical == format.Double:
		hash = xxhash.Sum64Uint64(math.Float64bits(v.F64))
	case leaf.Layout == meta.Native && leaf.Type.Physical() == vec.Str:
		hash = xxhash.Sum64(vec.AsBytes(v.Str))
	case leaf.Layout == meta.UUID:
		raw, _ := hex.DecodeString(strings.ReplaceAll(v.Str, "-", ""))
		hash = xxhash.Sum64(raw)
	case leaf.Layout == meta.BigEndian && leaf.Width > 0 && leaf.Width <= 16:
		raw := binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(number.Hi)), number.Lo)
		hash = xxhash.Sum64(raw[16-leaf.Width:])
	default:
		return hashes, false
	}
	return append(hashes, hash), true
}
