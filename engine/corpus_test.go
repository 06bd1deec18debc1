// The SQL corpus is the files testdata/sql/*.test. Each case runs under every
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
// copies. Paths start from that folder too, and $TMP is an empty folder for COPY.
// The sections after the SQL are:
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
	"slices"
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

func corpusSettings() []corpusSetting {
	settings := []corpusSetting{
		{"default", Options{Threads: 2}},
		{"filters off, one thread", Options{Threads: 1, Filters: rf.Settings{Mode: rf.Off}}},
		{"filter operator, analyzed", Options{Threads: 2, Filters: rf.Settings{Mode: rf.Operator}, Analyze: true}},
		{"forced Bloom", Options{Threads: 1, Filters: rf.Settings{FPR: 0.2}}},
		{"batches of one", Options{Threads: 1, BatchRows: 1}},
		{"batches of three, many threads", Options{Threads: 5, BatchRows: 3}},
		{"forced spill", Options{Threads: 2, BatchRows: 4, MemoryLimit: 1}},
		{"no optional pass", Options{Threads: 1, DisabledPasses: optimize.OptionalPasses()}},
	}
	for _, pass := range optimize.OptionalPasses() {
		settings = append(settings, corpusSetting{"no " + pass, Options{Threads: 1, DisabledPasses: []string{pass}}})
	}
	return settings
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
	paths, err := filepath.Glob(corpusDir + "/*.test")
	if len(paths) == 0 {
		t.Fatal("the corpus has no files", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".test"), func(t *testing.T) {
			t.Parallel()
			test(t, path, readCorpusFile(t, path))
		})
	}
}

func TestCorpus(t *testing.T) {
	settings := corpusSettings()
	eachCorpusFile(t, func(t *testing.T, path string, cases []*corpusCase) {
		temp := t.TempDir()
		for _, c := range cases {
			for i, setting := range settings {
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
		target := filepath.Join(temp, "out.csv")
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
				if _, named := errors.AsType[*exec.FileError](got.err); !named || !errors.Is(got.err, errFull) {
					t.Errorf("%swant the fault, with a path; got %v", where, got.err)
				}
				if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
					t.Fatalf("%sleft behind: %v %v", where, left, err)
				}
			}
		}
	})
}

// corpusOutcome is what came of running a case.
type corpusOutcome struct {
	sql         string
	rows, notes []string
	ordered     bool
	err         error
}

// comparable returns rows in the order in which they are compared.
func (o corpusOutcome) comparable(rows []string) []string {
	if o.ordered || len(rows) == 0 {
		return rows
	}
	return append(rows[:1:1], slices.Sorted(slices.Values(rows[1:]))...)
}

// errorPlace returns the SQL from where the error points, if it has a position.
func (o corpusOutcome) errorPlace() (rest string, ok bool) {
	fault, ok := errors.AsType[*sql.Error](o.err)
	if !ok {
		return "", false
	}
	return o.sql[fault.Pos:], true
}

// mismatch says how got differs from what the case expects, or returns "".
func (c *corpusCase) mismatch(got corpusOutcome) string {
	if _, crashed := errors.AsType[*exec.InternalError](got.err); crashed || got.err != nil && c.failure == nil {
		return "failed: " + got.err.Error()
	}
	if got.err == nil && (c.failure != nil || !slices.Equal(got.comparable(got.rows), got.comparable(c.rows))) {
		return fmt.Sprintf("got:\n%s\nwant:\n%s", strings.Join(got.comparable(got.rows), "\n"), strings.Join(slices.Concat(c.rows, c.failure), "\n"))
	}
	for _, part := range c.failure {
		if want, isPlace := strings.CutPrefix(part, "^"); isPlace {
			if rest, ok := got.errorPlace(); !ok || !strings.HasPrefix(rest, want) || want == "" && rest != "" {
				return fmt.Sprintf("the error points at %q, not %q", rest, want)
			}
		} else if !strings.Contains(got.err.Error(), part) {
			return fmt.Sprintf("the error %q lacks %q", got.err, part)
		}
	}
	if !slices.EqualFunc(got.notes, c.notes, strings.Contains) {
		return fmt.Sprintf("got the notes %q, want %q", got.notes, c.notes)
	}
	return ""
}

// expect makes got what the case expects.
func (c *corpusCase) expect(got corpusOutcome) {
	c.rows, c.failure, c.notes = got.comparable(got.rows), nil, got.notes
	if got.err != nil {
		c.rows, c.failure = nil, []string{got.err.Error()}
	}
	if rest, ok := got.errorPlace(); ok {
		line, _, _ := strings.Cut(rest, "\n")
		word, _, _ := strings.Cut(line, " ")
		c.failure = append(c.failure, "^"+word)
	}
}
