package filtertest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rfq/explain"
	"rfq/sql"
	"rfq/vec"
)

var trapLayouts = []layout{
	{},
	{groupRows: 1, pageRows: 1},
	{groupRows: 2, pageRows: 2, bloom: true},
	{groupRows: 100, pageRows: 1},
	{groupRows: 3, pageRows: 2, dictionary: true},
}

// trap is one kind of fault: some tables, and queries that would show it.
type trap struct {
	tables  []*table
	queries []trapQuery
	fires   bool // some filter must remove a row
}

type trapQuery struct {
	sql, want string
	statement sql.Statement
}

// TestTraps runs testdata/*.traps. In those files "## title" starts a trap, and its lines are
//
//	table DEFINITION   as parseTable reads it
//	SQL => ROWS        a query and its rows, sorted as text
//	no filter fires    said where none is sound, or none can remove a row
func TestTraps(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.traps")
	if len(paths) == 0 {
		t.Fatal("there are no traps", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		for _, section := range strings.Split(string(text), "## ")[1:] {
			title, body, _ := strings.Cut(section, "\n")
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				parseTrap(t, body).check(t, trapLayouts)
			})
		}
	}
}

func parseTrap(t *testing.T, text string) *trap {
	tr := &trap{fires: true}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		query, want, isQuery := strings.Cut(line, " =>")
		switch definition, isTable := strings.CutPrefix(line, "table "); {
		case line == "" || line[0] == '#':
		case isTable:
			tr.tables = append(tr.tables, parseTable(t, definition))
		case isQuery:
			tr.queries = append(tr.queries, trapQuery{query, strings.TrimSpace(want), parse(t, query)})
		case line == "no filter fires":
			tr.fires = false
		default:
			t.Fatalf("what is %q?", line)
		}
	}
	return tr
}

// check runs every query under every setting, with each table in turn made to look the largest.
func (tr *trap) check(t *testing.T, layouts []layout) {
	seen, built := effects{}, map[string]bool{}
	for i, l := range layouts {
		for large := -1; large < len(tr.tables); large++ {
			f := tr.save(t, l, large)
			for _, q := range tr.queries {
				for j, s := range settings {
					// With padding, the layouts take turns at the settings, to keep the test short.
					if large >= 0 && (i+j)%len(layouts) != 0 {
						continue
					}
					got, err := f.run(t, s.options, q.statement)
					if err != nil || got.String() != q.want {
						t.Fatalf("%s; %s; table %d padded\n%s\n got %s (%v)\nwant %s\n%s", l, s.name, large, q.sql, got, err, q.want, got.plan())
					}
					seen.add(got.report)
					noteBuildSides(got.report, built)
				}
			}
		}
	}
	if tr.fires {
		seen.require(t, "rows")
	}
	if len(built) < min(len(tr.tables), 2) {
		t.Errorf("only %v was ever a build side", built)
	}
}

// save writes the tables, and makes views of their names.
func (tr *trap) save(t *testing.T, l layout, large int) folder {
	f := newFolder(t)
	longest := slices.MaxFunc(tr.tables, func(a, b *table) int { return len(a.rows) - len(b.rows) })
	for i, tab := range tr.tables {
		condition := ""
		if i == large {
			// A cast that may fail stays out of the scan, and so out of the planner's sample.
			tab, condition = padded(tab, 10*len(longest.rows)), "where cast(padding as tinyint) + 1 = 1"
		}
		f.view(t, tab.name, tr.tables[i].columns, l.save(t, f.dir, tab)+" "+condition)
	}
	return f
}

// padded returns the table with copies of its rows, for a view to drop.
func padded(tab *table, rows int) *table {
	large := &table{name: tab.name, columns: append(slices.Clip(tab.columns), "padding"), types: append(slices.Clip(tab.types), vec.BigInt.Type())}
	for i := range rows / len(tab.rows) {
		for _, row := range tab.rows {
			large.rows = append(large.rows, append(slices.Clip(row), vec.IntValue(int64(min(i, 1)))))
		}
	}
	return large
}

// noteBuildSides adds the tables that some join has on its build side.
func noteBuildSides(report *explain.Report, tables map[string]bool) {
	report.Walk(func(join *explain.Node) {
		if strings.HasSuffix(join.Name, "Join") {
			(&explain.Report{Root: join.Inputs[1]}).Walk(func(n *explain.Node) {
				if n.Scan != nil {
					tables[tableOf(n)] = true
				}
			})
		}
	})
}

func tableOf(scan *explain.Node) string {
	name, _, _ := strings.Cut(filepath.Base(scan.Detail), ".")
	return name
}
