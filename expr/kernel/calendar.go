package kernel

import (
	"math"

	"rfq/vec"
)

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
