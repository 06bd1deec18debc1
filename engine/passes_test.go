package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/writer"
)

// salesFolder has tables that are large enough for the passes that go by size.
func salesFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name, header string, rows int, row func(i int) string) {
		lines := []string{header}
		for i := range rows {
			lines = append(lines, row(i))
		}
		if err := os.WriteFile(filepath.Join(dir, name+".csv"), []byte(strings.Join(lines, "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("sales", "id,customer,shop,amount,zero", 100_000, func(i int) string {
		return fmt.Sprintf("%d,%d,%d,%s,%s0.0e+0", i, i%50, i%7, []string{"", "3", "-8", "11"}[i/3%4], "-"[:i/50%2])
	})
	write("customers", "customer,name", 31_000, func(i int) string { return fmt.Sprintf("%d,name %d", i, i/2) })
	write("shops", "shop,town", 7, func(i int) string { return fmt.Sprintf("%d,%s", i, []string{"", "Åre", "Bath"}[i%3]) })
	return dir
}

func parsed(t *testing.T, query string) *sql.Query {
	t.Helper()
	statements, err := sql.Parse(query)
	if err != nil {
		t.Fatal(err)
	}
	return statements[0].(*sql.Query)
}

// planned returns the optimized plan, and its nodes of one type with inputs first.
func planned[Node plan.Node](t *testing.T, options Options, query string) (q *plan.Query, nodes []Node) {
	t.Helper()
	session := NewSession(options)
	defer session.Close()
	st := session.start(context.Background())
	q, _, err := st.bind(parsed(t, query))
	if err == nil {
		_, err = st.optimize(q)
	}
	if err != nil {
		t.Fatal(err)
	}
	plan.Walk(q.Root, func(n plan.Node) {
		if n, ok := n.(Node); ok {
			nodes = append(nodes, n)
		}
	})
	return q, nodes
}

// sortedLines returns a query's rows as CSV, and the notes on its filters.
func sortedLines(t *testing.T, options Options, query string) (lines, notes []string) {
	t.Helper()
	options.Analyze = true
	session := NewSession(options)
	defer session.Close()
	var out strings.Builder
	report, err := session.Run(context.Background(), parsed(t, query), writer.Stream(&out, "csv", writer.Options{NoHeader: true}))
	if err != nil {
		t.Fatal(err)
	}
	for _, filter := range report.Filters {
		notes = append(notes, filter.Notes...)
	}
	return slices.Sorted(strings.Lines(out.String())), notes
}

func TestGroupingPassesKeepResults(t *testing.T) {
	dir := salesFolder(t)
	fired := map[string]func([]*plan.Aggregate) bool{
		"aggregate-early":  func(groupings []*plan.Aggregate) bool { return len(groupings) == 2 },
		"number-text-keys": func(groupings []*plan.Aggregate) bool { return groupings[0].Numbered != nil },
		"case-to-filter":   func(groupings []*plan.Aggregate) bool { return groupings[0].Calls[0].Filter != nil },
	}
	const byCustomer, byShop = " from sales join customers using (customer) group by all", " from sales join shops using (shop) group by all"
	for _, c := range []struct {
		pass, query string
		fires       bool
	}{
		{"aggregate-early", "select name, count(*), count(amount), sum(amount), min(id), max(amount) filter (where shop = 9)" + byCustomer, true},
		{"aggregate-early", "select name, shop % 2, sum(amount)" + byCustomer, true},
		{"aggregate-early", "select name, zero::varchar, count(*)" + byCustomer, false},
		{"aggregate-early", "select name, random() < 2, count(*) from sales join customers using (customer) group by 1, 2", false},
		{"aggregate-early", "select name, date '2021-02-01' + span, count(*) from (select customer, case when shop = 1 then interval 1 month " +
			"else interval 30 day end as span from sales limit 100000) join customers using (customer) group by all", false},
		{"number-text-keys", "select town, id, sum(amount)" + byShop, true},
		{"number-text-keys", "select town, count(distinct id)" + byShop, true},
		{"number-text-keys", "select repeat('long text', nullif(shop, 2)), count(distinct id) from sales group by 1", true},
		{"number-text-keys", "select name, customer % 2, count(*) from (select name || '!' as name, customer from customers) group by all", false},
		{"case-to-filter", "select town, sum(case when amount > 0 then id end), count(distinct case when id > 9 then amount end), " +
			"avg(case when shop = 1 then amount end)" + byShop, true},
	} {
		if _, groupings := planned[*plan.Aggregate](t, Options{Dir: dir}, c.query); fired[c.pass](groupings) != c.fires {
			t.Errorf("%s: %s fired: got %v", c.query, c.pass, !c.fires)
		}
		got, _ := sortedLines(t, Options{Dir: dir}, c.query)
		if want, _ := sortedLines(t, Options{Dir: dir, DisabledPasses: []string{c.pass}}, c.query); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: %s changes the result", c.query, c.pass)
		}
	}
}

func TestLargestTableIsProbedWhateverTheWrittenOrder(t *testing.T) {
	options := Options{Dir: salesFolder(t)}
	for _, tables := range []string{"sales s, customers c, shops h", "shops h, customers c, sales s", "customers c, sales s, shops h"} {
		q, joins := planned[*plan.Join](t, options, "select id, name, town from "+tables+" where s.customer = c.customer and s.shop = h.shop")
		if len(joins) != 2 || len(plan.ProbeChain(joins[1])) != 2 || len(joins[0].Conditions) != 1 || len(joins[1].Conditions) != 1 {
			t.Fatalf("%s: not one pipeline through two joins on a key", tables)
		}
		if !slices.ContainsFunc(joins[0].Left.Outputs(), func(id expr.ColumnID) bool { return q.Columns[id].Name == "id" }) {
			t.Errorf("%s: sales is not the probe side", tables)
		}
	}
}

func TestFiltersOfALongChainReachABoundedNumberOfScans(t *testing.T) {
	var query strings.Builder
	query.WriteString("select count(*) from shops t0")
	for i := 1; i < 200; i++ {
		fmt.Fprintf(&query, " join shops t%d on t%d.shop = t%d.shop", i, i, i-1)
	}
	options := Options{Dir: salesFolder(t)}
	q, _ := planned[*plan.Join](t, options, query.String())
	for _, filter := range q.Filters {
		if len(filter.Targets) > 130 {
			t.Fatalf("a filter has %d targets", len(filter.Targets))
		}
	}
	if got, _ := sortedLines(t, options, query.String()); len(q.Filters) == 0 || !slices.Equal(got, []string{"7\n"}) {
		t.Errorf("got %q with %d filters", got, len(q.Filters))
	}
}

func TestFilterOnOneKeyOfSeveralSaysWhatCoversIt(t *testing.T) {
	const query = "select count(*) from customers a join (from customers where customer % 9 = 0) b using (customer, name)"
	if _, notes := sortedLines(t, Options{Dir: salesFolder(t)}, query); !slices.Contains(notes, "not built: the filter on all of the join's keys covers it") {
		t.Errorf("got the notes %q", notes)
	}
}
