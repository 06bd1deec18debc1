package expr

import (
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"rfq/expr/kernel"
	"rfq/vec"
)

// statementStart is what now() gives, in microseconds, or 0 until something asks.
var statementStart atomic.Int64

// BeginStatement lets now() move on. Between two calls it has one value.
func BeginStatement() { statementStart.Store(0) }

// clock binds a function that gives the time of the statement, in UTC, as a constant of some kind.
func clock(kind vec.Kind) binder {
	return exactly(0, func([]*Expr) (*Expr, error) {
		statementStart.CompareAndSwap(0, time.Now().UnixMicro())
		return Cast(Const(vec.Value{Type: vec.TimestampTZ.Type(), I64: statementStart.Load()}), kind.Type())
	})
}

// timeFunctions are those that make dates, times and intervals, and turn them into numbers.
func timeFunctions() []Function {
	functions := []Function{
		{
			Name: "now", Aliases: []string{"current_timestamp", "get_current_timestamp", "transaction_timestamp"},
			Signature: "now()", Doc: "The TIMESTAMPTZ at which the statement started.", bind: clock(vec.TimestampTZ),
		},
		{Name: "current_date", Aliases: []string{"today"}, Signature: "current_date", Doc: "Today's date in UTC.", bind: clock(vec.Date)},
		{Name: "current_time", Aliases: []string{"localtime"}, Signature: "current_time", Doc: "The time of day in UTC.", bind: clock(vec.Time)},
		{Name: "localtimestamp", Signature: "localtimestamp", Doc: "now() as a TIMESTAMP.", bind: clock(vec.Timestamp)},
		{
			Name: "date", Signature: "date(x)", Doc: "The same as CAST(x AS DATE).",
			bind: exactly(1, func(args []*Expr) (*Expr, error) { return Cast(args[0], vec.Date.Type()) }),
		},
		{
			Name: "make_date", Signature: "make_date(year, month, day)", Doc: "The date with those parts.",
			bind: returns(vec.Date, vec.BigInt, vec.BigInt, vec.BigInt), kernel: stateless(kernel.Rows(makeDate)), mayFail: always, cost: 10,
		},
		{
			Name: "make_time", Signature: "make_time(hour, minute, seconds)", Doc: "The time of day with those parts.",
			bind: returns(vec.Time, vec.BigInt, vec.BigInt, vec.Double), kernel: stateless(kernel.Rows(makeTime)), mayFail: always, cost: 5,
		},
		{
			Name: "make_timestamp", Signature: "make_timestamp(year, month, day, hour, minute, seconds), make_timestamp(microseconds)",
			Doc:  "The timestamp with those parts, or that long after 1970.",
			bind: either(returns(vec.Timestamp, vec.BigInt), exactly(6, bindTimestampParts)), kernel: stateless(sinceEpoch("make_timestamp", 1)),
		},
		{
			Name: "to_timestamp", Signature: "to_timestamp(seconds)", Doc: "The TIMESTAMPTZ that long after 1970.",
			bind: returns(vec.TimestampTZ, vec.Double), kernel: stateless(kernel.Rows(toTimestamp)), mayFail: always, monotone: always, cost: 4,
		},
		{
			Name: "epoch", Signature: "epoch(x)", Doc: "The seconds since 1970, or in a time or interval, as a DOUBLE.",
			bind: epochOf(vec.Double), kernel: stateless(kernel.Rows(epochSeconds)), cost: 4,
		},
		{
			Name: "epoch_ms", Signature: "epoch_ms(x)", Doc: "The milliseconds since 1970; or for an integer, the timestamp that long after 1970.",
			bind: either(epochOf(vec.BigInt), returns(vec.Timestamp, vec.BigInt)), cost: 4,
			kernel: func(call *Expr) kernel.Func {
				if call.Type.Kind == vec.Timestamp {
					return sinceEpoch(call.Name, 1000)
				}
				return epochCount(call.Name, 1e6)
			},
		},
		{Name: "epoch_us", Signature: "epoch_us(x)", Doc: "The microseconds since 1970.", bind: epochOf(vec.BigInt), kernel: stateless(epochCount("epoch_us", 1000)), cost: 4},
		{Name: "epoch_ns", Signature: "epoch_ns(x)", Doc: "The nanoseconds since 1970.", bind: epochOf(vec.BigInt), kernel: stateless(epochCount("epoch_ns", 1)), cost: 4},
		{
			Name: "strftime", Signature: "strftime(timestamp, format)", Doc: "The date or timestamp as text, in a format such as `%d.%m.%Y %H:%M`.",
			bind: exactly(2, bindStrftime), kernel: func(call *Expr) kernel.Func { return formatOf(call).Formatter() }, cost: 100,
		},
		{
			Name: "strptime", Signature: "strptime(text, format)", Doc: "Reads a timestamp in such a format. Text that does not fit is an error.",
			bind: bindStrptime, kernel: func(call *Expr) kernel.Func { return formatOf(call).Parser(false) }, mayFail: always, cost: 100,
		},
		{
			Name: "try_strptime", Signature: "try_strptime(text, format)", Doc: "strptime with NULL for text that does not fit.",
			bind: bindStrptime, kernel: func(call *Expr) kernel.Func { return formatOf(call).Parser(true) }, cost: 100,
		},
	}
	for _, p := range dateParts {
		if p.part.IsUnit() {
			functions = append(functions, p.intervalFunction())
		}
	}
	return functions
}

