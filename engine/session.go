// Package engine runs statements: it finds their files, has them bound and
// optimized, turns the plan into pipelines and wires the runtime filters between
// joins and scans. It never loops over rows.
//
// A plan is compiled from the top down, each node asking its inputs for just the
// columns that it needs, into flows: functions that run the node's pipelines in
// turn. A join reads its build side, publishes its filters, and only then starts
// its probe side, so no scan ever sees a filter that is still being filled.
package engine

import (
	"cmp"
	"context"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"rfq/engine/catalog"
	"rfq/exec"
	"rfq/explain"
	"rfq/expr"
	"rfq/plan/bind"
	"rfq/reader"
	"rfq/rf"
	"rfq/sql"
	"rfq/writer"
)

// Options are a session's settings. The zero Options are the defaults, with no memory limit.
type Options struct {
	Dir    string                   // where table names are looked up
	Tables map[string]string        // paths by table name
	CSV    map[string]reader.Option // for every CSV file
	Params map[string]string
	Stdin  io.Reader
	Stdout func(writer.Options) (writer.Output, error) // for COPY TO '-'

	Threads     int
	MemoryLimit int64
	TempDir     string
	Filters     rf.Settings
	Analyze     bool         // whether Run returns a report of every query
	Note        func(string) // is told of what the user should know, a line at a time
	// BeforeLargeQuery, if set, is called before each query but those on a few small files.
	BeforeLargeQuery func()

	// For tests and for looking into a plan.
	DisabledPasses []string
	BatchRows      int
	WriteFault     func() error
}

// Session runs statements one at a time, and keeps the views that they create.
type Session struct {
	Options Options // may change between statements

	catalog catalog.Catalog
	views   map[string]*sql.CreateView
	running atomic.Pointer[runner]
}

// NewSession returns a session with no views.
func NewSession(options Options) *Session {
	return &Session{Options: options, views: map[string]*sql.CreateView{}}
}

// Close deletes the session's temporary files.
func (s *Session) Close() { s.catalog.Close() }

// TableNames returns the views, and the files and folders that a query can name without quotes, sorted.
func (s *Session) TableNames() []string {
	names := (&catalog.Catalog{Dir: s.Options.Dir, Tables: s.Options.Tables}).Names()
	for _, view := range s.views {
		names = append(names, view.Name.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Progress returns how much of the running statement's input has been read. It is safe to call during Run.
func (s *Session) Progress() (fraction float64, known bool) {
	if r := s.running.Load(); r != nil {
		return r.progress()
	}
	return 0, false
}

// Run runs a statement and writes its rows to out. It returns a report if
// Options.Analyze is set, or in place of rows for an EXPLAIN.
func (s *Session) Run(ctx context.Context, statement sql.Statement, out writer.Output) (report *explain.Report, err error) {
	st := s.start(ctx)
	defer st.notes.tell(s.Options.Note)
	err = exec.Guard(func() error {
		report, err = st.run(statement, out)
		return err
	})
	return report, err
}

// statement is one statement being run.
type statement struct {
	*Session
	ctx    *exec.Context
	tables *catalog.Statement
	notes  notes
	// planOnly is set by EXPLAIN without ANALYZE.
	planOnly bool
}

func (s *Session) start(ctx context.Context) *statement {
	expr.BeginStatement()
	options, st := &s.Options, &statement{Session: s}
	st.ctx = &exec.Context{
		Context: ctx, Threads: cmp.Or(options.Threads, runtime.GOMAXPROCS(0)), BatchRows: cmp.Or(options.BatchRows, exec.DefaultBatchRows),
		Memory: &exec.Budget{Limit: cmp.Or(options.MemoryLimit, math.MaxInt64)}, TempDir: options.TempDir,
		Timed: options.Analyze, Note: st.notes.add, WriteFault: options.WriteFault,
	}
	s.catalog.Dir, s.catalog.Tables, s.catalog.CSVOptions, s.catalog.Stdin = options.Dir, options.Tables, options.CSV, options.Stdin
	st.tables = s.catalog.Statement(st.ctx)
	return st
}

func (st *statement) run(statement sql.Statement, out writer.Output) (*explain.Report, error) {
	switch statement := statement.(type) {
	case *sql.Query:
		return st.query(statement, out)
	case *sql.Explain:
		st.ctx.Timed, st.planOnly = true, !statement.Analyze
		return st.run(statement.Statement, writer.Stream(io.Discard, "", writer.Options{}))
	case *sql.Copy:
		file, err := st.copyTarget(statement)
		if err != nil {
			return nil, err
		}
		return st.query(statement.Query, file)
	case *sql.Describe:
		return nil, st.describe(statement.Query, out)
	case *sql.CreateView:
		return nil, st.createView(statement)
	case *sql.DropView:
		name := strings.ToLower(statement.Name.Name)
		if st.views[name] == nil && !statement.IfExists {
			return nil, sql.Errorf(statement.Name.Pos, "there is no view %q", statement.Name.Name)
		}
		delete(st.views, name)
	}
	return nil, nil
}

func (st *statement) createView(view *sql.CreateView) error {
	name := strings.ToLower(view.Name.Name)
	switch {
	case st.views[name] == nil || view.OrReplace:
	case view.IfNotExists:
		return nil
	default:
		return sql.Errorf(view.Name.Pos, "the view %q exists already; try CREATE OR REPLACE VIEW", view.Name.Name)
	}
	err := st.retyping(func() error {
		q, _, err := st.bind(view.Query)
		if err != nil {
			return err
		}
		return bind.CheckNames(view.Name.Name, len(q.Names), view.Columns)
	})
	if err == nil {
		st.views[name] = view
	}
	return err
}

// notes collects what a statement has to tell the user, each line once.
type notes struct {
	mu    sync.Mutex
	lines []string
}

func (n *notes) add(line string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !slices.Contains(n.lines, line) {
		n.lines = append(n.lines, line)
	}
}

func (n *notes) tell(note func(string)) {
	for _, line := range n.lines {
		if note != nil {
			note(line)
		}
	}
}
