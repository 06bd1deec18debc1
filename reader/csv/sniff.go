package csv

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// sniffedRows is how many rows decide a file's dialect and header.
const sniffedRows = 64

// record is a row at the start of a file, before it is known what the rows are.
type record struct {
	start, end       int
	cells            []string // without quotes and surrounding spaces
	filled           int      // cells that are not blank
	afterBlank       bool     // a blank line comes before it
	padded, unpadded bool     // as in rewritten
	broken           error    // its quotes do not close; it is then one line and one cell
}

// records splits the first rows of text from start on. It leaves out comments and blank lines.
func (d *dialect) records(text []byte, start int, final bool) (records []record) {
	var out rewritten
	for afterBlank := false; start < len(text) && len(records) < sniffedRows; {
		if isLineEnd(text[start]) {
			start, afterBlank = start+1, true
			continue
		}
		out.reset()
		r := record{start: start, afterBlank: afterBlank}
		var err error
		if r.end, err = d.appendRow(&out, text, start, final); err != nil || text[start] == d.comment {
			if errors.Is(err, errIncomplete) && text[start] != d.comment {
				break
			}
			r.broken, r.cells, r.filled = err, []string{""}, 1
			if r.end, err = skipLine(text, start, final); err != nil {
				break
			}
		} else {
			r.takeCells(d, &out)
		}
		blank := len(r.cells) == 1 && len(bytes.TrimSpace(text[start:r.end])) == 0
		if !blank && text[start] != d.comment {
			records = append(records, r)
		}
		start, afterBlank = r.end, blank
	}
	return records
}

func (r *record) takeCells(d *dialect, row *rewritten) {
	const tooMany = maxColumns + 2 // even without a blank last field
	text := string(row.text)
	r.cells, r.padded, r.unpadded = make([]string, min(len(row.ends)-1, tooMany)), row.padded, row.unpadded
	for i := range r.cells {
		cell := text[row.ends[i]+1 : row.ends[i+1]]
		if cell != "" && cell[0] == d.quote {
			cell = cell[1 : len(cell)-1]
		}
		if r.cells[i] = strings.TrimSpace(cell); r.cells[i] != "" {
			r.filled++
		}
	}
}

// trial is the start of a file, read in one dialect.
type trial struct {
	dialect
	records []record
	width   int     // the usual number of cells
	score   float64 // the share of rows that have it; 0 if the separator does not seem to be one
	broken  int
}

func try(d dialect, text []byte, start int, final bool) trial {
	t := trial{dialect: d, records: d.records(text, start, final)}
	if len(t.records) == 0 {
		return t
	}
	// Title rows come first, so the later half of the rows shows the table.
	counts, later := map[int]int{}, t.records[len(t.records)/2:]
	for _, r := range later {
		width := len(r.cells)
		if counts[width]++; counts[width] > counts[t.width] || counts[width] == counts[t.width] && width > t.width {
			t.width = width
		}
	}
	if t.width == 1 {
		t.width = len(t.records[0].cells)
	}
	fitting := 0
	for _, r := range t.records {
		width := len(r.cells)
		if r.broken != nil {
			t.broken++
		} else if width > 1 && (width == t.width || width == t.width-1 && t.records[len(t.records)-1].endsBlank()) {
			fitting++
		}
	}
	if t.width > 1 && t.headerHasSeparator() {
		t.score = (float64(fitting) + 0.5) / float64(len(t.records))
	}
	return t
}

// headerHasSeparator tells a table from one column whose values hold the separator, as lists hold bars.
func (t *trial) headerHasSeparator() bool {
	header := t.titleRows()
	if t.separator == "|" && header == 1 && t.width == 2 && !t.records[1].afterBlank {
		header = 0
	}
	return t.separator == "," || len(t.records[header].cells) > 1
}

func (r *record) endsBlank() bool { return r.cells[len(r.cells)-1] == "" }

// sniff finds the dialect of text from start on, as far as the options leave it open.
func sniff(o *options, separator string, text []byte, start int, final bool) trial {
	// A comma is the likeliest to turn up inside values, so it loses a tie to a tab or a semicolon.
	separators := []string{"\t", ";", ",", "|"}
	if separator != "" {
		separators = []string{separator}
	}
	var best trial
	for _, candidate := range separators {
		fallback := candidate == "," || candidate == separator
		if !fallback && !bytes.Contains(text[start:], []byte(candidate)) {
			continue
		}
		d := dialect{separator: candidate, quote: o.quote, escape: o.escape, comment: o.comment}
		t := tryEscapes(d, !o.escapeGiven, text, start, final)
		if t.score > best.score || t.score == best.score && (fallback && t.score == 0 || candidate == "|" && t.score > 0 && t.width > best.width) {
			best = t
		}
	}
	if separator == "" && best.isOneColumnOfDecimals(text) {
		best.separator = ";"
		return try(best.dialect, text, start, final)
	}
	return best
}

// tryEscapes turns to backslash escapes if those mend every row that doubled quotes leave broken.
func tryEscapes(d dialect, mayEscape bool, text []byte, start int, final bool) trial {
	t := tryPadding(d, text, start, final)
	if mayEscape && t.broken > 0 && bytes.Contains(text[start:], []byte{'\\', d.quote}) {
		d.escape = '\\'
		if escaped := tryPadding(d, text, start, final); escaped.broken == 0 {
			return escaped
		}
	}
	return t
}

func tryPadding(d dialect, text []byte, start int, final bool) trial {
	if d.separator != " " && bytes.Contains(text[start:], []byte(d.separator+" ")) {
		d.padded = true
		if t := try(d, text, start, final); t.isPadded() {
			return t
		}
	}
	d.padded = false
	return try(d, text, start, final)
}

func (t *trial) isPadded() bool {
	table := t.records[t.titleRows():]
	return t.width > 1 && table[0].padded && !slices.ContainsFunc(table, func(r record) bool { return r.unpadded && r.filled > 0 })
}

// isOneColumnOfDecimals reports whether the commas under a lone name are decimal ones, and not those after R's row numbers.
func (t *trial) isOneColumnOfDecimals(text []byte) bool {
	if t.separator != "," || t.width != 2 || len(t.records) < 2 || len(t.records[0].cells) != 1 {
		return false
	}
	counting := true
	for i, r := range t.records[1:] {
		var n number
		if !n.scan(string(bytes.TrimSpace(text[r.start:r.end])), ',') {
			return false
		}
		counting = counting && r.cells[0] == strconv.Itoa(i+1)
	}
	return !counting
}
