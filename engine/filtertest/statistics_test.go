package filtertest

import (
	"bytes"
	"encoding/binary"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go/format"
)

// TestOddStatistics gives column k the statistics that some writers do, in row groups of two.
func TestOddStatistics(t *testing.T) {
	const texts = `
		table a(k varchar): parcel-0001, parcel-0007, parcel-0008, parcel-0009, ticket-0001, ticket-0002
		table b(k varchar): parcel-0007, parcel-0009
		select k from a join b using (k) => parcel-0007, parcel-0009
		select a.k from a join b on a.k > b.k and b.k = 'parcel-0009' => ticket-0001, ticket-0002
		select k from a join b using (k) where k = (select max(k) from a where k < 'q') => parcel-0009
		select min(a.k), max(a.k) from a => parcel-0001 ticket-0002
		select k from a order by k desc limit 3 => parcel-0009, ticket-0001, ticket-0002`
	double := func(x float64) []byte { return binary.LittleEndian.AppendUint64(nil, math.Float64bits(x)) }
	for name, c := range map[string]struct {
		trap    string
		restate func(s *format.Statistics)
	}{
		"shortened": {texts, func(s *format.Statistics) {
			s.MinValue, s.MaxValue = s.MinValue[:4], append(slices.Clone(s.MaxValue[:3]), s.MaxValue[3]+1)
			s.Min, s.Max = nil, nil
		}},
		"missing in one row group": {texts, func(s *format.Statistics) {
			if bytes.HasSuffix(s.MaxValue, []byte("9")) {
				*s = format.Statistics{}
			}
		}},
		"in the old order of signed bytes": {`
			table a(k varchar): étang, lake, öl, über, moor, pond
			table b(k varchar): lake, öl
			select k from a join b using (k) => lake, öl
			select a.k from a join b on a.k < b.k and b.k = 'öl' => lake, moor, pond, étang
			select k from a order by k limit 1 => lake`,
			func(s *format.Statistics) {
				if *s = (format.Statistics{Min: s.MinValue, Max: s.MaxValue}); s.Min[0] < 0x80 && s.Max[0] >= 0x80 {
					s.Min, s.Max = s.Max, s.Min
				}
			}},
		"unsigned, in signed order": {`
			table a(k uinteger): 6, 4100000000, 7, 8, 4200000000, 9
			table b(k uinteger): 6, 4200000000
			select k from a join b using (k) => 4200000000, 6
			select k from a order by k desc limit 2 => 4100000000, 4200000000`,
			func(s *format.Statistics) {
				if s.MinValue[3] < 0x80 && s.MaxValue[3] >= 0x80 {
					s.MinValue, s.MaxValue = s.MaxValue, s.MinValue
				}
			}},
		"without NaN": {`
			table a(k double, n bigint): 1 1, nan 2, 1 3, 1 4, -nan 5, 1 6
			table b(k double): 40, nan
			select n from a join b using (k) => 2, 5
			select n from a join b on a.k > b.k => 2, 5
			select n from a order by k desc, n limit 2 => 2, 5`,
			func(s *format.Statistics) {
				if bytes.Equal(s.MinValue, double(40)) || bytes.Equal(s.MaxValue, double(40)) {
					*s = format.Statistics{}
				} else {
					*s = format.Statistics{MinValue: double(1), MaxValue: double(1)}
				}
			}},
		"with NaN for a bound": {`
			table a(k double): nan, 3, 5, 6
			table b(k double): 3
			select k from a join b using (k) => 3.0`,
			func(s *format.Statistics) {
				*s = format.Statistics{MinValue: double(math.NaN()), MaxValue: double(math.NaN())}
			}},
		"without a count of NULLs": {`
			table a(k bigint, n bigint): 1 1, 2 2, 3 3, 4 4, 70 5, _ 6, 80 7, 90 8
			table b(k bigint): 1, _
			select n from a order by k nulls first limit 1 => 6
			select n from a order by k desc nulls first limit 2 => 6, 8
			select n from a order by k nulls last limit 1 => 1
			select n from a order by k desc limit 8 offset 7 => 6
			select n from a join b on a.k is not distinct from b.k => 1, 6`,
			func(s *format.Statistics) { s.NullCount = noCount }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			restate := func(column string, s *format.Statistics) {
				if column == "k" {
					c.restate(s)
				}
			}
			tr := parseTrap(t, c.trap)
			for _, bloom := range []bool{false, true} {
				tr.check(t, []layout{{groupRows: 2, pageRows: 2, bloom: bloom, restate: restate}})
			}
		})
	}
}

// A key has the type of all the files, and is compared with each file's statistics in that type.
func TestFilesOfDifferentTypes(t *testing.T) {
	for _, l := range trapLayouts[1:] {
		f, seen := newFolder(t), effects{}
		l.write(t, filepath.Join(f.dir, "a1"), parseTable(t, "a(x float, i tinyint, d decimal(4,1), n bigint): 0.7 44 2.5 1, 0.5 -1 0.3 2"))
		l.write(t, filepath.Join(f.dir, "a2"), parseTable(t, "a(x double, i bigint, d decimal(20,3), n bigint): 0.7 300 0.25 3, 9 9 2.5 4"))
		l.write(t, filepath.Join(f.dir, "a3"), parseTable(t, "a(n bigint): 5"))
		l.write(t, filepath.Join(f.dir, "b"), parseTable(t, "b(x double, i bigint, d decimal(20,3)): 0.7 300 0.25, _ -1 2.5"))
		for condition, want := range map[string]string{
			"a.x = b.x": "3", "a.x < b.x": "1, 2", "a.i = b.i": "2, 3", "a.d = b.d": "1, 3, 4", "a.x is not distinct from b.x": "3, 5",
		} {
			for _, s := range settings {
				got := f.query(t, s.options, "select n from 'a?.parquet' a join 'b.parquet' b on "+condition)
				if got.String() != want {
					t.Fatalf("%s; %s; %s: got %s, want %s\n%s", l, s.name, condition, got, want, got.plan())
				}
				seen.add(got.report)
			}
		}
		seen.require(t, "row groups")
	}
}
