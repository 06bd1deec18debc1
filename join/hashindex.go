package join

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"rfq/exec"
	"rfq/vec"
)

// hashIndex finds runs of equal hashes. The top bits of a hash choose a bucket,
// and the others, its check, a run within it.
type hashIndex struct {
	shift, rowBits uint // they add up to 64: there are as many buckets as row numbers
	// By bucket: where its entries start in the low half, and in the high half a
	// tag bit for each check in it, so that most absent keys read no entry.
	directory []uint64
	entries   []uint64 // check<<rowBits | build row, and a spare one at the end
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
	bucketBits := bits.Len(uint(keys[0].N))
	partBits := min(bits.Len(uint(len(rows)/partitionRows)), maxPartBits)
	x := &hashIndex{
		shift:     uint(64 - bucketBits),
		rowBits:   uint(bucketBits),
		directory: make([]uint64, 1<<bucketBits+1),
		entries:   make([]uint64, len(rows)+1),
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
		x.entries[uint32(*slot)] = r.hash<<x.rowBits | uint64(r.row)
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
				repeats = bucket[i]>>x.rowBits == bucket[i-1]>>x.rowBits
			}
		}
	}
	return repeats
}

func (x *hashIndex) rowMask() uint64 { return 1<<x.rowBits - 1 }

// order returns the build row of each entry.
func (x *hashIndex) order() []uint32 {
	order, mask := make([]uint32, len(x.entries)-1), x.rowMask()
	for i := range order {
		order[i] = uint32(x.entries[i] & mask)
	}
	return order
}

// runsArePure reports whether the rows of each run have equal keys. It also says
// no, needlessly, should the same check end one bucket and start the next.
func (x *hashIndex) runsArePure(ctx *exec.Context, keys []*vec.Vector, order []uint32) (bool, error) {
	var mixed atomic.Bool
	scratch := make([]rowPairs, ctx.Threads)
	err := ctx.Parallel(len(order)/hashChunkRows+1, func(worker, chunk int) error {
		left, right := scratch[worker].left[:0], scratch[worker].right[:0]
		for i := max(chunk*hashChunkRows, 1); i < min((chunk+1)*hashChunkRows, len(order)); i++ {
			if x.entries[i]^x.entries[i-1] <= x.rowMask() {
				left, right = append(left, order[i-1]), append(right, order[i])
			}
		}
		if scratch[worker] = (rowPairs{left, right}); keepEqual(keys, keys, left, right) < len(left) {
			mixed.Store(true)
		}
		return nil
	})
	return !mixed.Load(), err
}

// find runs in short loops that do not branch on what they load, so that their cache misses overlap.
func (x *hashIndex) find(keys []*vec.Vector, c *candidates) {
	c.hashes = vec.Resize(c.hashes, keys[0].N)
	vec.Hash(c.hashes, keys)
	c.resize(len(c.hashes))
	x.findBuckets(c.hashes, c.from, c.to)
	c.resize(x.keepTagged(c.hashes, c.probe, c.from, c.to))
	checks := c.hashes[:len(c.probe)]
	x.skipOther(checks, c.from)
	if x.unique {
		c.resize(x.findRows(checks, c.probe, c.from, c.to))
		return
	}
	found := 0
	for i, check := range checks {
		start, end := x.run(c.from[i], c.to[i], check)
		c.probe[found], c.from[found], c.to[found] = c.probe[i], start, end
		found += vec.Bit(start < end)
	}
	c.resize(found)
}

// findBuckets notes where each bucket starts, and in tags whether it has the hash's tag.
func (x *hashIndex) findBuckets(hashes []uint64, from, tags []uint32) {
	directory, shift := x.directory, x.shift&63
	from, tags = from[:len(hashes)], tags[:len(hashes)]
	for i, h := range hashes {
		slot := directory[h>>shift]
		from[i], tags[i] = uint32(slot), uint32(slot>>32)>>(h%32)&1
	}
}

// keepTagged keeps the rows that findBuckets marked in to, and leaves their checks in hashes and their buckets' ends in to.
func (x *hashIndex) keepTagged(hashes []uint64, probe, from, to []uint32) (n int) {
	directory, shift, rowBits := x.directory, x.shift&63, x.rowBits&63
	probe, from, to = probe[:len(hashes)], from[:len(hashes)], to[:len(hashes)]
	for i, h := range hashes {
		tagged := to[i]
		hashes[n], probe[n], from[n], to[n] = h<<rowBits, uint32(i), from[i], uint32(directory[h>>shift+1])
		n += int(tagged)
	}
	return n
}

// skipOther moves past each bucket's first entry if that has another check.
func (x *hashIndex) skipOther(checks []uint64, from []uint32) {
	entries, mask, from := x.entries, x.rowMask(), from[:len(checks)]
	for i, check := range checks {
		from[i] += uint32(vec.Bit(entries[from[i]]^check > mask))
	}
}

// findRows keeps the rows whose check is there, and puts their build rows in from.
func (x *hashIndex) findRows(checks []uint64, probe, from, to []uint32) (n int) {
	entries, mask := x.entries, x.rowMask()
	probe, from, to = probe[:len(checks)], from[:len(checks)], to[:len(checks)]
	for i, check := range checks {
		at, end := from[i], to[i]
		for entries[at]^check > mask && at < end {
			at++
		}
		probe[n], from[n] = probe[i], uint32(entries[at]&mask)
		n += vec.Bit(at < end)
	}
	return n
}

// run returns the entries with a check, among those of one bucket from start up to end.
func (x *hashIndex) run(start, end uint32, check uint64) (from, to uint32) {
	const mayBeUnsorted = 32 // a longer bucket has more entries than tags
	entries, mask := x.entries, x.rowMask()
	if end-start > mayBeUnsorted {
		first, _ := slices.BinarySearch(entries[start:end], check)
		last, _ := slices.BinarySearch(entries[start:end], check|mask) // no row has so high a number
		return start + uint32(first), start + uint32(last)
	}
	for from = start; from < end && entries[from]^check > mask; {
		from++
	}
	for to = from; to < end && entries[to]^check <= mask; {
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
