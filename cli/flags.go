package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
	"rfq/writer"
)

// A flag's usage names its value in backquotes. A list in brackets at its end
// gives the values that shells complete.

func (s *settings) tableFlags() []urfave.Flag {
	return group("Query",
		valueFlag("dir", "", "look for files and table names in `DIR` (default: the current one)", folder(&s.engine.Dir)),
		listFlag("table", "t", "name a file, folder or glob as a table: `NAME=PATH`", pairs(s.engine.Tables, "orders=data/orders.csv")),
	)
}

func (s *settings) queryFlags() []urfave.Flag {
	return group("Query", flags(
		[]urfave.Flag{listFlag("file", "f", "read the SQL from `FILE`, or from standard input for -", func(path string) error {
			s.scripts = append(s.scripts, path)
			return nil
		})},
		s.tableFlags(),
		[]urfave.Flag{listFlag("param", "", "give $NAME in the SQL a value: `NAME=VALUE`", pairs(s.engine.Params, "city=Oslo"))},
	)...)
}

// csvFlags set the options of read_csv for all files.
func (s *settings) csvFlags() []urfave.Flag {
	set := func(option string, value vec.Value) {
		s.engine.CSV[option] = reader.Option{Values: append(s.engine.CSV[option].Values, value)}
	}
	text := func(option string) func(string) error {
		return func(value string) error {
			set(option, vec.TextValue(value))
			return nil
		}
	}
	return group("Reading CSV",
		valueFlag("delim", "", "the `CHAR` between fields (default: detected)", text("delim")),
		valueFlag("quote", "", "the `CHAR` that quotes a field", text("quote")),
		valueFlag("comment", "", "skip lines that start with `CHAR`", text("comment")),
		valueFlag("skip", "", "skip the first `N` lines", func(value string) error {
			var lines int
			err := number(&lines, 0, maxCount)(value)
			set("skip", vec.IntValue(int64(lines)))
			return err
		}),
		switchFlag("no-input-header", "", "the first row is data", func() { set("header", vec.BoolValue(false)) }),
		listFlag("nullstr", "", "read `TEXT` as NULL", text("nullstr")),
		valueFlag("dateformat", "", "read dates as `PATTERN`, such as %d/%m/%Y", text("dateformat")),
		valueFlag("decimal-separator", "", "the `CHAR` before a number's fraction", text("decimal_separator")),
		valueFlag("encoding", "", "the files' encoding, by `NAME`, such as windows-1252 (default: UTF-8)", text("encoding")),
		switchFlag("all-varchar", "", "read every column as text", func() { set("all_varchar", vec.BoolValue(true)) }),
		switchFlag("null-padding", "", "fill short rows with NULL", func() { set("null_padding", vec.BoolValue(true)) }),
	)
}

func (s *settings) outputFlags() []urfave.Flag {
	return group("Output",
		valueFlag("output", "o", "write to `FILE`, in the format and compression of its extension", path(&s.outputPath)),
		valueFlag("format", "", "the output's `FORMAT`; by default a table on a terminal, else CSV"+choices(writer.Formats()), s.setFormat),
		switchFlag("no-header", "", "leave out the column names", func() { s.output.NoHeader = true }),
		valueFlag("null", "", "write NULL as `TEXT`", text(&s.output.Null)),
		valueFlag("output-delim", "", "put `CHAR` between the fields of CSV output", s.setOutputDelimiter),
		valueFlag("max-rows", "", fmt.Sprintf("show `N` rows of a table, or all for 0 (default: %d on a terminal)", terminalRows), s.setMaxRows),
	)
}

func (s *settings) filterFlags() []urfave.Flag {
	return group("Runtime filters",
		valueFlag("runtime-filter", "", "the `MODE`: filter inside the readers (default), below the join, or not at all"+choices(filterModeNames), s.setFilterMode),
		valueFlag("bloom-fpr", "", "give every join a Bloom filter with false-positive rate `P` (default: auto)", s.setBloomRate),
		valueFlag("bloom-size", "", "give every join a Bloom filter of `SIZE`, such as 64KiB; with --bloom-fpr, of at most that", s.setBloomSize),
	)
}

func (s *settings) explainFlags() []urfave.Flag {
	return group("Explain",
		switchFlag("explain", "", "also print the EXPLAIN ANALYZE tree, on standard error", func() { s.explain = true }),
		valueFlag("explain-format", "", "the plan's `FORMAT`; by default text, or by the file's extension"+choices(planFormatNames), s.setPlanFormat),
		valueFlag("explain-file", "", "write the plan to `FILE`", path(&s.planPath)),
	)
}

