//go:build !amd64 || purego

package csv

func (m *marker) classify(text []byte) { m.classifyPortable(text) }

func (m *marker) resolve(blocks int) { m.resolvePortable(blocks) }

func positions(masks []uint64, offset uint32, out []uint32, _ bool) int {
	return positionsPortable(masks, offset, out)
}

func (s *shape) read(f fields, out []int64) (odd bool) { return s.readPortable(f, out) }

func (f *fields) numerals(rows []uint32, point byte, out []numeral) {
	f.numeralsPortable(rows, point, out)
}

func daysFromDigits(values []int64) (odd bool) { return daysPortable(values) }
