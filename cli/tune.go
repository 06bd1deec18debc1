package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"rfq/exec"
	"rfq/rf"
	"rfq/sql"
	"rfq/vec"
	"rfq/writer"
)

const (
	defaultRuns = 5
	leastRuns   = 2 // to tell a difference from noise
	// One setting beats another only by this share of the time, and by this much, and in every run.
	leastGainShare = 0.05
	leastGain      = time.Millisecond
)

// trial is a setting and what it did.
type trial struct {
	flags        string
	filters      rf.Settings
	times        []time.Duration // ascending
	filterBytes  int64
	rowsRemoved  int64
	resultDigest digest
}

const defaultFlags = "(default)"

func newTrials() []*trial {
	trials := []*trial{
		{flags: "--runtime-filter off", filters: rf.Settings{Mode: rf.Off}},
		{flags: "--runtime-filter operator", filters: rf.Settings{Mode: rf.Operator}},
		{flags: defaultFlags},
	}
	for _, rate := range []float64{0.1, 0.01, 0.001, 0.0001} {
		trials = append(trials, &trial{flags: fmt.Sprint("--bloom-fpr ", rate), filters: rf.Settings{FPR: rate}})
	}
	return trials
}

func runTune(r *runner, args []string) error {
	ctx := endOnSignals()
	r.session.Options.Stdin = refusal("tune reads its tables many times; save the data in a file")
	query, last, err := r.prepareQuery(ctx, "tune", args)
	if err != nil {
		return err
	}
	trials := newTrials()
	if err := r.runTrials(ctx, query, trials); err != nil {
		return cmp.Or(context.Cause(ctx), last.place(err))
	}
	return r.showTrials(ctx, trials)
}

// runTrials runs each setting once for its counters, which also fills the page
// cache, and then takes turns, so that a change in the machine's load hits all alike.
func (r *runner) runTrials(ctx context.Context, query sql.Statement, trials []*trial) error {
	var done atomic.Int64
	r.console.showProgress(func() (float64, bool) { return float64(done.Load()) / float64((r.runs+1)*len(trials)), true })
	defer r.console.hideProgress()
	for round := range r.runs + 1 {
		for _, t := range trials {
			r.session.Options.Filters, r.session.Options.Analyze = t.filters, round == 0
			runtime.GC()
			start := time.Now()
			report, err := r.session.Run(ctx, query, &t.resultDigest)
			if err != nil {
				return err
			}
			if round > 0 {
				t.times = append(t.times, time.Since(start))
				slices.Sort(t.times)
			} else {
				t.filterBytes, t.rowsRemoved = report.FilterTotals()
			}
			if !t.resultDigest.agrees(&trials[0].resultDigest) {
				return errors.New("the rows with " + t.flags + " differ from those with " + trials[0].flags +
					"; unless the query leaves them open, as random() or a LIMIT among ties does, please report this")
			}
			r.session.Options.Note = nil // once is enough
			done.Add(1)
		}
	}
	return nil
}

func (t *trial) median() time.Duration { return t.times[len(t.times)/2] }

func (t *trial) beats(other *trial) bool {
	gain := other.median() - t.median()
	return t.times[len(t.times)-1] < other.times[0] && gain >= leastGain && float64(gain) >= leastGainShare*float64(other.median())
}

// verdict names other flags than the default only if they are clearly faster.
func verdict(trials []*trial) string {
	byTime := func(a, b *trial) int { return cmp.Compare(a.median(), b.median()) }
	best, worst := slices.MinFunc(trials, byTime), slices.MaxFunc(trials, byTime)
	usual := trials[slices.IndexFunc(trials, func(t *trial) bool { return t.flags == defaultFlags })]
	if off := trials[0]; usual.beats(off) {
		worst = off
	}
	speedup := func(t, other *trial) float64 { return float64(other.median()) / float64(t.median()) }
	switch {
	case best.beats(usual):
		return fmt.Sprintf("Best: %s, %.2f times as fast as the default.", best.flags, speedup(best, usual))
	case usual.beats(worst):
		return fmt.Sprintf("Best: the default, %.2f times as fast as %s.", speedup(usual, worst), worst.flags)
	}
	return "The differences are within noise: keep the default."
}

func (r *runner) showTrials(ctx context.Context, trials []*trial) error {
	if !r.writesFile() && r.output.Delimiter == "" {
		r.output.Format = cmp.Or(r.output.Format, writer.Table)
	}
	out, err := r.resultOutput()
	if err != nil {
		return err
	}
	milliseconds := func(d time.Duration) vec.Value {
		return vec.Value{Type: vec.DecimalType(vec.MaxNarrowPrecision, 1), I64: d.Microseconds() / 100}
	}
	var rows [][]vec.Value
	for _, t := range trials {
		rows = append(rows, []vec.Value{
			vec.TextValue(t.flags), milliseconds(t.median()), milliseconds(t.times[len(t.times)-1] - t.times[0]),
			vec.IntValue(t.filterBytes), vec.IntValue(t.rowsRemoved),
		})
	}
	if err := writeRows(ctx, out, []string{"flags", "median_ms", "spread_ms", "filter_bytes", "rows_removed"}, rows); err != nil {
		return err
	}
	conclusion := "All settings give the same rows. " + verdict(trials) + "\n"
	if r.output.Format == writer.Table {
		return printText(conclusion)
	}
	_, _ = os.Stderr.WriteString(conclusion) // it would spoil CSV or JSON
	return nil
}

// writeRows writes a small result of at least one row.
func writeRows(ctx context.Context, out writer.Output, names []string, rows [][]vec.Value) error {
	batch := &vec.Batch{N: len(rows)}
	for i, first := range rows[0] {
		col := new(vec.Vector)
		col.Reset(first.Type, len(rows))
		for row, values := range rows {
			col.Set(row, values[i])
		}
		batch.Cols = append(batch.Cols, col)
	}
	run := &exec.Context{Context: ctx, Threads: 1, BatchRows: exec.DefaultBatchRows, Memory: &exec.Budget{Limit: defaultMemoryLimit()}}
	sink, err := out.Open(run, names, batch.Types(), nil)
	if err != nil {
		return err
	}
	defer sink.Close()
	pipeline := exec.Pipeline{Source: exec.Batches(run, batch), Counters: new(exec.Counters)}
	if err := pipeline.Run(run, sink, new(exec.Counters)); err != nil {
		return err
	}
	return sink.Finish()
}
