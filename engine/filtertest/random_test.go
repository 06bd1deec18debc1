package filtertest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"rfq/vec"
)

var (
	seeds     = flag.Int("seeds", len(keyTypes), "how many sets of random tables to join")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first")
)

// keyType spells the model's keys. A column of it has any of types, file by file.
type keyType struct {
	types  []string // the last holds the values of all
	spell  func(key int) string
	step   string // added to a value, gives the next key's
	domain int    // keys lie from 0 up to this
}

func (k keyType) literal(key int) string {
	return fmt.Sprintf("'%s'::%s", k.spell(key), k.types[len(k.types)-1])
}

const widestDomain = 240

func day(key int) string { return time.Date(1969, 11, key, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

var keyTypes = []keyType{
	{types: []string{"tinyint", "smallint", "integer", "bigint"}, spell: func(k int) string { return strconv.Itoa(k - 120) }, step: "1"},
	{types: []string{"bigint"}, spell: func(k int) string { return fmt.Sprint(int64(k-9) * 1e15) }, step: "1000000000000000"},
	{types: []string{"uinteger", "ubigint"}, spell: func(k int) string { return fmt.Sprint(int64(k) * 17e6) }},
	{types: []string{"ubigint"}, spell: func(k int) string { return fmt.Sprint(uint64(k) * 7e16) }},
	{types: []string{"decimal(6,2)", "decimal(15,2)", "decimal(12,4)", "decimal(30,4)"}, spell: func(k int) string { return fmt.Sprint(float64(k-9) / 4) }, step: "0.25"},
	{types: []string{"float", "double"}, spell: func(k int) string { return fmt.Sprint(float64(k-3) / 8) }, step: "0.125"},
	{types: []string{"double"}, spell: func(k int) string { return []string{"-inf", "-1e300", "-0.0", "5e-324", "inf", "nan"}[k] }, domain: 6},
	{types: []string{"varchar"}, spell: func(k int) string { return fmt.Sprintf("a long shared beginning %03d", k) }},
	{types: []string{"varchar"}, spell: func(k int) string { return strings.Repeat(string(rune('x'+k)), min(k, 2)) }},
	{types: []string{"blob"}, spell: func(k int) string { return fmt.Sprintf(`\x%02X`, k) }},
	{types: []string{"uuid"}, spell: func(k int) string { return fmt.Sprintf("%02x000000-0000-4000-8000-000000000000", k) }},
	{types: []string{"date", "timestamp", "timestamp_ns"}, spell: day},
	{types: []string{"date"}, spell: day, step: "1"},
	{types: []string{"time"}, spell: func(k int) string { return fmt.Sprintf("%02d:%02d:00", k/60, k%60) }},
	{types: []string{"boolean"}, spell: func(k int) string { return strconv.FormatBool(k > 0) }, domain: 2},
}

// partitionKey is the type of k2, which may come from the names of folders.
var partitionKey = keyType{types: []string{"bigint"}, spell: strconv.Itoa, step: "1", domain: 6}

// TestRandomJoins compares random queries, under every setting, with the model.
func TestRandomJoins(t *testing.T) {
	var mu sync.Mutex
	seen := effects{}
	t.Run("seed", func(t *testing.T) {
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			t.Run(strconv.Itoa(seed), func(t *testing.T) {
				t.Parallel()
				checkSeed(t, seed, func(got *result) {
					mu.Lock()
					defer mu.Unlock()
					seen.add(got.report)
				})
			})
		}
	})
	t.Log(seen)
	if *seeds >= len(keyTypes) {
		seen.require(t, "files", "row groups", "pages", "spilled bytes", "rows in mode pushdown", "rows in mode operator",
			"rows by range", "rows by bitmap", "rows by list", "rows by bloom")
	}
	if seen["rows in mode off"] > 0 {
		t.Error("filters ran although they were off")
	}
}

func checkSeed(t *testing.T, seed int, ran func(*result)) {
	const queries = 8
	m, f := &model{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}, newFolder(t)
	m.keys = [keyColumns]keyType{keyTypes[seed%len(keyTypes)], pick(m.Rand, keyTypes...), partitionKey}
	for i := range m.keys {
		if m.keys[i].domain == 0 {
			m.keys[i].domain = pick(m.Rand, 12, 60, widestDomain)
		}
	}
	for i, rows := range []int{300, 100, 30, 1 + m.IntN(8)} {
		m.addTable(t, f, fmt.Sprint("t", i), rows)
	}
	files := slices.Clip(m.tables)
	for range queries {
		m.tables, m.with = files, nil
		want := m.relation(1 + m.IntN(3))
		query := "select id, k0, k1, k2 from " + want.sql
		if m.with != nil {
			query = "with " + strings.Join(m.with, ", ") + " " + query
		}
		statement := parse(t, query)
		for _, s := range settings {
			got, err := f.run(t, s.options, statement)
			if err != nil {
				t.Fatalf("%s: %v\n%s", s.name, err, query)
			}
			if extra, lost := m.differences(t, got, want.rows); extra != nil || lost != nil {
				t.Fatalf("%s: of %d rows, %d are lost and %d are extra, such as %v and %v\n%s\n%s",
					s.name, len(want.rows), len(lost), len(extra), lost[:min(len(lost), 3)], extra[:min(len(extra), 3)], query, got.plan())
			}
			ran(got)
		}
	}
}

func (m *model) randomRows(n int) []row {
	rows := make([]row, n)
	for col, key := range m.keys {
		nullsInTen, first := pick(m.Rand, 0, 0, 1, 4), pick(m.Rand, 0, 0, m.IntN(key.domain))
		span := pick(m.Rand, key.domain-first, 1+m.IntN(key.domain-first))
		for i := range rows {
			if rows[i].keys[col] = first + m.IntN(span); m.IntN(10) < nullsInTen {
				rows[i].keys[col] = missing
			}
		}
	}
	for i := range rows {
		rows[i].id = m.IntN(1000)
	}
	if col := m.IntN(keyColumns + 1); col < keyColumns {
		slices.SortStableFunc(rows, func(a, b row) int { return slices.Compare(a.keys[col:], b.keys[col:]) })
	}
	return rows
}

// addTable writes a random table, and makes a view of its name.
func (m *model) addTable(t *testing.T, f folder, name string, n int) {
	rows := m.randomRows(n)
	m.tables = append(m.tables, relation{name, rows})
	l := layout{groupRows: pick(m.Rand, 0, 0, 1+n/40, 24, 24, 1000), pageRows: pick(m.Rand, 2, 5, 16), dictionary: m.IntN(2) == 0, bloom: m.IntN(2) == 0}
	partitioned := m.IntN(3) == 0 && !slices.ContainsFunc(rows, func(x row) bool { return x.keys[2] == missing })
	shape := table{name: name, columns: []string{"id"}, types: []vec.Type{vec.BigInt.Type()}}
	for col, key := range m.keys[:keyColumns-vec.Bit(partitioned)] {
		shape.columns, shape.types = append(shape.columns, fmt.Sprint("k", col)), append(shape.types, parseType(t, pick(m.Rand, key.types...)))
	}
	files, pattern := map[string]table{}, name
	for _, x := range rows {
		path := name
		if partitioned {
			path, pattern = fmt.Sprintf("%s/k2=%d/part", name, x.keys[2]), name+"/*/part"
		}
		file, ok := files[path]
		if !ok {
			file = shape
		}
		file.add(t, m.spell(x)[:len(shape.columns)]...)
		files[path] = file
	}
	for path, file := range files {
		l.write(t, filepath.Join(f.dir, path), &file)
	}
	t.Log(pattern, shape.types, l)
	f.view(t, name, []string{"id", "k0", "k1", "k2"}, l.source(pattern, &shape))
}

func (m *model) spell(x row) []string {
	fields := []string{strconv.Itoa(x.id), null, null, null}
	for col, key := range x.keys {
		if key != missing {
			fields[1+col] = m.keys[col].spell(key)
		}
	}
	return fields
}

// differences returns the rows that got has more, and less, often than want.
func (m *model) differences(t *testing.T, got *result, want []row) (extra, lost []string) {
	surplus, expected := map[string]int{}, table{types: got.types}
	for _, x := range want {
		expected.add(t, m.spell(x)...)
	}
	for sign, rows := range map[int][][]vec.Value{1: got.rows, -1: expected.rows} {
		for _, values := range rows {
			var text string
			for _, value := range values {
				value.F64 += 0 // either zero may stand for both
				text += spell(value) + " "
			}
			surplus[text] += sign
		}
	}
	for text, n := range surplus {
		if n > 0 {
			extra = append(extra, text)
		} else if n < 0 {
			lost = append(lost, text)
		}
	}
	return extra, lost
}
