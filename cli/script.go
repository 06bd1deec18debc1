package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"rfq/sql"
)

// script is parsed SQL text.
type script struct {
	path       string // if it came from a file
	text       string
	statements []sql.Statement
}

func parseScript(path, text string) (*script, error) {
	s := &script{path: path, text: strings.TrimPrefix(text, "\ufeff")}
	var err error
	s.statements, err = sql.Parse(s.text)
	return s, s.place(err)
}

// loadScripts returns the files of -f and then the argument, or else standard input.
func (r *runner) loadScripts(args []string) ([]*script, error) {
	if len(args) > 1 {
		return nil, usageErrorf("the SQL must be one argument, but %q follows %q; put it in quotes", args[1], args[0])
	}
	paths := r.scripts
	if len(paths)+len(args) == 0 && !isTerminal(os.Stdin) {
		paths = []string{"-"}
	}
	var scripts []*script
	for _, path := range paths {
		s, err := r.readScript(path)
		if err != nil {
			return nil, err
		}
		scripts = append(scripts, s)
	}
	for _, text := range args {
		s, err := parseScript("", text)
		if err != nil {
			return nil, mistakenPath(text, err)
		}
		scripts = append(scripts, s)
	}
	for _, s := range scripts {
		if len(s.statements) > 0 {
			return scripts, nil
		}
	}
	return nil, usageErrorf(`there is no SQL to run; try rfq "from 'file.csv' limit 10"`)
}

// prepareQuery runs all but the last statement of a command that takes one query. It returns that, and its script.
func (r *runner) prepareQuery(ctx context.Context, command string, args []string) (query sql.Statement, last *script, err error) {
	scripts, err := r.loadScripts(args)
	if err != nil {
		return nil, nil, err
	}
	last = scripts[len(scripts)-1]
	if n := len(last.statements); n > 0 {
		query, last.statements = last.statements[n-1], last.statements[:n-1]
	}
	_, isQuery := query.(*sql.Query)
	if !isQuery || slices.ContainsFunc(scripts, func(s *script) bool { return slices.ContainsFunc(s.statements, hasResult) }) {
		return nil, nil, usageErrorf("%s takes one query, after any CREATE VIEW statements", command)
	}
	return query, last, r.runScripts(ctx, scripts...)
}

func (r *runner) readScript(path string) (*script, error) {
	in := os.Stdin
	if path == "-" {
		path = "standard input"
		r.session.Options.Stdin = refusal("it already holds the SQL; give the SQL as an argument or with -f FILE")
	} else {
		var err error
		if in, err = os.Open(path); err != nil {
			return nil, fileError(path, err)
		}
		defer func() { _ = in.Close() }() // only read
	}
	text, err := io.ReadAll(io.LimitReader(in, sql.MaxLength+1))
	if err != nil {
		return nil, fileError(path, err)
	}
	if len(text) > sql.MaxLength {
		return nil, sql.Errorf(0, "%s has more than the %d bytes that SQL text may have", path, sql.MaxLength)
	}
	return parseScript(path, string(text))
}

// mistakenPath improves the syntax error for an argument that names a file.
func mistakenPath(arg string, err error) error {
	switch _, statErr := os.Stat(arg); {
	case statErr != nil:
		return err
	case strings.HasSuffix(strings.ToLower(arg), ".sql"):
		return usageErrorf("%s is a file, not SQL; try rfq -f %[1]s", arg)
	default:
		return usageErrorf(`%s is a file, not SQL; try rfq "from %s"`, arg, stringLiteral(arg))
	}
}

func stringLiteral(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func quotedName(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// refusal stands for standard input where it cannot be a table, and says why.
type refusal string

func (r refusal) Error() string            { return string(r) }
func (r refusal) Read([]byte) (int, error) { return 0, r }

// hasResult reports whether a statement writes to the output.
func hasResult(statement sql.Statement) bool {
	switch statement.(type) {
	case *sql.Query, *sql.Describe, *sql.Explain:
		return true
	}
	return false
}
