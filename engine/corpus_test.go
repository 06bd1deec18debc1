// The SQL corpus is the files testdata/sql/*.cases. Each case runs under every
// one of the settings below, and must give the same outcome under all. Blank
// lines separate cases, and a case looks like this:
//
//	# Comments and options come first.
//	@param least=3000
//	select name, boss from emp where pay > $least
//	----
//	name,boss
//	Ada,NULL
//	Bo,1
//
// The SQL may be several statements; the rows are those of the last. Its tables
// are the files in testdata/sql/tables, which some settings swap for Parquet
// copies, unless the case has the option @csv. Paths start from that folder too,
// and $TMP is an empty folder for COPY. The sections after the SQL are:
//
//	----          the rows, as CSV. Their order counts only under ORDER BY.
//	---- ordered  the same, in an order that always counts
//	---- error    instead of rows: parts of the message, one a line. A line ^text
//	              says that the error points at text in the SQL.
//	---- notes    a part of each note, one a line. Without it there must be none.
//
// To add a case, write its SQL alone and run
//
//	go test ./engine -run TestCorpus/FILE -update
//
// which rewrites each outcome that does not match. Check the new ones against DuckDB.

package engine

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"rfq/exec"
	"rfq/plan/optimize"
	"rfq/rf"
	"rfq/sql"
	"rfq/writer"
)

var update = flag.Bool("update", false, "rewrite the expected outcomes that do not match")

const (
	corpusDir    = "../testdata/sql"
	corpusTables = corpusDir + "/tables"
)

// corpusSetting is one way to run the corpus.
type corpusSetting struct {
	name    string
	options Options
}

func corpusSettings(t *testing.T) []corpusSetting {
	parquet := parquetCopies(t)
	settings := []corpusSetting{
		{"default", Options{Threads: 2}},
		{"filters off, one thread", Options{Threads: 1, Filters: rf.Settings{Mode: rf.Off}}},
		{"filter operator, analyzed", Options{Threads: 2, Filters: rf.Settings{Mode: rf.Operator}, Analyze: true}},
		{"forced Bloom", Options{Threads: 1, Filters: rf.Settings{FPR: 0.2}}},
		{"batches of one", Options{Threads: 1, BatchRows: 1}},
		{"batches of three, many threads", Options{Threads: 5, BatchRows: 3}},
		{"forced spill", Options{Threads: 2, BatchRows: 4, MemoryLimit: 1}},
		{"Parquet", Options{Threads: 2, Tables: parquet}},
		{"Parquet, forced Bloom, batches of two", Options{Threads: 1, Tables: parquet, BatchRows: 2, Filters: rf.Settings{FPR: 0.01}}},
		{"no optional pass", Options{Threads: 1, DisabledPasses: optimize.OptionalPasses()}},
	}
	for _, pass := range optimize.OptionalPasses() {
		settings = append(settings, corpusSetting{"no " + pass, Options{Threads: 1, DisabledPasses: []string{pass}}})
	}
	return settings
}

// parquetCopies writes each of the corpus's tables as Parquet, and returns their paths by name.
func parquetCopies(t *testing.T) map[string]string {
	files, err := os.ReadDir(corpusTables)
	if err != nil {
		t.Fatal(err)
	}
	dir, paths := t.TempDir(), map[string]string{}
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".csv")
		paths[name] = filepath.Join(dir, name+".parquet")
		whole := corpusCase{sql: "from " + name}
		if got := whole.run(t, Options{}, writer.File(paths[name], writer.Options{})); got.err != nil {
			t.Fatal(got.err)
		}
	}
	return paths
}

