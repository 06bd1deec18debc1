package kernel

import "rfq/vec"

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
