package simd

import "strings"

// SelectHolders writes to sel, which is as long as texts, the rows of all the texts
// that hold part and of a few others, and returns them.
func SelectHolders(sel []uint32, texts []string, part string) []uint32 {
	if part != "" && vectorRows(len(texts)) > 0 {
		return sel[:selectHoldersAVX2(sel, texts, part)]
	}
	n := 0
	for row, text := range texts {
		sel[n] = uint32(row)
		n += bit(strings.Contains(text, part))
	}
	return sel[:n]
}
