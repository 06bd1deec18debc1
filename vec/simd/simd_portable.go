//go:build !amd64 || purego

package simd

// vectorRows leaves every row to the Go loops, so that nothing below is called.
func vectorRows(int) int { return 0 }

var (
	selectSpanAVX2                  func(sel []uint32, values []int64, least int64, span uint64) int
	selectEqualAVX2, selectLessAVX2 func(sel []uint32, a, b []int64, flip uint64) int
	selectFlagsAVX2                 func(sel []uint32, flags []bool, flip uint64) int
	selectMembersAVX2               func(sel []uint32, values []int64, least int64, span uint64, set []uint64) int
	selectCodesAVX2                 func(sel, codes []uint32, set []uint64) int
	selectFewCodesAVX2              func(sel, codes []uint32, set *[4]uint64) int
	findBytesAVX2                   func(text string, byLowHalf *[16]uint8) (found, high bool)
	selectHoldersAVX2               func(sel []uint32, texts []string, part string) int
	extremesAVX2                    func(values []int64, least, greatest *[8]int64)
)
