package vec

import (
	"math"
	"strings"
)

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
	return m, c.zonedClock(&m)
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

// IntervalUnit returns the length of a unit such as "day" or "hours", of which
// exactly one part is not zero, and whether there is such a unit.
func IntervalUnit(name string) (months, days, micros int64, ok bool) {
	switch strings.ToLower(name) {
	case "millennium", "millennia", "millenniums", "mil", "mils":
		months = 12_000
	case "century", "centuries", "cent", "c":
		months = 1200
	case "decade", "decades", "dec", "decs":
		months = 120
	case "year", "years", "yr", "yrs", "y":
		months = 12
	case "quarter", "quarters":
		months = 3
	case "month", "months", "mon", "mons":
		months = 1
	case "week", "weeks", "w":
		days = 7
	case "day", "days", "d":
		days = 1
	case "hour", "hours", "hr", "hrs", "h":
		micros = MicrosPerHour
	case "minute", "minutes", "min", "mins", "m":
		micros = MicrosPerMinute
	case "second", "seconds", "sec", "secs", "s":
		micros = MicrosPerSecond
	case "millisecond", "milliseconds", "msec", "msecs", "ms":
		micros = 1000
	case "microsecond", "microseconds", "usec", "usecs", "us":
		micros = 1
	}
	return months, days, micros, months|days|micros != 0
}

// ParseInterval reads counts with units, such as 1.5 days 2 hours, then
// optionally a time such as 04:05:06, then optionally "ago". A lone number is seconds.
func ParseInterval(text string) (Int128, bool) {
	c := cursor{strings.TrimSpace(text)}
	c.take('@')
	c.skipSpace()
	var sum intervalSum
	for first := true; first || c.rest != ""; first = false {
		if !first && strings.EqualFold(c.rest, "ago") {
			sum = intervalSum{sum.months.Neg(), sum.days.Neg(), sum.micros.Neg()}
			break
		}
		if !sum.add(&c, first) {
			return Int128{}, false
		}
		c.skipSpace()
	}
	months, monthsFit := sum.months.Narrow()
	days, daysFit := sum.days.Narrow()
	micros, microsFit := sum.micros.Narrow()
	interval, ok := MakeInterval(int32(months), int32(days), micros)
	return interval, ok && monthsFit && daysFit && microsFit && max(magnitude(months), magnitude(days)) <= math.MaxInt32
}

type intervalSum struct{ months, days, micros Int128 }

// add reads one part of an interval.
func (s *intervalSum) add(c *cursor, first bool) bool {
	sign := int64(1 - 2*Bit(c.takeSign()))
	ahead := *c
	if seconds, nanos, ok := ahead.clock(10); ok {
		*c = ahead
		s.micros = s.micros.Add(Mul64(sign*seconds, MicrosPerSecond)).Add(Widen(sign * nanos / 1000))
		return true
	}
	whole, digits := c.number(MaxNarrowPrecision)
	count, billionths := sign*int64(whole), sign*c.billionths()
	c.skipSpace()
	unit := c.rest[:len(c.rest)-len(strings.TrimLeftFunc(c.rest, func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }))]
	c.rest = c.rest[len(unit):]
	if unit == "" && first && c.rest == "" {
		unit = "second"
	}
	months, days, micros, ok := IntervalUnit(unit)
	s.months = s.months.Add(Mul64(count, months)).Add(Widen(billionths * months / 1e9))
	// A fraction passes down to the next smaller part, except that years give whole months.
	dayBillionths := billionths * days
	if months > 0 && months < 12 {
		dayBillionths = billionths * months % 1e9 * 30
	}
	s.days = s.days.Add(Mul64(count, days)).Add(Widen(dayBillionths / 1e9))
	s.micros = s.micros.Add(Mul64(count, micros)).Add(Widen(billionths*micros/1e9 + dayBillionths%1e9*86_400/1000))
	return ok && digits > 0
}
