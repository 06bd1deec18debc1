package filtertest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"rfq/engine"
	"rfq/explain"
	"rfq/rf"
)

// saveShop writes tables that are sorted by k. big has each k below 8,000 once, mid every fourth, and few has three.
func saveShop(t *testing.T, l layout) folder {
	f := newFolder(t)
	for name, keys := range map[string]struct{ first, step int }{"big": {0, 1}, "mid": {0, 4}, "few": {1000, 2800}} {
		tab := parseTable(t, name+"(k bigint, g bigint, s varchar, lot varchar):")
		for k := keys.first; k < 8000; k += keys.step {
			tab.add(t, fmt.Sprint(k), fmt.Sprint(k%7), fmt.Sprintf("item %05d", k), fmt.Sprint("lot ", k/100))
		}
		f.view(t, name, tab.columns, l.save(t, f.dir, tab))
	}
	return f
}

// scanned returns the rows that a table's scans yielded and those that filters removed in them.
func scanned(report *explain.Report, table string) (yielded, removed int64) {
	report.Walk(func(n *explain.Node) {
		if n.Scan != nil && tableOf(n) == table {
			yielded, removed = yielded+n.Rows, removed+n.Scan.RemovedByRuntimeFilter
		}
	})
	return yielded, removed
}

// Each query's filters must remove most rows of the named tables, inside their scans.
var reaches = []struct{ name, sql, tables string }{
	{"inner join", "from big join few using (k)", "big"},
	{"text key", "from big join few using (s)", "big"},
	{"text key of many values", "from big join (from mid where g = 0) using (s)", "big"},
	{"two columns", "from big join few on big.g = few.g and big.s = few.s", "big"},
	{"two columns of many values", "from big join (from mid where k % 5 = 0) m on big.k % 100 = m.k % 100 and big.k // 100 = m.k // 100", "big"},
	{"IN", "from big where k in (select k from few)", "big"},
	{"EXISTS", "from big where exists (from few where few.k = big.k and few.s <= big.s)", "big"},
	{"semi join from the small side", "from few where k in (select k from big)", "big"},
	{"droppable side of a left join", "from few left join big using (k)", "big"},
	{"droppable side of a right join", "from big right join few using (k)", "big"},
	{"droppable side of an anti join", "from few where not exists (from big where big.k = few.k)", "big"},
	{"null-safe join", "from big join few on big.k is not distinct from few.k", "big"},
	{"INTERSECT", "select k from big intersect select k from few", "big"},
	{"droppable side of EXCEPT", "select k from few except select k from big", "big"},
	{"expression key", "from big join few on big.k + 1 = few.k", "big"},
	{"text expression key", "from big join few on upper(big.s) = upper(few.s)", "big"},
	{"keys of different types", "from big join few on big.k = few.k::double", "big"},
	{"inequality", "from big join (from few where k < 2000) f on big.k < f.k - 900", "big"},
	{"band", "from big join (from few where k < 2000) f on big.k between f.k and f.k + 5", "big"},
	{"scalar subquery's bound", "from big where k > (select max(k) + 1000 from few)", "big"},
	{"top-N", "from big order by k limit 5", "big"},
	{"top-N over a join", "from big left join few using (k) order by big.k limit 5", "big"},
	{"projection", "from (select 2 * k twice, s from big) join few on twice = few.k", "big"},
	{"grouping key", "from (select k, count(*) from big group by k) join few using (k)", "big"},
	{"DISTINCT", "from (select distinct k, g from big) join few using (k)", "big"},
	{"window partition key", "from (select k, rank() over (partition by k order by g) from big) join few using (k)", "big"},
	{"UNION ALL", "from (from big union all from mid) join few using (k)", "big mid"},
	{"WITH query of one reader", "with w as (select k, sum(g) from big group by k) from w join few using (k)", "big"},
	{"materialized WITH query", "with w as materialized (select k, sum(g) from big group by k) from w join few using (k)", "big"},
	{"every reader of a WITH query", "with w as materialized (select k, sum(g) from big group by k) from (from w union all from w) join few using (k)", "big"},
	{"EXISTS as a value", "select k, exists (from big where big.k = few.k) from few", "big"},
	{"scalar subquery", "select k, (select s from big where big.k = few.k) from few", "big"},
	{"kept side of a lower outer join", "from big left join mid using (k) join few using (k)", "big mid"},
	{"another join's build side", "from big join mid using (k) join few using (k)", "big mid"},
	{"another join's build side, by the build key", "from big join mid on big.k = mid.k join few on few.k = mid.k", "big mid"},
	{"chain of different keys", "from big join mid on big.s = mid.s join few on few.k = mid.k", "big mid"},
	{"correlated aggregate", "select k, (select sum(g) from big where big.k = few.k) from few", "big"},
	{"correlated aggregate beside a join", "from big join few using (k) where big.g <= (select avg(g) from mid where mid.k = few.k)", "big mid"},
}

