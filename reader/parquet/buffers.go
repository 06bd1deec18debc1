package parquet

import (
	"slices"
	"sync"

	"rfq/reader/parquet/decode"
)

// spare keeps buffers from one scan to the next, since fresh memory costs more in page
// faults than filling it does. A sync.Pool would neither match sizes nor outlast collections.
var spare struct {
	sync.Mutex
	buffers [][]byte // by ascending capacity
	bytes   int
}

const (
	maxSpareBytes   = 32 << 20
	maxSpareBuffers = 256
)

func byCapacity(buffer []byte, size int) int { return cap(buffer) - size }

// resized returns n bytes of no particular value, with padding, in buffer's memory if that is large enough.
func resized(buffer []byte, n int) []byte {
	size := n + decode.Padding
	if size <= cap(buffer) {
		return buffer[:n]
	}
	recycle(buffer)
	if buffer = takeSpare(size); buffer != nil {
		return buffer[:n]
	}
	return make([]byte, n, size+size/8) // the next page is often a little larger
}

func takeSpare(size int) []byte {
	const mostWaste = 8 // times the size
	spare.Lock()
	defer spare.Unlock()
	i, _ := slices.BinarySearchFunc(spare.buffers, size, byCapacity)
	if i == len(spare.buffers) || cap(spare.buffers[i]) > mostWaste*size {
		return nil
	}
	buffer := spare.buffers[i]
	spare.buffers, spare.bytes = slices.Delete(spare.buffers, i, i+1), spare.bytes-cap(buffer)
	return buffer
}

// recycle gives up buffers that resized returned.
func recycle(buffers ...[]byte) {
	spare.Lock()
	defer spare.Unlock()
	for _, buffer := range buffers {
		if cap(buffer) == 0 || spare.bytes+cap(buffer) > maxSpareBytes {
			continue
		}
		i, _ := slices.BinarySearchFunc(spare.buffers, cap(buffer), byCapacity)
		spare.buffers, spare.bytes = slices.Insert(spare.buffers, i, buffer), spare.bytes+cap(buffer)
		if len(spare.buffers) > maxSpareBuffers {
			spare.bytes -= cap(spare.buffers[0])
			spare.buffers = slices.Delete(spare.buffers, 0, 1)
		}
	}
}
