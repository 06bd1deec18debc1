// Package filtertest tests runtime filters from the outside: it writes files with
// tiny row groups and pages, runs SQL over them, and reads the rows and the report.
package filtertest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"rfq/engine"
	"rfq/exec"
	"rfq/explain"
	"rfq/rf"
	"rfq/sql"
	"rfq/vec"
)

// setting is one way to run a query.
type setting struct {
	name    string
	options engine.Options
}

var settings = []setting{
	{"off", engine.Options{Threads: 1, Filters: rf.Settings{Mode: rf.Off}}},
	{"pushdown", engine.Options{Threads: 4}},
	{"pushdown, joins as written", engine.Options{Threads: 2, BatchRows: 3, DisabledPasses: []string{"order-joins"}}},
	{"pushdown, spilling", engine.Options{Threads: 2, BatchRows: 16, MemoryLimit: 1}},
	{"operator", engine.Options{Threads: 2, Filters: rf.Settings{Mode: rf.Operator}}},
	{"operator, rate 0.01", engine.Options{Threads: 1, Filters: rf.Settings{Mode: rf.Operator, FPR: 0.01}}},
	{"rate 0.5", engine.Options{Threads: 1, Filters: rf.Settings{FPR: 0.5}}},
	{"rate 0.0001", engine.Options{Threads: 3, Filters: rf.Settings{FPR: 0.0001}}},
	{"8 bytes, spilling", engine.Options{Threads: 1, MemoryLimit: 1, Filters: rf.Settings{Size: 8}}},
}

// result is a writer.Output that keeps the rows.
type result struct {
	mu     sync.Mutex
	types  []vec.Type
	rows   [][]vec.Value
	report *explain.Report
}

func (r *result) Open(_ *exec.Context, _ []string, types []vec.Type, _ func() error) (exec.Sink, error) {
	r.types, r.rows = types, nil
	return r, nil
}

func (r *result) NewStream(*exec.Worker) exec.Stream { return r }
func (r *result) Finish() error                      { return nil }
func (r *result) Close()                             {}

func (r *result) Push(b *vec.Batch) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range b.N {
		row := make([]vec.Value, len(b.Cols))
		for j, col := range b.Cols {
			row[j] = col.Value(i).Owned()
		}
		r.rows = append(r.rows, row)
	}
	return nil
}

// String returns the rows sorted, spelled as parseTable reads them.
func (r *result) String() string {
	var lines []string
	for _, row := range r.rows {
		var fields []string
		for _, value := range row {
			fields = append(fields, spell(value))
		}
		lines = append(lines, strings.Join(fields, " "))
	}
	slices.Sort(lines)
	return strings.Join(lines, ", ")
}

const null = "_"

func spell(v vec.Value) string {
	if v.Null {
		return null
	}
	return v.String()
}

// folder is a temporary folder, and a session that reads its files.
type folder struct {
	dir     string
	session *engine.Session
}

func newFolder(t *testing.T) folder {
	f := folder{t.TempDir(), engine.NewSession(engine.Options{})}
	t.Cleanup(f.session.Close)
	return f
}

func parse(t *testing.T, text string) sql.Statement {
	t.Helper()
	statements, err := sql.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return statements[0]
}

func (f folder) run(t *testing.T, options engine.Options, statement sql.Statement) (out *result, err error) {
	options.Dir, options.TempDir, options.Analyze = f.dir, f.dir, true
	f.session.Options, out = options, new(result)
	out.report, err = f.session.Run(t.Context(), statement, out)
	return out, err
}

// query returns the result of SQL that must not fail.
func (f folder) query(t *testing.T, options engine.Options, text string) *result {
	t.Helper()
	out, err := f.run(t, options, parse(t, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return out
}

func (f folder) view(t *testing.T, name string, columns []string, source string) {
	t.Helper()
	f.query(t, engine.Options{}, fmt.Sprintf("create view %s as select %s from %s", name, strings.Join(columns, ", "), source))
}

func (r *result) plan() string {
	var tree strings.Builder
	if r.report != nil {
		_ = explain.Text(&tree, r.report) // to memory
	}
	return tree.String()
}

// effects counts what filters did, by name.
type effects map[string]int64

func (e effects) add(report *explain.Report) {
	e["spilled bytes"] += report.SpilledBytes
	for _, f := range report.Filters {
		for _, target := range f.Targets {
			e["rows"] += target.RowsRemoved
			e["rows by "+f.Kind] += target.RowsRemoved
			e["rows in mode "+report.Mode] += target.RowsRemoved
			e["pages"] += target.Pages
			e["row groups"] += target.RowGroups
			e["files"] += target.Files
		}
	}
}

func (e effects) require(t *testing.T, names ...string) {
	t.Helper()
	for _, name := range names {
		if e[name] == 0 {
			t.Errorf("no %s were counted: %v", name, e)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// table is rows to write to a file.
type table struct {
	name    string
	columns []string
	types   []vec.Type
	rows    [][]vec.Value
}

// parseTable reads "name(column TYPE, ...): value value, value value", in which _ is NULL.
func parseTable(t *testing.T, text string) *table {
	head, rows, _ := strings.Cut(text, "):")
	name, columns, _ := strings.Cut(head, "(")
	tab := &table{name: name}
	for column := range strings.SplitSeq(columns, ", ") {
		name, kind, _ := strings.Cut(column, " ")
		tab.columns, tab.types = append(tab.columns, name), append(tab.types, parseType(t, kind))
	}
	for row := range strings.SplitSeq(rows, ",") {
		if fields := strings.Fields(row); len(fields) > 0 {
			tab.add(t, fields...)
		}
	}
	return tab
}

func parseType(t *testing.T, name string) vec.Type {
	var precision, scale int
	if _, err := fmt.Sscanf(name, "decimal(%d,%d)", &precision, &scale); err == nil {
		return vec.DecimalType(precision, scale)
	}
	kind, err := vec.TypeNamed(name)
	must(t, err)
	return kind
}

func parseValue(t *testing.T, text string, kind vec.Type) vec.Value {
	if text == null {
		return vec.NullValue(kind)
	}
	value, ok := vec.Parse(text, kind)
	if !ok {
		t.Fatalf("%q is no %s", text, kind)
	}
	return value
}

func (tab *table) add(t *testing.T, fields ...string) {
	var row []vec.Value
	for i, field := range fields {
		row = append(row, parseValue(t, field, tab.types[i]))
	}
	tab.rows = append(tab.rows, row)
}
