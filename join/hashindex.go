package join

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"rfq/exec"
	"rfq/vec"
)

// hashIndex finds runs of equal hashes. The top bits of a hash choose a bucket,
// and the low 32, its check, a run within it.
type hashIndex struct {
	shift uint
	// By bucket: where its entries start in the low half, and in the high half a
	// tag bit for each check in it, so that most absent keys read no entry.
	directory []uint64
	entries   []uint64 // check<<32 | build row, ascending within a bucket
	unique    bool     // no run is longer than one
}

const (
	hashChunkRows = 1 << 14 // hashed by one task
	partitionRows = 1 << 14 // bucketed by one task, within its cache
	maxPartBits   = 8
)

func tag(h uint64) uint64 { return 1 << (32 + h%32) }

type hashedRow struct {
	hash uint64
	row  uint32
}

// newHashIndex indexes the given rows of keys, in parallel: it spreads them over
// partitions by their top bits, and each partition fills its own stretch of buckets.
func newHashIndex(ctx *exec.Context, keys []*vec.Vector, rows []uint32) (*hashIndex, error) {
	bucketBits := bits.Len(uint(len(rows)))
	partBits := min(bits.Len(uint(len(rows)/partitionRows)), maxPartBits)
	x := &hashIndex{
		shift:     uint(64 - bucketBits),
		directory: make([]uint64, 1<<bucketBits+1),
		entries:   make([]uint64, len(rows)),
	}
	hashes, spread, starts, err := x.partition(ctx, keys, rows, partBits)
	if err != nil {
		return nil, err
	}
	var repeats atomic.Bool
	buckets := 1 << (bucketBits - partBits)
	scratch := make([][]hashedRow, ctx.Threads)
	err = ctx.Parallel(1<<partBits, func(worker, part int) error {
		from, to := starts[part], starts[part+1]
		scratch[worker] = vec.Resize(scratch[worker], int(to-from))
		for i := range scratch[worker] {
			scratch[worker][i] = hashedRow{hashes[int(from)+i], spread[int(from)+i]}
		}
		if x.fill(scratch[worker], part*buckets, buckets, from) {
			repeats.Store(true)
		}
		return nil
	})
	x.directory[1<<bucketBits], x.unique = uint64(len(rows)), !repeats.Load()
	return x, err
}

// partition returns the rows' hashes and numbers grouped by partition, and where
// each partition starts. The hashes lie in the memory of the entries that will replace them.
func (x *hashIndex) partition(ctx *exec.Context, keys []*vec.Vector, rows []uint32, partBits int) (hashes []uint64, spread, starts []uint32, err error) {
	parts, chunks := 1<<partBits, (len(rows)+hashChunkRows-1)/hashChunkRows
	chunk := func(i int) (from, to int) { return i * hashChunkRows, min((i+1)*hashChunkRows, len(rows)) }
	inOrder := x.directory[:len(rows)] // free until the buckets are filled
	next := make([]uint32, chunks*parts)
	whole, views := &vec.Batch{Cols: keys, N: keys[0].N}, make([]vec.Scratch, ctx.Threads)
	err = ctx.Parallel(chunks, func(worker, i int) error {
		from, to := chunk(i)
		if len(rows) == whole.N {
			vec.Hash(inOrder[from:to], views[worker].Slice(whole, from, to).Cols)
		} else {
			vec.Hash(inOrder[from:to], views[worker].Gather(whole, rows[from:to]).Cols)
		}
		counts := next[i*parts:]
		for _, h := range inOrder[from:to] {
			counts[h>>(64-partBits)]++
		}
		return nil
	})
	if err != nil {
		return nil, nil, nil, err
	}
	starts = make([]uint32, parts+1)
	for part := range parts {
		at := starts[part]
		for i := range chunks {
			next[i*parts+part], at = at, at+next[i*parts+part]
		}
		starts[part+1] = at
	}
	hashes, spread = x.entries, make([]uint32, len(rows))
	return hashes, spread, starts, ctx.Parallel(chunks, func(_, i int) error {
		from, to := chunk(i)
		next := next[i*parts:]
		for j, h := range inOrder[from:to] {
			at := &next[h>>(64-partBits)]
			hashes[*at], spread[*at] = h, rows[from+j]
			*at++
		}
		return nil
	})
}

