package bind

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rfq/exec"
	"rfq/plan"
	"rfq/reader"
	"rfq/sql"
)

// table binds an item of FROM.
func (s *scope) table(t sql.Table) (*relation, error) {
	if err := s.descend(t.Position()); err != nil {
		return nil, err
	}
	defer s.ascend()
	if join, ok := t.(*sql.Join); ok {
		return s.join(join)
	}
	result, err := s.singleTable(t)
	if err != nil {
		return nil, err
	}
	return result, s.reachParts(s.parts+len(result.columns), t.Position())
}

func (s *scope) singleTable(t sql.Table) (*relation, error) {
	switch t := t.(type) {
	case *sql.TableName:
		return s.namedTable(t)
	case *sql.TableFunc:
		return s.tableFunction(t)
	}
	derived := t.(*sql.Derived)
	result, err := s.query(derived.Query, true)
	if err != nil {
		return nil, err
	}
	return result, result.rename(derived.Alias, "unnamed_subquery")
}

func (s *scope) namedTable(t *sql.TableName) (result *relation, err error) {
	name := t.Name
	if c := s.findCTE(name); c != nil {
		result, err = c.read()
	} else if view := s.env.Views[strings.ToLower(name)]; view != nil {
		result, err = s.view(view, t.Pos)
	} else if t.String {
		return s.files(Reference{Paths: []string{name}}, t.Alias, t.Pos)
	} else {
		return s.files(Reference{Name: name}, t.Alias, t.Pos)
	}
	if err != nil {
		return nil, err
	}
	return result, result.rename(t.Alias, name)
}

// view binds a view's query. Its text is not that of the statement, so a fault in
// it is reported where the view is used.
func (s *scope) view(view *sql.CreateView, pos int) (*relation, error) {
	if slices.Contains(s.openViews, view) {
		return nil, sql.Errorf(pos, "view %q refers to itself; use WITH RECURSIVE", view.Name.Name)
	}
	s.openViews = append(s.openViews, view)
	result, err := s.outermost().query(view.Query, true)
	s.openViews = s.openViews[:len(s.openViews)-1]
	if err == nil {
		err = result.rename(sql.Alias{Name: view.Name, Columns: view.Columns}, "")
	}
	if fault, ok := errors.AsType[*sql.Error](err); ok {
		const prefix = "in view "
		if fault.Pos = pos; !strings.HasPrefix(fault.Msg, prefix) {
			fault.Msg = fmt.Sprintf("%s%q: %s", prefix, view.Name.Name, fault.Msg)
		}
	}
	return result, err
}

// files returns a scan that reads no field until a column is used.
func (s *scope) files(ref Reference, alias sql.Alias, pos int) (*relation, error) {
	table, err := s.env.Open(ref)
	if err != nil {
		return nil, s.openError(ref, pos, err)
	}
	scan := &plan.Scan{Table: table, Alias: alias.Name.Name}
	fields := table.Columns()
	result, columns := &relation{node: scan, columns: make([]*column, len(fields))}, make([]column, len(fields))
	for field := range fields {
		c := &fields[field]
		columns[field] = column{name: c.Name, hidden: c.Hidden, repeatedIn: c.RepeatedIn, unread: scan, origin: origin{c, table, field}}
		result.columns[field] = &columns[field]
	}
	path := ref.Name
	if path == "" {
		path = ref.Paths[0]
	}
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return result, result.rename(alias, stem)
}

func (s *scope) openError(ref Reference, pos int, err error) error {
	if unknown, ok := errors.AsType[*UnknownTableError](err); ok {
		if containsFold(s.openCTEs, ref.Name) {
			return sql.Errorf(pos, "%q refers to itself; that needs WITH RECURSIVE, and a first query that does not, then UNION [ALL]", ref.Name)
		}
		known := slices.Concat(s.cteNames(), slices.Sorted(maps.Keys(s.env.Views)), unknown.Known)
		hint := suggest(ref.Name, known, "the tables are")
		if hint == "" {
			hint = "; write a file's path in single quotes, or give its folder with --dir"
		}
		return sql.Errorf(pos, "unknown table %q in folder %q%s", ref.Name, unknown.Dir, hint)
	}
	_, inFile := errors.AsType[*exec.FileError](err)
	_, internal := errors.AsType[*exec.InternalError](err)
	if inFile || internal || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, reader.ErrRetyped) {
		return err
	}
	return sql.Errorf(pos, "%v", err)
}

// rename applies AS name(columns). Without an alias, the table is called name.
func (r *relation) rename(alias sql.Alias, name string) error {
	if alias.Name.Name != "" {
		name = alias.Name.Name
	}
	for _, c := range r.columns {
		c.table = name
	}
	if alias.Columns == nil {
		return nil
	}
	visible := r.visible()
	if err := CheckNames(name, len(visible), alias.Columns); err != nil {
		return err
	}
	for i, given := range alias.Columns {
		visible[i].name, visible[i].repeatedIn = given.Name, ""
	}
	makeNamesUnique(visible)
	return nil
}

// CheckNames refuses more column names than a table has columns.
func CheckNames(table string, columns int, names []sql.Ident) error {
	if len(names) > columns {
		return sql.Errorf(names[columns].Pos, "%q has %s, but %d names are given", table, counted(columns, "column"), len(names))
	}
	return nil
}
