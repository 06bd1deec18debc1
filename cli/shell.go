package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/peterh/liner"

	"rfq/sql"
)

const (
	prompt             = "rfq> "
	continuationPrompt = "...> "
	historyName        = ".rfq_history"
)

// shell reads and runs statements until the user leaves.
type shell struct {
	*runner
	ctx     context.Context
	editor  *liner.State
	pending string          // the lines of an unfinished statement
	names   map[string]bool // of the columns met so far, for completion
}

func runShell(r *runner) error {
	if r.writesFile() {
		return usageErrorf("--output needs SQL to run; in the shell, use COPY (...) TO")
	}
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // between statements it means nothing
	r.session.Options.Stdin = refusal("in the shell it is the terminal; name a file")
	s := &shell{runner: r, ctx: endOn(syscall.SIGTERM, syscall.SIGHUP), editor: liner.NewLiner(), names: map[string]bool{}}
	restoreTerminal := func() { _ = s.editor.Close() } // never fails
	defer restoreTerminal()
	context.AfterFunc(s.ctx, restoreTerminal)
	s.editor.SetCtrlCAborts(true)
	s.editor.SetMultiLineMode(true)
	s.editor.SetTabCompletionStyle(liner.TabPrints)
	s.editor.SetWordCompleter(s.complete)
	s.loadHistory()
	if err := printText("rfq " + currentVersion() + ". End a statement with ; and type .help for commands.\n"); err != nil {
		return err
	}
	for s.ctx.Err() == nil {
		switch err := s.step(); {
		case errors.Is(err, errQuit):
			return nil
		case errors.As(err, new(terminalError)):
			return err
		case errors.Is(err, context.Canceled):
			_, _ = fmt.Fprintln(os.Stderr, "Cancelled.")
		case err != nil:
			showError(os.Stderr, err)
		}
	}
	return context.Cause(s.ctx)
}

// bareCommands need no dot, so that someone who is lost can find the way out.
var bareCommands = []string{"exit", "quit", "help"}

var errQuit = errors.New("the user has left the shell")

// terminalError is a failure to read a line, after which the shell cannot go on.
type terminalError struct{ error }

// step reads a line, and runs what it completes.
func (s *shell) step() error {
	lead := prompt
	if s.pending != "" {
		lead = continuationPrompt
	}
	line, err := s.editor.Prompt(lead)
	switch {
	case errors.Is(err, liner.ErrPromptAborted):
		s.pending = ""
		return nil
	case errors.Is(err, io.EOF):
		_ = printText("\n") // the terminal may be gone
		return errQuit
	case err != nil:
		return terminalError{err}
	case s.pending == "" && slices.Contains(bareCommands, strings.ToLower(strings.Trim(line, " ;"))):
		return s.runDotCommand("." + strings.ToLower(strings.TrimSpace(line)))
	case s.pending == "" && strings.HasPrefix(strings.TrimSpace(line), "."):
		s.remember(line)
		return s.runDotCommand(line)
	}
	text := s.pending + line + "\n"
	parsed, err := parseScript("", text)
	if isBlank := err == nil && len(parsed.statements) == 0; !isBlank && !sql.IsComplete(text) {
		s.pending = text
		return nil
	}
	s.pending = ""
	s.remember(text)
	if err != nil {
		return err
	}
	return s.run(parsed)
}

// run has Ctrl-C cancel only the script.
func (s *shell) run(parsed *script) error {
	ctx, stop := signal.NotifyContext(s.ctx, os.Interrupt)
	defer stop()
	err := s.runScripts(ctx, parsed)
	if err != nil && ctx.Err() != nil {
		return context.Canceled
	}
	return err
}

func historyPath() string {
	if path, ok := os.LookupEnv("RFQ_HISTORY"); ok {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, historyName)
}

// loadHistory, like remember, does without a file that it cannot use.
func (s *shell) loadHistory() {
	history, _ := os.ReadFile(historyPath())
	for line := range strings.Lines(strings.ToValidUTF8(string(history), "")) {
		s.editor.AppendHistory(strings.TrimSuffix(line, "\n"))
	}
}

// remember appends to the file at once, so that several shells can share it.
func (s *shell) remember(text string) {
	text = historyEntries(text)
	for line := range strings.Lines(text) {
		s.editor.AppendHistory(strings.TrimSuffix(line, "\n"))
	}
	if f, err := os.OpenFile(historyPath(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = f.WriteString(text)
		_ = f.Close()
	}
}

// historyEntries joins a statement's lines, except where a comment or a quoted text could need the break.
func historyEntries(text string) string {
	var entries string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		entries += strings.TrimSuffix(line, "\n")
		inQuotes := strings.Count(entries, "'")%2 == 1 || strings.Count(entries, `"`)%2 == 1
		if inQuotes || strings.Contains(line, "--") || !strings.HasSuffix(line, "\n") {
			entries += "\n"
		} else {
			entries += " "
		}
	}
	return entries
}
