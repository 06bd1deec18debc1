package writer

import (
	"cmp"
	"strings"
	"sync/atomic"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"rfq/exec"
	"rfq/vec"
)

// Workers hand rows to a table as lines of printable cells, so control
// characters are free to mark them up.
const (
	cellEnd  = "\t"
	nullCell = "\x00"
)

// A table's first rows decide its column widths, so that it can stream the rest.
const (
	measuredRows  = 10_000
	measuredBytes = 16 << 20
)

func openTable(r *result) (exec.Sink, error) {
	null := vec.Printable(cmp.Or(r.options.Null, "NULL"))
	s := &style{
		before: separated("", cellEnd, len(r.names)),
		after:  "\n",
		null:   nullCell,
		bare:   isNotText,
		escape: func(dst []byte, text string) []byte {
			if text == null {
				return append(dst, `"`+null+`"`...)
			}
			return vec.AppendPrintable(dst, text)
		},
	}
	return newTextSink(r, s, &tableLayout{result: r, null: null})
}

type tableLayout struct {
	*result
	null        string
	grid        *grid      // nil while rows are being measured
	waiting     [][]string // not yet drawn
	waitingSize int
	rows, shown int
	isFull      atomic.Bool
}

func (t *tableLayout) full() bool { return t.isFull.Load() }

func (t *tableLayout) add(text []byte, rows int) error {
	t.rows += rows
	for line := range strings.Lines(vec.AsString(text)) {
		if t.full() {
			break
		}
		t.waiting = append(t.waiting, strings.Split(strings.Clone(line[:len(line)-1]), cellEnd))
		t.waitingSize += len(line)
		t.shown++
		t.isFull.Store(t.shown == t.options.MaxRows)
	}
	if len(t.waiting) < measuredRows && t.waitingSize < measuredBytes {
		return nil
	}
	return t.draw()
}

func (t *tableLayout) draw() error {
	var text []byte
	if t.grid == nil {
		t.grid = newGrid(t.result, t.null, t.waiting)
		text = t.grid.appendHead(text)
	}
	for _, row := range t.waiting {
		text = t.grid.appendRow(text, row, "")
	}
	t.waiting, t.waitingSize = t.waiting[:0], 0
	_, err := t.out.Write(text)
	return err
}

func (t *tableLayout) end() error {
	if err := t.draw(); err != nil {
		return err
	}
	summary := humanize.Comma(int64(t.rows)) + " " + english.PluralWord(t.rows, "row", "")
	if t.shown < t.rows {
		summary += ", the last " + humanize.Comma(int64(t.rows-t.shown)) + " not shown"
	}
	hidden := len(t.names) - len(t.grid.columns)
	if hidden > 0 {
		summary += "; " + english.Plural(hidden, "more column", "") + " not shown"
	}
	if t.shown < t.rows || t.grid.cut || hidden > 0 {
		const remedy = "(--format csv has everything)"
		if width := t.options.Width; width > 0 && len(summary)+len(remedy) >= width {
			summary += "\n" + remedy
		} else {
			summary += " " + remedy
		}
	}
	text := t.grid.appendRule(nil, "└", "┴", "┘")
	_, err := t.out.Write(append(t.grid.paint(text, dim, summary), '\n'))
	return err
}
