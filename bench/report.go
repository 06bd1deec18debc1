package main

import (
	"fmt"
	"math"
	"slices"
)

// result is the figures of one job, by the name of the engine.
type result struct {
	job        job
	figures    map[string]figure
	inputBytes int64 // zero unless it is of interest
}

// column is one number for each result. Zero stands for none.
type column struct {
	heading, verb string
	value         func(result) float64
	total         func([]result) float64 // nil for none
	worst         func([]float64) float64
}

// report lays out times, speed-ups over the faster peer, and peak memory.
func (l lineup) report(title string, results []result) table {
	columns := l.columns(results[0].inputBytes > 0)
	t := table{title: title, rows: [][]string{{"query", "format"}}}
	for _, c := range columns {
		t.rows[0] = append(t.rows[0], c.heading)
	}
	add := func(name, format string, value func(column) float64) {
		row := []string{name, format}
		for _, c := range columns {
			row = append(row, number(c.verb, value(c)))
		}
		t.rows = append(t.rows, row)
	}
	for _, r := range results {
		add(r.job.Name, r.job.format, func(c column) float64 { return c.value(r) })
	}
	// A summary covers only the jobs that every variant finished, so that its figures compare.
	complete := slices.DeleteFunc(slices.Clone(results), func(r result) bool {
		return slices.ContainsFunc(append([]engine{l.duckDB}, l.variants...), func(e engine) bool { return r.figures[e.name].ms == 0 })
	})
	if len(complete) < len(results) {
		t.notes = append(t.notes, fmt.Sprintf("FAILED: %d of %d queries, which the summary leaves out.", len(results)-len(complete), len(results)))
	}
	if len(complete) == 0 {
		return t
	}
	add("geometric mean", "", func(c column) float64 { return geometricMean(values(complete, c.value)) })
	add("worst", "", func(c column) float64 {
		if all := values(complete, c.value); len(all) > 0 {
			return c.worst(all)
		}
		return 0
	})
	add("total", "", func(c column) float64 {
		if c.total == nil {
			return 0
		}
		return c.total(complete)
	})
	t.notes = append(t.notes, l.notes(complete)...)
	return t
}

func (l lineup) columns(perByte bool) []column {
	var columns []column
	for _, e := range slices.Concat(l.variants, []engine{l.duckDB}, l.polars, l.floor) {
		total := func(results []result) float64 { return sum(results, e.ms) }
		columns = append(columns, column{e.name + " ms", "%.1f", e.ms, total, slices.Max[[]float64]})
	}
	for _, e := range l.variants {
		total := func(results []result) float64 { return sum(results, l.peerMS) / sum(results, e.ms) }
		columns = append(columns, column{e.name + " speed-up", "%.2fx", l.speedUp(e), total, slices.Min[[]float64]})
	}
	if perByte {
		nanos := func(r result) float64 { return ratio(l.variants[0].ms(r)*1e6, float64(r.inputBytes)) }
		columns = append(columns, column{l.variants[0].name + " ns/byte", "%.2f", nanos, nil, slices.Max[[]float64]})
	}
	for _, e := range slices.Concat(l.variants, []engine{l.duckDB}, l.polars) {
		mib := func(r result) float64 { return r.figures[e.name].mib }
		columns = append(columns, column{e.name + " MiB", "%.0f", mib, nil, slices.Max[[]float64]})
	}
	return columns
}

func (l lineup) notes(results []result) []string {
	var notes []string
	first := l.variants[0]
	for i, e := range l.variants {
		speedUps := values(results, l.speedUp(e))
		worst := slices.Index(speedUps, slices.Min(speedUps))
		note := fmt.Sprintf("%s: geometric mean %.2fx, worst %.2fx (%s).", e.name, geometricMean(speedUps), speedUps[worst], results[worst].job)
		if i > 0 {
			note += fmt.Sprintf(" Total time of %s against this: %+.1f%%.", first.name, 100*(sum(results, first.ms)/sum(results, e.ms)-1))
		}
		notes = append(notes, note)
	}
	return notes
}

func (e engine) ms(r result) float64 { return r.figures[e.name].ms }

// peerMS is the time of the faster peer.
func (l lineup) peerMS(r result) float64 {
	best := l.duckDB.ms(r)
	for _, peer := range l.polars {
		if ms := peer.ms(r); ms > 0 {
			best = min(best, ms)
		}
	}
	return best
}

func (l lineup) speedUp(e engine) func(result) float64 {
	return func(r result) float64 { return ratio(l.peerMS(r), e.ms(r)) }
}

// values returns the numbers that exist.
func values(results []result, value func(result) float64) []float64 {
	var all []float64
	for _, r := range results {
		if v := value(r); v > 0 {
			all = append(all, v)
		}
	}
	return all
}

func sum(results []result, value func(result) float64) (total float64) {
	for _, r := range results {
		total += value(r)
	}
	return total
}

func geometricMean(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	logs := 0.0
	for _, v := range values {
		logs += math.Log(v)
	}
	return math.Exp(logs / float64(len(values)))
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
