//go:build !purego

package csv

import (
	"math/bits"
	"sync"

	"golang.org/x/sys/cpu"

	"rfq/vec"
)

// Each function here is its portable twin with the best instructions that the processor has.
var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

func (m *marker) classify(text []byte) {
	if hasAVX2 {
		classifyAVX2(&m.separator, &text[0], len(text)/groupBytes)
	} else {
		m.classifyPortable(text)
	}
}

func (m *marker) resolve(blocks int) {
	if hasAVX2 {
		resolveAVX2(&m.separator, blocks*blockBytes/groupBytes)
	} else {
		m.resolvePortable(blocks)
	}
}

// bitPositions lists the first eight set bits of each number, one in a byte.
var bitPositions = sync.OnceValue(func() *[1 << 16]uint64 {
	table := new([1 << 16]uint64)
	for x := 1; x < len(table); x++ {
		table[x] = table[x&(x-1)]<<8 | uint64(bits.TrailingZeros(uint(x)))
	}
	return table
})

// positions is told whether the text is long enough to be worth making a table for.
func positions(masks []uint64, offset uint32, out []uint32, long bool) int {
	_ = out[len(masks)*blockBytes-1]
	if hasAVX2 && long {
		return positionsAVX2(&masks[0], len(masks), offset, &out[0], bitPositions())
	}
	return positionsPortable(masks, offset, out)
}

func (s *shape) read(f fields, out []int64) (odd bool) {
	done := len(out) &^ 3 * vec.Bit(hasAVX2)
	switch spellings := &s.spellings[0].least[0]; {
	case done == 0:
	case s.choices == nil:
		odd = digitsAVX2(spellings, &f.text[0], &f.ends[0], f.stride, &out[0], done/4, s.ignored, s.after)
	default:
		odd = looseDigitsAVX2(spellings, &f.text[0], &f.ends[0], f.stride, &out[0], done/4, &s.choices[0][0][0], s.prefix, s.point)
	}
	if done < len(out) {
		f.ends = f.ends[done*f.stride:]
		odd = s.readPortable(f, out[done:]) || odd
	}
	return odd
}

func (f *fields) numerals(rows []uint32, point byte, out []numeral) {
	if hasAVX2 && !f.padded {
		numeralsAVX2(&f.text[0], &f.ends[0], f.stride, rows, f.quote, point, &out[:len(rows)][0].bits)
	} else {
		f.numeralsPortable(rows, point, out)
	}
}

func daysFromDigits(values []int64) (odd bool) {
	done := len(values) &^ 3 * vec.Bit(hasAVX2)
	if done > 0 {
		odd = daysAVX2(&values[0], done/4)
	}
	return daysPortable(values[done:]) || odd
}
