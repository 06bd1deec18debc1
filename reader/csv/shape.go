package csv

import (
	"encoding/binary"
	"math"

	"rfq/vec"
)

// shapeBytes is the longest field that a shape reads.
const shapeBytes = 16

// misfit is what a shape reads from a field that does not have it.
const misfit = -1

// shape is one spelling of a value as digits with punctuation at fixed distances
// from its end, such as 1234.56 or 2024-01-31. Checking a field against it and
// reading its digits as one number takes no branch. Each array stands for the
// bytes up to a field's end. The assembly relies on the order of the fields.
type shape struct {
	pattern  [shapeBytes]byte // XORed in, it makes digits 0 to 9 and punctuation 0
	greatest [shapeBytes]byte // that each byte may then be
	order    [shapeBytes]byte // where each digit of the number is; 0x80 for a leading zero
	// By a field's length, the last entry standing for all that are too long:
	// which bytes are the field's, and the least that each may be.
	byLength [shapeBytes + 2]struct{ keep, least [shapeBytes]byte }
	gaps     []int // the places of the punctuation
}

// newShape makes the shape of fields that end as template does, in which 0
// stands for a digit. They may start with up to more digits, the first not 0.
func newShape(template string, more int) *shape {
	s := new(shape)
	vec.Repeat(s.pattern[:], '0')
	copy(s.pattern[shapeBytes-len(template):], template)
	vec.Repeat(s.order[:], 0x80)
	next := shapeBytes
	for i := shapeBytes - 1; i >= 0; i-- {
		if s.pattern[i] == '0' {
			next--
			s.greatest[i], s.order[next] = 9, byte(i)
		} else {
			s.gaps = append([]int{i}, s.gaps...)
		}
	}
	for length := range s.byLength {
		entry := &s.byLength[length]
		if length < len(template) || length > min(len(template)+more, shapeBytes) {
			entry.least[0] = 1 // with nothing kept, no field reaches this
			continue
		}
		vec.Repeat(entry.keep[shapeBytes-length:], 0xff)
		entry.least[shapeBytes-length] = byte(vec.Bit(length > len(template)))
	}
	return s
}

// readPortable reads len(out) fields, and reports whether any was a misfit.
func (s *shape) readPortable(f fields, out []int64) (odd bool) {
	pattern, greatest := halves(&s.pattern), halves(&s.greatest)
	var all int64
	for row := range out {
		start, end := f.span(row)
		entry := &s.byLength[min(end-start, shapeBytes+1)]
		text, keep, least := halves((*[shapeBytes]byte)(f.text[end-shapeBytes:])), halves(&entry.keep), halves(&entry.least)
		x := twoWords{(text.first ^ pattern.first) & keep.first, (text.last ^ pattern.last) & keep.last}
		bad := outside(x.first, least.first, greatest.first) | outside(x.last, least.last, greatest.last)
		for _, gap := range s.gaps {
			x = x.closeGap(gap)
		}
		out[row] = int64(eightDigits(x.first)*1e8+eightDigits(x.last)) | -int64(vec.Bit(bad != 0))
		all |= out[row]
	}
	return all < 0
}

// twoWords is 16 bytes of text.
type twoWords struct{ first, last uint64 }

func halves(b *[shapeBytes]byte) twoWords {
	return twoWords{binary.LittleEndian.Uint64(b[:8]), binary.LittleEndian.Uint64(b[8:])}
}

// closeGap moves the bytes before gap, which holds zero, on by one.
func (w twoWords) closeGap(gap int) twoWords {
	before := uint64(1)<<(gap&7*8) - 1
	if gap < 8 {
		return twoWords{w.first&^before | w.first&before<<8, w.last}
	}
	return twoWords{w.first << 8, w.last&^before | w.last&before<<8 | w.first>>56}
}

// outside is not zero if a byte of x is not between those of least and greatest, which are ASCII.
func outside(x, least, greatest uint64) uint64 {
	return (x | ^(greatest | highBits - x&^highBits) | ^(x | highBits - least)) & highBits
}

// eightDigits returns the number whose digits, first to last, are the bytes of x.
func eightDigits(x uint64) uint64 {
	x = x * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	x = x * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return x * (10_000<<32 + 1) >> 32
}

// misfitDay is what daysPortable makes of a number that is not a date.
const misfitDay = math.MinInt64

// daysPortable turns numbers yyyymmdd into days since 1970, and reports whether any became misfitDay.
func daysPortable(values []int64) (odd bool) {
	for i, digits := range values {
		year, month, day := int(digits/10_000), int(digits/100%100), int(digits%100)
		if year > 0 && vec.IsCivil(year, month, day) {
			values[i] = vec.DaysFromCivil(year, month, day)
		} else {
			values[i], odd = misfitDay, true
		}
	}
	return odd
}
