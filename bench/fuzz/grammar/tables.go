package grammar

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"rfq/bench/sqltext"
)

var (
	fields = []field{
		{"id", integer}, {"i", integer}, {"j", integer}, {"d", decimal}, {"f", double},
		{"s", text}, {"t", text}, {"b", boolean}, {"dt", date}, {"ts", timestamp},
	}
	smallTables = []relation{{"t1", fields, true}, {"t2", fields, true}, {"t3", fields, true}, {"t4", fields, true}}
	// largeTable spans several batches and row groups.
	largeTable = relation{"big", fields, true}
)

const largeRows = 4500

// Tables returns a DuckDB script that creates random tables and writes
// them to the folders parquet and csv under dir, which must exist.
func Tables(random *rand.Rand, dir string) string {
	g := &generator{random: random}
	var script strings.Builder
	for _, table := range smallTables {
		script.WriteString(g.create(table, pick(g, []int{0, 1, 3, 5, 6, 7, 8, 8, 10, 10, 12, 12, 16})))
		script.WriteString(export(table, dir))
	}
	return script.String() + g.create(largeTable, largeRows) + export(largeTable, dir)
}

func (g *generator) create(table relation, rows int) string {
	columns := []string{"(n + 1)::bigint as id"}
	for _, f := range table.columns[1:] {
		nullPercent := pick(g, []int{0, 0, 15, 15, 15, 15, 30, 30, 30, 60, 60, 100})
		typeName := typeNames[f.class]
		if f.name == "i" {
			typeName = "integer"
		}
		// A prime number of values, repeated, fills a table of any size.
		count := pick(g, []int{17, 19, 23, 29})
		values := several(g, count, count, func() string { return g.literal(f.class, nullPercent) })
		columns = append(columns, fmt.Sprintf("[%s][1 + n %% %d]::%s as %s", strings.Join(values, ", "), count, typeName, f.name))
	}
	return fmt.Sprintf("create or replace table %s as select %s from range(%d) r(n);\n", table.name, strings.Join(columns, ", "), rows)
}

// export writes doubles to CSV with an exponent: plain ones would rightly be read as decimals.
func export(table relation, dir string) string {
	path := func(format string) string { return sqltext.Quote(filepath.Join(dir, format, table.name+"."+format)) }
	return fmt.Sprintf("copy %[1]s to %[2]s (row_group_size 2048);\ncopy (select * replace (printf('%%.4e', f) as f) from %[1]s) to %[3]s;\n",
		table.name, path("parquet"), path("csv"))
}
