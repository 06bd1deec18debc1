package writer

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"rfq/vec"
)

// Terminal attributes.
const (
	bold  = "\x1b[1m"
	dim   = "\x1b[2m"
	reset = "\x1b[0m"
)

const (
	columnFrame = len("| ") + len(" ")
	// leastTextWidth is how narrow text may get before columns are left out instead.
	leastTextWidth = 12
)

// grid draws a table's lines.
type grid struct {
	options Options
	null    string
	header  []string
	columns []gridColumn // the first ones, as many as fit
	measure *runewidth.Condition
	cut     bool // whether any cell was shortened
}

type gridColumn struct {
	width, least int
	isText       bool // and so may be shortened
	alignRight   bool
}

// newGrid fits the columns to the rows, and then to the width allowed.
func newGrid(r *result, null string, rows [][]string) *grid {
	// The locale has no say: it would make the frame itself double width.
	g := &grid{options: r.options, null: null, measure: &runewidth.Condition{StrictEmojiNeutral: true}}
	for i, t := range r.types {
		g.header = append(g.header, vec.Printable(r.names[i]))
		c := gridColumn{isText: !isNotText(t), alignRight: t.IsNumber(), width: 1}
		for _, row := range rows {
			text := row[i]
			if text == nullCell {
				text = null
			}
			c.width = max(c.width, g.measure.StringWidth(text))
		}
		if !c.isText {
			c.least = c.width
		}
		if !r.options.NoHeader {
			c.width = max(c.width, g.measure.StringWidth(g.header[i]))
		}
		c.least = max(c.least, min(c.width, leastTextWidth))
		g.columns = append(g.columns, c)
	}
	if r.options.Width > 0 {
		g.fit(r.options.Width - len("|"))
	}
	return g
}

// fit keeps the columns that have room at their narrowest, and shares out what is left.
func (g *grid) fit(room int) {
	for i, c := range g.columns {
		if i > 0 && c.least+columnFrame > room {
			g.columns = g.columns[:i]
			break
		}
		room -= c.least + columnFrame
	}
	for grown := true; grown; {
		grown = false
		for i := range g.columns {
			if c := &g.columns[i]; room > 0 && c.least < c.width {
				c.least, room, grown = c.least+1, room-1, true
			}
		}
	}
	for i := range g.columns {
		g.columns[i].width = g.columns[i].least
	}
}

func (g *grid) paint(dst []byte, attribute, text string) []byte {
	if !g.options.Color || attribute == "" {
		return append(dst, text...)
	}
	return append(dst, attribute+text+reset...)
}

func (g *grid) appendHead(dst []byte) []byte {
	dst = g.appendRule(dst, "┌", "┬", "┐")
	if g.options.NoHeader {
		return dst
	}
	return g.appendRule(g.appendRow(dst, g.header, bold), "├", "┼", "┤")
}

func (g *grid) appendRule(dst []byte, left, between, right string) []byte {
	spans := make([]string, len(g.columns))
	for i, c := range g.columns {
		spans[i] = strings.Repeat("─", c.width+columnFrame-1)
	}
	return append(g.paint(dst, dim, left+strings.Join(spans, between)+right), '\n')
}

func (g *grid) appendRow(dst []byte, row []string, attribute string) []byte {
	dst = g.paint(dst, dim, "│")
	for i, c := range g.columns {
		text, look := row[i], attribute
		if text == nullCell {
			text, look = g.null, dim
		}
		width := g.measure.StringWidth(text)
		if width > c.width && g.options.Width > 0 && (c.isText || attribute == bold) {
			text, g.cut = g.measure.Truncate(text, c.width, "…"), true
			width = g.measure.StringWidth(text)
		}
		left, right := 0, max(c.width-width, 0)
		if c.alignRight {
			left, right = right, left
		}
		dst = g.paint(append(dst, strings.Repeat(" ", left+1)...), look, text)
		dst = g.paint(append(dst, strings.Repeat(" ", right+1)...), dim, "│")
	}
	return append(dst, '\n')
}
