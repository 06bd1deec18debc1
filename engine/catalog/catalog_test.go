package catalog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rfq/exec"
	"rfq/plan/bind"
	"rfq/reader"
	"rfq/vec"
)

// start makes one-row CSV files in a new working directory.
func start(t *testing.T, c *Catalog, paths ...string) *Statement {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, path := range paths {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte("a,b\n1,2\n"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	t.Cleanup(c.Close)
	return c.Statement(&exec.Context{Context: t.Context(), Threads: 2, BatchRows: exec.DefaultBatchRows, Memory: &exec.Budget{Limit: 1 << 30}, TempDir: t.TempDir()})
}

func path(paths ...string) bind.Reference { return bind.Reference{Paths: paths} }
func name(name string) bind.Reference     { return bind.Reference{Name: name} }

func TestFindingFiles(t *testing.T) {
	s := start(t, &Catalog{Dir: "db", Tables: map[string]string{"Given": "logs/*.csv"}},
		"db/orders.csv", "db/Items.CSV", "db/both.csv", "db/both.tsv", "db/parts/p.csv", "a[1].csv", "a1.csv", "b [2]/данные.csv",
		"logs/1.csv", "logs/_2.csv", "logs/.1.csv.crc", "logs/_SUCCESS", "logs/_temporary/9.csv", "logs/old/3.csv", "logs/README.md",
		"mixed/a.csv", "mixed/b.parquet", "bare/000000_0", "home/h.csv", "data.json", "delta/_delta_log/0.json", "db/lake/_delta_log/0.json")
	t.Setenv("HOME", "home")
	t.Setenv("USERPROFILE", "home")
	for _, c := range []struct {
		ref  bind.Reference
		want string // the files, or part of the error
	}{
		{name("orders"), "db/orders.csv"},
		{name("orders.csv"), "db/orders.csv"},
		{name("items"), "db/Items.CSV"},
		{name("parts"), "db/parts/p.csv"},
		{name("given"), "logs/1.csv logs/_2.csv"},
		{name("both"), "error: could be"},
		{name("absent"), "error: no such table"},
		{path("orders.csv"), "db/orders.csv"},
		{path("a[1].csv"), "a[1].csv"},
		{path("a[0-9].csv"), "a1.csv"},
		{path("b [2]/*.csv"), "b [2]/данные.csv"},
		{path("logs/**/*.csv"), "logs/1.csv logs/_2.csv logs/old/3.csv"},
		{path("logs"), "logs/1.csv logs/_2.csv logs/old/3.csv"},
		{path("l*/_temporary/*"), "logs/_temporary/9.csv"},
		{path("bare/"), "bare/000000_0"},
		{path("~/h.csv"), "home/h.csv"},
		{path("logs/1.csv", "a1.csv"), "logs/1.csv a1.csv"},
		{path("mixed"), "error: one format"},
		{path("data.json"), "error: .json files are not supported"},
		{path("delta"), "error: Delta Lake"},
		{path("lake"), "error: Delta Lake"},
	} {
		table, err := s.Open(c.ref)
		if part, fails := strings.CutPrefix(c.want, "error: "); fails || err != nil {
			if !fails || err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%v: got error %v, want %s", c.ref, err, c.want)
			}
			continue
		}
		var found []string
		for _, file := range table.Files {
			found = append(found, filepath.ToSlash(file.Path))
		}
		if got := strings.Join(found, " "); got != c.want {
			t.Errorf("%v: got %s, want %s", c.ref, got, c.want)
		}
	}
	for _, missing := range []string{"gone.csv", "gone/*.csv", "gone[.csv"} {
		_, err := s.Open(path(missing))
		if fault, ok := errors.AsType[*exec.FileError](err); !ok || fault.Path != missing {
			t.Errorf("%s: got %#v", missing, err)
		}
	}
}

func TestPartitions(t *testing.T) {
	for values, want := range map[string]string{
		"-1 2":                                 "BIGINT [-1 2]",
		"1.5 2":                                "DECIMAL(18,1) [1.5 2.0]",
		"1.1 1.10":                             "VARCHAR [1.1 1.10]",
		"1.50 2.25":                            "DECIMAL(18,2) [1.50 2.25]",
		"1/k=2 1/k=__HIVE_DEFAULT_PARTITION__": "BIGINT [2 NULL]",
		"01 10":                                "VARCHAR [01 10]",
		"2031-01-02 NULL":                      "DATE [2031-01-02 NULL]",
		"2031-01-02%2003%3A04%3A05":            "TIMESTAMP [2031-01-02 03:04:05]",
		"1 __HIVE_DEFAULT_PARTITION__":         "BIGINT [1 NULL]",
		"50% a%2Fb+c":                          "VARCHAR [50% a/b+c]",
		"F T":                                  "VARCHAR [F T]",
	} {
		var paths []string
		for value := range strings.FieldsSeq(values) {
			paths = append(paths, "t/a=0/k="+value+"/0.csv")
		}
		table, err := start(t, &Catalog{}, paths...).Open(name("t"))
		if err != nil {
			t.Fatal(err)
		}
		k := table.FromPath[1]
		if got := fmt.Sprint(k.Type, " ", k.Values); got != want || k.Name != "k" || len(table.FromPath) != 2 {
			t.Errorf("%s: got %s, want %s", values, got, want)
		}
	}
}

func TestOptions(t *testing.T) {
	one := func(v vec.Value) reader.Option { return reader.Option{Values: []vec.Value{v}} }
	s := start(t, &Catalog{CSVOptions: map[string]reader.Option{"delim": one(vec.TextValue(";"))}}, "k=1/x.csv")
	for want, options := range map[string]map[string]reader.Option{
		"a,b k":          nil,
		"a b k":          {"delim": one(vec.TextValue(","))},
		"a,b filename k": {"filename": one(vec.BoolValue(true))},
		"a,b source":     {"filename": one(vec.TextValue("source")), "hive_partitioning": one(vec.IntValue(0))},
	} {
		table, err := s.Open(bind.Reference{Paths: []string{"k=1/x.csv"}, Format: bind.CSV, Options: options})
		if err != nil {
			t.Fatal(err)
		}
		var shown []string
		for _, c := range table.Columns() {
			if !c.Hidden {
				shown = append(shown, c.Name)
			}
		}
		if got := strings.Join(shown, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStandardInputOutlivesItsStatement(t *testing.T) {
	c := &Catalog{Stdin: strings.NewReader("PARENT,b\n1,2\n")}
	s := start(t, c)
	var tables []*reader.Table
	for _, statement := range []*Statement{s, s, c.Statement(s.ctx)} {
		table, err := statement.Open(path("-"))
		if err != nil || table.Columns()[0].Name != "PARENT" {
			t.Fatal(table, err)
		}
		tables = append(tables, table)
	}
	if tables[0] != tables[1] || tables[1] == tables[2] {
		t.Error("want one table per statement")
	}
}

func TestHeaderLikeParquetsMagicIsCSV(t *testing.T) {
	for _, text := range []string{"PAR1;PAR2\n1;2\n", "PAR1\tb\n1\t2\n", "PAR10,b\n1,2\n", "PARE_ID,b\n1,2\n", "PAR1\n1\n"} {
		table, err := start(t, &Catalog{Stdin: strings.NewReader(text)}).Open(path("-"))
		if err != nil || table.Format.Name() != "CSV" {
			t.Errorf("%q: %v", text, err)
		}
	}
}
