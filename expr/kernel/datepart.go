package kernel

import (
	"math"

	"rfq/vec"
)

// Part is a field of a date, time or interval, or a unit of time.
type Part uint8

// The parts. Those up to Microsecond are units, longest first.
const (
	Millennium Part = iota
	Century
	Decade
	Year
	Quarter
	Month
	Week
	Day
	Hour
	Minute
	Second
	Millisecond
	Microsecond
	Nanosecond
	DayOfWeek // from 0 for Sunday
	ISODayOfWeek
	DayOfYear
	ISOYear
	YearWeek
	Era
)

// lengths gives each unit in months, or from Week on in microseconds.
var lengths = [...]int64{
	12_000, 1200, 120, 12, 3, 1,
	7 * vec.MicrosPerDay, vec.MicrosPerDay, vec.MicrosPerHour, vec.MicrosPerMinute, vec.MicrosPerSecond, 1000, 1,
}

// IsUnit reports whether p is a length of time.
func (p Part) IsUnit() bool { return p <= Microsecond }

// OfClock reports whether p is a part of the time of day.
func (p Part) OfClock() bool { return p >= Hour && p <= Nanosecond }

// Length returns a unit's length, of which exactly one part is not zero.
func (p Part) Length() (months, days, micros int64) {
	switch {
	case p <= Month:
		return lengths[p], 0, 0
	case p <= Day:
		return 0, lengths[p] / vec.MicrosPerDay, 0
	}
	return 0, 0, lengths[p]
}

// Extract returns the kernel that gives a part of an instant, time or interval. Infinity has none.
func Extract(p Part) Func {
	return func(out *vec.Vector, args []*vec.Vector) error {
		in, results := args[0], out.I64
		if in.Type.Kind == vec.Interval {
			for i := range results {
				results[i] = p.ofInterval(in.I128[i])
			}
			return nil
		}
		kind, values := in.Type.Kind, in.I64[:len(results)]
		switch ticks := ticksPerDay(kind); {
		case kind == vec.Time: // which reaches 24:00:00
			for i, x := range values {
				results[i] = p.ofClock(x * 1000)
			}
		case p.OfClock():
			nanosPerTick := ticksPerDay(vec.TimestampNS) / ticks
			for i, x := range values {
				_, withinDay := vec.FloorDiv(x, ticks)
				results[i] = p.ofClock(withinDay * nanosPerTick)
			}
		case kind == vec.Date:
			p.ofDates(results, values)
		default:
			for i, x := range values {
				results[i], _ = vec.FloorDiv(x, ticks)
			}
			p.ofDates(results, results)
		}
		NullInfinities(out, in)
		return nil
	}
}

// NullInfinities makes NULL the rows of out at which an instant is infinite.
func NullInfinities(out, instants *vec.Vector) {
	kind := instants.Type.Kind
	for i, x := range instants.I64[:out.N] {
		if !IsFinite(x, kind) {
			out.EnsureNulls()[i] = true
		}
	}
}

func (p Part) ofDates(out, dates []int64) {
	switch p {
	case Year, Month, Day:
		at := vec.Bit(p >= Month) + vec.Bit(p == Day)
		for i, date := range dates[:len(out)] {
			year, month, day := vec.CivilFromDays(date)
			out[i] = int64([...]int{year, month, day}[at])
		}
	default:
		for i, date := range dates[:len(out)] {
			out[i] = p.ofDate(date)
		}
	}
}

// sinceMonday returns the days since the start of a date's week. 1970-01-01 was a Thursday.
func sinceMonday(date int64) int64 {
	_, days := vec.FloorDiv(date+3, 7)
	return days
}

// isoWeek returns the year and week that a date is in: those of its week's Thursday.
func isoWeek(date int64) (year, week int64) {
	thursday := date - sinceMonday(date) + 3
	y, _, _ := vec.CivilFromDays(thursday)
	return int64(y), (thursday-vec.DaysFromCivil(y, 1, 1))/7 + 1
}

func (p Part) ofDate(date int64) int64 {
	switch p {
	case DayOfWeek:
		return (sinceMonday(date) + 1) % 7
	case ISODayOfWeek:
		return sinceMonday(date) + 1
	case Week, ISOYear, YearWeek:
		year, week := isoWeek(date)
		switch {
		case p == Week:
			return week
		case p == ISOYear:
			return year
		case year <= 0:
			return year*100 - week
		}
		return year*100 + week
	}
	year, month, _ := vec.CivilFromDays(date)
	switch p {
	case Quarter:
		return int64(month+2) / 3
	case DayOfYear:
		return date - vec.DaysFromCivil(year, 1, 1) + 1
	case Decade:
		return int64(year) / 10
	case Era:
		return int64(vec.Bit(year > 0))
	}
	// There is no century or millennium 0.
	years := lengths[p] / 12
	if year > 0 {
		return (int64(year)-1)/years + 1
	}
	return int64(year)/years - 1
}

