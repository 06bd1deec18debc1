package main

import (
	"fmt"
	"strings"
)

// table is a report. Its first row is the header, and its first two columns are labels.
type table struct {
	title string
	rows  [][]string
	notes []string
}

const labelColumns = 2

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// number prints a value, or a dash for the zero that stands for none.
func number(verb string, value float64) string {
	if value == 0 {
		return "-"
	}
	return fmt.Sprintf(verb, value)
}

func (o *options) print(t table) { fmt.Print(t.text(o.markdown)) }

func (t table) text(markdown bool) string {
	widths := make([]int, len(t.rows[0]))
	for _, row := range t.rows {
		for i, cell := range row {
			widths[i] = max(widths[i], len(cell))
		}
	}
	heading, open, between, end, bullet := "", "", "  ", "", ""
	if markdown {
		heading, open, between, end, bullet = "### ", "| ", " | ", " |", "- "
	}
	var out strings.Builder
	fmt.Fprintf(&out, "\n%s%s\n\n", heading, t.title)
	for r, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if i < labelColumns {
				cells[i] = fmt.Sprintf("%-*s", widths[i], cell)
			} else {
				cells[i] = fmt.Sprintf("%*s", widths[i], cell)
			}
		}
		out.WriteString(open + strings.Join(cells, between) + end + "\n")
		if r == 0 && markdown {
			out.WriteString("|" + strings.Repeat(" --- |", labelColumns) + strings.Repeat(" ---: |", len(row)-labelColumns) + "\n")
		}
	}
	out.WriteString("\n")
	for _, note := range t.notes {
		out.WriteString(bullet + note + "\n")
	}
	return out.String()
}
