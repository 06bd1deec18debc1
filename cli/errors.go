package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"syscall"

	"github.com/mattn/go-runewidth"

	"rfq/exec"
	"rfq/sql"
	"rfq/vec"
)

// Exit codes. A signal's is exitSignal plus its number.
const (
	exitQuery  = 1
	exitUsage  = 2
	exitFile   = 3
	exitSignal = 128
)

// usageError is a wrong command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// fileError returns nil for nil.
func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &exec.FileError{Path: path, Err: err}
}

// conclude shows err, if the user needs to see it, and returns the exit code.
func conclude(w io.Writer, err error) int {
	if stop, ok := errors.AsType[signalled](err); ok {
		return stop.exitCode()
	}
	if err == nil || isClosedPipe(err) {
		return 0
	}
	showError(w, err)
	if _, ok := errors.AsType[usageError](err); ok {
		_, _ = fmt.Fprintln(w, "See rfq --help.")
		return exitUsage
	}
	if _, ok := errors.AsType[*exec.FileError](err); ok {
		return exitFile
	}
	return exitQuery
}

func isClosedPipe(err error) bool {
	const windowsPipeClosing = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && errors.Is(err, windowsPipeClosing)
}

func showError(w io.Writer, err error) {
	text := "error: " + vec.Printable(err.Error()) + "\n"
	if placed, ok := errors.AsType[*placedError](err); ok {
		text += placed.excerpt()
	}
	if internal, ok := errors.AsType[*exec.InternalError](err); ok && os.Getenv("RFQ_BACKTRACE") != "" {
		text += string(internal.Stack)
	}
	_, _ = io.WriteString(w, text) // there is nowhere left to complain
}

// placedError is an error at a byte offset in a script.
type placedError struct {
	error
	script *script
	offset int
}

func (e *placedError) Unwrap() error { return e.error }

// place adds the script to an error that has a position.
func (s *script) place(err error) error {
	if fault, ok := errors.AsType[*sql.Error](err); ok && fault.Pos >= 0 && fault.Pos <= len(s.text) {
		return &placedError{err, s, min(fault.Pos, len(strings.TrimRight(s.text, " \t\r\n")))}
	}
	return err
}

// excerpt returns the error's line, or the part of it around the error, with a caret below.
func (e *placedError) excerpt() string {
	const reach = 60 // columns on each side
	before, after := e.script.text[:e.offset], e.script.text[e.offset:]
	label := fmt.Sprintf("  line %d: ", strings.Count(before, "\n")+1)
	if e.script.path != "" {
		label = "  " + vec.Printable(e.script.path) + "," + label[1:]
	}
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	shown := func(text string) string { return vec.Printable(strings.ReplaceAll(text, "\t", " ")) }
	before, after = shown(before), shown(strings.TrimSuffix(after, "\r"))
	measure := runewidth.Condition{StrictEmojiNeutral: true}
	if excess := measure.StringWidth(before) - reach; excess > 0 {
		before = measure.TruncateLeft(before, excess, "…")
	}
	before = label + before
	return before + measure.Truncate(after, reach, "…") + "\n" + strings.Repeat(" ", measure.StringWidth(before)) + "^\n"
}
