// Bench checks rfq's answers against DuckDB and times the two as whole processes.
// It drives rfq through its command line only. README.md has the method and examples.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
)

// subcommand is something to do with a suite.
type subcommand struct {
	name, summary string
	suite         string // the default
	// prepare declares the subcommand's own flags and returns its action.
	prepare func(*flag.FlagSet) func(*harness) error
}

var subcommands = []subcommand{
	{"generate", "write the suite's files if they are missing", "tpch", withoutFlags(func(*harness) error { return nil })},
	{"check", "compare rfq's answers with DuckDB's", "tpch", withoutFlags(checkAll)},
	{"time", "check, then time rfq and its peers", "tpch", timeCommand},
	{"memory", "check and time queries with and without a memory limit", "spill", memoryCommand},
	{"scaling", "show how time and memory grow at ten times the rows, columns and files", "scaling", withoutFlags(checkScaling)},
	{"bloom", "count false positives against --bloom-fpr", "bloom", withoutFlags(checkBloom)},
	{"profile", "merge CPU profiles of the queries into default.pgo, which guides the compiler", "tpch,tpcds,wide", profileCommand},
}

func withoutFlags(action func(*harness) error) func(*flag.FlagSet) func(*harness) error {
	return func(*flag.FlagSet) func(*harness) error { return action }
}

func main() {
	log.SetFlags(0)
	chosen := slices.IndexFunc(subcommands, func(s subcommand) bool { return len(os.Args) > 1 && s.name == os.Args[1] })
	if chosen < 0 {
		fmt.Fprintln(os.Stderr, "usage: go run . SUBCOMMAND [flags] (-h lists the flags)")
		for _, s := range subcommands {
			fmt.Fprintf(os.Stderr, "  %-9s %s\n", s.name, s.summary)
		}
		os.Exit(2)
	}
	if err := subcommands[chosen].run(os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

// run goes through all the suites, whatever fails in one.
func (s subcommand) run(args []string) error {
	flags := flag.NewFlagSet(s.name, flag.ExitOnError)
	options := declareOptions(flags, s.suite)
	action := s.prepare(flags)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	suites, err := options.resolve()
	if err != nil {
		return err
	}
	var failures []error
	for _, suite := range suites {
		if err := withHarness(options, suite, action); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", suite.Name, err))
		}
	}
	return errors.Join(failures...)
}
