package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"rfq/exec"
	"rfq/expr"
	"rfq/plan"
	"rfq/reader"
	"rfq/sql"
	"rfq/vec"
)

// schema is a format of which only the columns exist.
type schema struct {
	reader.Format
	columns []reader.Column
}

func (s schema) Columns() []reader.Column { return s.columns }

func testEnv(notes *[]string) *Env {
	number, text, money, date := vec.BigInt.Type(), vec.Varchar.Type(), vec.DecimalType(18, 2), vec.Date.Type()
	tables := map[string][]reader.Column{
		"t":    {{Name: "a", Type: number}, {Name: "B", Type: number}, {Name: "name", Type: text}},
		"u":    {{Name: "a", Type: number}, {Name: "d", Type: number}},
		"wide": wideTable(),
		// As in the SQL corpus.
		"l":    {{Name: "k", Type: number}, {Name: "v", Type: text}},
		"r":    {{Name: "k", Type: number}, {Name: "w", Type: text}},
		"dept": {{Name: "dept", Type: number}, {Name: "title", Type: text}, {Name: "city", Type: text}},
		"emp": {
			{Name: "id", Type: number}, {Name: "name", Type: text}, {Name: "dept", Type: number},
			{Name: "boss", Type: number}, {Name: "pay", Type: money}, {Name: "hired", Type: date},
		},
		"sale": {
			{Name: "id", Type: number}, {Name: "emp", Type: number}, {Name: "day", Type: date},
			{Name: "qty", Type: number}, {Name: "price", Type: money}, {Name: "region", Type: text},
		},
		"odd": {
			{Name: "zip", Type: text, TextBecause: `"02134" in odd.csv, line 7`},
			{Name: "day", Type: text, TextBecause: "ambiguous; set dateformat", Ambiguous: true},
			{Name: "id", Type: number, RepeatedIn: "odd.csv"}, {Name: "id_1", Type: number},
			{Name: "blank"}, {Name: "s", Type: text}, {Name: "s.x", Type: number, Hidden: true},
		},
	}
	return &Env{
		Open: func(ref Reference) (*reader.Table, error) {
			if ref.Name == "" {
				return nil, &exec.FileError{Path: ref.Paths[0], Err: errors.New("missing")}
			}
			if tables[ref.Name] == nil {
				return nil, &UnknownTableError{Dir: ".", Known: []string{"odd", "t", "u"}}
			}
			return &reader.Table{Name: ref.Name, Format: schema{columns: tables[ref.Name]}}, nil
		},
		Params: map[string]string{"n": "5"},
		Note:   func(text string) { *notes = append(*notes, text) },
	}
}

func bindText(t testing.TB, text string, env *Env) (*plan.Query, error) {
	t.Helper()
	statements, err := sql.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	env.Views = map[string]*sql.CreateView{}
	last := len(statements) - 1
	for _, statement := range statements[:last] {
		view := statement.(*sql.CreateView)
		env.Views[view.Name.Name] = view
	}
	return Query(statements[last].(*sql.Query), env)
}

// shape prints the nodes other than projections, and the fields of scans.
func shape(n plan.Node) string {
	var inputs []string
	for _, input := range n.Inputs() {
		inputs = append(inputs, shape(*input))
	}
	name := strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", n), "*plan."))
	switch n := n.(type) {
	case *plan.Project:
		return inputs[0]
	case *plan.Scan:
		return fmt.Sprint(n.Table.Name, n.Fields)
	case *plan.Join:
		if name = n.Kind.String(); n.Dependent {
			name = "dependent " + name
		}
	}
	if inputs == nil {
		return name
	}
	return name + "(" + strings.Join(inputs, ", ") + ")"
}

// checkColumns fails if a node uses a column that neither its inputs nor a dependent join supply.
func checkColumns(t *testing.T, q *plan.Query, n plan.Node, outer []expr.ColumnID) {
	t.Helper()
	available := slices.Clone(outer)
	for i, input := range n.Inputs() {
		if join, ok := n.(*plan.Join); ok && i == 1 && join.Dependent {
			outer = available
		}
		checkColumns(t, q, *input, outer)
		available = slices.Concat(available, (*input).Outputs())
	}
	for _, id := range expr.Columns(plan.Uses(n)...) {
		if !slices.Contains(available, id) {
			t.Errorf("%s uses %s, which it lacks", shape(n), q.Columns[id].Name)
		}
	}
}

