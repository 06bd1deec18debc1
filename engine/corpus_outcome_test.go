package engine

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rfq/exec"
	"rfq/sql"
)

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
		} else if !says(got.err.Error(), part) {
			return fmt.Sprintf("the error %q lacks %q", got.err, part)
		}
	}
	if !slices.EqualFunc(got.notes, c.notes, says) {
		return fmt.Sprintf("got the notes %q, want %q", got.notes, c.notes)
	}
	return ""
}

// says reports whether a message has part, in which paths have forward slashes.
func says(message, part string) bool { return strings.Contains(filepath.ToSlash(message), part) }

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
