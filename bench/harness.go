package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"rfq/bench/program"
	"rfq/bench/workload"
)

// harness is one suite made ready to run.
type harness struct {
	*options
	suite       workload.Suite
	jobs        []job
	duck, meter string // the programs' paths
	scratch     string // a folder for the files that queries write
	failures    int
}

// job is a query over the tables in one format.
type job struct {
	workload.Query
	format  string
	dataset string // the dataset's folder
}

func (j job) dir() string    { return filepath.Join(j.dataset, j.format) }
func (j job) String() string { return j.Name + " on " + j.format }

// withHarness generates what the suite lacks and runs the action.
func withHarness(o *options, suite workload.Suite, action func(*harness) error) (err error) {
	suite.Scale = cmp.Or(o.scale, suite.Scale)
	h := &harness{options: o, suite: suite}
	if h.duck, err = program.Tool("duck"); err != nil {
		return err
	}
	if h.meter, err = program.Tool("meter"); err != nil {
		return err
	}
	if err := h.prepareJobs(); err != nil {
		return err
	}
	if h.scratch, err = os.MkdirTemp("", "rfq-bench"); err != nil {
		return err
	}
	err = errors.Join(action(h), os.RemoveAll(h.scratch))
	if h.failures > 0 {
		err = errors.Join(err, fmt.Errorf("%d failed", h.failures))
	}
	return err
}

// prepareJobs lists the jobs, format by format, and generates their files.
func (h *harness) prepareJobs() error {
	generator := workload.Generator{Root: h.data, Duck: h.duck, Python: h.python}
	dataset, err := generator.Ensure(h.suite.Dataset, h.suite.Scale, nil)
	if err != nil {
		return err
	}
	queries, err := h.suite.Queries(dataset)
	if err != nil {
		return err
	}
	var formats []string
	for _, query := range queries {
		if !h.selects(query.Name) {
			continue
		}
		for _, format := range h.formatsFor(h.suite, query) {
			h.jobs = append(h.jobs, job{query, format, dataset})
			if !slices.Contains(formats, format) {
				formats = append(formats, format)
			}
		}
	}
	if len(h.jobs) == 0 {
		return errors.New("no query matches --queries and --format")
	}
	slices.SortStableFunc(h.jobs, func(a, b job) int { return slices.Index(formats, a.format) - slices.Index(formats, b.format) })
	_, err = generator.Ensure(h.suite.Dataset, h.suite.Scale, formats)
	return err
}

// fail reports a failure. The run goes on, and ends with a non-zero exit code.
func (h *harness) fail(j job, who string, err error) {
	h.failures++
	log.Printf("FAIL %s %s (%s): %v", h.suite.Name, j, who, err)
}

func (h *harness) title() string { return h.suite.Name + " at scale " + h.suite.Scale }
