package kernel

import (
	"math"

	"rfq/vec"
)

// Instants are dates and timestamps.

// infinity returns the value of 'infinity' in an instant kind.
func infinity(k vec.Kind) int64 {
	if k == vec.Date {
		return vec.InfiniteDate
	}
	return vec.InfiniteTimestamp
}

// IsFinite reports whether an instant is neither 'infinity' nor '-infinity'.
func IsFinite(x int64, k vec.Kind) bool { return x < infinity(k) && x > -infinity(k) }

// ticksPerDay returns how many of an instant kind's units make a day.
func ticksPerDay(k vec.Kind) int64 {
	switch k {
	case vec.Date:
		return 1
	case vec.TimestampNS:
		return 1000 * vec.MicrosPerDay
	}
	return vec.MicrosPerDay
}

// convertInstant casts an instant to another kind or to TIME, and reports whether it is in range.
func convertInstant(x int64, from, to vec.Kind) (int64, bool) {
	source, target := ticksPerDay(from), ticksPerDay(to)
	switch {
	case to == vec.Time:
		_, withinDay := vec.FloorDiv(x, source)
		return withinDay / (source / target), IsFinite(x, from)
	case !IsFinite(x, from):
		return (x>>63 | 1) * infinity(to), true
	case from == vec.Date:
		return vec.Mul64(x, target).Narrow()
	case source < target:
		return vec.Mul64(x, target/source).Narrow()
	}
	quo, _ := vec.FloorDiv(x, source/target)
	return quo, true
}

// AddDays returns the kernel of a date plus (sign 1) or minus (sign -1) an integer.
func AddDays(sign int64) Func {
	return func(out *vec.Vector, args []*vec.Vector) error {
		results := out.I64
		days := args[1].I64[:len(results)]
		for i, date := range args[0].I64[:len(results)] {
			results[i] = date + sign*days[i]
			switch {
			case !IsFinite(date, vec.Date):
				results[i] = date
			case !IsFinite(results[i], vec.Date) && !IsNull(out, i):
				return Overflow(signName(sign), out.Type, args, i)
			}
		}
		return nil
	}
}

func signName(sign int64) string {
	if sign < 0 {
		return "-"
	}
	return "+"
}

// AddInterval returns the kernel of a timestamp or time plus (sign 1) or minus (sign -1) an interval.
func AddInterval(sign int64) Func {
	return Rows(func(out *vec.Vector, args []*vec.Vector, i int) error {
		x := args[0].I64[i]
		months, days, micros := args[1].I128[i].Interval()
		ok := true
		switch {
		case out.Type.Kind == vec.Time:
			_, x = vec.FloorDiv(x+sign*(micros%vec.MicrosPerDay), vec.MicrosPerDay)
		case out.Type.Kind == vec.TimestampNS && IsFinite(x, vec.TimestampNS):
			whole, nanos := vec.FloorDiv(x, 1000)
			if whole, ok = Shift(whole, sign*int64(months), sign*int64(days), sign*micros); ok {
				x, ok = vec.Mul64(whole, 1000).Add(vec.Widen(nanos)).Narrow()
			}
		case IsFinite(x, vec.Timestamp):
			x, ok = Shift(x, sign*int64(months), sign*int64(days), sign*micros)
		}
		if out.I64[i] = x; !ok {
			return Overflow(signName(sign), out.Type, args, i)
		}
		return nil
	})
}

// Shift moves a timestamp, and reports whether it stays in range. A day that the new month lacks becomes its last.
func Shift(timestamp, months, days, micros int64) (int64, bool) {
	date, clock := vec.FloorDiv(timestamp, vec.MicrosPerDay)
	if months != 0 {
		year, month, day := vec.CivilFromDays(date)
		years, monthIndex := vec.FloorDiv(int64(month-1)+months, 12)
		year, month = year+int(years), int(monthIndex)+1
		date = vec.DaysFromCivil(year, month, min(day, vec.DaysInMonth(year, month)))
	}
	x, ok := vec.Mul64(date+days, vec.MicrosPerDay).Add(vec.Widen(clock)).Add(vec.Widen(micros)).Narrow()
	return x, ok && IsFinite(x, vec.Timestamp)
}

