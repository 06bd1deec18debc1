//go:build !purego

package simd

import "golang.org/x/sys/cpu"

var useAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT && cpu.X86.HasBMI2

// vectorRows returns how many of n rows the vector code takes.
func vectorRows(n int) int { return n &^ 7 * bit(useAVX2) }