func TestPlans(t *testing.T) {
	for text, want := range map[string]string{
		"select count(*) from t":                                                        "aggregate(t[])",
		"select name from t where a = $n":                                               "filter(t[0 2])",
		"select a from t where b in (select d from u order by 1)":                       "filter(mark(t[1 0], u[1]))",
		"select (select d from u order by 1 limit 1)":                                   "single(values, limit(sort(u[1])))",
		"select exists (select 1 from u where d = b) from t":                            "dependent mark(t[1], filter(u[1]))",
		"select a > all (select d from u) from t":                                       "single(t[0], aggregate(u[1]))",
		"select a, (select d from u where u.a = t.a) from t group by a":                 "dependent single(aggregate(t[0]), filter(u[0 1]))",
		"select sum((select d from u where u.a = t.a)) from t":                          "aggregate(dependent single(t[0], filter(u[0 1])))",
		"select (select sum(b) + d from u) from t":                                      "dependent single(aggregate(t[1]), u[1])",
		"select (select b) as k, count(*) from t group by k having k > 1":               "filter(aggregate(dependent single(t[1], values)))",
		"select 1 from t left join u on d = (select b)":                                 "left(dependent single(t[1], values), u[1])",
		"select 1 from t right join u on exists (select d + b)":                         "dependent left(u[1], filter(dependent mark(t[1], values)))",
		"select 1 from t, (select b) x, (select 2) y":                                   "inner(dependent inner(t[1], values), values)",
		"select rank() over (order by a), sum(b) over (order by a) from t":              "window(t[0 1])",
		"select distinct a from t order by -a":                                          "sort(aggregate(t[0]))",
		"select distinct a from t order by b":                                           "sort(filter(window(t[0 1])))",
		"select 1 union all (select 2 union all select 3)":                              "union(values, values, values)",
		"select a from t except all select a from u":                                    "anti(window(t[0]), window(u[0]))",
		"with c as (from u) select 1 from c, c c2":                                      "inner(sharedscan, sharedscan)",
		"select (with c as (select b) select 1 from c, c c2) from t":                    "dependent single(t[1], inner(values, values))",
		"with recursive r(n) as (select 1 union all select 2) select (select 1) from r": "single(sharedscan, values)",
		"select 1 from t, range(b)":                                                     "dependent inner(t[1], recursive(filter(values), filter(sharedscan)))",
		"select s.x from (select s from odd)":                                           "odd[5 6]",
	} {
		q, err := bindText(t, text, testEnv(new([]string)))
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		if got := shape(q.Root); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
		for _, root := range q.Roots() {
			checkColumns(t, q, *root, nil)
		}
	}
}

func TestNames(t *testing.T) {
	for text, want := range map[string]string{
		"select A, t.b, a + 1, count(*), sum(distinct b) from t group by all": "a|B|(a + 1)|count_star()|sum(DISTINCT b)",
		"from t, u":                    "a|B|name|a_1|d",
		"from u full join t using (a)": "a|d|B|name",
		"select * exclude (t.a) from t join u using (a)":      "B|name|a|d",
		"select * exclude (name) replace (a + 1 as a) from t": "a|B",
		"select s.*, s.x as y from odd":                       "x|y",
		"from u union by name from t":                         "a|d|B|name",
		"from (values (1, 2)) v(x)":                           "x|col1",
	} {
		q, err := bindText(t, text, testEnv(new([]string)))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := strings.Join(q.Names, "|"); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

// In each query, ^ marks where the error points.
func TestErrors(t *testing.T) {
	for marked, want := range map[string]string{
		"select ^naem from t":                                    `did you mean "name"`,
		"select 1 from ^od":                                      `did you mean "odd"`,
		"select ^summ(a) from t":                                 `did you mean "sum"`,
		"select ^a from t, u":                                    "write t.a or u.a",
		"select a, 1 + ^b from t group by a":                     `"b" must be in GROUP BY`,
		"select (select ^t.b) from t group by a":                 `"t.b" must be in GROUP BY`,
		"select 1 from t where ^sum(a) > 1":                      "use HAVING",
		"select ^id from (from odd)":                             "odd.csv",
		"with c as (select zip z from odd) select z ^+ 1 from c": `"02134" in odd.csv, line 7`,
		"select day ^> date '2031-01-01' from odd":               "ambiguous",
		"select day ^> '2031-01-01' from odd":                    "ambiguous",
		"select day^::date from odd":                             "ambiguous",
		"select ^sum('b') from t":                                `write "B"`,
		"select 1 from t where not ^might_contain('f', a)":       "only be a condition of WHERE",
		"create view v as select nope; from ^v":                  `in view "v": unknown column "nope"`,
		"create view v as from v; from ^v":                       "refers to itself",
	} {
		_, err := bindText(t, strings.Replace(marked, "^", "", 1), testEnv(new([]string)))
		fault, ok := errors.AsType[*sql.Error](err)
		if !ok || !strings.Contains(fault.Msg, want) || fault.Pos != strings.Index(marked, "^") {
			t.Errorf("%s\n got %#v\nwant %s", marked, err, want)
		}
	}
}

func TestNotes(t *testing.T) {
	for text, want := range map[string]string{
		"select 1 from odd, t where zip = a":  "0042 is not 42",
		"select max(zip) from odd":            "line 7",
		"select zip from odd order by 1":      "line 7",
		"select 1 from t where 'name' = 'x'":  `write "name"`,
		"select 1 from odd where zip = 02134": "",
		"select 'name' as kind from t":        "",
	} {
		var notes []string
		_, err := bindText(t, text, testEnv(&notes))
		if got := strings.Join(notes, "\n"); err != nil || !strings.Contains(got, want) || len(notes) != min(len(want), 1) {
			t.Errorf("%s\n got %q, %v\nwant %q", text, got, err, want)
		}
	}
}

func TestGuessedTypesAreConfirmed(t *testing.T) {
	for text, want := range map[string]error{
		"select day::date from odd":              reader.ErrRetyped,
		"select blank + 1 from (from odd)":       reader.ErrRetyped,
		"select blank from odd union select 1":   reader.ErrRetyped,
		"select blank, day, zip || 'x' from odd": nil,
	} {
		env := testEnv(new([]string))
		env.Confirm = func(*reader.Table, []int) error { return reader.ErrRetyped }
		if _, err := bindText(t, text, env); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", text, err, want)
		}
	}
}

func TestFileErrorsPassThrough(t *testing.T) {
	_, err := bindText(t, "create view v as from 'gone.csv'; from v", testEnv(new([]string)))
	if _, ok := errors.AsType[*exec.FileError](err); !ok {
		t.Errorf("got %#v", err)
	}
}
