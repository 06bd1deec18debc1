package csv

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// setup is how a test reads its files. Nothing in it but the options may change the result.
type setup struct {
	options               map[string]string
	threads, batchRows    int
	headBytes, splitBytes int64
}

// result is a table as text, with NULL for a NULL and text in angle brackets.
type result struct {
	columns []reader.Column
	rows    [][]string
	notes   []string
	retypes int
}

func (r *result) String() string {
	var header []string
	for _, c := range r.columns {
		header = append(header, c.Name+" "+c.Type.String())
	}
	lines := []string{strings.Join(header, "|")}
	for _, row := range r.rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return strings.Join(lines, "\n")
}

func cellText(v vec.Value) string {
	if v.Type.Kind == vec.Varchar && !v.Null {
		return "<" + v.Str + ">"
	}
	return v.String()
}

// writeFiles saves the contents as 0.csv, 1.csv and so on.
func writeFiles(dir string, contents ...string) ([]*reader.File, error) {
	var files []*reader.File
	for i, content := range contents {
		path := filepath.Join(dir, fmt.Sprintf("%d.csv", i))
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		files = append(files, reader.NewFile(path, info))
	}
	return files, nil
}

func gzipped(text string) string {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.StatelessCompression)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func (s setup) open(dir string, r *result, contents ...string) (*exec.Context, *format, error) {
	var mu sync.Mutex
	ctx := &exec.Context{
		Context: context.Background(), Threads: max(s.threads, 1), BatchRows: cmp.Or(s.batchRows, exec.DefaultBatchRows),
		Note: func(text string) {
			mu.Lock()
			defer mu.Unlock()
			r.notes = append(r.notes, text)
		},
	}
	files, err := writeFiles(dir, contents...)
	if err != nil {
		return nil, nil, err
	}
	options := map[string]reader.Option{}
	for name, text := range s.options {
		options[name] = reader.Option{Values: []vec.Value{vec.TextValue(text)}}
	}
	f, err := open(ctx, files, options, cmp.Or(s.headBytes, headBytes))
	if err != nil {
		return nil, nil, err
	}
	f.fixedSplitBytes = s.splitBytes
	return ctx, f, nil
}

// read reads every column as a statement would, running again once if a type was guessed wrong.
func (s setup) read(dir string, contents ...string) (*result, error) {
	r := new(result)
	ctx, f, err := s.open(dir, r, contents...)
	if err != nil {
		return nil, err
	}
	for col := range f.Columns() {
		f.Profile(col)
	}
	if r.rows, err = scanAll(ctx, f); errors.Is(err, reader.ErrRetyped) {
		r.retypes++
		r.rows, err = scanAll(ctx, f)
	}
	r.columns = f.Columns()
	return r, err
}

// scanWith scans some columns, and gives visit each block with its split.
func scanWith(ctx *exec.Context, f *format, cols []int, visit func(split int, b reader.Block) error) error {
	splits, err := f.Scan(ctx, &reader.Request{Files: f.allFiles(), Columns: cols, Counters: new(reader.ScanCounters)})
	if err != nil {
		return err
	}
	readers := make([]func(int, func(reader.Block) error) error, ctx.Threads)
	err = ctx.Parallel(splits.Count(), func(id, split int) error {
		if readers[id] == nil {
			readers[id] = splits.NewReader(&exec.Worker{Context: ctx, ID: id})
		}
		return readers[id](split, func(b reader.Block) error { return visit(split, b) })
	})
	if errors.Is(err, exec.ErrNoSplit) {
		err = nil
	}
	return splits.Close(err)
}

func scanAll(ctx *exec.Context, f *format) ([][]string, error) {
	var (
		mu      sync.Mutex
		cols    []int
		bySplit = map[int][][]string{}
	)
	for col := range f.Columns() {
		cols = append(cols, col)
	}
	err := scanWith(ctx, f, cols, func(split int, b reader.Block) error {
		rows := make([][]string, b.Rows())
		for _, col := range cols {
			v, err := b.Column(col, vec.Sequence(b.Rows()))
			if err != nil {
				return err
			}
			for i := range rows {
				rows[i] = append(rows[i], cellText(v.Value(i)))
			}
		}
		mu.Lock()
		defer mu.Unlock()
		bySplit[split] = append(bySplit[split], rows...)
		return nil
	})
	var rows [][]string
	for _, split := range slices.Sorted(maps.Keys(bySplit)) {
		rows = append(rows, bySplit[split]...)
	}
	return rows, err
}