// intervalFunction returns to_days or one of its kin.
func (p datePart) intervalFunction() Function {
	plural := p.name() + "s"
	switch p.part {
	case kernel.Millennium:
		plural = "millennia"
	case kernel.Century:
		plural = "centuries"
	}
	name, count := "to_"+plural, vec.BigInt
	if p.part == kernel.Second || p.part == kernel.Millisecond {
		count = vec.Double
	}
	months, days, micros := p.part.Length()
	parts := func(args []*vec.Vector, i int) (int64, int64, vec.Int128) {
		if count == vec.Double {
			length, ok := roundToInteger(args[0].F64[i] * float64(micros))
			return math.MaxInt64 * int64(vec.Bit(!ok)), 0, vec.Widen(length)
		}
		n := args[0].I64[i]
		limited := min(max(n, -1<<32), 1<<32) // and so still too many for an interval
		return limited * months, limited * days, vec.Mul64(n, micros)
	}
	return Function{
		Name: name, Signature: name + "(n)", Doc: "The interval of n " + plural + ".",
		bind: returns(vec.Interval, count), kernel: stateless(kernel.Intervals(name, parts)), cost: 5,
	}
}

// roundToInteger returns the nearest integer, and whether 64 bits hold it.
func roundToInteger(x float64) (int64, bool) { return int64(math.RoundToEven(x)), math.Abs(x) < 1<<63 }

func makeDate(out *vec.Vector, args []*vec.Vector, i int) error {
	const farthestYear = 5_000_000
	year, month, day := args[0].I64[i], args[1].I64[i], args[2].I64[i]
	if year < -farthestYear || year > farthestYear || !vec.IsCivil(int(year), int(month), int(day)) {
		return fmt.Errorf("make_date: there is no date %d-%02d-%02d", year, month, day)
	}
	out.I64[i] = vec.DaysFromCivil(int(year), int(month), int(day))
	return nil
}

func makeTime(out *vec.Vector, args []*vec.Vector, i int) error {
	hour, minute, seconds := args[0].I64[i], args[1].I64[i], args[2].F64[i]
	micros, _ := roundToInteger(seconds * vec.MicrosPerSecond)
	out.I64[i] = hour*vec.MicrosPerHour + minute*vec.MicrosPerMinute + micros
	if valid := uint64(hour) <= 24 && uint64(minute) < 60 && seconds >= 0 && seconds <= 60; !valid || out.I64[i] > vec.MicrosPerDay {
		return fmt.Errorf("make_time: there is no time %02d:%02d:%g", hour, minute, seconds)
	}
	return nil
}

