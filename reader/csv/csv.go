// Package csv reads delimited text.
//
// Nearly all the time goes to bytes that no query wants, so a scan touches each
// as little as it can. Workers read cache-sized byte ranges (pass.go) and find the
// ends of all fields 64 bytes at a time (marker.go); text that is too irregular for
// that is rewritten field by field (dialect.go). The columns in use are then
// converted one at a time, in bulk where they follow the column's habit (habit.go,
// shape.go), and text is never copied.
//
// A column's type is that of all its rows. The first rows give evidence
// (evidence.go) for a reading (verdict.go), and converting is also checking: a
// value that the reading refuses ends the scan, a survey of the whole file finds
// the final readings (survey.go), and the statement runs again.
package csv

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"rfq/exec"
	"rfq/reader"
)

// Limits on a table.
const (
	maxColumns  = 100_000
	maxRowBytes = 64 << 20
)

// How much is read before the first scan.
const (
	headBytes    = 32 << 10 // of a file whose rows are evidence
	glimpseBytes = 2 << 10  // of another, to compare its header
	headFiles    = 8        // whose rows are evidence, spread over the list
)

// format implements reader.Format.
type format struct {
	options *options
	sources []*source
	heads   []*chunk // the first rows of a few files
	sample  sample
	schema  atomic.Pointer[schema]

	mu                  sync.Mutex // for replacing the schema
	confirming          sync.Mutex
	bareNote, totalNote sync.Once

	fixedSplitBytes int64 // set by tests
}

// Open reads the headers of the files, and guesses their types from their first rows.
func Open(ctx *exec.Context, files []*reader.File, options map[string]reader.Option) (reader.Format, error) {
	f, err := open(ctx, files, options, headBytes)
	if err != nil {
		return nil, err
	}
	return f, nil
}

func open(ctx *exec.Context, files []*reader.File, given map[string]reader.Option, headBytes int64) (*format, error) {
	o, err := parseOptions(given)
	if err != nil {
		return nil, err
	}
	f := &format{options: o, sources: make([]*source, len(files))}
	for i, file := range files {
		f.sources[i] = &source{File: file, position: i}
	}
	if err := f.readHeads(ctx, headBytes); err != nil {
		return nil, err
	}
	if f.firstLayout() == nil {
		return nil, files[0].Error(0, errors.New("the file is empty: it has no header and no rows"))
	}
	s, err := f.mergeNames()
	if err != nil {
		return nil, err
	}
	f.schema.Store(s)
	f.guessTypes(ctx)
	f.noteHeaders(ctx)
	return f, nil
}

// readHeads finds the layout of every file, and keeps the first rows of a few.
func (f *format) readHeads(ctx *exec.Context, headBytes int64) error {
	step := (len(f.sources) + headFiles - 1) / headFiles
	heads := make([]*chunk, (len(f.sources)+step-1)/step)
	glimpses := make([]chunk, ctx.Threads)
	var known atomic.Pointer[layout]
	read := func(worker, i int) error {
		s, c, size := f.sources[i], &glimpses[worker], int64(glimpseBytes)
		if i%step == 0 {
			c, size = new(chunk), headBytes
			heads[i/step] = c
		}
		handle, err := s.Open()
		if err != nil {
			return err
		}
		in := &input{source: s, handle: handle}
		if err = f.readLayout(in, c, size, &known); err == nil && i%step == 0 && s.layout != nil {
			if _, err = c.index(s.layout.dataStart); err == nil {
				err = c.checkEncoding()
			}
		}
		return locate(ctx, in.close(err))
	}
	if err := read(0, 0); err != nil {
		return err
	}
	err := ctx.Parallel(len(f.sources)-1, func(worker, i int) error { return read(worker, i+1) })
	f.heads = slices.DeleteFunc(heads, func(c *chunk) bool { return c == nil || c.source == nil || c.source.layout == nil })
	return err
}

// readLayout leaves the start of a file in c, and sets its layout: the known one if that fits.
func (f *format) readLayout(in *input, c *chunk, size int64, known *atomic.Pointer[layout]) error {
	l := known.Load()
	if l != nil {
		size = max(size, l.dataStart)
	}
	if err := in.readStart(c, size, f.options.encoding); err != nil {
		return err
	}
	if l != nil && l.alsoFits(c.buffer[margin:]) {
		in.layout = l
		return nil
	}
	for size = max(size, headBytes); ; size *= 4 {
		err := in.extend(c, min(size, maxRowBytes+1))
		if err == nil {
			in.layout, err = findLayout(c, f.options)
		}
		if !errors.Is(err, errIncomplete) {
			if in.position == 0 {
				known.Store(in.layout)
			}
			return err
		}
		if c.end() > maxRowBytes {
			return c.faultAt(margin, errLongRow)
		}
	}
}

func (f *format) firstLayout() *layout {
	for _, s := range f.sources {
		if s.layout != nil {
			return s.layout
		}
	}
	return nil
}

// guessTypes judges the columns by the heads.
func (f *format) guessTypes(ctx *exec.Context) {
	var cols []int
	columns := f.current().columns
	for col := range columns {
		if !columns[col].declared {
			cols = append(cols, col)
		}
	}
	o := f.options
	o.semicolons = f.firstLayout().separator == ";"
	surveyors := f.newSurveyors(columns, cols)
	whole := len(f.heads) == len(f.sources)
	for _, c := range f.heads {
		surveyChunk(c, surveyors)
		whole = whole && c.final
	}
	for i := range surveyors {
		if e := &surveyors[i].evidence; o.semicolons && o.point == 0 && e.values && e.verdict(o).point == ',' {
			o.decimalCommas = true
		}
	}
	f.judge(ctx, surveyors, whole)
}

func (f *format) allFiles() []int {
	files := make([]int, len(f.sources))
	for i := range files {
		files[i] = i
	}
	return files
}

// Name implements reader.Format.
func (f *format) Name() string { return "CSV" }

// Columns implements reader.Format.
func (f *format) Columns() []reader.Column { return f.current().public }
