package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rfq/bench/workload"
)

// options are the flags that all subcommands share.
type options struct {
	suites, formats, queries, modes list
	scale, data, rfq, python, flags string
	variants                        []string
	threads, runs                   int
	timeout                         time.Duration
	markdown                        bool
}

// list is a flag of comma-separated values.
type list []string

func (l *list) String() string { return strings.Join(*l, ",") }

func (l *list) Set(text string) error {
	*l = strings.Split(text, ",")
	return nil
}

func declareOptions(flags *flag.FlagSet, suite string) *options {
	o := &options{suites: strings.Split(suite, ",")}
	flags.Var(&o.suites, "suite", "comma-separated `names`: "+suiteNames())
	flags.StringVar(&o.scale, "scale", "", "scale `factor` (default: the suite's)")
	flags.Var(&o.formats, "format", "comma-separated `formats`, such as parquet,csv (default: the suite's)")
	flags.Var(&o.queries, "queries", "comma-separated `names`, numbers or patterns, such as 1,q03,join-* (default: all)")
	flags.Var(&o.modes, "modes", "runtime-filter `modes` to run side by side: pushdown,operator,off")
	flags.Func("variant", "rfq `flags` to run side by side with the rest; repeatable", func(text string) error {
		o.variants = append(o.variants, text)
		return nil
	})
	flags.StringVar(&o.flags, "flags", "", "further `flags` for every run of rfq")
	flags.IntVar(&o.threads, "threads", 0, "threads for every engine (default: all cores)")
	flags.IntVar(&o.runs, "runs", 5, "timed runs of each query; the median counts")
	flags.DurationVar(&o.timeout, "timeout", 5*time.Minute, "time allowed for one run")
	flags.StringVar(&o.data, "data", "data", "`folder` for generated files and cached answers")
	flags.StringVar(&o.rfq, "rfq", "", "`path` of rfq (default: build the checkout)")
	flags.StringVar(&o.python, "python", "python3", "`path` of a Python with pyarrow and polars")
	flags.BoolVar(&o.markdown, "markdown", false, "print tables as Markdown")
	return o
}

func suiteNames() string {
	var names []string
	for _, suite := range workload.Suites {
		names = append(names, suite.Name)
	}
	return strings.Join(names, ", ")
}

// resolve validates the options, makes their paths absolute and returns the chosen suites.
func (o *options) resolve() (suites []workload.Suite, err error) {
	if o.runs < 1 {
		return nil, errors.New("--runs must be at least 1")
	}
	if scale, err := strconv.ParseFloat(o.scale, 64); o.scale != "" && (err != nil || scale <= 0) {
		return nil, fmt.Errorf("--scale %q is not a positive number", o.scale)
	}
	if o.data, err = filepath.Abs(o.data); err != nil {
		return nil, err
	}
	if strings.ContainsRune(o.python, filepath.Separator) {
		if o.python, err = filepath.Abs(o.python); err != nil {
			return nil, err
		}
	}
	for _, name := range o.suites {
		i := slices.IndexFunc(workload.Suites, func(s workload.Suite) bool { return s.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown suite %q: try %s", name, suiteNames())
		}
		suites = append(suites, workload.Suites[i])
	}
	return suites, nil
}

// selects reports whether --queries includes the named query.
func (o *options) selects(name string) bool {
	return len(o.queries) == 0 || slices.ContainsFunc(o.queries, func(pattern string) bool {
		if number, err := strconv.Atoi(pattern); err == nil {
			pattern = workload.QueryName(number)
		}
		matched, _ := filepath.Match(pattern, name)
		return matched
	})
}

// formatsFor returns the formats to run a query on. --format replaces the suite's and narrows a query's own.
func (o *options) formatsFor(suite workload.Suite, query workload.Query) []string {
	switch {
	case query.Formats == nil && o.formats == nil:
		return suite.Formats
	case query.Formats == nil:
		return o.formats
	case o.formats == nil:
		return query.Formats
	}
	return slices.DeleteFunc(slices.Clone(query.Formats), func(format string) bool { return !slices.Contains(o.formats, format) })
}

func (o *options) threadArgs() []string {
	if o.threads == 0 {
		return nil
	}
	return []string{"--threads", strconv.Itoa(o.threads)}
}
