package csv

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"rfq/vec"
)

// shapeBytes is the most of a field that a shape reads.
const shapeBytes = 16

// misfit is what a shape reads from a field that does not have it.
const misfit = math.MinInt64

// In a template these stand for digits, and other bytes for themselves. The digits
// make one number, with those of a year, a month and a day in that order.
const (
	nonZero, digit                     = "\x01", "\x02"
	yearDigits, monthDigits, dayDigits = "\x03\x03\x03\x03", "\x04\x04", "\x05\x05"
)

// spelling is a template, for the 16 bytes up to a field's end. The assembly relies on its layout.
type spelling struct {
	least, most [shapeBytes]byte // that each byte may be
	order       [shapeBytes]byte // where each digit of the number is, or noDigit for a zero
	first       int64            // in order, of the digits
	sign        int64
}

const noDigit = 0x80

// unspellable is a spelling that no field has.
var unspellable = spelling{least: [shapeBytes]byte{1}}

// spell returns the spelling of a template, whose number gains some zeros at its end.
func spell(template string, zeros int) spelling {
	if len(template) > shapeBytes {
		return unspellable
	}
	s := spelling{first: int64(shapeBytes - zeros), sign: 1}
	vec.Repeat(s.most[:], 0xff)
	vec.Repeat(s.order[:], noDigit)
	start := shapeBytes - len(template)
	copy(s.least[start:], template)
	copy(s.most[start:], template)
	for class := dayDigits[0]; class >= nonZero[0]; class-- {
		for i := len(template) - 1; i >= 0; i-- {
			if template[i] == class {
				s.first--
				s.order[s.first], s.least[start+i], s.most[start+i] = byte(start+i), '0'+byte(vec.Bit(class == nonZero[0])), '9'
			}
		}
	}
	return s
}

// shape is the spellings that the fields of a column usually have, such as 1234.56
// or "2024-01-31". Choosing one, checking a field against it and reading its digits takes no branch.
type shape struct {
	// Without choices, by a field's length, the last standing for all that are too long.
	spellings []spelling
	// Bytes of the field that another shape reads, and how many of them are at its end.
	ignored, after int

	// The spelling of a number by its length, the distance of the last point
	// from its end, and whether a minus follows the prefix.
	choices *[shapeBytes + 2][2 * shapeBytes][2]uint16
	prefix  int
	point   byte
}

// dress is what stands around the values of a column: padding, quotes, a carriage return.
type dress struct{ prefix, suffix string }

func emptyShape() *shape {
	s := &shape{spellings: make([]spelling, shapeBytes+2)}
	vec.Repeat(s.spellings, unspellable)
	return s
}

// fixedShape returns the shape of one part of a field, with so many bytes before and after it.
func fixedShape(template string, zeros, before, after int) *shape {
	s := emptyShape()
	s.spellings[min(len(template), shapeBytes+1)], s.ignored, s.after = spell(template, zeros), before+after, after
	return s
}

// numberForm is numbers of up to so many whole digits, read as multiples of their last place.
type numberForm struct {
	dress
	whole, scale int
	point        byte
}

func (f numberForm) template(sign string, whole, places int) string {
	template := f.prefix + sign + digit
	if whole > 1 {
		template = f.prefix + sign + nonZero + strings.Repeat(digit, whole-1)
	}
	if places > 0 {
		template += string(f.point) + strings.Repeat(digit, places)
	}
	return template + f.suffix
}

// strictShape has only the numbers with no sign and all their places.
func (f numberForm) strictShape() *shape {
	s := emptyShape()
	for whole := 1; whole <= f.whole; whole++ {
		template := f.template("", whole, f.scale)
		s.spellings[min(len(template), shapeBytes+1)] = spell(template, 0)
	}
	return s
}

