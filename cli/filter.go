package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/dustin/go-humanize"
	urfave "github.com/urfave/cli/v2"

	"rfq/engine"
	"rfq/rf/stored"
	"rfq/vec"
	"rfq/writer"
)

const (
	buildExample = `rfq filter build "select id from 'shard1.csv'" --keys 1000000 -o shard1.rf`
	mergeExample = "rfq filter merge shard1.rf shard2.rf -o all.rf"
	showExample  = "rfq filter show all.rf"
	useExample   = `rfq "from 'events.parquet' where might_contain('all.rf', id)" -o matches.parquet`
)

// filterCommand is rfq filter and its subcommands.
func (s *settings) filterCommand() *urfave.Command {
	var sizing stored.Sizing
	output := func() []urfave.Flag {
		return group("Output", valueFlag("output", "o", "write the filter to `FILE`, or to standard output for -", path(&s.outputPath)))
	}
	return &urfave.Command{
		Name:        "filter",
		Usage:       "build, merge or show a filter file, to apply elsewhere with might_contain",
		ArgsUsage:   "build|merge|show",
		Description: buildExample + "\n" + mergeExample + "\n" + showExample + "\n" + useExample,
		Flags:       otherFlags(),
		Action:      func(*urfave.Context) error { return usageErrorf("filter takes one of build, merge, show") },
		Subcommands: []*urfave.Command{
			{
				Name: "build", Usage: "make a filter of a query's rows, each a key", ArgsUsage: "[SQL]", Description: buildExample,
				Flags:  flags(s.queryFlags(), s.csvFlags(), output(), sizingFlags(&sizing), s.resourceFlags(), otherFlags(s.quietFlag())),
				Action: s.action(func(r *runner, args []string) error { return r.buildFilter(args, sizing) }),
			},
			{
				Name: "merge", Usage: "make one filter with the keys of several", ArgsUsage: "FILE...", Description: mergeExample,
				Flags: flags(output(), otherFlags(s.quietFlag())), Action: s.action((*runner).mergeFilters),
			},
			{
				Name: "show", Usage: "print a filter's key types, range, size, fill and false-positive rate", ArgsUsage: "FILE", Description: showExample,
				Flags: otherFlags(), Action: s.action(showFilter),
			},
		},
	}
}

func sizingFlags(sizing *stored.Sizing) []urfave.Flag {
	var parsed settings
	return group("Size",
		valueFlag("keys", "", "size for `N` distinct keys, the total of all filters that will merge (default: the query's own)", func(value string) error {
			var keys int
			err := number(&keys, 1, min(1<<40, math.MaxInt))(value)
			sizing.Keys = int64(keys)
			return err
		}),
		valueFlag("bloom-fpr", "", fmt.Sprintf("size for the false-positive rate `P` (default: %g)", stored.DefaultRate), func(value string) error {
			err := parsed.setBloomRate(value)
			sizing.Rate = parsed.engine.Filters.FPR
			return err
		}),
		valueFlag("bloom-size", "", "make it of `SIZE`, such as 4MiB; with --bloom-fpr, of at most that", func(value string) error {
			err := parsed.setBloomSize(value)
			sizing.Bytes = parsed.engine.Filters.Size
			return err
		}),
	)
}

func (r *runner) buildFilter(args []string, sizing stored.Sizing) error {
	if err := r.checkFilterOutput(); err != nil {
		return err
	}
	ctx := endOnSignals()
	query, source, err := r.prepareQuery(ctx, "filter build", args)
	if err != nil {
		return err
	}
	out := &engine.FilterOutput{Sizing: sizing}
	r.console.showProgress(r.session.Progress)
	_, err = r.session.Run(ctx, query, out)
	if r.console.hideProgress(); err != nil {
		return cmp.Or(context.Cause(ctx), source.place(err))
	}
	if rate := out.Filter.PlannedRate(); sizing.Rate > 0 && sizing.Bytes > 0 && rate > tolerance*sizing.Rate {
		r.console.note(fmt.Sprintf("--bloom-size caps the filter: expect a false-positive rate of %.2g", rate))
	}
	return r.writeFilter(ctx, out.Filter)
}

func (r *runner) mergeFilters(paths []string) error {
	if len(paths) == 0 {
		return usageErrorf("filter merge takes the filter files to merge")
	}
	if err := r.checkFilterOutput(); err != nil {
		return err
	}
	ctx := endOnSignals()
	all, err := readFilter(paths[0])
	if err != nil {
		return err
	}
	for i, path := range paths[1:] {
		next, err := readFilter(path)
		if err != nil {
			return err
		}
		if err := all.Merge(next); err != nil {
			earlier := paths[0]
			if i > 0 {
				earlier = "the files before it"
			}
			return fileError(path, fmt.Errorf("cannot merge with %s: %w", earlier, err))
		}
	}
	return r.writeFilter(ctx, all)
}

func (r *runner) checkFilterOutput() error {
	if r.outputPath == "" || !r.writesFile() && isTerminal(os.Stdout) {
		return usageErrorf("a filter needs a file to go to; add -o FILE.rf")
	}
	return nil
}

// tolerance is by how much a filter's false-positive rate may exceed its target without a note.
const tolerance = 1.3

func (r *runner) writeFilter(ctx context.Context, f *stored.Filter) error {
	// By chance alone, the estimate of a few keys is off by about their root.
	load, planned := f.Load(), float64(f.PlannedKeys)
	if load.Rate > tolerance*f.PlannedRate() && float64(load.Keys) > planned+3*math.Sqrt(planned) {
		r.console.note(fmt.Sprintf("the filter is sized for %s keys but has about %s, so its false-positive rate is %.2g; build with a larger --keys",
			humanize.Comma(f.PlannedKeys), humanize.Comma(load.Keys), load.Rate))
	}
	if !r.writesFile() {
		return printText(string(f.Encode()))
	}
	return writer.Bytes(ctx, r.outputPath, f.Encode())
}

func readFilter(path string) (*stored.Filter, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	f, err := stored.Read(file)
	return f, fileError(path, errors.Join(err, file.Close()))
}

func showFilter(_ *runner, paths []string) error {
	if len(paths) != 1 {
		return usageErrorf("filter show takes one filter file")
	}
	f, err := readFilter(paths[0])
	if err != nil {
		return err
	}
	var text string
	line := func(label, format string, args ...any) {
		text += fmt.Sprintf("%-21s%s\n", label+":", vec.Printable(fmt.Sprintf(format, args...)))
	}
	for i, r := range f.Ranges {
		line("Key "+strconv.Itoa(i+1), "%s, range %s", r.Min.Type, &r)
	}
	load := f.Load()
	line("Size", "%s, %d hashes, for %s keys", humanize.IBytes(uint64(f.Bytes())), f.Hashes, humanize.Comma(f.PlannedKeys))
	line("Fill", "%.1f%%, about %s keys", 100*load.Fill, humanize.Comma(load.Keys))
	line("False-positive rate", "%.2g", load.Rate)
	return printText(text)
}