func bindTimestampParts(args []*Expr) (*Expr, error) {
	date, err := Call("make_date", args[:3]...)
	if err != nil {
		return nil, err
	}
	timeOfDay, err := Call("make_time", args[3:]...)
	if err != nil {
		return nil, err
	}
	return Call("+", date, timeOfDay)
}

// sinceEpoch returns the kernel that makes timestamps of counts of a unit of so many microseconds.
func sinceEpoch(name string, unit int64) kernel.Func {
	return kernel.Rows(func(out *vec.Vector, args []*vec.Vector, i int) error {
		var fits bool
		if out.I64[i], fits = vec.Mul64(args[0].I64[i], unit).Narrow(); !fits {
			return kernel.Overflow(name, out.Type, args, i)
		}
		return nil
	})
}

func toTimestamp(out *vec.Vector, args []*vec.Vector, i int) error {
	var fits bool
	if out.I64[i], fits = roundToInteger(args[0].F64[i] * vec.MicrosPerSecond); !fits {
		return kernel.Overflow("to_timestamp", out.Type, args, i)
	}
	return nil
}

// epochOf binds a function that measures any temporal value.
func epochOf(result vec.Kind) binder {
	return exactly(1, func(args []*Expr) (*Expr, error) {
		x, err := asTemporal(args[0])
		if err != nil {
			return nil, err
		}
		return called(result.Type(), x), nil
	})
}

func epochSeconds(out *vec.Vector, args []*vec.Vector, i int) error {
	nanos, finite := kernel.Nanoseconds(args[0], i)
	micros, _ := nanos.QuoRem(vec.Widen(1000))
	if out.F64[i] = micros.Float() / vec.MicrosPerSecond; !finite {
		out.EnsureNulls()[i] = true
	}
	if args[0].Type.Kind == vec.Interval {
		// A whole year has 365.25 days here, not twelve months of 30.
		months, _, _ := args[0].I128[i].Interval()
		out.F64[i] += float64(months/12) * 5.25 * 86_400
	}
	return nil
}

// epochCount returns the kernel that counts units of so many nanoseconds.
func epochCount(name string, unit int64) kernel.Func {
	return kernel.Rows(func(out *vec.Vector, args []*vec.Vector, i int) error {
		nanos, finite := kernel.Nanoseconds(args[0], i)
		count, _ := nanos.QuoRem(vec.Widen(unit))
		var fits bool
		switch out.I64[i], fits = count.Narrow(); {
		case !finite:
			out.EnsureNulls()[i] = true
		case !fits:
			return kernel.Overflow(name, out.Type, args, i)
		}
		return nil
	})
}

func bindStrftime(args []*Expr) (*Expr, error) {
	if isInstant(args[1].Type) {
		args[0], args[1] = args[1], args[0]
	}
	if _, err := timeFormat(args[1]); err != nil {
		return nil, err
	}
	if args[0].Type.IsTimestamp() {
		return returns(vec.Varchar, args[0].Type.Kind, vec.Varchar)(args)
	}
	return returns(vec.Varchar, vec.Timestamp, vec.Varchar)(args)
}

func bindStrptime(args []*Expr) (*Expr, error) {
	call, err := returns(vec.Timestamp, vec.Varchar, vec.Varchar)(args)
	if err != nil {
		return nil, err
	}
	format, err := timeFormat(args[1])
	if err != nil {
		return nil, err
	}
	if format.Has('z') {
		call.Type = vec.TimestampTZ.Type()
	}
	return call, format.CheckForParsing()
}

// formatOf returns the format of a call whose binder has checked it.
func formatOf(call *Expr) kernel.TimeFormat {
	format, _ := timeFormat(call.Args[1])
	return format
}

// timeFormat compiles a format early, so that a fault in it is the query's and not a row's.
func timeFormat(arg *Expr) (kernel.TimeFormat, error) {
	if arg.isNullConstant() {
		return kernel.TimeFormat{}, nil
	}
	text, err := constantText(arg, "the format")
	if err != nil {
		return kernel.TimeFormat{}, err
	}
	return kernel.CompileTimeFormat(text)
}
