package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"syscall"
	"time"

	urfave "github.com/urfave/cli/v2"

	"rfq/engine"
	"rfq/explain"
	"rfq/reader/csv"
	"rfq/sql"
)

// runner runs statements as the settings say.
type runner struct {
	*settings
	session *engine.Session
	console *console
}

// action makes a command's action of a function that runs statements.
func (s *settings) action(run func(r *runner, args []string) error) urfave.ActionFunc {
	return func(c *urfave.Context) error {
		if c.Bool("version") {
			return printText("rfq " + currentVersion() + "\n")
		}
		if err := s.check(); err != nil {
			return usageError{err}
		}
		if s.profilePath != "" {
			profile, err := os.Create(s.profilePath)
			if err != nil {
				return fileError(s.profilePath, err)
			}
			if err := pprof.StartCPUProfile(profile); err != nil {
				return err
			}
			defer pprof.StopCPUProfile()
		}
		if s.engine.MemoryLimit == 0 {
			s.engine.MemoryLimit = defaultMemoryLimit()
		}
		s.engine.BeforeLargeQuery = tuneRuntime(s.engine.MemoryLimit)
		s.explain = s.explain || s.planFormat != "" || s.planPath != ""
		r := &runner{settings: s, console: &console{quiet: s.quiet}}
		if !s.quiet {
			s.engine.Note = r.console.note
		}
		if most := threadsWithin(s.engine.MemoryLimit); s.engine.Threads > most {
			if s.engine.Threads = most; c.IsSet("threads") && !s.quiet {
				r.console.note(fmt.Sprintf("--threads is lowered to %d, since each needs %d MiB of --memory-limit", most, threadBytes>>20))
			}
		}
		s.engine.Stdout = r.stdout
		r.session = engine.NewSession(s.engine)
		defer r.session.Close()
		return run(r, c.Args().Slice())
	}
}

// check refuses what no single flag's own check can.
func (s *settings) check() error {
	if s.planPath != "" && filepath.Clean(s.planPath) == filepath.Clean(s.outputPath) {
		return errors.New("--explain-file and --output name the same file")
	}
	if namesDataFile(s.planPath) {
		return fmt.Errorf("--explain-file %s names a data file; for the result, use -o", s.planPath)
	}
	return cmp.Or(csv.CheckOptions(s.engine.CSV), s.output.ForPath(s.outputPath).Check())
}

func runQuery(r *runner, args []string) error {
	if len(args)+len(r.scripts) == 0 && isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		return runShell(r)
	}
	ctx := endOnSignals()
	scripts, err := r.loadScripts(args)
	if err != nil {
		return err
	}
	return r.runScripts(ctx, scripts...)
}

func runDescribe(r *runner, args []string) error {
	if len(args) != 1 {
		return usageErrorf("describe takes one file, folder or table name, or a glob in quotes")
	}
	table := args[0]
	isGiven := slices.ContainsFunc(slices.Collect(maps.Keys(r.engine.Tables)), func(name string) bool { return strings.EqualFold(name, table) })
	if isGiven {
		table = quotedName(table)
	} else if _, err := os.Stat(table); err == nil || sql.NeedsQuotes(table) {
		table = stringLiteral(table)
	}
	s, err := parseScript("", "describe "+table)
	if err != nil {
		return err
	}
	return r.runScripts(endOnSignals(), s)
}

func endOnSignals() context.Context { return endOn(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP) }

// runScripts stops at the first error.
func (r *runner) runScripts(ctx context.Context, scripts ...*script) error {
	left, results := 0, 0
	for _, s := range scripts {
		for _, statement := range s.statements {
			if left++; hasResult(statement) {
				results++
			}
			if _, isPlan := statement.(*sql.Explain); isPlan && r.planPath == "" && namesDataFile(r.outputPath) {
				return usageErrorf("--output %s names a data file, and the result of EXPLAIN is a plan; leave it out, or use --explain for both", r.outputPath)
			}
		}
	}
	if r.writesFile() && results > 1 {
		return usageErrorf("--output takes one result, and the SQL has %d; use COPY (...) TO for each", results)
	}
	for _, s := range scripts {
		for _, statement := range s.statements {
			err := r.runStatement(ctx, statement)
			if left--; isClosedPipe(err) && left > 0 {
				return signalled{syscall.SIGPIPE} // quiet too, but no success
			}
			if err != nil {
				return cmp.Or(context.Cause(ctx), s.place(err))
			}
		}
	}
	return nil
}

func (r *runner) runStatement(ctx context.Context, statement sql.Statement) error {
	out, err := r.resultOutput()
	if err != nil {
		return err
	}
	r.session.Options.Filters, r.session.Options.Analyze = r.engine.Filters, r.explain
	start := time.Now()
	r.console.showProgress(r.session.Progress)
	report, err := r.session.Run(ctx, statement, out)
	r.console.hideProgress()
	elapsed := time.Since(start)
	if err == nil && report != nil && report.Root != nil {
		_, isResult := statement.(*sql.Explain)
		err = r.writePlan(report, isResult)
	}
	if err == nil && r.timer {
		_, err = fmt.Fprintln(os.Stderr, "Time:", explain.Duration(elapsed))
	}
	return err
}
