package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"rfq/expr/kernel"
	"rfq/vec"
)

// datePart is a field that has a function of its own, whose names date_part takes too.
type datePart struct {
	part  kernel.Part
	names string
	doc   string
}

var dateParts = [...]datePart{
	{kernel.Millennium, "millennium", "The millennium; the third began in 2001."},
	{kernel.Century, "century", "The century; the 21st began in 2001."},
	{kernel.Decade, "decade", "The year divided by ten."},
	{kernel.Year, "year", "The year."},
	{kernel.Quarter, "quarter", "The quarter, from 1 to 4."},
	{kernel.Month, "month", "The month, from 1 to 12."},
	{kernel.Week, "week weekofyear", "The ISO week, from 1 to 53."},
	{kernel.Day, "day dayofmonth", "The day of the month."},
	{kernel.Hour, "hour", "The hour."},
	{kernel.Minute, "minute", "The minute."},
	{kernel.Second, "second", "The whole seconds of the minute."},
	{kernel.Millisecond, "millisecond", "The milliseconds since the start of the minute."},
	{kernel.Microsecond, "microsecond", "The microseconds since the start of the minute."},
	{kernel.Nanosecond, "nanosecond", "The nanoseconds since the start of the minute."},
	{kernel.DayOfWeek, "dayofweek weekday dow", "The day of the week, from 0 for Sunday to 6."},
	{kernel.ISODayOfWeek, "isodow", "The day of the week, from 1 for Monday to 7."},
	{kernel.DayOfYear, "dayofyear doy", "The day of the year, from 1."},
	{kernel.ISOYear, "isoyear", "The year that the ISO week belongs to."},
	{kernel.YearWeek, "yearweek", "The ISO year times 100, plus the week."},
	{kernel.Era, "era", "1 from year 1 on, else 0."},
}

// partNamed returns the part with that name, or the unit that an interval may spell so.
func partNamed(name string) (datePart, error) {
	months, days, micros, isUnit := vec.IntervalUnit(name)
	for _, p := range dateParts {
		if isUnit && p.part.IsUnit() {
			if m, d, us := p.part.Length(); m == months && d == days && us == micros {
				return p, nil
			}
		} else if slices.Contains(strings.Fields(p.names), strings.ToLower(name)) {
			return p, nil
		}
	}
	return datePart{}, fmt.Errorf("%s is not a part of a date; try year, quarter, month, week, day, hour, minute or second", quote(name))
}

func (p datePart) name() string { return strings.Fields(p.names)[0] }

func (p datePart) function() Function {
	return Function{
		Name: p.name(), Aliases: strings.Fields(p.names)[1:], Signature: p.name() + "(x)", Doc: p.doc, cost: 5,
		bind:   exactly(1, p.bind),
		kernel: func(*Expr) kernel.Func { return kernel.Extract(p.part) },
		monotone: func(call *Expr) bool {
			return isInstant(call.Args[0].Type) && (p.part <= kernel.Year || p.part == kernel.ISOYear)
		},
	}
}

func (p datePart) bind(args []*Expr) (*Expr, error) {
	x, err := asTemporal(args[0])
	if err != nil {
		return nil, err
	}
	if kind := x.Type.Kind; kind == vec.Time && !p.part.OfClock() || kind == vec.Interval && (p.part == kernel.Week || p.part > kernel.Nanosecond) {
		return nil, fmt.Errorf("%s has no %s", x.Type, p.name())
	}
	return called(vec.BigInt.Type(), x), nil
}

// asTemporal returns an operand that must be a date, time, timestamp or interval.
func asTemporal(arg *Expr) (*Expr, error) {
	if isTemporal(arg.Type) {
		return arg, nil
	}
	return pass(arg, vec.Timestamp)
}

