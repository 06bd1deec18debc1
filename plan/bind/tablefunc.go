package bind

import (
	"slices"
	"strings"

	"rfq/expr"
	"rfq/reader"
	"rfq/sql"
	"rfq/vec"
)

func (s *scope) tableFunction(f *sql.TableFunc) (*relation, error) {
	switch f.Name {
	case "read_csv", "read_csv_auto":
		return s.readFiles(f, CSV)
	case "read_parquet", "parquet_scan":
		return s.readFiles(f, Parquet)
	case "range", "generate_series":
		return s.series(f)
	}
	known := []string{"read_csv", "read_parquet", "range", "generate_series"}
	return nil, sql.Errorf(f.Pos, "unknown table function %q; the table functions are %s", f.Name, strings.Join(known, ", "))
}

func (s *scope) readFiles(f *sql.TableFunc, format Format) (*relation, error) {
	if len(f.Args) != 1 {
		return nil, sql.Errorf(f.Pos, "%s takes one path or a list of paths, then options by name, as in %s(['a', 'b'], filename = true)", f.Name, f.Name)
	}
	paths, err := s.option(f.Args[0])
	if err != nil {
		return nil, err
	}
	notText := func(v vec.Value) bool { return v.Null || v.Type.Kind != vec.Varchar }
	if len(paths.Values) == 0 || paths.Keys != nil || slices.ContainsFunc(paths.Values, notText) {
		return nil, sql.Errorf(f.Args[0].Position(), "%s needs a path in single quotes, or a list of them", f.Name)
	}
	ref := Reference{Format: format, Options: map[string]reader.Option{}}
	for _, path := range paths.Values {
		ref.Paths = append(ref.Paths, path.Str)
	}
	for _, arg := range f.Named {
		name := strings.ToLower(arg.Name.Name)
		if _, given := ref.Options[name]; given {
			return nil, sql.Errorf(arg.Name.Pos, "option %q is given twice", name)
		}
		if ref.Options[name], err = s.option(arg.Value); err != nil {
			return nil, err
		}
	}
	return s.files(ref, f.Alias, f.Pos)
}

// option evaluates a constant, or a list or struct of them. A bare word is text.
func (s *scope) option(e sql.Expr) (option reader.Option, err error) {
	var items []sql.Expr
	switch e := e.(type) {
	case *sql.List:
		items, option.Listed = e.Items, true
	case *sql.Struct:
		option.Listed = true
		for _, field := range e.Fields {
			option.Keys = append(option.Keys, field.Name.Name)
			items = append(items, field.Value)
		}
	default:
		items = []sql.Expr{e}
	}
	option.Values, err = each(items, func(item sql.Expr) (vec.Value, error) {
		if word, ok := bareName(item); ok {
			return vec.TextValue(word), nil
		}
		return s.constant(item, "the arguments of a file reader")
	})
	return option, err
}

// constant evaluates an expression that may not depend on any row.
func (s *scope) constant(e sql.Expr, clauseName string) (vec.Value, error) {
	bound, err := s.child(nil, clauseName).expr(e)
	if err != nil {
		return vec.Value{}, err
	}
	if !isConstant(bound) {
		return vec.Value{}, sql.Errorf(e.Position(), "columns and subqueries are not supported in %s", clauseName)
	}
	return evaluate(bound, e.Position())
}

func isConstant(e *expr.Expr) bool {
	return !e.Any(func(part *expr.Expr) bool { return part.Op == expr.OpColumn })
}

func evaluate(e *expr.Expr, pos int) (vec.Value, error) {
	value, err := expr.Evaluate(e)
	if err != nil {
		return value, sql.Errorf(pos, "%v", err)
	}
	return value, nil
}
