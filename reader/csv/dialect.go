package csv

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"rfq/vec"
)

// none stands for a character that a dialect does not have. It never occurs in UTF-8.
const none = 0xff

// dialect is how a file spells its rows.
type dialect struct {
	separator string
	quote     byte
	escape    byte // inside quotes, makes a quote or itself literal; the quote if quotes are doubled
	comment   byte // starts a line that is left out
	padded    bool // spaces after a separator are not part of the field
}

// rewritten is rows in the one spelling that fields are read from: a byte after
// each field, and no escapes between a quoted field's two quotes.
type rewritten struct {
	text []byte
	ends []uint32 // the position of the byte after each field
	// In a padded dialect: whether a separator had its space, and whether one before an unquoted field had not.
	padded, unpadded bool
}

func (r *rewritten) endField() {
	r.ends = append(r.ends, uint32(len(r.text)))
	r.text = append(r.text, '\n')
}

func (r *rewritten) truncate(ends int) {
	r.ends = r.ends[:ends]
	r.text = r.text[:r.ends[ends-1]+1]
}

// reset leaves only the margin, as the end of a field before the first.
func (r *rewritten) reset() {
	*r = rewritten{text: append(r.text[:0], make([]byte, margin-1)...), ends: r.ends[:0]}
	r.endField()
}

// field returns the field that ends at ends[i], with its quotes.
func (r *rewritten) field(i int) []byte { return r.text[r.ends[i-1]+1 : r.ends[i]] }

var (
	errIncomplete = errors.New("the row goes on past the text")
	errUnclosed   = errors.New(`a quote opens a field here and is never closed; if quotes are ordinary text in this file, give quote=''`)
	errAfterQuote = errors.New(`a quote opens a field here, but the field goes on after the next quote; ` +
		`close it, double the quotes inside it, or give escape='\' or quote=''`)
)

// appendRow rewrites the row that starts at text[from], and returns where the
// next one starts. This is the exact definition of a row, which the marker only
// speeds up. After an error other than errIncomplete it returns the fault's position.
func (d *dialect) appendRow(out *rewritten, text []byte, from int, final bool) (int, error) {
	for at := from; ; {
		var err error
		if at < len(text) && text[at] == d.quote {
			at, err = d.appendQuoted(out, text, at, final)
		} else {
			end := d.fieldEnd(text, at)
			out.text, at = append(out.text, text[at:end]...), end
		}
		if err != nil {
			return at, err
		}
		out.endField()
		if !d.separatesAt(text, at) {
			return afterLineEnd(text, at, final)
		}
		if at += len(d.separator); d.padded && at < len(text) {
			out.padded = out.padded || text[at] == ' '
			out.unpadded = out.unpadded || text[at] != ' ' && text[at] != d.quote && !isLineEnd(text[at])
			at = skipSpaces(text, at)
		}
	}
}

func (d *dialect) separatesAt(text []byte, at int) bool {
	return at < len(text) && text[at] == d.separator[0] &&
		(len(d.separator) == 1 || strings.HasPrefix(vec.AsString(text[at:]), d.separator))
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func (d *dialect) fieldEnd(text []byte, at int) int {
	for first := d.separator[0]; at < len(text); at++ {
		if c := text[at]; isLineEnd(c) || c == first && d.separatesAt(text, at) {
			break
		}
	}
	return at
}

func skipSpaces(text []byte, at int) int {
	for at < len(text) && text[at] == ' ' {
		at++
	}
	return at
}

// afterLineEnd steps over the line end, or the end of the file, at text[at].
func afterLineEnd(text []byte, at int, final bool) (int, error) {
	switch rest := vec.AsString(text[at:]); {
	case !final && (rest == "" || rest == "\r"):
		return at, errIncomplete
	case strings.HasPrefix(rest, "\r\n"):
		return at + 2, nil
	}
	return min(at+1, len(text)), nil
}

// skipLine returns where the line after that of text[at] starts, whatever quotes it has.
func skipLine(text []byte, at int, final bool) (int, error) {
	for at < len(text) && !isLineEnd(text[at]) {
		at++
	}
	return afterLineEnd(text, at, final)
}

// appendQuoted rewrites the quoted field at text[open], and returns where it ends.
func (d *dialect) appendQuoted(out *rewritten, text []byte, open int, final bool) (int, error) {
	out.text = append(out.text, d.quote)
	for at := open + 1; at < len(text); at++ {
		c := text[at]
		if (c == d.escape || c == d.quote) && at+1 < len(text) && (text[at+1] == d.quote || text[at+1] == c) {
			at++
			out.text = append(out.text, text[at])
			continue
		}
		if out.text = append(out.text, c); c != d.quote {
			continue
		}
		end := at + 1
		if d.separator[0] != ' ' {
			end = skipSpaces(text, end)
		}
		switch {
		case end == len(text) || isLineEnd(text[end]) || d.separatesAt(text, end):
			return end, nil
		case !final && len(text)-end < len(d.separator):
			return open, errIncomplete
		}
		return open, errAfterQuote
	}
	if final {
		return open, errUnclosed
	}
	return open, errIncomplete
}

// unquoted returns a rewritten field without its quotes.
func (d *dialect) unquoted(field []byte) []byte {
	if len(field) > 0 && field[0] == d.quote {
		return field[1 : len(field)-1]
	}
	return field
}

// isBlank reports whether a rewritten field holds nothing but spaces.
func (d *dialect) isBlank(field []byte) bool { return len(bytes.TrimSpace(d.unquoted(field))) == 0 }

// suitsMarker reports whether text has nothing in it that the marker would overlook.
func (d *dialect) suitsMarker(text []byte) bool {
	return len(d.separator) == 1 &&
		(d.escape == d.quote || bytes.IndexByte(text, d.escape) < 0) &&
		(d.comment == none || bytes.IndexByte(text, d.comment) < 0)
}

// trimBareRows returns where the lines of bare separators at the end of text
// start, and how many there are. Blank lines among them go too.
func (d *dialect) trimBareRows(text []byte) (end, rows int) {
	separated := false
	end = len(text)
	for at := len(text); ; {
		switch {
		case at > 0 && at < len(text) && text[at-1] == '\r' && text[at] == '\n':
			at--
		case at == 0 || isLineEnd(text[at-1]):
			end, rows, separated = at, rows+vec.Bit(separated), false
			if at == 0 {
				return end, rows
			}
			at--
		case strings.HasSuffix(vec.AsString(text[:at]), d.separator):
			at, separated = at-len(d.separator), true
		case text[at-1] == ' ' && d.padded:
			at--
		default:
			return end, rows
		}
	}
}

func (d *dialect) String() string {
	text := fmt.Sprintf("separator %q", d.separator)
	if d.padded {
		text += " with padding"
	}
	if d.quote == none {
		text += ", no quotes"
	} else {
		text += fmt.Sprintf(", quote %c", d.quote)
	}
	if d.escape != d.quote {
		text += fmt.Sprintf(", escape %c", d.escape)
	}
	if d.comment != none {
		text += fmt.Sprintf(", comments after %c", d.comment)
	}
	return text
}
