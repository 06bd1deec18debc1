package vec

import "strings"

// Moment is a date with a time of day, as some text spelled it.
type Moment struct {
	Days   int64 // since 1970-01-01, or ±InfiniteDate
	Nanos  int64 // since midnight
	Offset int64 // seconds ahead of UTC
	// Whether the text gave a time, and a zone.
	HasTime, HasZone bool
}

// ParseMoment reads an ISO date, optionally followed by a time and a zone offset.
func ParseMoment(text string) (m Moment, ok bool) {
	c := cursor{strings.TrimSpace(text)}
	if m.Days, ok = c.date(); !ok {
		return namedMoment(strings.TrimSpace(text))
	}
	if c.rest == "" {
		return m, true
	}
	if !c.take('T') && !c.take(' ') {
		return m, false
	}
	c.skipSpace()
	ok = c.zonedClock(&m)
	return m, ok
}

func namedMoment(text string) (Moment, bool) {
	c := cursor{text}
	sign := int64(1 - 2*Bit(c.takeSign()))
	if c.takeWord("infinity") || c.takeWord("inf") {
		return Moment{Days: sign * InfiniteDate}, c.rest == ""
	}
	return Moment{}, strings.EqualFold(text, "epoch")
}

// Timestamp returns m as a value of a timestamp kind, in UTC if m has a zone, and whether that is in range.
func (m Moment) Timestamp(k Kind) (int64, bool) {
	if magnitude(m.Days) == InfiniteDate {
		return m.Days / InfiniteDate * InfiniteTimestamp, true
	}
	perSecond, withinDay := int64(MicrosPerSecond), m.Nanos/1000
	if k == TimestampNS {
		perSecond, withinDay = 1e9, m.Nanos
	}
	return Mul64(m.Days*86_400-m.Offset, perSecond).Add(Widen(withinDay)).Narrow()
}

// ParseDate reads an ISO date, and drops a time that follows it.
func ParseDate(text string) (int64, bool) {
	m, ok := ParseMoment(text)
	return m.Days, ok
}

// ParseTimestamp reads what ParseMoment does as a value of a timestamp kind. Only TimestampTZ heeds a zone.
func ParseTimestamp(text string, k Kind) (int64, bool) {
	m, ok := ParseMoment(text)
	if k != TimestampTZ {
		m.Offset = 0
	}
	x, fits := m.Timestamp(k)
	return x, ok && fits
}

// ParseClock reads a time of day, optionally followed by a zone offset, as a moment of day 0.
func ParseClock(text string) (m Moment, ok bool) {
	c := cursor{strings.TrimSpace(text)}
	ok = c.zonedClock(&m)
	return m, ok
}

// ParseTime reads a time of day, or takes it from a timestamp. It drops a zone.
func ParseTime(text string) (int64, bool) {
	m, ok := ParseClock(text)
	if !ok {
		m, ok = ParseMoment(text)
	}
	return m.Nanos / 1000, ok && m.HasTime
}

func (c *cursor) date() (int64, bool) {
	negative := c.take('-')
	year, yearDigits := c.number(7)
	separator := c.peek()
	if yearDigits < 2 || strings.IndexByte(`-/\ `, separator) < 0 {
		return 0, false
	}
	c.take(separator)
	month, _ := c.number(2)
	if !c.take(separator) {
		return 0, false
	}
	day, _ := c.number(2)
	if negative {
		year = -year
	} else if year > 0 && c.takeWord(" (BC)") {
		year = 1 - year
	}
	if !IsCivil(year, month, day) {
		return 0, false
	}
	days := DaysFromCivil(year, month, day)
	return days, magnitude(days) < InfiniteDate
}

// clock reads H:MM[:SS[.fraction]] with up to hourDigits digits of hours.
func (c *cursor) clock(hourDigits int) (seconds, nanos int64, ok bool) {
	hour, digits := c.number(hourDigits)
	if digits == 0 || !c.take(':') {
		return 0, 0, false
	}
	minute, digits := c.number(2)
	second := 0
	if digits > 0 && c.take(':') {
		second, digits = c.number(2)
		nanos = c.billionths()
	}
	return int64(hour)*3600 + int64(minute*60+second), nanos, digits > 0 && minute < 60 && second < 60
}

// zonedClock reads the rest of the text as a time of day and an optional zone.
func (c *cursor) zonedClock(m *Moment) bool {
	seconds, nanos, ok := c.clock(2)
	m.Nanos, m.HasTime = seconds*1e9+nanos, true
	if !ok || m.Nanos > MicrosPerDay*1000 {
		return false
	}
	if c.rest == "" {
		return true
	}
	c.skipSpace()
	m.HasZone = true
	if (c.take('Z') || c.takeWord("UTC") || c.takeWord("GMT")) && c.rest == "" {
		return true
	}
	if c.peek() != '+' && c.peek() != '-' {
		return false
	}
	sign := int64(1 - 2*Bit(c.takeSign()))
	for unit := 3600; unit > 0 && (c.rest != "" || unit == 3600); unit /= 60 {
		if unit < 3600 {
			c.take(':')
		}
		count, digits := c.number(2)
		if digits != 2 || count >= 60 {
			return false
		}
		m.Offset += sign * int64(count*unit)
	}
	return c.rest == ""
}
