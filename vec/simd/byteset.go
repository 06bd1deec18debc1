package simd

// ByteSet finds bytes that need escaping.
type ByteSet struct {
	// byLowHalf has, for the low four bits of an ASCII byte, a bit for each value of the high four.
	byLowHalf [16]uint8
	has       [256]uint8
	nonASCII  bool // it has some such byte
}

// NewByteSet returns the set of the bytes that pass a test.
func NewByteSet(test func(byte) bool) *ByteSet {
	s := new(ByteSet)
	for c := range s.has {
		s.has[c] = uint8(bit(test(byte(c))))
		s.byLowHalf[c%16] |= s.has[c] << (c / 16)
		s.nonASCII = s.nonASCII || c >= 0x80 && s.has[c] != 0
	}
	return s
}

// Has reports whether c is in the set.
func (s *ByteSet) Has(c byte) bool { return s.has[c] != 0 }

// AnyIn reports whether text has a byte of the set.
func (s *ByteSet) AnyIn(text string) bool {
	if len(text) >= 16 && vectorRows(len(text)) > 0 {
		if found, high := findBytesAVX2(text, &s.byLowHalf); found || !high || !s.nonASCII {
			return found
		}
	}
	var found uint8
	for ; len(text) >= 4; text = text[4:] {
		found |= s.has[text[0]] | s.has[text[1]] | s.has[text[2]] | s.has[text[3]]
	}
	for i := range len(text) {
		found |= s.has[text[i]]
	}
	return found != 0
}
