// Package cli is the rfq command: its flags and subcommands, the shell, and what
// the user sees of progress and errors.
//
// The urfave/cli definitions in app.go and flags.go are the one source of parsing,
// help, the man page and completions. Standard output carries results only.
package cli

import (
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"rfq/exec"
)

// version is set by the linker in a release.
var version string

const examples = `rfq "select * from 'orders.parquet' o join 'customers.csv' c using (id)"
rfq "select city, count(*) from orders group by city" --dir exports
rfq -f report.sql --explain --bloom-fpr 0.001
rfq "from 'logs/**/*.csv.gz'" -o logs.parquet
cat visits.csv | rfq "select distinct page from '-'" --format jsonl`

// Main runs the command with the given arguments, and returns its exit code.
func Main(args []string) int {
	signal.Ignore(syscall.SIGPIPE) // so that a closed pipe is an error like another, and files are cleaned up
	s := newSettings()
	app := newApp(s)
	err := exec.Guard(func() error {
		args, err := arrange(app, args)
		if err != nil {
			return err
		}
		return app.Run(append([]string{app.Name}, args...))
	})
	return conclude(os.Stderr, err)
}

func newApp(s *settings) *urfave.App {
	urfave.HelpPrinter = printHelp
	app := &urfave.App{
		Name:        "rfq",
		Usage:       "run SQL over CSV and Parquet files, with runtime filters pushed into the readers",
		ArgsUsage:   "[SQL]",
		Description: examples,
		Flags: flags(s.queryFlags(), s.csvFlags(), s.outputFlags(), s.filterFlags(), s.explainFlags(), s.resourceFlags(),
			otherFlags(s.quietFlag(), versionFlag())),
		Action: s.action(runQuery),
		Commands: []*urfave.Command{
			{
				Name:        "describe",
				Usage:       "show a file's columns, types, dialect and pruning aids",
				ArgsUsage:   "FILE",
				Description: "rfq describe orders.csv\nrfq describe 'logs/*.parquet'",
				Flags:       flags(s.tableFlags(), s.csvFlags(), s.outputFlags(), s.resourceFlags(), otherFlags(s.quietFlag())),
				Action:      s.action(runDescribe),
			},
			{
				Name:        "tune",
				Usage:       "time a query under each runtime filter setting, and name the best",
				ArgsUsage:   "[SQL]",
				Description: `rfq tune "select count(*) from orders join customers using (id)" --dir exports`,
				Flags:       flags(s.queryFlags(), s.csvFlags(), s.outputFlags(), s.resourceFlags(), otherFlags(s.runsFlag(), s.quietFlag())),
				Action:      s.action(runTune),
			},
			s.filterCommand(),
			{
				Name:        "completion",
				Usage:       "print the completion script for a shell",
				ArgsUsage:   "bash|zsh|fish",
				Description: "source <(rfq completion bash)",
				Flags:       otherFlags(),
				Action:      printCompletion,
			},
			{
				Name:        "man",
				Usage:       "print the manual page",
				Description: "rfq man | man -l -",
				Flags:       otherFlags(),
				Action:      printManual,
			},
		},
		HideHelp:                  true,
		HideHelpCommand:           true,
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*urfave.Context, error) {}, // Main concludes
	}
	hideStockHelp(app.Commands)
	return app
}

// hideStockHelp makes way for the help flag of otherFlags.
func hideStockHelp(commands []*urfave.Command) {
	for _, c := range commands {
		c.HideHelp = true
		hideStockHelp(c.Subcommands)
	}
}

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
