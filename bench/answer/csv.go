package answer

import "strings"

// null is the cell for an empty field without quotes, which encoding/csv cannot tell from "".
const null = "\x00null"

// records splits CSV at the line ends outside quotes. A blank line is a record: one NULL.
func records(text string) []string {
	var all []string
	for text != "" {
		var record string
		record, text, _ = cutUnquoted(text, '\n')
		all = append(all, record)
	}
	return all
}

// appendCells appends the values of a record.
func appendCells(cells []string, record string) []string {
	for more := true; more; {
		var cell string
		cell, record, more = cutUnquoted(record, ',')
		switch {
		case cell == "":
			cell = null
		case len(cell) > 1 && cell[0] == '"':
			cell = strings.ReplaceAll(cell[1:len(cell)-1], `""`, `"`)
		}
		cells = append(cells, cell)
	}
	return cells
}

func cutUnquoted(text string, separator byte) (before, after string, found bool) {
	quoted := false
	for i := range len(text) {
		if text[i] == '"' {
			quoted = !quoted
		} else if text[i] == separator && !quoted {
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}
