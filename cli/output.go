package cli

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"rfq/explain"
	"rfq/writer"
)

const standardOutput = "standard output"

var planFormatNames = []string{"text", "json", "html"}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// terminalWidth returns 0 if f is no terminal, or one of unknown size.
func terminalWidth(f *os.File) int {
	width, _, _ := term.GetSize(int(f.Fd()))
	return max(width, 0)
}

func understandsEscapes(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

func printText(text string) error {
	_, err := io.WriteString(os.Stdout, text)
	return fileError(standardOutput, err)
}

func (s *settings) writesFile() bool { return s.outputPath != "" && s.outputPath != "-" }

// namesDataFile reports whether a path has the extension of a table, which a plan must not replace.
func namesDataFile(path string) bool {
	return slices.Contains([]writer.Format{writer.CSV, writer.TSV, writer.Parquet}, writer.Options{}.ForPath(path).Format)
}

// resultOutput is called for each statement, since a terminal may change its size.
func (r *runner) resultOutput() (writer.Output, error) {
	options := r.output
	if !r.writesFile() && isTerminal(os.Stdout) {
		if options.Delimiter == "" {
			options.Format = cmp.Or(options.Format, writer.Table)
		}
		options.Width, options.MaxRows = terminalWidth(os.Stdout), terminalRows
		options.Color = understandsEscapes(os.Stdout) && os.Getenv("NO_COLOR") == ""
	}
	if r.maxRows != nil {
		options.MaxRows = *r.maxRows
	}
	if r.writesFile() {
		return writer.File(r.outputPath, options), nil
	}
	return r.stdout(options)
}

func (r *runner) stdout(options writer.Options) (writer.Output, error) {
	if options.Format == writer.Parquet && isTerminal(os.Stdout) {
		return nil, usageErrorf("Parquet is not for a terminal; add -o FILE.parquet")
	}
	return writer.Stream(r.console, standardOutput, options), nil
}

// writePlan writes to --explain-file if there is one. Otherwise the plan of an
// EXPLAIN statement is its result, and any other goes to standard error.
func (r *runner) writePlan(report *explain.Report, isResult bool) error {
	path := r.planPath
	if isResult {
		path = cmp.Or(path, r.outputPath, "-")
	}
	render := explain.Text
	switch cmp.Or(r.planFormat, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))) {
	case "json":
		render = explain.JSON
	case "html", "htm":
		render = explain.HTML
	}
	var plan bytes.Buffer
	if err := render(&plan, report); err != nil {
		return err
	}
	switch path {
	case "":
		_, err := plan.WriteTo(os.Stderr)
		return fileError("standard error", err)
	case "-":
		return printText(plan.String())
	}
	return fileError(path, os.WriteFile(path, plan.Bytes(), 0o666))
}
