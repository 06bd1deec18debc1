package main

import (
	"fmt"
	"strings"
)

// axes name the pairs of tables of which the second has ten times as much of something.
// The suite's queries are written for the table "base".
var axes = []struct {
	name, small, large string
	widensRows         bool // so even a streaming query needs more memory
}{
	{name: "rows", small: "base", large: "more_rows"},
	{name: "columns", small: "base", large: "more_columns", widensRows: true},
	{name: "files", small: "few_files", large: "more_files"},
}

const (
	// linearGrowth leaves room above ten for a sort's logarithm and for outgrowing the caches.
	linearGrowth = 20
	// constantGrowth leaves room for buffers that the small input never fills.
	constantGrowth = 2
)

func checkScaling(h *harness) error {
	rfq, err := h.rfqWith("rfq")
	if err != nil {
		return err
	}
	t := table{title: h.title()}
	t.add("query", "format", "ten times the", "ms before", "ms after", "growth", "MiB before", "MiB after", "growth")
	for _, j := range h.jobs {
		on := func(table string) figure {
			j := j
			j.Name, j.SQL = j.Name+" of "+table, strings.ReplaceAll(j.SQL, "base", table)
			return h.measure(j, h.passing(j, []engine{rfq}))[rfq.name]
		}
		for _, axis := range axes {
			before, after := on(axis.small), on(axis.large)
			time, memory := ratio(after.ms, before.ms), ratio(after.mib, before.mib)
			if max(time, memory) > linearGrowth || j.Streaming && !axis.widensRows && memory > constantGrowth {
				h.fail(j, rfq.name, fmt.Errorf("ten times the %s take %.1f times the time and %.1f times the memory", axis.name, time, memory))
			}
			t.add(j.Name, j.format, axis.name, number("%.0f", before.ms), number("%.0f", after.ms), number("%.1fx", time),
				number("%.0f", before.mib), number("%.0f", after.mib), number("%.1fx", memory))
		}
	}
	h.print(t)
	return nil
}
