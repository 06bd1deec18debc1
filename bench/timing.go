package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"rfq/bench/sqltext"
	"rfq/bench/workload"
)

// lineup is who takes part in a timing.
type lineup struct {
	variants []engine // of rfq
	duckDB   engine
	polars   []engine // none or one
	floor    []engine // none or one
}

func timeCommand(flags *flag.FlagSet) func(*harness) error {
	withFloor := flags.Bool("floor", false, "also time only decompressing each Parquet query's columns (always so in the wide suite)")
	return func(h *harness) error {
		l, err := h.lineup(*withFloor || h.suite.Polars)
		if err != nil {
			return err
		}
		var results []result
		for i, j := range h.jobs {
			log.Printf("%d/%d %s", i+1, len(h.jobs), j)
			results = append(results, h.race(l, j))
			if last := i+1 == len(h.jobs); last || h.suite.Separate && h.jobs[i+1].format != j.format {
				h.print(l.report(h.title(), results))
				results = nil
			}
		}
		return nil
	}
}

func (h *harness) lineup(withFloor bool) (l lineup, err error) {
	l.duckDB = h.duckDB()
	if l.variants, err = h.rfqVariants(); err != nil {
		return l, err
	}
	if h.suite.Polars {
		polars, err := h.polars()
		if err != nil {
			return l, fmt.Errorf("%w (--python must name a Python with polars)", err)
		}
		l.polars = []engine{polars}
	}
	if withFloor {
		floor, err := h.floor()
		if err != nil {
			return l, err
		}
		l.floor = []engine{floor}
	}
	return l, nil
}

// race times the engines that answer the job rightly. Checking them also warms the page cache.
func (h *harness) race(l lineup, j job) result {
	engines := append(h.passing(j, l.variants), l.duckDB)
	for _, peer := range l.polars {
		want, err := h.expected(j)
		if err == nil {
			err = h.check(peer, j, want)
		}
		if err != nil {
			log.Printf("%s is left out of %s: %v", peer.name, j, err)
			continue
		}
		engines = append(engines, peer)
	}
	if workload.Formats[j.format].Extension == "parquet" {
		engines = slices.Concat(engines, l.floor)
	}
	r := result{job: j, figures: h.measure(j, engines)}
	if h.suite.PerByte {
		var err error
		if r.inputBytes, err = inputBytes(j); err != nil {
			h.fail(j, "its files", err)
		}
	}
	return r
}

// inputBytes is the size of the files that a job names.
func inputBytes(j job) (int64, error) {
	tables, err := sqltext.TableFiles(j.SQL, j.dir())
	if err != nil {
		return 0, err
	}
	var total int64
	for _, path := range tables {
		info, err := os.Stat(path)
		if err != nil {
			return 0, err
		}
		total += info.Size()
	}
	return total, nil
}
