package main

import (
	"flag"
	"fmt"
)

// memoryCommand holds each query under a memory limit to a peak resident size and a slowdown.
func memoryCommand(flags *flag.FlagSet) func(*harness) error {
	limit := flags.Int("limit", 128, "rfq's --memory-limit, in `MiB`")
	peak := flags.Float64("peak", 192, "the greatest resident size allowed, in `MiB`")
	slowdown := flags.Float64("slowdown", 3, "the greatest `factor` allowed on the time without a limit; 0 for any")
	return func(h *harness) error {
		free, err := h.rfqWith("unlimited")
		if err != nil {
			return err
		}
		limited, err := h.rfqWith("limited", "--memory-limit", fmt.Sprintf("%dMiB", *limit))
		if err != nil {
			return err
		}
		t := table{title: fmt.Sprintf("%s, limited to %d MiB", h.title(), *limit)}
		t.add("query", "format", "unlimited ms", "limited ms", "slowdown", "unlimited MiB", "limited MiB")
		for _, j := range h.jobs {
			figures := h.measure(j, h.passing(j, []engine{free, limited}))
			without, with := figures[free.name], figures[limited.name]
			factor := ratio(with.ms, without.ms)
			if with.mib > *peak {
				h.fail(j, limited.name, fmt.Errorf("peak of %.0f MiB, over %.0f", with.mib, *peak))
			}
			if *slowdown > 0 && factor > *slowdown {
				h.fail(j, limited.name, fmt.Errorf("%.1f times as slow, over %g", factor, *slowdown))
			}
			t.add(j.Name, j.format, number("%.0f", without.ms), number("%.0f", with.ms), number("%.2fx", factor),
				number("%.0f", without.mib), number("%.0f", with.mib))
		}
		h.print(t)
		return nil
	}
}
