//go:build !amd64 || purego

package csv

func (m *marker) mark(text []byte, out []uint32) int { return m.markPortable(text, out) }

func (s *shape) read(f fields, out []int64) (odd bool) { return s.readPortable(f, out) }
