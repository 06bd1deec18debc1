// Package catalog finds the files that a table reference stands for, and opens
// them as one table.
//
// A name leads to a path, and a path to files. A path is first tried as it is
// written, so that brackets in a file's name need no escaping, and only then as a
// glob. A stream can be read only once, so it is copied to a temporary file that
// lasts for the whole run.
package catalog

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"rfq/exec"
	"rfq/plan/bind"
	"rfq/reader"
	"rfq/rf/stored"
)

// Catalog is the tables of one run. It is not safe for concurrent use.
type Catalog struct {
	Dir        string                   // where names are looked up; "" is the working directory
	Tables     map[string]string        // paths by name, in any letter case
	CSVOptions map[string]reader.Option // apply where a call does not give its own
	Stdin      io.Reader                // the table "-"; nil if there is none

	spools map[string]*reader.File // by path
}

// Close deletes the copies of streams.
func (c *Catalog) Close() {
	for _, spool := range c.spools {
		spool.Release()
	}
	c.spools = nil
}

// Statement is the tables of one statement. Equal references give the same table,
// so that a statement bound again after reader.ErrRetyped sees the corrected types.
type Statement struct {
	catalog *Catalog
	ctx     *exec.Context
	tables  map[string]*reader.Table  // by reference
	filters map[string]*stored.Filter // by path
	listing []string                  // of the catalog's folder, once read
}

// Statement starts a statement, which finds its files afresh.
func (c *Catalog) Statement(ctx *exec.Context) *Statement {
	return &Statement{catalog: c, ctx: ctx, tables: map[string]*reader.Table{}, filters: map[string]*stored.Filter{}}
}

// Open serves as bind.Env.Open.
func (s *Statement) Open(ref bind.Reference) (*reader.Table, error) {
	name, paths := ref.Name, ref.Paths
	if name == "" {
		name = paths[0]
		if len(paths) > 1 {
			name += fmt.Sprintf(" and %d more", len(paths)-1)
		}
	} else {
		path, err := s.lookUp(name)
		if err != nil {
			return nil, err
		}
		paths = []string{path}
	}
	key := fmt.Sprintf("%q %s %#v", paths, ref.Format, ref.Options)
	if s.tables[key] == nil {
		table, err := s.open(paths, ref.Format, maps.Clone(ref.Options))
		if err != nil {
			return nil, err
		}
		table.Name = name
		s.tables[key] = table
	}
	return s.tables[key], nil
}

func (s *Statement) open(paths []string, format bind.Format, options map[string]reader.Option) (*reader.Table, error) {
	fromPaths, err := takePathOptions(options)
	if err != nil {
		return nil, err
	}
	table := &reader.Table{}
	for _, path := range paths {
		files, err := s.find(path, format)
		if err != nil {
			return nil, err
		}
		table.Files = append(table.Files, files...)
	}
	if table.Format, err = s.openFormat(table.Files, format, options); err != nil {
		return nil, err
	}
	return table, fromPaths.addColumns(table, s.catalog.Dir)
}

func (s *Statement) note(format string, args ...any) {
	if s.ctx.Note != nil {
		s.ctx.Note(fmt.Sprintf(format, args...))
	}
}

func hasColumn(table *reader.Table, name string) bool {
	return slices.ContainsFunc(table.Columns(), func(c reader.Column) bool { return strings.EqualFold(c.Name, name) })
}
