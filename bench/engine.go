package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"rfq/bench/program"
	"rfq/bench/sqltext"
)

// engine is a program that can run a job.
type engine struct {
	name string
	// args is the command line, to be run in the job's folder. It names the output file, if the job has one.
	args      func(j job, output string) []string
	selfTimed bool // the last word on standard error is the time that counts
}

// output is the file that a job writes, or "" for standard output.
func (h *harness) output(j job) string {
	if j.Output == "" {
		return ""
	}
	return filepath.Join(h.scratch, "result."+j.Output)
}

func (h *harness) command(e engine, j job) program.Command {
	return program.Command{Args: e.args(j, h.output(j)), Dir: j.dir(), Timeout: h.timeout}
}

// rfqWith returns rfq with the given flags, on top of those of the options.
func (h *harness) rfqWith(name string, flags ...string) (engine, error) {
	path, err := program.RFQ(h.rfq)
	h.rfq = path
	return engine{name: name, args: func(j job, output string) []string {
		args := slices.Concat([]string{path, j.SQL, "--dir", "."}, h.threadArgs(), strings.Fields(h.flags), flags)
		if output != "" {
			args = append(args, "-o", output)
		}
		return args
	}}, err
}

// rfqVariants returns the settings of rfq that run side by side.
func (h *harness) rfqVariants() ([]engine, error) {
	var names, flags []string
	modes := h.modes
	if modes == nil {
		modes = h.suite.Modes
	}
	for _, mode := range modes {
		names, flags = append(names, mode), append(flags, "--runtime-filter "+mode)
	}
	if len(modes) == 0 {
		names, flags = []string{"rfq"}, []string{""}
	}
	names, flags = append(names, h.variants...), append(flags, h.variants...)
	variants := make([]engine, len(names))
	for i := range variants {
		var err error
		if variants[i], err = h.rfqWith(names[i], strings.Fields(flags[i])...); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

func (h *harness) duckDB() engine {
	return engine{name: "DuckDB", args: func(j job, output string) []string {
		sql := j.SQL
		if output != "" {
			sql = "copy (" + j.Statement() + ") to " + sqltext.Quote(output) + " (" + outputFormats[j.Output].copyOptions + ")"
		}
		return slices.Concat([]string{h.duck, "--dir", "."}, h.threadArgs(), []string{"--", sql})
	}}
}

func (h *harness) polars() (engine, error) {
	script, err := filepath.Abs("python/run_polars.py")
	if err == nil {
		_, err = program.Command{Args: []string{h.python, "-c", "import polars"}}.Output()
	}
	return engine{name: "Polars", selfTimed: true, args: func(j job, output string) []string {
		args := slices.Concat([]string{h.python, script, cmp.Or(j.Polars, j.Statement())}, h.threadArgs())
		if j.Polars != "" {
			args = append(args, "--expression")
		}
		if output != "" {
			args = append(args, "--output", output)
		}
		return args
	}}, err
}

// floor only decompresses the columns that a job on Parquet files names.
func (h *harness) floor() (engine, error) {
	path, err := program.Tool("floor")
	return engine{name: "floor", args: func(j job, _ string) []string {
		return slices.Concat([]string{path}, h.threadArgs(), []string{"--", j.SQL})
	}}, err
}
