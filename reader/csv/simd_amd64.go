//go:build !purego

package csv

import (
	"golang.org/x/sys/cpu"

	"rfq/vec"
)

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPCLMULQDQ && cpu.X86.HasPOPCNT
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI2
)

// mark is markPortable with the best instructions that the processor has.
func (m *marker) mark(text []byte, out []uint32) int {
	_ = out[len(text)-1]
	switch {
	case hasAVX512:
		return markAVX512(&m.separator, &text[0], len(text)/blockBytes, &out[0])
	case hasAVX2:
		return markAVX2(&m.separator, &text[0], len(text)/blockBytes, &out[0])
	}
	return m.markPortable(text, out)
}

// read is readPortable with the best instructions that the processor has.
func (s *shape) read(f fields, out []int64) (odd bool) {
	done := len(out) &^ 3 * vec.Bit(hasAVX2)
	if done > 0 {
		odd = digitsAVX2(&s.pattern[0], &f.text[0], &f.ends[0], f.stride, &out[0], done/4)
	}
	if done < len(out) {
		f.ends = f.ends[done*f.stride:]
		odd = s.readPortable(f, out[done:]) || odd
	}
	return odd
}
