//go:build !purego

package csv

import "testing"

// onEveryInstructionSet runs a test with each set that the processor has.
func onEveryInstructionSet(t *testing.T, test func(*testing.T)) {
	avx2, avx512 := hasAVX2, hasAVX512
	defer func() { hasAVX2, hasAVX512 = avx2, avx512 }()
	if avx512 {
		t.Run("AVX-512", test)
	}
	if hasAVX512 = false; avx2 {
		t.Run("AVX2", test)
	}
	hasAVX2 = false
	t.Run("portable", test)
}
