package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// figure is the median of an engine's runs of a job. The zero figure means that there is none.
type figure struct {
	ms, mib float64
}

// measure runs the engines in turn, round after round, so that a slow spell of the machine
// falls on all alike. It returns their figures by name, without those that failed.
func (h *harness) measure(j job, engines []engine) map[string]figure {
	runs := make([][]figure, len(engines))
	for round := range h.runs {
		for i, e := range engines {
			if len(runs[i]) < round {
				continue
			}
			if run, err := h.measureOnce(e, j); err != nil {
				h.fail(j, e.name, err)
			} else {
				runs[i] = append(runs[i], run)
			}
		}
	}
	figures := make(map[string]figure)
	for i, e := range engines {
		if len(runs[i]) == h.runs {
			figures[e.name] = medianFigure(runs[i])
		}
	}
	return figures
}

func (h *harness) measureOnce(e engine, j job) (figure, error) {
	if err := os.RemoveAll(h.output(j)); err != nil {
		return figure{}, err
	}
	usage, err := h.command(e, j).Measure(h.meter)
	if err == nil && e.selfTimed {
		log := strings.TrimSpace(usage.Stderr)
		if usage.Elapsed, err = time.ParseDuration(log[strings.LastIndexByte(log, '\n')+1:]); err != nil {
			err = fmt.Errorf("reading its own time: %w", err)
		}
	}
	return figure{ms: usage.Elapsed.Seconds() * 1000, mib: float64(usage.Peak) / (1 << 20)}, err
}

func medianFigure(runs []figure) figure {
	var ms, mib []float64
	for _, run := range runs {
		ms, mib = append(ms, run.ms), append(mib, run.mib)
	}
	return figure{median(ms), median(mib)}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
