package stored_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rfq/rf/stored"
	"rfq/vec"
)

// column parses values of a type. The text NULL is NULL.
func column(t *testing.T, kind vec.Type, texts ...string) *vec.Vector {
	t.Helper()
	col := new(vec.Vector)
	col.Reset(kind, len(texts))
	for i, text := range texts {
		value, ok := vec.Parse(text, kind)
		if text == "NULL" {
			value = vec.NullValue(kind)
		} else if !ok {
			t.Fatalf("%q is no %s", text, kind)
		}
		col.Set(i, value)
	}
	return col
}

func integers(n int, first, step int64) *vec.Vector {
	col := new(vec.Vector)
	col.Reset(vec.BigInt.Type(), n)
	col.Count(first, step)
	return col
}

func batchOf(cols []*vec.Vector) *vec.Batch { return &vec.Batch{Cols: cols, N: cols[0].N} }

// build returns the filter as it comes back from its file.
func build(t *testing.T, sizing stored.Sizing, cols ...*vec.Vector) *stored.Filter {
	t.Helper()
	builder := stored.NewBuilder(batchOf(cols).Types(), sizing)
	half, view := cols[0].N/2, new(vec.Scratch)
	builder.NewPart().Add(view.Slice(batchOf(cols), 0, half))
	builder.NewPart().Add(view.Slice(batchOf(cols), half, cols[0].N))
	return reread(t, builder.Finish())
}

func reread(t *testing.T, f *stored.Filter) *stored.Filter {
	t.Helper()
	f, err := stored.Read(bytes.NewReader(f.Encode()))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// passing returns the rows that pass, having checked that their bounds would not be skipped.
func passing(t *testing.T, f *stored.Filter, cols ...*vec.Vector) []uint32 {
	t.Helper()
	probe := f.Probe(batchOf(cols).Types())
	rows, err := probe.NewMatcher().Match(batchOf(cols))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		var bounds []vec.Bounds
		for _, col := range cols {
			bounds = append(bounds, col.Value(int(row)).Bounds())
		}
		if !probe.MayMatch(bounds) {
			t.Errorf("row %d passes, but its bounds do not", row)
		}
	}
	return rows
}

var precise = stored.Sizing{Keys: 100, Rate: 1e-9}

// Each group is values that every one of its types holds, then values that differ from all of them.
var equalKeys = []struct {
	types         []vec.Type
	keys, strange []string
}{
	{
		[]vec.Type{vec.TinyInt.Type(), vec.Integer.Type(), vec.BigInt.Type(), vec.HugeInt.Type(), vec.DecimalType(9, 2), vec.DecimalType(30, 4), vec.DecimalType(38, 30)},
		[]string{"-100", "0", "7", "120"}, []string{"-10", "1", "12", "70", "127"},
	},
	{
		[]vec.Type{vec.UBigInt.Type(), vec.HugeInt.Type(), vec.DecimalType(38, 10)},
		[]string{"3", "18446744073709551610"}, []string{"30", "1844674407370955161", "18446744073709551615"},
	},
	{[]vec.Type{vec.DecimalType(4, 2), vec.DecimalType(18, 9), vec.DecimalType(38, 25)}, []string{"-2.50", "0.01", "25"}, []string{"2.5", "0.1", "0.25", "1"}},
	{[]vec.Type{vec.Float.Type(), vec.Double.Type()}, []string{"-inf", "-0.0", "0.5", "nan"}, []string{"-0.5", "1", "inf"}},
	{
		[]vec.Type{vec.Date.Type(), vec.Timestamp.Type(), vec.TimestampNS.Type(), vec.TimestampTZ.Type()},
		[]string{"1969-12-31", "2031-05-06"}, []string{"1970-01-01", "2031-05-07", "infinity", "-infinity"},
	},
	{[]vec.Type{vec.Date.Type(), vec.Timestamp.Type()}, []string{"-infinity", "2000-01-01", "infinity"}, []string{"1970-01-01"}},
	{
		[]vec.Type{vec.UUID.Type(), vec.Varchar.Type()},
		[]string{"0a000000-0000-4000-8000-000000000001", "fa000000-0000-4000-8000-000000000001"}, []string{"1a000000-0000-4000-8000-000000000001"},
	},
	{[]vec.Type{vec.Varchar.Type()}, []string{"", "a\x00\"", "żółw", strings.Repeat("long ", 99)}, []string{" ", "a", "zolw"}},
	{[]vec.Type{vec.Blob.Type()}, []string{`\x00`, `\xFF\xFE`}, []string{`\x00\x00`, `\xFF`}},
	{[]vec.Type{vec.Time.Type()}, []string{"00:00:00", "23:59:59.999999"}, []string{"12:00:00"}},
	{[]vec.Type{vec.Interval.Type()}, []string{"-1 day", "2 months"}, []string{"1 day", "2 years"}},
	{[]vec.Type{vec.Boolean.Type()}, []string{"true"}, []string{"false"}},
}

func TestEqualKeysMatchAcrossTypes(t *testing.T) {
	for _, group := range equalKeys {
		all, last := slices.Concat(group.keys, group.strange, []string{"NULL"}), len(group.keys)-1
		for _, a := range group.types {
			for _, b := range group.types {
				merged := build(t, precise, column(t, a, group.keys[:last]...))
				if err := merged.Merge(build(t, precise, column(t, b, "NULL", group.keys[last]))); err != nil {
					t.Fatal(err)
				}
				for _, probed := range group.types {
					if got := passing(t, reread(t, merged), column(t, probed, all...)); !slices.Equal(got, vec.Sequence(len(group.keys))) {
						t.Errorf("%s and %s, probed by %s: rows %v of %q pass", a, b, probed, got, all)
					}
				}
			}
		}
	}
}

