//go:build !purego

package csv

import "testing"

// onEveryInstructionSet runs a test with each set that the processor has.
func onEveryInstructionSet(t *testing.T, test func(*testing.T)) {
	defer func(was bool) { hasAVX2 = was }(hasAVX2)
	if hasAVX2 {
		t.Run("AVX2", test)
	}
	hasAVX2 = false
	t.Run("portable", test)
}
