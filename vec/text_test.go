package vec

import (
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	for days := int64(-1_000_000); days < 3_000_000; days += 13 {
		y, m, d := time.Unix(days*86_400, 0).UTC().Date()
		year, month, day := CivilFromDays(days)
		if year != y || month != int(m) || day != d || DaysFromCivil(year, month, day) != days || !IsCivil(year, month, day) {
			t.Fatalf("day %d is %d-%d-%d, want %d-%d-%d", days, year, month, day, y, m, d)
		}
	}
}

func TestParseThenPrint(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		t          Type
		text, want string
	}{
		{Boolean.Type(), "YES", "true"},
		{Boolean.Type(), "2", refused},
		{TinyInt.Type(), "-128", "-128"},
		{TinyInt.Type(), "127.5", refused},
		{UInteger.Type(), "-1", refused},
		{Integer.Type(), " +1_000 ", "1000"},
		{Integer.Type(), "2.5", "3"},
		{Integer.Type(), "1e3", "1000"},
		{Integer.Type(), "0x1F", "31"},
		{Integer.Type(), "", refused},
		{BigInt.Type(), "-9223372036854775808", "-9223372036854775808"},
		{BigInt.Type(), "9223372036854775808", refused},
		{UBigInt.Type(), "18446744073709551615", "18446744073709551615"},
		{UBigInt.Type(), "18446744073709551616", refused},
		{HugeInt.Type(), "-170141183460469231731687303715884105728", "-170141183460469231731687303715884105728"},
		{HugeInt.Type(), "170141183460469231731687303715884105728", refused},
		{DecimalType(5, 2), "-.005", "-0.01"},
		{DecimalType(5, 2), "999.995", refused},
		{DecimalType(5, 2), "12e-5", "0.00"},
		{DecimalType(38, 20), "123456789.5", "123456789.50000000000000000000"},
		{Double.Type(), "1", "1.0"},
		{Double.Type(), "1e15", "1000000000000000.0"},
		{Double.Type(), "1e20", "1e+20"},
		{Double.Type(), "0.00001", "1e-05"},
		{Double.Type(), "-Infinity", "-inf"},
		{Double.Type(), "NaN", "nan"},
		{Float.Type(), "0.1", "0.1"},
		{Float.Type(), "0.0001", "0.0001"},
		{Date.Type(), "2024-2-29", "2024-02-29"},
		{Date.Type(), "2023-02-29", refused},
		{Date.Type(), "0044-03-15 (BC)", "0044-03-15 (BC)"},
		{Date.Type(), "-infinity", "-infinity"},
		{Time.Type(), "1:02:03.50", "01:02:03.5"},
		{Time.Type(), "24:00:01", refused},
		{Timestamp.Type(), "1969-12-31T23:59:59.999999", "1969-12-31 23:59:59.999999"},
		{TimestampNS.Type(), "2020-01-01 00:00:00.123456789", "2020-01-01 00:00:00.123456789"},
		{TimestampNS.Type(), "2300-01-01", refused},
		{TimestampTZ.Type(), "2020-01-01 00:00:00+05:30", "2019-12-31 18:30:00+00"},
		{TimestampTZ.Type(), "2020-01-01T00:00:00Z", "2020-01-01 00:00:00+00"},
		{Interval.Type(), "3 days 2 hours", "3 days 02:00:00"},
		{Interval.Type(), "14 months 1 day ago", "-1 year -2 months -1 day"},
		{Interval.Type(), "1.5 weeks", "10 days 12:00:00"},
		{Interval.Type(), "1.55 months", "1 month 16 days 12:00:00"},
		{Timestamp.Type(), "2020-01-01 00:00:00+05:30", "2020-01-01 00:00:00"},
		{Interval.Type(), "-100:00:00.5", "-100:00:00.5"},
		{Interval.Type(), "0 days", "00:00:00"},
		{Interval.Type(), "3 fortnights", refused},
		{Blob.Type(), `a\x00\xff'`, `a\x00\xFF\x27`},
		{UUID.Type(), "{A0EEBC999C0B4EF8BB6D6BB9BD380A11}", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		{UUID.Type(), "a0eebc99", refused},
	} {
		got := refused
		if value, ok := Parse(c.text, c.t); ok {
			var v Vector
			v.Reset(c.t, 1)
			v.Set(0, value)
			if got = value.String(); got != string(AppendText(nil, &v, 0)) {
				t.Errorf("%q as %s prints differently from a vector", c.text, c.t)
			}
		}
		if got != c.want {
			t.Errorf("%q as %s is %s, want %s", c.text, c.t, got, c.want)
		}
	}
}

func TestTypeNamed(t *testing.T) {
	for _, c := range []struct {
		name      string
		modifiers []int
		want      Type
	}{
		{"Int8", nil, BigInt.Type()},
		{"numeric", nil, DecimalType(18, 3)},
		{"decimal", []int{7}, DecimalType(7, 0)},
		{"varchar", []int{10}, Varchar.Type()},
		{"timestamp with time zone", nil, TimestampTZ.Type()},
		{"decimal", []int{39, 2}, Type{}},
		{"int", []int{4}, Type{}},
		{"json", nil, Type{}},
	} {
		if got, err := TypeNamed(c.name, c.modifiers...); got != c.want || (err != nil) != (c.want == Type{}) {
			t.Errorf("%s%v is %s, %v; want %s", c.name, c.modifiers, got, err, c.want)
		}
	}
}
