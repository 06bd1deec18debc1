package csv

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"rfq/vec"
)

// layout is how a file holds its table. Files that start alike share one.
type layout struct {
	dialect
	names     []string
	width     int         // len(names)
	fieldOf   map[int]int // by the table's column
	padsRows  bool        // with NULLs, if they are short
	dataStart int64
	preamble  string // the text before dataStart
	rowBytes  int64  // about

	titleRows       int
	hasHeader       bool
	headerLooksData bool
	rowNames        bool // the header leaves out the first column

	unit      string // a cell of the first row, if that looks like units
	unitsLine int    // where that row ends
}

var (
	errWide   = fmt.Errorf("the table is over the limit of %d columns", maxColumns)
	errBinary = errors.New("the header has NUL bytes, so this is not UTF-8 text; if it is text, give its encoding, such as encoding='utf-16le'")
)

// findLayout works out the layout of a file from its start. It returns nil for a
// file without rows, and errIncomplete if it needs more of the text.
func findLayout(c *chunk, o *options) (*layout, error) {
	const enoughRows = 4
	start, separator, err := skipPreamble(c, o)
	if err != nil {
		return nil, err
	}
	if separator == "" && isTabSeparated(c.source.Path, c.buffer[start:]) {
		separator = "\t"
	}
	t := sniff(o, separator, c.buffer, start, c.final)
	if !c.final && len(t.records) < enoughRows && (len(t.records) == 0 || len(c.buffer) < maxRowBytes) {
		return nil, errIncomplete
	}
	if len(t.records) == 0 {
		return nil, nil
	}
	l := &layout{dialect: t.dialect, padsRows: o.nullPadding, hasHeader: o.header}
	if o.skip < 0 && o.header {
		l.titleRows = t.titleRows()
	}
	first, below := t.records[l.titleRows], t.records[l.titleRows+1:]
	if err := c.checkEncodingOf(margin, first.end); err != nil {
		return nil, err
	}
	switch {
	case bytes.IndexByte(c.buffer[first.start:first.end], 0) >= 0 && o.header:
		return nil, c.faultAt(first.start, errBinary)
	case first.broken != nil:
		return nil, c.faultAt(first.start, first.broken)
	}
	if o.header {
		l.takeHeader(first, below, len(o.names))
		start = first.end
		if len(below) > 0 {
			upTo := c.buffer[margin:below[0].end]
			l.unit = strings.Clone(unitIn(below[0], below[1:], o.nullTexts))
			l.unitsLine = max(bytes.Count(upTo, []byte("\n")), bytes.Count(upTo, []byte("\r")))
		}
	} else {
		l.names = make([]string, len(first.cells))
		for _, r := range below {
			if o.nullPadding && len(r.cells) > len(l.names) {
				l.names = make([]string, len(r.cells))
			}
		}
	}
	if err := l.name(o.names); err != nil {
		return nil, c.faultAt(first.start, err)
	}
	l.dataStart, l.preamble = c.offsetOf(start), string(c.buffer[margin:start])
	last := t.records[len(t.records)-1]
	l.rowBytes = int64((last.end - first.start) / (len(below) + 1))
	return l, nil
}

// skipPreamble steps over a byte-order mark, the lines to skip, and a line sep=x as Excel writes it.
func skipPreamble(c *chunk, o *options) (start int, separator string, err error) {
	text := c.buffer
	start = len(text) - len(bytes.TrimPrefix(text[margin:], []byte("\ufeff")))
	for line := 0; line < o.skip && start < len(text); line++ {
		if start, err = skipLine(text, start, c.final); err != nil {
			return 0, "", err
		}
	}
	next, err := skipLine(text, start, c.final)
	line := strings.Trim(vec.AsString(text[start:next]), "\"\r\n")
	separator = o.separator
	if n := len("sep="); len(line) > n && strings.EqualFold(line[:n], "sep=") && strings.Trim(line[n:], line[n:n+1]) == "" {
		start, separator = next, cmp.Or(separator, string(line[n]))
	}
	return start, separator, err
}