func (s *settings) resourceFlags() []urfave.Flag {
	profile := valueFlag("cpuprofile", "", "write a Go CPU profile to `FILE`", path(&s.profilePath))
	disable := listFlag("disable-pass", "", "leave out the optimizer pass `NAME`", func(name string) error {
		s.engine.DisabledPasses = append(s.engine.DisabledPasses, name)
		return nil
	})
	batch := valueFlag("batch-rows", "", "pass `N` rows at a time between operators", number(&s.engine.BatchRows, 1, exec.DefaultBatchRows))
	profile.Hidden, disable.Hidden, batch.Hidden = true, true, true
	return group("Resources",
		valueFlag("threads", "", "run on `N` threads (default: one per core, as the memory limit allows)", number(&s.engine.Threads, 1, maxThreads)),
		valueFlag("memory-limit", "", "spill to disk beyond `SIZE`, such as 2GiB (default: half of the memory)", size(&s.engine.MemoryLimit)),
		valueFlag("temp-dir", "", "spill to `DIR` (default: the system's temporary folder)", folder(&s.engine.TempDir)),
		profile, disable, batch,
	)
}

func (s *settings) quietFlag() urfave.Flag {
	return switchFlag("quiet", "q", "print no notes and no progress bar", func() { s.quiet = true })
}

func (s *settings) runsFlag() urfave.Flag {
	return valueFlag("runs", "", fmt.Sprintf("time each setting `N` times (default: %d)", defaultRuns), number(&s.runs, leastRuns, maxCount))
}

func versionFlag() urfave.Flag { return switchFlag("version", "V", "print the version", func() {}) }

func otherFlags(more ...urfave.Flag) []urfave.Flag {
	return group("Other", append(more, switchFlag("help", "h", "print help", func() {}))...)
}

func flags(groups ...[]urfave.Flag) []urfave.Flag { return slices.Concat(groups...) }

func choices(names []string) string { return " [" + strings.Join(names, ", ") + "]" }

func group(category string, flags ...urfave.Flag) []urfave.Flag {
	for _, f := range flags {
		switch f := f.(type) {
		case *urfave.BoolFlag:
			f.Category = category
		case *urfave.StringFlag:
			f.Category = category
		case *urfave.StringSliceFlag:
			f.Category = category
		}
	}
	return flags
}

func switchFlag(name, short, usage string, turnOn func()) *urfave.BoolFlag {
	return &urfave.BoolFlag{Name: name, Aliases: strings.Fields(short), Usage: usage, Action: func(_ *urfave.Context, on bool) error {
		if on {
			turnOn()
		}
		return nil
	}}
}

func valueFlag(name, short, usage string, set func(string) error) *urfave.StringFlag {
	return &urfave.StringFlag{Name: name, Aliases: strings.Fields(short), Usage: usage, Action: func(_ *urfave.Context, value string) error {
		return setEach(name, set, value)
	}}
}

// listFlag is a valueFlag that may be repeated.
func listFlag(name, short, usage string, add func(string) error) *urfave.StringSliceFlag {
	return &urfave.StringSliceFlag{Name: name, Aliases: strings.Fields(short), Usage: usage + "; may be repeated", KeepSpace: true,
		Action: func(_ *urfave.Context, values []string) error { return setEach(name, add, values...) }}
}

func setEach(name string, set func(string) error, values ...string) error {
	for _, value := range values {
		err := set(value)
		if _, ok := errors.AsType[*exec.FileError](err); ok {
			return fmt.Errorf("--%s %w", name, err)
		}
		if err != nil {
			return usageErrorf("--%s %s: %v", name, value, err)
		}
	}
	return nil
}

// flagInfo is what the manual and completions say of a flag.
type flagInfo struct {
	name, short, category string
	value                 string // FILE, DIR, N and so on; empty for a switch
	usage                 string
}

func describeFlag(f urfave.Flag) flagInfo {
	var d flagInfo
	var aliases []string
	switch f := f.(type) {
	case *urfave.BoolFlag:
		d.name, aliases, d.category, d.usage = f.Name, f.Aliases, f.Category, f.Usage
	case *urfave.StringFlag:
		d.name, aliases, d.category, d.usage = f.Name, f.Aliases, f.Category, f.Usage
	case *urfave.StringSliceFlag:
		d.name, aliases, d.category, d.usage = f.Name, f.Aliases, f.Category, f.Usage
	}
	if len(aliases) > 0 {
		d.short = aliases[0]
	}
	_, rest, _ := strings.Cut(d.usage, "`")
	d.value, _, _ = strings.Cut(rest, "`")
	return d
}

func (d flagInfo) spelling() string {
	spelling := strings.TrimSpace("--" + d.name + " " + d.value)
	if d.short != "" {
		return "-" + d.short + ", " + spelling
	}
	return spelling
}

func (d flagInfo) meaning() string { return strings.ReplaceAll(d.usage, "`", "") }

func (d flagInfo) choices() []string {
	if _, list, ok := strings.Cut(d.usage, " ["); ok {
		return strings.Split(strings.TrimSuffix(list, "]"), ", ")
	}
	return nil
}