// looseShape has also those with a minus or fewer places, and takes longer.
func (f numberForm) looseShape() *shape {
	s := &shape{spellings: []spelling{unspellable}, choices: new([shapeBytes + 2][2 * shapeBytes][2]uint16), prefix: len(f.prefix), point: f.point}
	for minus, sign := range []string{"", "-"} {
		for places := range f.scale + 1 {
			for whole := 1; whole <= f.whole; whole++ {
				template := f.template(sign, whole, places)
				if len(template) > shapeBytes {
					break
				}
				nearest, farthest := places+len(f.suffix), places+len(f.suffix)
				if places == 0 { // any point is in an earlier field
					nearest, farthest = len(template), shapeBytes
				}
				for distance := nearest; distance <= farthest; distance++ {
					s.choices[len(template)][distance][minus] = uint16(len(s.spellings))
				}
				s.spellings = append(s.spellings, spell(template, f.scale-places))
				s.spellings[len(s.spellings)-1].sign = int64(1 - 2*minus)
			}
		}
	}
	return s
}

// readPortable reads len(out) fields, and reports whether any was a misfit.
func (s *shape) readPortable(f fields, out []int64) (odd bool) {
	for row := range out {
		start, end := f.span(row)
		bytes := (*[shapeBytes]byte)(f.text[int(end)-s.after-shapeBytes:])
		text, choice := halves(bytes), min(end-start-uint32(s.ignored), shapeBytes+1)
		if s.choices != nil {
			points := equalBytes(text.last, uint64(s.point)) | equalBytes(text.first, uint64(s.point))>>8
			minus := f.text[min(start+uint32(s.prefix), end)] == '-'
			choice = uint32(s.choices[choice][bits.LeadingZeros16(uint16(points>>48))][vec.Bit(minus)])
		}
		spelling := &s.spellings[choice]
		least, most := halves(&spelling.least), halves(&spelling.most)
		if outside(text.first, least.first, most.first)|outside(text.last, least.last, most.last) != 0 {
			out[row], odd = misfit, true
			continue
		}
		var value int64
		for _, at := range spelling.order[spelling.first:] {
			value = value*10 + int64(bytes[at%shapeBytes]&0xf)*int64(vec.Bit(at != noDigit))
		}
		out[row] = value * spelling.sign
	}
	return odd
}

// twoWords is 16 bytes of text.
type twoWords struct{ first, last uint64 }

func halves(b *[shapeBytes]byte) twoWords {
	return twoWords{binary.LittleEndian.Uint64(b[:8]), binary.LittleEndian.Uint64(b[8:])}
}

// outside is not zero if a byte of x is not between those of least and most. Those
// are ASCII, except that a most of 0xff allows any byte.
func outside(x, least, most uint64) uint64 {
	return (x | ^(most | highBits - x&^highBits) | ^(x | highBits - least)) & highBits &^ most
}

// daysPortable turns numbers yyyymmdd into days since 1970, and reports whether any is now a misfit.
func daysPortable(values []int64) (odd bool) {
	for i, digits := range values {
		year, month, day := int(digits/10_000), int(digits/100%100), int(digits%100)
		if year > 0 && vec.IsCivil(year, month, day) {
			values[i] = vec.DaysFromCivil(year, month, day)
		} else {
			values[i], odd = misfit, true
		}
	}
	return odd
}

// addClocks turns days and numbers hhmmssffffff into microseconds, and reports whether any is now a misfit.
func addClocks(days, clocks []int64) (odd bool) {
	for i, clock := range clocks[:len(days)] {
		digits := uint32(uint64(clock) / 1e6)
		hourMinute := digits / 100
		hour := hourMinute / 100
		minute, second := hourMinute-100*hour, digits-100*hourMinute
		if clock == misfit || days[i] == misfit || hour > 23 || minute > 59 || second > 59 {
			days[i], odd = misfit, true
		} else {
			days[i] = clock + (days[i]*86_400-int64(hour*(10_000-3600)+minute*(100-60)))*1e6
		}
	}
	return odd
}