// fill sorts one partition's rows into its buckets, whose entries begin at start.
// It reports whether a hash repeats.
func (x *hashIndex) fill(rows []hashedRow, firstBucket, buckets int, start uint32) (repeats bool) {
	directory := x.directory[firstBucket : firstBucket+buckets]
	clear(directory)
	var tagClash uint64
	for _, r := range rows {
		slot := &x.directory[r.hash>>x.shift]
		tagClash |= *slot & tag(r.hash)
		*slot = (*slot + 1) | tag(r.hash)
	}
	end := uint64(start)
	for i, slot := range directory {
		end += uint64(uint32(slot))
		directory[i] = slot>>32<<32 | end
	}
	for _, r := range slices.Backward(rows) {
		slot := &x.directory[r.hash>>x.shift]
		*slot--
		x.entries[uint32(*slot)] = r.hash<<32 | uint64(r.row)
	}
	if tagClash == 0 {
		return false
	}
	// Equal checks have one tag, so only a bucket with fewer tags than entries needs sorting.
	for _, slot := range slices.Backward(directory) {
		bucket := x.entries[uint32(slot):end]
		end = uint64(uint32(slot))
		if len(bucket) > bits.OnesCount64(slot>>32) {
			slices.Sort(bucket)
			for i := 1; i < len(bucket) && !repeats; i++ {
				repeats = bucket[i]>>32 == bucket[i-1]>>32
			}
		}
	}
	return repeats
}

// order returns the build row of each entry.
func (x *hashIndex) order() []uint32 {
	order := make([]uint32, len(x.entries))
	for i, entry := range x.entries {
		order[i] = uint32(entry)
	}
	return order
}

// runsArePure reports whether the rows of each run have equal keys. It also says
// no, needlessly, should the same check end one bucket and start the next.
func (x *hashIndex) runsArePure(keys []*vec.Vector) bool {
	var left, right []uint32
	for from := 1; from < len(x.entries); from += hashChunkRows {
		left, right = left[:0], right[:0]
		for i := from; i < min(from+hashChunkRows, len(x.entries)); i++ {
			if x.entries[i]>>32 == x.entries[i-1]>>32 {
				left, right = append(left, uint32(x.entries[i-1])), append(right, uint32(x.entries[i]))
			}
		}
		if keepEqual(keys, keys, left, right) < len(left) {
			return false
		}
	}
	return true
}

func (x *hashIndex) find(keys []*vec.Vector, c *candidates) {
	c.hashes = vec.Resize(c.hashes, keys[0].N)
	vec.Hash(c.hashes, keys)
	c.resize(len(c.hashes))
	probe, from, to := c.probe, c.from[:len(c.probe)], c.to[:len(c.probe)]
	directory, entries, shift, n := x.directory, x.entries, x.shift, 0
	// Neither of the first two loops branches on what it loads, so their cache misses overlap.
	for i, h := range c.hashes {
		slot := directory[h>>shift]
		probe[n], from[n], to[n] = uint32(i), uint32(slot), uint32(directory[h>>shift+1])
		n += vec.Bit(slot&tag(h) != 0)
	}
	for i, row := range probe[:n] {
		other := vec.Bit(uint32(entries[from[i]]>>32) != uint32(c.hashes[row]))
		from[i] += uint32(other)
	}
	found := 0
	for i, row := range probe[:n] {
		start, end := x.run(from[i], to[i], uint32(c.hashes[row]))
		probe[found], from[found], to[found] = row, start, end
		found += vec.Bit(start < end)
	}
	c.resize(found)
	if x.unique {
		for i, at := range c.from {
			c.from[i] = uint32(entries[at])
		}
	}
}

// run returns the entries with a check, among those of one bucket from start up to end.
func (x *hashIndex) run(start, end, check uint32) (from, to uint32) {
	const mayBeUnsorted = 32 // a longer bucket has more entries than tags
	if end-start > mayBeUnsorted {
		first, _ := slices.BinarySearch(x.entries[start:end], uint64(check)<<32)
		last, _ := slices.BinarySearch(x.entries[start:end], uint64(check)<<32|(1<<32-1))
		return start + uint32(first), start + uint32(last)
	}
	for from = start; from < end && uint32(x.entries[from]>>32) != check; {
		from++
	}
	if x.unique {
		return from, min(from+1, end)
	}
	for to = from; to < end && uint32(x.entries[to]>>32) == check; {
		to++
	}
	return from, to
}

// keepEqual is vec.KeepEqual over all the key columns.
func keepEqual(a, b []*vec.Vector, left, right []uint32) int {
	n := len(left)
	for i := range a {
		n = vec.KeepEqual(a[i], b[i], left[:n], right[:n])
	}
	return n
}