// SetInterval writes row i of out, and reports whether the interval is in range.
func SetInterval(out *vec.Vector, i int, months, days int64, micros vec.Int128) bool {
	narrow, fits := micros.Narrow()
	interval, ok := vec.MakeInterval(int32(months), int32(days), narrow)
	out.I128[i] = interval
	return ok && fits && months == int64(int32(months)) && days == int64(int32(days))
}

// Intervals makes a kernel of a function that gives the parts of row i's interval.
func Intervals(name string, parts func(args []*vec.Vector, i int) (months, days int64, micros vec.Int128)) Func {
	return Rows(func(out *vec.Vector, args []*vec.Vector, i int) error {
		if months, days, micros := parts(args, i); !SetInterval(out, i, months, days, micros) {
			return Overflow(name, out.Type, args, i)
		}
		return nil
	})
}

// SubtractTimestamps returns the kernel that gives the days and time between two timestamps.
func SubtractTimestamps() Func {
	return Intervals("-", func(args []*vec.Vector, i int) (months, days int64, micros vec.Int128) {
		a, b := args[0].I64[i], args[1].I64[i]
		if !IsFinite(a, vec.Timestamp) || !IsFinite(b, vec.Timestamp) {
			return math.MaxInt64, 0, micros
		}
		whole, micros := vec.Widen(a).Sub(vec.Widen(b)).QuoRem(vec.Widen(vec.MicrosPerDay))
		return 0, int64(whole.Lo), micros
	})
}

// AddIntervals returns the kernel of an interval plus (sign 1) or minus (sign -1) another.
func AddIntervals(sign int64) Func {
	return Intervals(signName(sign), func(args []*vec.Vector, i int) (int64, int64, vec.Int128) {
		months, days, micros := args[0].I128[i].Interval()
		moreMonths, moreDays, moreMicros := args[1].I128[i].Interval()
		return int64(months) + sign*int64(moreMonths), int64(days) + sign*int64(moreDays),
			vec.Widen(micros).Add(vec.Mul64(sign, moreMicros))
	})
}

// ScaleInterval returns the kernel of an interval times, or divided by, a DOUBLE.
// The fraction of a month becomes days, at 30 a month, and that of a day time.
func ScaleInterval(operator string) Func {
	scale := func(part int64, by float64) float64 {
		if operator == "/" {
			return float64(part) / by
		}
		return float64(part) * by
	}
	toMillionths := func(x float64) float64 { return math.RoundToEven(x*1e6) / 1e6 }
	return Intervals(operator, func(args []*vec.Vector, i int) (int64, int64, vec.Int128) {
		months, days, micros := args[0].I128[i].Interval()
		by := args[1].F64[i]
		wholeMonths, partMonth := math.Modf(scale(int64(months), by))
		wholeDays, partDay := math.Modf(scale(int64(days), by))
		spiltDays, spiltPart := math.Modf(toMillionths(partMonth * 30))
		carriedDays, rest := math.Modf(partDay + spiltPart)
		wholeDays += spiltDays + carriedDays
		clock, ok := floatToExact(scale(micros, by)+rest*vec.MicrosPerDay, vec.HugeInt.Type())
		if !ok || !(math.Abs(wholeMonths)+math.Abs(wholeDays) < 1<<62) {
			return math.MaxInt64, 0, clock
		}
		return int64(wholeMonths), int64(wholeDays), clock
	})
}

// Nanoseconds returns row i of a temporal vector as a length of time, from 1970 for an instant, and whether it is finite.
func Nanoseconds(v *vec.Vector, i int) (vec.Int128, bool) {
	kind := v.Type.Kind
	if kind == vec.Interval {
		return vec.Mul64(v.I128[i].Hi, 1000), true
	}
	return vec.Mul64(v.I64[i], ticksPerDay(vec.TimestampNS)/ticksPerDay(kind)), IsFinite(v.I64[i], kind)
}