// ofClock counts the fractions of a second from the start of the minute.
func (p Part) ofClock(nanos int64) int64 {
	const minute = 1000 * vec.MicrosPerMinute
	switch p {
	case Hour:
		return nanos / (60 * minute)
	case Minute:
		return nanos / minute % 60
	case Nanosecond:
		return nanos % minute
	}
	return nanos % minute / (1000 * lengths[p])
}

func (p Part) ofInterval(interval vec.Int128) int64 {
	months, days, micros := interval.Interval()
	switch p {
	case Quarter:
		return int64(months)%12/3 + 1
	case Month:
		return int64(months) % 12
	case Day:
		return int64(days)
	case Hour:
		return micros / vec.MicrosPerHour
	}
	if p.OfClock() {
		return p.ofClock(micros % vec.MicrosPerHour * 1000)
	}
	return int64(months) / lengths[p]
}

// monthOf returns the months from the start of year 0 to a timestamp's month.
func monthOf(timestamp int64) int64 {
	date, _ := vec.FloorDiv(timestamp, vec.MicrosPerDay)
	year, month, _ := vec.CivilFromDays(date)
	return int64(year)*12 + int64(month) - 1
}

// startOfMonth is the inverse of monthOf.
func startOfMonth(months int64) int64 {
	year, month := vec.FloorDiv(months, 12)
	return vec.DaysFromCivil(int(year), int(month)+1, 1) * vec.MicrosPerDay
}

// Truncate returns the kernel that gives the start of the unit, or ISOYear, that a timestamp is in.
func Truncate(p Part) Func {
	return func(out *vec.Vector, args []*vec.Vector) error {
		results := out.I64
		for i, x := range args[0].I64[:len(results)] {
			if IsFinite(x, vec.Timestamp) {
				x = p.truncate(x)
			}
			results[i] = x
		}
		return nil
	}
}

func (p Part) truncate(timestamp int64) int64 {
	switch date, _ := vec.FloorDiv(timestamp, vec.MicrosPerDay); {
	case p <= Decade:
		year, _ := vec.FloorDiv(monthOf(timestamp), 12)
		return startOfMonth(year * 12 / lengths[p] * lengths[p])
	case p <= Month:
		month := monthOf(timestamp)
		_, excess := vec.FloorDiv(month, lengths[p])
		return startOfMonth(month - excess)
	case p == Week:
		return (date - sinceMonday(date)) * vec.MicrosPerDay
	case p == ISOYear:
		_, week := isoWeek(date)
		return (date - sinceMonday(date) - 7*(week-1)) * vec.MicrosPerDay
	}
	_, excess := vec.FloorDiv(timestamp, lengths[p])
	return timestamp - excess
}

// Between makes a kernel of a function of two finite timestamps. It gives NULL for others.
func Between(f func(from, to int64) int64) Func {
	compute := Map2(f)
	return func(out *vec.Vector, args []*vec.Vector) error {
		NullInfinities(out, args[0])
		NullInfinities(out, args[1])
		return compute(out, args)
	}
}

// Boundaries counts the starts of a unit from one timestamp to another, but weeks as seven days.
func (p Part) Boundaries(from, to int64) int64 {
	switch {
	case p == Week:
		return Day.Boundaries(from, to) / 7
	case p <= Month:
		from, to = monthOf(from), monthOf(to)
	}
	first, _ := vec.FloorDiv(from, lengths[p])
	last, _ := vec.FloorDiv(to, lengths[p])
	return last - first
}

// Complete counts the whole units from one timestamp to another.
func (p Part) Complete(from, to int64) int64 {
	switch {
	case p > Month:
		return (to - from) / lengths[p]
	case to < from:
		return -p.Complete(to, from)
	}
	months := monthOf(to) - monthOf(from)
	if reached, _ := Shift(from, months, 0, 0); reached > to {
		months--
	}
	return months / lengths[p]
}

// Age returns a - b in calendar fields, borrowing days from the earlier timestamp's month.
func Age(a, b int64) (months, days int64, micros vec.Int128) {
	if !IsFinite(a, vec.Timestamp) || !IsFinite(b, vec.Timestamp) {
		return math.MaxInt64, 0, micros
	}
	if a < b {
		months, days, micros = Age(b, a)
		return -months, -days, micros.Neg()
	}
	first, last := monthOf(b), monthOf(a)
	rest := (a - startOfMonth(last)) - (b - startOfMonth(first))
	if rest < 0 {
		last, rest = last-1, rest+startOfMonth(first+1)-startOfMonth(first)
	}
	return last - first, rest / vec.MicrosPerDay, vec.Widen(rest % vec.MicrosPerDay)
}

// Bucket returns the start of the span of a width that a timestamp is in, where
// one span starts at origin. The width is positive, and all months or without any.
func Bucket(timestamp int64, width vec.Int128, origin int64) int64 {
	months, _, _ := width.Interval()
	if months == 0 {
		_, excess := vec.FloorDiv(timestamp-origin, width.Hi)
		return timestamp - excess
	}
	month := monthOf(timestamp)
	_, excess := vec.FloorDiv(month-monthOf(origin), int64(months))
	return startOfMonth(month - excess)
}
