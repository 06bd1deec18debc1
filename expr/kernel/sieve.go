package kernel

import (
	"rfq/vec"
	"rfq/vec/simd"
)

// textSieve spares a test of text the rows that lack a part which every match has.
type textSieve struct{ sel []uint32 }

// rows makes out false, and returns the rows that are left to test. Some may be NULL.
func (s *textSieve) rows(out, texts *vec.Vector, part string) []uint32 {
	if clear(out.Bool); part == "" {
		return vec.Sequence(out.N)
	}
	s.sel = vec.Resize(s.sel, out.N)
	return simd.SelectHolders(s.sel, texts.Str[:out.N], part)
}

func longer(a, b string) string {
	if len(b) > len(a) {
		return b
	}
	return a
}
