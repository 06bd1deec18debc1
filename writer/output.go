// Package writer turns a statement's rows into a stream or a file.
//
// A statement may fail, or start again because a column's type was guessed
// wrong, so nothing is visible until it is safe: a file takes its name only when
// it is complete, and a stream holds back its beginning.
//
// Every worker formats its own rows. It spells one column at a time in a loop
// for that type, a dictionary's entries only once, and then weaves the columns
// into rows. The workers take turns to write, in the order of their splits.
package writer

import (
	"io"

	"rfq/exec"
	"rfq/vec"
)

// Output is where a statement's rows go.
type Output interface {
	// Open returns a sink for rows of the given columns. After a sink is closed
	// without Finish, Open may be called again, unless confirm has returned nil.
	// Confirm, which may be nil, is called once if output has to become visible
	// before Finish, and its error stops that.
	Open(ctx *exec.Context, names []string, types []vec.Type, confirm func() error) (exec.Sink, error)
}

// Options say how rows are written. The zero Options give CSV with a header.
type Options struct {
	Format      Format      // if empty, by a file's extension, else CSV
	Compression Compression // if empty, by a file's extension, else none
	NoHeader    bool
	Null        string // the text of NULL, if not the format's own
	Delimiter   string // of CSV and TSV, if not the format's own

	// For Parquet, the most rows in a row group and in a page. Zero means the default.
	GroupRows, PageRows int

	// For Table. Zero means no limit.
	Width, MaxRows int
	Color          bool
}

// Stream returns an Output to w, which errors call by name.
func Stream(w io.Writer, name string, options Options) Output {
	return &output{name, options, func(*exec.Context) (target, error) { return streamTarget{w}, nil }}
}

// File returns an Output that replaces the file at path, or writes to the device or pipe there.
func File(path string, options Options) Output {
	return &output{path, options.ForPath(path), func(ctx *exec.Context) (target, error) { return openPath(ctx, path) }}
}

type output struct {
	name    string
	options Options
	open    func(*exec.Context) (target, error)
}

func (o *output) Open(ctx *exec.Context, names []string, types []vec.Type, confirm func() error) (exec.Sink, error) {
	if err := o.options.Check(); err != nil {
		return nil, err
	}
	target, err := o.open(ctx)
	if err != nil {
		return nil, fileError(o.name, err)
	}
	out := newDestination(ctx, o.name, target, confirm)
	sink, err := o.options.format().open(&result{ctx, names, types, o.options, out})
	if err != nil {
		out.discard()
	}
	return sink, err
}

// result is what a format's sink is made from. The sink commits out at Finish
// and discards it at Close.
type result struct {
	ctx     *exec.Context
	names   []string
	types   []vec.Type
	options Options
	out     *destination
}
