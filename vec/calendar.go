package vec

// The calendar is the proleptic Gregorian one, with a year 0. Inside these
// functions a year starts on 1 March, which puts the leap day last.
const (
	daysPerEra  = 146_097 // 400 years
	daysToEpoch = 719_468 // from 1 March of year 0 to 1970-01-01
)

// Lengths of time.
const (
	MicrosPerSecond = 1_000_000
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// FloorDiv divides a by b, which is positive, leaving a remainder from 0 up to b.
func FloorDiv(a, b int64) (quo, rem int64) {
	quo, rem = a/b, a%b
	negative := rem >> 63
	return quo + negative, rem + b&negative
}

// DaysFromCivil returns the days from 1970-01-01 to a date. The month is from 1 to 12.
func DaysFromCivil(year, month, day int) int64 {
	early := Bit(month <= 2)
	era, yearOfEra := FloorDiv(int64(year-early), 400)
	y, m := uint32(yearOfEra), uint32(month-3+12*early)
	return era*daysPerEra + int64(y*365+y/4-y/100+(153*m+2)/5) + int64(day-1) - daysToEpoch
}

// CivilFromDays is the inverse of DaysFromCivil.
func CivilFromDays(days int64) (year, month, day int) {
	era, dayOfEra := FloorDiv(days+daysToEpoch, daysPerEra)
	d := uint32(dayOfEra)
	y := (d - d/1460 + d/36524 - d/146096) / 365
	dayOfYear := d - (365*y + y/4 - y/100)
	m := (5*dayOfYear + 2) / 153
	early := Bit(m >= 10)
	return int(era)*400 + int(y) + early, int(m) + 3 - 12*early, int(dayOfYear-(153*m+2)/5) + 1
}

// DaysInMonth returns the length of a month from 1 to 12.
func DaysInMonth(year, month int) int {
	if month == 2 {
		return 28 + Bit(year%4 == 0 && (year%100 != 0 || year%400 == 0))
	}
	return 30 + (month+month>>3)&1
}

// IsCivil reports whether the calendar has such a day.
func IsCivil(year, month, day int) bool {
	return month >= 1 && month <= 12 && day >= 1 && day <= DaysInMonth(year, month)
}
