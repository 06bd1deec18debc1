package join

import (
	"encoding/binary"
	"runtime"
	"slices"

	"rfq/exec"
	"rfq/vec"
)

// fixedTexts is a text key whose rows are all of one length, as UUIDs and codes are, laid
// end to end. Comparing with a row then misses the cache once, not for its address and again for its text.
type fixedTexts struct {
	bytes  []byte
	length int
}

const wordBytes = 8

// newFixedTexts copies the given rows. It returns nil for any other keys, for so few that they stay in the cache, or if memory is short.
func newFixedTexts(ctx *exec.Context, keys []*vec.Vector, rows []uint32) (*fixedTexts, error) {
	const longest = 64
	if len(keys) > 1 || keys[0].Type.Physical() != vec.Str || len(rows) < hashChunkRows {
		return nil, nil
	}
	texts := keys[0].Str[:keys[0].N]
	length := len(texts[rows[0]])
	if length < wordBytes || length > longest || ctx.Memory.Used()+int64(length*len(texts)) > ctx.Memory.Limit/4 ||
		slices.ContainsFunc(rows, func(row uint32) bool { return len(texts[row]) != length }) {
		return nil, nil
	}
	f := &fixedTexts{make([]byte, length*len(texts)), length}
	return f, ctx.Parallel(len(rows)/hashChunkRows+1, func(_, chunk int) error {
		for _, row := range rows[chunk*hashChunkRows : min((chunk+1)*hashChunkRows, len(rows))] {
			copy(f.bytes[int(row)*length:], texts[row])
		}
		return nil
	})
}

// keepEqual is vec.KeepEqual with f as the right side, for rows that are not NULL.
func (f *fixedTexts) keepEqual(texts []string, left, right []uint32) (n int) {
	all, length, right := f.bytes, f.length, right[:len(left)]
	var sum byte
	for _, row := range right { // as vec.Touch does
		sum += all[int(row)*length] + all[int(row)*length+length-1]
	}
	runtime.KeepAlive(sum)
	for i, row := range right {
		a, b := vec.AsBytes(texts[left[i]]), all[int(row)*length:][:length]
		if len(a) != length {
			continue
		}
		differ := binary.LittleEndian.Uint64(a[length-wordBytes:]) ^ binary.LittleEndian.Uint64(b[length-wordBytes:])
		for at := 0; at+wordBytes < len(a); at += wordBytes {
			differ |= binary.LittleEndian.Uint64(a[at:at+wordBytes]) ^ binary.LittleEndian.Uint64(b[at:at+wordBytes])
		}
		if differ == 0 {
			left[n], right[n] = left[i], row
			n++
		}
	}
	return n
}
