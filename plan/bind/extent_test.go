package bind

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rfq/exec"
	"rfq/reader"
	"rfq/sql"
	"rfq/vec"
)

// numbered joins n copies of a pattern, in which # is the copy's number and @ the next.
func numbered(pattern, separator string, n int) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(pattern)
	}
	return strings.Join(copies, separator)
}

func nested(before, inner, after string, depth int) string {
	return strings.Repeat(before, depth) + inner + strings.Repeat(after, depth)
}

func TestQueriesThatExpandTooFarAreRefused(t *testing.T) {
	const large, deep = "over 1000000 parts", "over 10000 levels"
	for name, c := range map[string]struct{ text, want string }{
		"nullif":  {"select " + nested("nullif(", "a", ", 1)", 60) + " from t", large},
		"between": {"select " + nested("(", "a", " between 0 and 1)", 60) + " from t", large},
		"case":    {"select " + nested("case ", "a", " when 1 then 2 when 2 then 1 end", 60) + " from t", large},
		"in":      {"select a = 1" + strings.Repeat(" in (a = b, a < b)", 60) + " from t", large},
		"rows":    {"select " + nested("((", "a = 1", ", 1) < (true, b))", 30) + " from t", large},
		"aliases": {"select a as x0, " + numbered("x# + x# as x@", ", ", 60) + " from t", large},
		"views":   {"create view v0 as from wide;" + numbered("create view v@ as select 1 from v#, v# b;", "", 60) + "from v60", large},
		"sets":    {"select 1 from wide group by " + numbered("c#", ", ", wideColumns) + ", cube (" + numbered("c#", ", ", 12) + ")", large},
		"signs":   {"select " + nested(strings.Repeat("- ", 4000)+"(", "a", ")", 3) + " as x from t", deep},
		"chain":   {"create view v0 as from t;" + numbered("create view v@ as from v#;", "", maxDepth) + fmt.Sprint("from v", maxDepth), deep},
	} {
		if _, err := bindText(t, c.text, testEnv(new([]string))); err == nil || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 300 {
			t.Errorf("%s: got %.300v, want %s", name, err, c.want)
		}
	}
}

const wideColumns = 2000

func wideTable() (columns []reader.Column) {
	for i := range wideColumns {
		columns = append(columns, reader.Column{Name: fmt.Sprint("c", i), Type: vec.BigInt.Type()})
	}
	return columns
}

// wideQueries each have n columns in their result.
func wideQueries(n int) map[string]string {
	list, some := numbered("C#", ", ", n), "(select "+numbered("c#", ", ", n)+" from wide)"
	return map[string]string{
		"list":       "select " + numbered("c# + 1 as x#", ", ", n) + " from wide order by " + numbered("x#", ", ", n),
		"aggregates": "select " + numbered("sum(c#)", ", ", n) + " from wide",
		"group":      "select " + list + " from wide group by " + list,
		"group all":  "from " + some + " group by all",
		"distinct":   "select distinct * from " + some + " order by all",
		"windows":    "select " + numbered("lag(c#) over (order by c0)", ", ", n) + " from wide",
		"natural":    "from " + some + " a natural full join " + some + " b",
		"by name":    some + " union by name " + some + " order by " + list,
		"replace":    "select * replace (" + numbered("-c# as c#", ", ", n) + ") from " + some,
		"exclude":    "select * exclude (" + numbered("a.c#", ", ", n) + ") from " + some + " a, " + some + " b",
	}
}

func TestWideQueries(t *testing.T) {
	const n = 200
	for name, text := range wideQueries(n) {
		q, err := bindText(t, text, testEnv(new([]string)))
		if err != nil || len(q.Names) != n {
			t.Fatalf("%s: %v", name, err)
		}
		checkColumns(t, q, q.Root, nil)
	}
}

// Ten times the columns should take ten times as long.
func BenchmarkWideQueries(b *testing.B) {
	for _, n := range []int{wideColumns / 10, wideColumns} {
		for name, text := range wideQueries(n) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				env := testEnv(new([]string))
				for b.Loop() {
					if _, err := bindText(b, text, env); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func TestNamesMatchAlikeOnceIndexed(t *testing.T) {
	names := []string{"K", "k", "\u212a", "σ", "ς", "Σ", "ß", "ẞ", "i", "I", "İ", "ı"}
	list := byName[string]{list: names, nameOf: func(name string) string { return name }}
	for _, name := range names {
		list.searches = 0
		scanned := fmt.Sprint(list.named(name))
		list.searches = 1000
		if got := fmt.Sprint(list.named(name)); got != scanned {
			t.Errorf("%s: the index has %s, and a scan finds %s", name, got, scanned)
		}
	}
}

// FuzzQuery starts from the SQL corpus. Any text must give a plan in which every
// column has a source, or an error that points into the text.
func FuzzQuery(f *testing.F) {
	paths, _ := filepath.Glob("../../testdata/sql/*.cases")
	caseText := regexp.MustCompile(`(?m)\n\n(?:[#@].*\n)*((?:.+\n)+?)----`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, match := range caseText.FindAllSubmatch(text, -1) {
			f.Add(string(match[1]))
		}
	}
	env := testEnv(new([]string))
	env.Note = nil
	f.Fuzz(func(t *testing.T, text string) {
		env.Views = map[string]*sql.CreateView{}
		statements, err := sql.Parse(text)
		for i := 0; i < len(statements) && err == nil; i++ {
			switch statement := statements[i].(type) {
			case *sql.CreateView:
				env.Views[strings.ToLower(statement.Name.Name)] = statement
			case *sql.Query:
				q, bindErr := Query(statement, env)
				if err = bindErr; err == nil {
					for _, root := range q.Roots() {
						checkColumns(t, q, *root, nil)
					}
				}
			}
		}
		_, missingFile := errors.AsType[*exec.FileError](err)
		if fault, ok := errors.AsType[*sql.Error](err); err != nil && !missingFile && (!ok || fault.Pos < 0 || fault.Pos > len(text)) {
			t.Errorf("the error has no place in the text: %#v", err)
		}
	})
}