// isTabSeparated believes a file's extension, unless the file has no tab and another separator in its first line.
func isTabSeparated(path string, text []byte) bool {
	end, _ := skipLine(text, 0, true)
	return slices.Contains(strings.Split(strings.ToLower(filepath.Base(path)), ".")[1:], "tsv") &&
		(bytes.IndexByte(text, '\t') >= 0 || !bytes.ContainsAny(text[:end], ",;|"))
}

// titleRows returns how many records above the header fill far fewer fields than the table.
func (t *trial) titleRows() int {
	const most = 20
	header := 0
	for header < len(t.records) && t.isTitle(header) {
		header++
	}
	if header == 0 || header > most || header == len(t.records) {
		return 0
	}
	// Above what looks like data, sparse lines may as well be a header that names few columns.
	below := t.records[header]
	apart, lone := below.afterBlank, t.width > 2
	for _, r := range t.records[:header] {
		apart = apart || r.filled == 0
		lone = lone && r.filled == 1 && r.cells[0] != ""
	}
	if apart || lone || !looksLikeData(below, t.records[header+1:]) && header+1 < len(t.records) {
		return header
	}
	return 0
}

func (t *trial) isTitle(i int) bool {
	r := t.records[i]
	switch {
	case t.width == 1:
		return false
	case r.filled == 0 || len(r.cells) < t.width-1 || t.isRemark(i):
		return true
	case len(r.cells) < t.width && i+1 < len(t.records) && t.records[i+1].afterBlank && !looksLikeData(t.records[i+1], t.records[i+2:]):
		return true
	case t.width == 2 && r.cells[0] == "": // an unnamed index beside one column
		return false
	}
	return 2*r.filled <= t.width && (len(r.cells) == 1 || !t.isAllHeaderHas(r))
}

// isRemark reports whether a record starts with # and stands above a row that is plainly the header.
func (t *trial) isRemark(i int) bool {
	rest := t.records[i:]
	header := slices.IndexFunc(rest, func(r record) bool { return !strings.HasPrefix(r.cells[0], "#") })
	return header > 0 && header+1 < len(rest) &&
		!looksLikeData(rest[header], rest[header+1:]) && looksLikeData(rest[header+1], rest[header+2:])
}

// isAllHeaderHas reports whether r fills every column that the rows below it fill.
func (t *trial) isAllHeaderHas(r record) bool {
	return !slices.ContainsFunc(t.records, func(other record) bool { return other.filled > r.filled })
}

// takeHeader takes the names from the header, which may have one field fewer or more than the rows below.
func (l *layout) takeHeader(header record, below []record, given int) {
	l.names, l.headerLooksData = header.cells, looksLikeData(header, below) || looksLikeLog(header, below)
	width := len(header.cells)
	longer, lastUsed, extraUsed := 0, false, false
	for _, r := range below {
		longer += vec.Bit(len(r.cells) == width+1 || r.filled == 0)
		lastUsed = lastUsed || len(r.cells) >= width && r.cells[width-1] != ""
		extraUsed = extraUsed || len(r.cells) > width && r.cells[width] != ""
	}
	switch {
	case longer == len(below) && extraUsed:
		l.names, l.rowNames = append([]string{""}, l.names...), true
	case width > max(given, 1) && header.endsBlank() && !lastUsed:
		l.names = l.names[:width-1]
	}
}

// name applies the names option, and makes up names for the columns that still have none.
func (l *layout) name(given []string) error {
	if missing := len(given) - len(l.names); missing > 0 {
		if !l.padsRows && !l.hasHeader {
			return fmt.Errorf("%d names were given, but this row has %d fields", len(given), len(l.names))
		}
		l.names = append(l.names, make([]string, missing)...)
	}
	if l.width = len(l.names); l.width > maxColumns {
		return errWide
	}
	copy(l.names, given)
	digits := len(strconv.Itoa(l.width - 1))
	for i, name := range l.names {
		if name == "" {
			l.names[i] = fmt.Sprintf("column%0*d", digits, i)
		}
	}
	return nil
}

// alsoFits reports whether a file that starts with text has this layout too.
func (l *layout) alsoFits(text []byte) bool {
	return l.hasHeader && !l.rowNames && strings.HasSuffix(l.preamble, "\n") && strings.HasPrefix(vec.AsString(text), l.preamble)
}
