package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	bloomRates  = []float64{0.1, 0.01, 0.001}
	removedLine = regexp.MustCompile(`Rows Removed by Pushdown Runtime Filter: ([\d,]+)`)
)

// The measured rate must lie between these multiples of the target.
const lowestRate, highestRate = 0.5, 1.3

// checkBloom counts the false positives from outside: they are the rows that have
// no partner, by DuckDB's count, and that the scan did not report as removed.
func checkBloom(h *harness) error {
	t := table{title: h.title()}
	t.add("query", "format", "target", "rows without partner", "removed", "false-positive rate", "of target")
	for _, j := range h.jobs {
		count, err := h.oracle(j)("select count(*) from visits anti join members using (badge)")
		if err != nil {
			return err
		}
		strangers, err := strconv.Atoi(strings.Fields(count)[1])
		if err != nil {
			return err
		}
		for _, target := range bloomRates {
			rate := fmt.Sprint(target)
			rfq, err := h.rfqWith("--bloom-fpr "+rate, "--bloom-fpr", rate, "--explain")
			if err != nil {
				return err
			}
			if len(h.passing(j, []engine{rfq})) == 0 {
				continue
			}
			removed, err := h.rowsRemoved(rfq, j)
			if err != nil {
				h.fail(j, rfq.name, err)
				continue
			}
			measured := float64(strangers-removed) / float64(strangers)
			if measured < lowestRate*target || measured > highestRate*target {
				h.fail(j, rfq.name, fmt.Errorf("false-positive rate of %.5f", measured))
			}
			t.add(j.Name, j.format, rate, strconv.Itoa(strangers), strconv.Itoa(removed),
				fmt.Sprintf("%.5f", measured), fmt.Sprintf("%.2fx", measured/target))
		}
	}
	h.print(t)
	return nil
}

// rowsRemoved adds up the counts in the tree that rfq prints.
func (h *harness) rowsRemoved(rfq engine, j job) (total int, err error) {
	finished, err := h.command(rfq, j).Run(nil)
	if err != nil {
		return 0, err
	}
	lines := removedLine.FindAllStringSubmatch(finished.Stderr, -1)
	if lines == nil {
		return 0, errors.New("the tree shows no rows removed:\n" + finished.Stderr)
	}
	for _, line := range lines {
		removed, err := strconv.Atoi(strings.ReplaceAll(line[1], ",", ""))
		if err != nil {
			return 0, err
		}
		total += removed
	}
	return total, nil
}