func TestEqualValuesWithOtherSpellings(t *testing.T) {
	for _, c := range []struct {
		kind       vec.Kind
		key, probe string
	}{{vec.Double, "0.0", "-0.0"}, {vec.Double, "nan", "-nan"}, {vec.Interval, "1 day", "24 hours"}} {
		if len(passing(t, build(t, precise, column(t, c.kind.Type(), c.key)), column(t, c.kind.Type(), c.probe))) != 1 {
			t.Errorf("%s misses %s", c.key, c.probe)
		}
	}
}

func TestBoundsThatTheProbeCannotHold(t *testing.T) {
	f := build(t, precise, column(t, vec.DecimalType(38, 2), "-1e30", "-2.5", "4", "1e30"))
	if got := passing(t, f, column(t, vec.Integer.Type(), "-3", "-2", "4")); !slices.Equal(got, []uint32{2}) {
		t.Errorf("integers %v pass", got)
	}
	f = build(t, precise, column(t, vec.TimestampNS.Type(), "2020-01-01 00:00:00.000000001", "2020-01-02", "2020-01-03 00:00:00.000000999"))
	if got := passing(t, f, column(t, vec.Date.Type(), "2020-01-01", "2020-01-02", "2020-01-03")); !slices.Equal(got, []uint32{1}) {
		t.Errorf("dates %v pass", got)
	}
}

func TestKeysOfSeveralColumns(t *testing.T) {
	text := vec.Varchar.Type()
	f := build(t, precise, column(t, text, "a", "ab", "z", "NULL"), column(t, text, "bc", "z", "a", "zz"))
	if got := passing(t, f, column(t, text, "ab", "a", "z", "a", "NULL"), column(t, text, "c", "bc", "a", "z", "zz")); !slices.Equal(got, []uint32{1, 2}) {
		t.Errorf("rows %v pass", got)
	}
	if got := f.Ranges[1].String(); got != "[a, z]" {
		t.Errorf("a key with a NULL widened the range to %s", got)
	}
}

func TestMergedFiltersLoseNoKeyAndMeetTheirRate(t *testing.T) {
	const shards, absent = 5, 400_000
	for _, keys := range []int{2000, 100_000} {
		for _, rate := range []float64{0.1, 0.01, 0.001} {
			// The keys are multiples of step, so that absent ones lie within their range.
			sizing, step := stored.Sizing{Keys: int64(keys), Rate: rate}, int64(1000)
			all := build(t, sizing, column(t, vec.Null.Type(), "NULL"))
			for shard := range int64(shards) {
				if err := all.Merge(build(t, sizing, integers(keys/shards, shard*step, shards*step))); err != nil {
					t.Fatal(err)
				}
			}
			if found := len(passing(t, all, integers(keys, 0, step))); found != keys {
				t.Errorf("%d of %d keys are left", found, keys)
			}
			measured := float64(len(passing(t, all, integers(absent, 1, 2)))) / absent
			if load := all.Load(); measured > 1.3*rate || measured < rate/1.3 || load.Rate > 1.3*measured || load.Rate < measured/1.3 {
				t.Errorf("%d keys for a rate of %g: measured %g, with %+v", keys, rate, measured, load)
			}
		}
	}
}

func TestSizing(t *testing.T) {
	repeated := integers(3000, 0, 1)
	copy(repeated.I64[1000:], repeated.I64[:2000])
	copy(repeated.I64[2000:], repeated.I64[:1000])
	for sizing, want := range map[stored.Sizing]string{
		{}:                           "1199 bytes, 7 hashes, 1000 keys",
		{Keys: 10_000}:               "11982 bytes, 7 hashes, 10000 keys",
		{Rate: 0.001}:                "1798 bytes, 10 hashes, 1000 keys",
		{Bytes: 4096}:                "4096 bytes, 23 hashes, 1000 keys",
		{Rate: 0.001, Bytes: 500}:    "500 bytes, 3 hashes, 1000 keys",
		{Rate: 0.01, Bytes: 1 << 20}: "1199 bytes, 7 hashes, 1000 keys",
	} {
		f := build(t, sizing, repeated)
		if got := fmt.Sprintf("%d bytes, %d hashes, %d keys", f.Bytes(), f.Hashes, f.PlannedKeys); got != want {
			t.Errorf("%+v: %s, want %s", sizing, got, want)
		}
	}
}

func TestMergeRefusals(t *testing.T) {
	one := integers(1, 5, 1)
	for want, other := range map[string]*stored.Filter{
		"1 and 2 key columns":  build(t, precise, one, one),
		"CAST(key AS VARCHAR)": build(t, precise, column(t, vec.Varchar.Type(), "5")),
		"CAST(key AS DOUBLE)":  build(t, precise, column(t, vec.Double.Type(), "5")),
		"--keys N":             build(t, stored.Sizing{Keys: 101, Rate: precise.Rate}, one),
		"the other 540 and 3":  build(t, stored.Sizing{Keys: 1000, Bytes: precise.Size()}, one),
	} {
		f := build(t, precise, integers(1, 9, 1))
		before := f.Encode()
		if err := f.Merge(other); err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(before, f.Encode()) {
			t.Errorf("got %v, want %q and no change", err, want)
		}
	}
}
