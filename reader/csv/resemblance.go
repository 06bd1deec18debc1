package csv

import (
	"slices"
	"strings"

	"rfq/vec"
)

// countTyped returns how many of the rows have a number or a date in a column, and how many have any value.
func countTyped(rows []record, col int) (typed, values int) {
	for _, r := range rows {
		if col < len(r.cells) && r.cells[col] != "" && !isNullWord(r.cells[col]) {
			typed, values = typed+vec.Bit(looksTyped(r.cells[col])), values+1
		}
	}
	return typed, values
}

// looksLikeData reports whether r has numbers or dates in the columns where the rows below have them.
func looksLikeData(r record, below []record) bool {
	alike := false
	for i, cell := range r.cells {
		typed, values := countTyped(below, i)
		if cell == "" || isNullWord(cell) || typed < values {
			continue
		}
		if looksTyped(cell) {
			alike = true
		} else if typed > 0 {
			return false
		}
	}
	return alike
}

// looksLikeLog reports whether r and the rows below are undivided lines of several words, with digits.
func looksLikeLog(r record, below []record) bool {
	const leastSpaces = 3
	unlike := func(r record) bool {
		return len(r.cells) != 1 || strings.Count(r.cells[0], " ") < leastSpaces || !strings.ContainsAny(r.cells[0], "0123456789")
	}
	return !unlike(r) && !slices.ContainsFunc(below, unlike)
}

// unitIn returns a cell of r if r looks like a row of units: it has no number, and words above
// columns of numbers or dates. A single such word beside other text is more likely an odd value.
func unitIn(r record, below []record, nullTexts []string) string {
	const leastRows = 2
	var units []string
	for i, cell := range r.cells {
		_, isFloat := nonFinite(cell)
		if isFloat || looksTyped(cell) {
			return ""
		}
		missing := strings.Trim(cell, "-?.") == "" || isNullWord(cell) || slices.Contains(nullTexts, cell)
		if typed, values := countTyped(below, i); !missing && typed == values && typed >= leastRows {
			units = append(units, cell)
		}
	}
	if len(units) == 0 || len(units) == 1 && (r.filled > 1 || len(r.cells) == 1) {
		return ""
	}
	return units[0]
}