func TestReach(t *testing.T) {
	for _, l := range []layout{{}, {groupRows: 1000, pageRows: 100}} {
		f := saveShop(t, l)
		for _, reach := range reaches {
			t.Run(l.extension()[1:]+"/"+reach.name, func(t *testing.T) {
				got := f.query(t, engine.Options{Threads: 1, BatchRows: 128}, reach.sql)
				for table := range strings.FieldsSeq(reach.tables) {
					if yielded, removed := scanned(got.report, table); removed <= 3*yielded {
						t.Errorf("filters removed %d rows of %s and left %d\n%s\n%s", removed, table, yielded, reach.sql, got.plan())
					}
				}
				off := f.query(t, engine.Options{Threads: 1, Filters: rf.Settings{Mode: rf.Off}}, reach.sql)
				if off.String() != got.String() {
					t.Errorf("without filters, %d rows become %d", len(got.rows), len(off.rows))
				}
			})
		}
	}
}

func TestDepth(t *testing.T) {
	const scattered = "select big.g from big join few using (%s)"
	for name, c := range map[string]struct {
		layout
		sql, unit string
		least     int64
	}{
		"row groups between keys": {layout{groupRows: 1000, pageRows: 1000}, fmt.Sprintf(scattered, "k"), "row groups", 5},
		"pages between keys":      {layout{groupRows: 8000, pageRows: 100}, fmt.Sprintf(scattered, "k"), "pages", 77},
		"pages between text keys": {layout{groupRows: 8000, pageRows: 100}, fmt.Sprintf(scattered, "s"), "pages", 77},
		"row groups past a bound": {layout{groupRows: 1000, pageRows: 100}, "from big order by k limit 3", "row groups", 7},
		// Without statistics, only these can rule out a row group.
		"stored Bloom filters": {layout{groupRows: 1000, pageRows: 1000, bloom: true, restate: noStatistics}, fmt.Sprintf(scattered, "s"), "row groups", 5},
		"dictionaries":         {layout{groupRows: 1000, pageRows: 1000, dictionary: true, restate: noStatistics}, "select distinct lot from big join few using (lot)", "row groups", 5},
	} {
		got, seen := saveShop(t, c.layout).query(t, engine.Options{Threads: 1}, c.sql), effects{}
		if seen.add(got.report); seen[c.unit] < c.least || len(got.rows) != 3 {
			t.Errorf("%s: want 3 rows and %d %s skipped\n%s", name, c.least, c.unit, got.plan())
		}
	}
}

func TestWhatTheReportSays(t *testing.T) {
	f := saveShop(t, layout{groupRows: 8000, pageRows: 500})
	layout{}.write(t, filepath.Join(f.dir, "days"), parseTable(t, "days(g bigint): 0, 1, 2, 3, 4, 5, 6, 6, 9"))
	const useless = "select count(*) from big join 'days.csv' using (g)"
	for _, c := range []struct {
		filters         rf.Settings
		sql, has, lacks string
	}{
		{rf.Settings{}, useless, "paused for", ""},
		{rf.Settings{FPR: 0.01}, useless, "removed 0 of 8,000 rows", "paused for"},
		{rf.Settings{}, "select big.s from big join few using (k)", "exact filter alone", ""},
		{rf.Settings{FPR: 0.01}, "select big.s from big join few using (k)", "Bloom, 3 keys", "exact filter alone"},
		{rf.Settings{}, "from big join (from few where s like '%x') using (k)", "probe side was not read", ""},
		{rf.Settings{}, "with w as (select k, sum(g) from big group by k) from few join w a using (k) join w b using (k)", "removed 7,997 of 8,000 rows", ""},
		{rf.Settings{}, "from big full join few using (k)", "no runtime filter: ", "Rows Removed"},
		{rf.Settings{FPR: 0.001, Size: 64}, "from big join mid using (s)", "capped at 64 B by --bloom-size", ""},
		{rf.Settings{FPR: 0.1}, "from big join mid using (s)", "false-positive rate 0.", ""},
		{rf.Settings{Mode: rf.Operator}, "from big join few using (k)", "Rows Removed by Runtime Filter: 7,997", "Pushdown"},
		{rf.Settings{}, "from big join few using (k)", "Rows Removed by Pushdown Runtime Filter: 7,997", ""},
		{rf.Settings{Mode: rf.Off}, "from big join few using (k)", "runtime filters: off", "Runtime Filter"},
	} {
		got := f.query(t, engine.Options{Threads: 1, BatchRows: 128, Filters: c.filters}, c.sql)
		if plan := got.plan(); !strings.Contains(plan, c.has) || c.lacks != "" && strings.Contains(plan, c.lacks) {
			t.Errorf("%+v, %s: want %q and not %q in\n%s", c.filters, c.sql, c.has, c.lacks, plan)
		}
	}
}
