package csv

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"rfq/vec"
)

// place is a position in the table's text. Lines are not counted while scanning,
// but only when a message needs one.
type place struct {
	source *source
	offset int64
}

func (p place) compare(q place) int {
	return cmp.Or(cmp.Compare(p.source.position, q.source.position), cmp.Compare(p.offset, q.offset))
}

// fault is broken input whose line is not known yet.
type fault struct {
	place
	err error
}

func (f *fault) Error() string { return f.err.Error() }

// locate turns a fault into an error with its file and line, and returns any other error as it is.
func locate(ctx context.Context, err error) error {
	var f *fault
	if !errors.As(err, &f) {
		return err
	}
	var lines lineCounter
	defer lines.close()
	return f.source.Error(lines.lineOf(ctx, f.place), f.err)
}

// lineCounter finds the lines of places, given in order, by reading their files again.
type lineCounter struct {
	in          *input
	chunk       chunk
	offset      int64
	line        int64
	afterReturn bool
}

// lineOf returns the line of p, or 0 if the file cannot be read that far.
func (l *lineCounter) lineOf(ctx context.Context, p place) int64 {
	if l.in == nil || l.in.source != p.source {
		l.close()
		in, err := p.source.open(0)
		if *l = (lineCounter{in: in, chunk: l.chunk, line: 1}); err != nil {
			return 0
		}
	}
	for l.offset < p.offset {
		l.chunk.reset(p.source, l.offset)
		_ = l.in.extend(&l.chunk, min(p.offset, l.offset+leastSplitBytes)) // a damaged archive gives text up to its fault
		text := l.chunk.buffer[margin:]
		if len(text) == 0 || ctx.Err() != nil {
			return 0
		}
		ends := bytes.Count(text, []byte("\n")) - vec.Bit(l.afterReturn && text[0] == '\n')
		if returns := bytes.Count(text, []byte("\r")); returns > 0 {
			ends += returns - bytes.Count(text, []byte("\r\n"))
		}
		l.offset, l.line, l.afterReturn = l.chunk.end(), l.line+int64(ends), text[len(text)-1] == '\r'
	}
	return l.line
}

func (l *lineCounter) close() {
	if l.in != nil {
		_ = l.in.close(nil) // the scan that found the place reports a changed file
	}
}
