package vec

import (
	"math"
	"strconv"
	"strings"
)

// MakeInterval packs an interval, and reports whether it is in range. Hi is its
// length in microseconds at 30 days a month, by which intervals compare; Lo
// holds the months and days.
func MakeInterval(months, days int32, micros int64) (Int128, bool) {
	length, ok := Mul64(int64(months)*30+int64(days), MicrosPerDay).Add(Widen(micros)).Narrow()
	return Int128{uint64(uint32(months))<<32 | uint64(uint32(days)), length}, ok
}

// Interval unpacks what MakeInterval packed.
func (a Int128) Interval() (months, days int32, micros int64) {
	months, days = int32(a.Lo>>32), int32(a.Lo)
	return months, days, a.Hi - (int64(months)*30+int64(days))*MicrosPerDay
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

// AppendInterval appends an interval as 1 year 2 months 3 days 04:05:06.
func AppendInterval(dst []byte, interval Int128) []byte {
	months, days, micros := interval.Interval()
	start := len(dst)
	for _, part := range [...]struct {
		count int32
		unit  string
	}{{months / 12, " year"}, {months % 12, " month"}, {days, " day"}} {
		if part.count == 0 {
			continue
		}
		dst = append(strconv.AppendInt(dst, int64(part.count), 10), part.unit...)
		if part.count != 1 && part.count != -1 {
			dst = append(dst, 's')
		}
		dst = append(dst, ' ')
	}
	if micros == 0 && len(dst) > start {
		return dst[:len(dst)-1]
	}
	return AppendTime(dst, micros)
}
