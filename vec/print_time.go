package vec

import (
	"math"
	"strconv"
)

// The values that stand for 'infinity', as DuckDB stores them in Parquet. Their negations stand for '-infinity'.
const (
	InfiniteDate      = math.MaxInt32
	InfiniteTimestamp = math.MaxInt64
)

func appendInfinity(dst []byte, sign int64) []byte {
	if sign < 0 {
		dst = append(dst, '-')
	}
	return append(dst, "infinity"...)
}

// AppendDate appends a date as 2024-01-31, or 0044-03-15 (BC).
func AppendDate(dst []byte, days int64) []byte {
	if magnitude(days) == InfiniteDate {
		return appendInfinity(dst, days)
	}
	year, month, day := CivilFromDays(days)
	shown := uint64(max(year, 1-year))
	if shown < 10_000 {
		dst = appendPair(appendPair(dst, shown/100), shown%100)
	} else {
		dst = strconv.AppendUint(dst, shown, 10)
	}
	dst = appendPair(append(dst, '-'), uint64(month))
	dst = appendPair(append(dst, '-'), uint64(day))
	if year < 1 {
		dst = append(dst, " (BC)"...)
	}
	return dst
}

func appendPair(dst []byte, x uint64) []byte { return append(dst, byte('0'+x/10), byte('0'+x%10)) }

// AppendTime appends a time of day as 13:45:00, with any fraction of a second.
func AppendTime(dst []byte, micros int64) []byte {
	if micros < 0 {
		dst = append(dst, '-')
	}
	length := magnitude(micros)
	return appendClock(dst, length/MicrosPerSecond, length%MicrosPerSecond*1000)
}

func appendClock(dst []byte, seconds, nanos uint64) []byte {
	if hours := seconds / 3600; hours < 100 {
		dst = appendPair(dst, hours)
	} else {
		dst = strconv.AppendUint(dst, hours, 10)
	}
	dst = appendPair(append(dst, ':'), seconds/60%60)
	dst = appendPair(append(dst, ':'), seconds%60)
	if nanos == 0 {
		return dst
	}
	dst = appendPadded(append(dst, '.'), nanos, 9)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// AppendTimestamp appends microseconds since 1970 as 2024-01-31 13:45:00.25.
func AppendTimestamp(dst []byte, micros int64) []byte {
	if magnitude(micros) == InfiniteTimestamp {
		return appendInfinity(dst, micros)
	}
	days, rest := FloorDiv(micros, MicrosPerDay)
	return AppendTime(append(AppendDate(dst, days), ' '), rest)
}

// AppendTimestampTZ is AppendTimestamp with UTC's offset, +00.
func AppendTimestampTZ(dst []byte, micros int64) []byte {
	if magnitude(micros) == InfiniteTimestamp {
		return appendInfinity(dst, micros)
	}
	return append(AppendTimestamp(dst, micros), "+00"...)
}

// AppendTimestampNS is AppendTimestamp for nanoseconds.
func AppendTimestampNS(dst []byte, nanos int64) []byte {
	if magnitude(nanos) == InfiniteTimestamp {
		return appendInfinity(dst, nanos)
	}
	days, rest := FloorDiv(nanos, MicrosPerDay*1000)
	return appendClock(append(AppendDate(dst, days), ' '), uint64(rest)/1e9, uint64(rest)%1e9)
}
