package main

import (
	"strings"
	"testing"

	"rfq/bench/workload"
)

func TestReport(t *testing.T) {
	l := lineup{variants: []engine{{name: "rfq"}}, duckDB: engine{name: "DuckDB"}, polars: []engine{{name: "Polars"}}}
	named := func(name string) job { return job{Query: workload.Query{Name: name}, format: "csv"} }
	text := l.report("title", []result{
		{job: named("a"), figures: map[string]figure{"rfq": {10, 5}, "DuckDB": {100, 50}, "Polars": {80, 70}}},
		{job: named("b"), figures: map[string]figure{"rfq": {40, 20}, "DuckDB": {80, 50}}},
		{job: named("wrong"), figures: map[string]figure{"DuckDB": {900, 50}}},
	}).text(false)
	text = strings.Join(strings.Fields(text), " ")
	for _, want := range []string{
		"a csv 10.0 100.0 80.0 8.00x 5 50 70",
		"wrong csv - 900.0 - - - 50 -",
		"total 50.0 180.0 80.0 3.20x",
		"FAILED: 1 of 3",
		"geometric mean 4.00x, worst 2.00x (b on csv)",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in: %s", want, text)
		}
	}
}