func dateFunctions() []Function {
	functions := []Function{
		{
			Name: "date_part", Aliases: []string{"datepart"}, Signature: "date_part(part, x), EXTRACT(part FROM x)",
			Doc:  "A part of a date, time, timestamp or interval: `epoch`, or any that has a function of its own below.",
			bind: exactly(2, bindDatePart),
		},
		{
			Name: "date_trunc", Aliases: []string{"datetrunc"}, Signature: "date_trunc(unit, x)", Doc: "The timestamp at which x's year, month, week or other unit starts.",
			bind:   exactly(2, bindTruncate),
			kernel: func(call *Expr) kernel.Func { return skipFirst(kernel.Truncate(unitOf(call))) }, cost: 10, monotone: always,
		},
		{
			Name: "date_diff", Aliases: []string{"datediff"}, Signature: "date_diff(unit, from, to)", Doc: "How many starts of the unit lie between two dates or times. Weeks count as seven days.",
			bind:   exactly(3, bindSpan),
			kernel: func(call *Expr) kernel.Func { return skipFirst(kernel.Between(unitOf(call).Boundaries)) }, cost: 10,
		},
		{
			Name: "date_sub", Aliases: []string{"datesub"}, Signature: "date_sub(unit, from, to)", Doc: "How many whole units lie between two dates or times.",
			bind:   exactly(3, bindSpan),
			kernel: func(call *Expr) kernel.Func { return skipFirst(kernel.Between(unitOf(call).Complete)) }, cost: 20,
		},
		{Name: "date_add", Signature: "date_add(x, interval)", Doc: "The same as x + interval.", bind: exactly(2, callOf("+"))},
		{
			Name: "age", Signature: "age([to,] from)", Doc: "The years, months, days and time between two timestamps, by default up to today.",
			bind: bindAge, cost: 30,
			kernel: stateless(kernel.Intervals("age", func(args []*vec.Vector, i int) (int64, int64, vec.Int128) {
				return kernel.Age(args[0].I64[i], args[1].I64[i])
			})),
		},
		{
			Name: "time_bucket", Signature: "time_bucket(width, x[, origin])", Doc: "The start of x's span of that width. Spans count from 2000-01-03, or those of months from 2000-01-01.",
			bind: bindBucket, kernel: stateless(kernel.Rows(bucket)), cost: 10,
		},
		{
			Name: "last_day", Signature: "last_day(date)", Doc: "The last day of the month.",
			bind: returns(vec.Date, vec.Date), kernel: ofFinite(kernel.Map(lastDay)), cost: 10, monotone: always,
		},
		{
			Name: "days_in_month", Signature: "days_in_month(date)", Doc: "The number of days in the date's month.",
			bind: exactly(1, func(args []*Expr) (*Expr, error) {
				last, err := Call("last_day", args...)
				if err != nil {
					return nil, err
				}
				return Call("day", last)
			}),
		},
		{
			Name: "dayname", Signature: "dayname(date)", Doc: "The English name of the day of the week.", bind: returns(vec.Varchar, vec.Date), cost: 15,
			kernel: ofFinite(kernel.Map(func(date int64) string { return time.Unix(date*86_400, 0).UTC().Weekday().String() })),
		},
		{
			Name: "monthname", Signature: "monthname(date)", Doc: "The English name of the month.", bind: returns(vec.Varchar, vec.Date), cost: 15,
			kernel: ofFinite(kernel.Map(func(date int64) string { return time.Unix(date*86_400, 0).UTC().Month().String() })),
		},
	}
	for _, p := range dateParts {
		functions = append(functions, p.function())
	}
	return functions
}

// skipFirst hides from a kernel the constant that chose it.
func skipFirst(k kernel.Func) kernel.Func {
	return func(out *vec.Vector, args []*vec.Vector) error { return k(out, args[1:]) }
}

// ofFinite makes a kernel give NULL where its first operand is an infinite instant.
func ofFinite(k kernel.Func) func(*Expr) kernel.Func {
	return stateless(func(out *vec.Vector, args []*vec.Vector) error {
		kernel.NullInfinities(out, args[0])
		return k(out, args)
	})
}

