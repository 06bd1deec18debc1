package csv

import (
	"encoding/binary"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"rfq/vec"
)

// dateOrder says how to read a date such as 02/03/2031.
type dateOrder uint8

const (
	eitherOrder dateOrder = iota // only dates that read the same both ways
	dayFirst
	monthFirst
)

// scanMoment reads a date in one of its usual spellings, always with a year of
// four digits, and any time after it. It also reports whether the order mattered.
func scanMoment(text string, order dateOrder, formats []string) (m vec.Moment, ordered, ok bool) {
	for _, format := range formats {
		if m, ok = scanFormatted(text, format); ok {
			return m, false, true
		}
	}
	if m, ok = scanISO(text); ok {
		return m, false, true
	}
	year, month, day, ordered, rest := scanDate(text, order)
	if year == 0 || !vec.IsCivil(year, month, day) || ordered && order == eitherOrder {
		return m, false, false
	}
	if rest != "" {
		clock := strings.TrimLeft(rest, "T, ")
		if m, ok = scanClock(clock); !ok || len(clock) == len(rest) {
			return m, false, false
		}
	}
	m.Days = vec.DaysFromCivil(year, month, day)
	return m, ordered, true
}

// scanISO is a short cut for 2024-01-31 13:45:00, with any fraction, in UTC or no zone.
func scanISO(text string) (m vec.Moment, ok bool) {
	const length = len("2024-01-31 13:45:00")
	if len(text) < length || text[10] != ' ' && text[10] != 'T' || !isDigit(text[8]) || !isDigit(text[9]) {
		return m, false
	}
	// The words spell "0000-00-" and "00:00:00", and their limits 9999 19 and 29 59 59.
	date := binary.LittleEndian.Uint64(vec.AsBytes(text)) ^ 0x2d30302d30303030
	clock := binary.LittleEndian.Uint64(vec.AsBytes(text[11:])) ^ 0x30303a30303a3030
	if outside(date, 0, 0x0009010009090909)|outside(clock, 0, 0x0905000905000902) != 0 {
		return m, false
	}
	date, clock = date*10+date>>8, clock*10+clock>>8 // each byte now has two digits
	year, month, day := int(date&0xff*100+date>>16&0xff), int(date>>40&0xff), int(text[8]-'0')*10+int(text[9]-'0')
	m.HasTime, m.Nanos = true, int64(clock&0xff*3600+clock>>24&0xff*60+clock>>48&0xff)*1e9
	rest := text[length:]
	if rest != "" && rest[0] == '.' {
		fraction, digits, after := leadingNumber(rest[1:], 9)
		m.Nanos, rest = m.Nanos+int64(fraction)*int64(vec.Pow10[9-digits].Lo), after
	}
	m.HasZone = rest == "Z" || rest == "+00" || rest == "+00:00"
	if rest != "" && !m.HasZone || clock&0xff > 23 || year == 0 || !vec.IsCivil(year, month, day) {
		return m, false
	}
	m.Days = vec.DaysFromCivil(year, month, day)
	return m, true
}

// leadingNumber reads up to most digits.
func leadingNumber(text string, most int) (value, digits int, rest string) {
	for ; digits < min(most, len(text)) && isDigit(text[digits]); digits++ {
		value = value*10 + int(text[digits]-'0')
	}
	return value, digits, text[digits:]
}

// datePart is a number or a month's name.
type datePart struct {
	value  int
	digits int    // 0 for a name
	mark   string // what follows it
}

func (p datePart) isShort() bool { return p.digits == 1 || p.digits == 2 }

// scanDate reads the date that text starts with. The year is 0 if there is none.
func scanDate(text string, order dateOrder) (year, month, day int, ordered bool, rest string) {
	var parts [3]datePart
	for i := range parts {
		p := &parts[i]
		if p.value, p.digits, text = leadingNumber(text, 5); p.digits == 0 {
			p.value, text = leadingMonth(text)
		}
		if i < 2 {
			n := 0
			for n < min(len(text), 2) && strings.IndexByte("-/., ", text[n]) >= 0 {
				n++
			}
			p.mark, text = text[:n], text[n:]
		}
	}
	a, b, c := parts[0], parts[1], parts[2]
	numeric := a.mark == b.mark && (a.mark == "-" || a.mark == "/" || a.mark == "." || a.mark == ". ") && b.isShort()
	switch {
	case a.digits == 4 && c.isShort() && (numeric || b.digits == 0):
		return a.value, b.value, c.value, false, text
	case c.digits != 4:
	case a.isShort() && b.digits == 0:
		return c.value, b.value, a.value, false, text
	case a.digits == 0 && b.isShort():
		return c.value, a.value, b.value, false, text
	case a.isShort() && numeric && order == monthFirst:
		return c.value, a.value, b.value, a.value != b.value, text
	case a.isShort() && numeric:
		return c.value, b.value, a.value, a.value != b.value, text
	}
	return 0, 0, 0, false, text
}