// run runs the case's statements, of which the last writes to out.
func (c *corpusCase) run(t *testing.T, options Options, out writer.Output) (got corpusOutcome) {
	got.sql = c.sql
	if strings.Contains(c.sql, "$TMP") {
		got.sql = strings.ReplaceAll(c.sql, "$TMP", t.TempDir())
	}
	options.Dir, options.Params = corpusTables, c.params
	options.Note = func(note string) { got.notes = append(got.notes, note) }
	session := NewSession(options)
	defer session.Close()
	statements, err := sql.Parse(got.sql)
	for i := 0; i < len(statements) && err == nil; i++ {
		target := out
		if i < len(statements)-1 {
			target = writer.Stream(new(bytes.Buffer), "", writer.Options{})
		}
		query, isQuery := statements[i].(*sql.Query)
		got.ordered = c.ordered || !isQuery || query.OrderBy != nil
		_, err = session.Run(t.Context(), statements[i], target)
	}
	got.err = err
	return got
}

func (c *corpusCase) outcome(t *testing.T, options Options) corpusOutcome {
	var rows bytes.Buffer
	got := c.run(t, options, writer.Stream(&rows, "", writer.Options{Null: "NULL"}))
	if rows.Len() > 0 {
		got.rows = strings.Split(strings.TrimSuffix(rows.String(), "\n"), "\n")
	}
	return got
}

// eachCorpusFile runs a parallel subtest for each file.
func eachCorpusFile(t *testing.T, test func(t *testing.T, path string, cases []*corpusCase)) {
	paths, err := filepath.Glob(corpusDir + "/*.cases")
	if len(paths) == 0 {
		t.Fatal("the corpus has no files", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".cases"), func(t *testing.T) {
			t.Parallel()
			test(t, path, readCorpusFile(t, path))
		})
	}
}

func TestCorpus(t *testing.T) {
	settings := corpusSettings(t)
	eachCorpusFile(t, func(t *testing.T, path string, cases []*corpusCase) {
		temp := t.TempDir()
		for _, c := range cases {
			for i, setting := range settings {
				if c.csvOnly && setting.options.Tables != nil {
					continue
				}
				setting.options.TempDir = temp
				got := c.outcome(t, setting.options)
				if *update && i == 0 && c.mismatch(got) != "" {
					c.expect(got)
				}
				if problem := c.mismatch(got); problem != "" {
					t.Errorf("%s:%d, %s:\n%s\n%s", path, c.line, setting.name, c.sql, problem)
					break
				}
				if _, refused := errors.AsType[*sql.Error](got.err); refused {
					break // before any setting had a say
				}
			}
		}
		if *update {
			writeCorpusFile(t, path, cases)
		}
	})
}

// TestCorpusUnderWriteFaults fails each write of each case in turn, with
// spilling forced, until the case has no more writes.
func TestCorpusUnderWriteFaults(t *testing.T) {
	errFull := errors.New("the disk is full")
	eachCorpusFile(t, func(t *testing.T, path string, cases []*corpusCase) {
		temp := t.TempDir()
		target, spills := filepath.Join(temp, "out.csv"), 0
		for _, c := range cases {
			for step := int64(1); c.rows != nil; step++ {
				var writes atomic.Int64
				got := c.run(t, Options{Threads: 1, MemoryLimit: 1, TempDir: temp, WriteFault: func() error {
					if writes.Add(1) == step {
						return errFull
					}
					return nil
				}}, writer.File(target, writer.Options{}))
				where := fmt.Sprintf("%s:%d, fault at write %d:\n%s\n", path, c.line, step, c.sql)
				if writes.Load() < step {
					if err := errors.Join(got.err, os.Remove(target)); err != nil || step == 1 {
						t.Errorf("%swant a file and a write for it; got %v", where, err)
					}
					break
				}
				if fault, named := errors.AsType[*exec.FileError](got.err); !named || !errors.Is(got.err, errFull) {
					t.Errorf("%swant the fault, with a path; got %v", where, got.err)
				} else if fault.Path == temp {
					spills++
				}
				if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
					t.Fatalf("%sleft behind: %v %v", where, left, err)
				}
			}
		}
		if aboutSinks := regexp.MustCompile(`joins|grouping|ordering|windows`); aboutSinks.MatchString(path) && spills == 0 {
			t.Error("no write to a spill file was failed")
		}
	})
}