func bindDatePart(args []*Expr) (*Expr, error) {
	name, err := constantText(args[0], "the part of a date")
	if err != nil {
		return nil, err
	}
	if strings.EqualFold(name, "epoch") {
		return Call("epoch", args[1])
	}
	p, err := partNamed(name)
	if err != nil {
		return nil, err
	}
	return Call(p.name(), args[1])
}

// asUnit checks the operand that names a unit, and spells it as unitOf expects.
func asUnit(arg *Expr, allowed func(kernel.Part) bool) (*Expr, error) {
	name, err := constantText(arg, "the unit")
	if err != nil {
		return nil, err
	}
	p, err := partNamed(name)
	if err == nil && !allowed(p.part) {
		err = fmt.Errorf("%s is not a unit of time", quote(name))
	}
	if err != nil {
		return nil, err
	}
	return Const(vec.TextValue(p.name())), nil
}

// unitOf returns the unit that a call's first operand names.
func unitOf(call *Expr) kernel.Part {
	p, _ := partNamed(call.Args[0].Value.Str) // which asUnit has checked
	return p.part
}

func bindTruncate(args []*Expr) (_ *Expr, err error) {
	if args[0], err = asUnit(args[0], func(p kernel.Part) bool { return p.IsUnit() || p == kernel.ISOYear }); err != nil {
		return nil, err
	}
	return either(zoned(returns(vec.TimestampTZ, vec.Varchar, vec.TimestampTZ)), returns(vec.Timestamp, vec.Varchar, vec.Timestamp))(args)
}

// zoned guards a binder whose second operand must be a TIMESTAMPTZ.
func zoned(bind binder) binder {
	return func(args []*Expr) (*Expr, error) {
		if args[1].Type.Kind != vec.TimestampTZ {
			return nil, errMismatch
		}
		return bind(args)
	}
}

func bindSpan(args []*Expr) (_ *Expr, err error) {
	if args[0], err = asUnit(args[0], kernel.Part.IsUnit); err != nil {
		return nil, err
	}
	return either(returns(vec.BigInt, vec.Varchar, vec.Timestamp, vec.Timestamp), returns(vec.BigInt, vec.Varchar, vec.Time, vec.Time))(args)
}

func bindAge(args []*Expr) (*Expr, error) {
	if len(args) == 1 {
		today, err := Call("current_date")
		if err != nil {
			return nil, err
		}
		args = []*Expr{today, args[0]}
	}
	return returns(vec.Interval, vec.Timestamp, vec.Timestamp)(args)
}

func bindBucket(args []*Expr) (*Expr, error) {
	monday := vec.Value{Type: vec.Date.Type(), I64: vec.DaysFromCivil(2000, 1, 3)}
	call, err := optional(returns(vec.Timestamp, vec.Interval, vec.Timestamp, vec.Timestamp), 2, monday)(args)
	if err != nil {
		return nil, err
	}
	t := args[1].Type
	if onDates := t.Kind == vec.Date && !args[len(args)-1].Type.IsTimestamp(); !onDates && t.Kind != vec.TimestampTZ {
		return call, nil
	}
	return Cast(foldConstant(call.named("time_bucket")), t)
}

func bucket(out *vec.Vector, args []*vec.Vector, i int) error {
	width, x := args[0].I128[i], args[1].I64[i]
	if months, days, micros := width.Interval(); width.Hi <= 0 || months != 0 && (days != 0 || micros != 0) {
		return errors.New("the width of time_bucket must be positive, and either months or days and time")
	}
	if out.I64[i] = x; kernel.IsFinite(x, vec.Timestamp) {
		out.I64[i] = kernel.Bucket(x, width, args[2].I64[i])
	}
	return nil
}

func lastDay(date int64) int64 {
	year, month, day := vec.CivilFromDays(date)
	return date + int64(vec.DaysInMonth(year, month)-day)
}