// leadingMonth reads a month's English name or its abbreviation, and returns 0 if there is none.
func leadingMonth(text string) (month int, rest string) {
	n := 0
	for n < len(text) && text[n]|0x20-'a' < 26 {
		n++
	}
	for month := time.January; month <= time.December && n >= 3; month++ {
		name := month.String()
		if (n == 3 || n == len(name) || n == 4 && month == time.September) && strings.EqualFold(text[:n], name[:n]) {
			return int(month), text[n:]
		}
	}
	return 0, text
}

// scanClock reads a time of day, of 12 or 24 hours, and any zone.
func scanClock(text string) (vec.Moment, bool) {
	const halfDay = 12 * vec.MicrosPerHour * 1000
	if point := strings.IndexByte(text, '.'); point >= 0 {
		if _, digits, _ := leadingNumber(text[point+1:], 10); digits == 10 { // finer than any type
			return vec.Moment{}, false
		}
	}
	n := len(text) - len("am")
	if n < 0 || text[n+1]|0x20 != 'm' || text[n]|0x20 != 'a' && text[n]|0x20 != 'p' {
		return vec.ParseClock(text)
	}
	m, ok := vec.ParseClock(text[:n])
	ok = ok && m.Nanos < halfDay+halfDay/12
	m.Nanos = m.Nanos%halfDay + halfDay*int64(vec.Bit(text[n]|0x20 == 'p'))
	return m, ok
}

// scanTime reads a time of day that has seconds, since 12:30 may as well be a score or a duration.
func scanTime(text string) (micros int64, ok bool) {
	if len(text) < len("1:00:00") || text[4] != ':' && text[5] != ':' {
		return 0, false
	}
	m, ok := scanClock(text)
	return m.Nanos / 1000, ok && !m.HasZone && !hasNanos(m)
}

func hasNanos(m vec.Moment) bool { return m.Nanos%1000 != 0 }

// scanFormatted reads text in a strptime format.
func scanFormatted(text, format string) (m vec.Moment, ok bool) {
	t, err := timefmt.Parse(text, format)
	// The library carries 30 February over into March, which then prints other digits.
	if err != nil || t.Day() <= 3 && figures(timefmt.Format(t, format)) != figures(text) {
		return m, false
	}
	// It takes 12 for midnight even without AM.
	if t.Hour() == 0 && directiveIn(format, "Il") >= 0 && directiveIn(format, "pP") < 0 {
		t = t.Add(12 * time.Hour)
	}
	// It also lets %Y read 24 as the year 24.
	if t.Year() < 1000 && directiveIn(format, "YF") >= 0 && !strings.Contains(text, t.Format("2006")) {
		return m, false
	}
	_, offset := t.Zone()
	days, seconds := vec.FloorDiv(t.Unix()+int64(offset), 86_400)
	return vec.Moment{
		Days: days, Nanos: seconds*1e9 + int64(t.Nanosecond()), Offset: int64(offset),
		HasTime: directiveIn(format, "HIklTRXrcs") >= 0, HasZone: readsZone(format),
	}, true
}

func readsZone(format string) bool { return directiveIn(format, "z") >= 0 }

// figures returns the digits of text other than 0.
func figures(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '1' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// directiveIn returns the position in a format of the first directive with one of the letters, or -1.
func directiveIn(format, letters string) int {
	for at := 0; at < len(format)-1; at++ {
		if format[at] == '%' {
			if at++; format[at] == ':' && at < len(format)-1 {
				at++
			}
			if strings.IndexByte(letters, format[at]) >= 0 {
				return at
			}
		}
	}
	return -1
}
