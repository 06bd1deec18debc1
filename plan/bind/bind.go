// Package bind turns a query's syntax tree into a logical plan: it resolves names,
// has package expr choose the types, and spells every construct with the few
// nodes of package plan.
//
// Each clause is bound once, over the columns of FROM. An aggregate, a window
// call or a subquery leaves only a new column in the expression and a record of
// itself on the side. The nodes are then stacked in SQL's order of evaluation.
// Above a grouping, whatever equals a key is replaced by the key's column, and a
// subquery is joined in just below the first node that needs its result. So no
// clause has expression rules of its own, and a subquery may stand anywhere.
package bind

import (
	"maps"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/reader"
	"rfq/rf/stored"
	"rfq/sql"
)

// Env is what a query may refer to.
type Env struct {
	// Open returns the table that a reference stands for. An *exec.FileError, or a
	// cancellation, reaches the caller of Query as it is. Any other error is taken
	// for a fault in the query.
	Open func(Reference) (*reader.Table, error)
	// OpenFilter returns the filter file that might_contain names. Its error reaches the caller as it is.
	OpenFilter func(path string) (*stored.Filter, error)
	// Confirm, if set, makes the guessed types of columns final before an error or
	// a constant rests on them. Its own error, such as reader.ErrRetyped, is returned instead.
	Confirm func(table *reader.Table, columns []int) error
	Views   map[string]*sql.CreateView // by lower-case name
	Params  map[string]string          // each is bound as a string literal
	Note    func(text string)          // tells the user one line; may be nil
}

// Reference is a table as a query spells it: by Name or by Paths.
type Reference struct {
	Name    string   // orders, orders.csv
	Paths   []string // files, folders, globs, or "-" for standard input
	Format  Format
	Options map[string]reader.Option // by lower-case name
}

// Format is the file format that a table function asks for.
type Format string

// The formats.
const (
	AnyFormat Format = ""
	CSV       Format = "CSV"
	Parquet   Format = "Parquet"
)

// UnknownTableError is how Env.Open says that a Name stands for nothing.
type UnknownTableError struct {
	Dir   string   // where it looked
	Known []string // the names that it would accept
}

func (e *UnknownTableError) Error() string { return "no such table in " + e.Dir }

// Query returns the plan of q. A fault in the query is a *sql.Error.
func Query(q *sql.Query, env *Env) (*plan.Query, error) {
	b := &binder{
		Query:     &plan.Query{},
		env:       env,
		pending:   map[expr.ColumnID]*subquery{},
		origins:   map[expr.ColumnID]origin{},
		spellings: map[*expr.Expr]*sql.Column{},
	}
	result, err := b.outermost().query(q, true)
	if err == nil && b.foldedByType && env.Confirm != nil {
		err = b.confirmAll()
	}
	if err != nil {
		return nil, err
	}
	b.Root = result.node
	for _, c := range result.visible() {
		b.Output = append(b.Output, c.id)
		b.Names = append(b.Names, c.name)
	}
	if env.Note != nil {
		for _, text := range b.notes {
			env.Note(text)
		}
	}
	return b.Query, nil
}

// binder holds what all the scopes of a query share.
type binder struct {
	*plan.Query
	env       *Env
	pending   map[expr.ColumnID]*subquery // not yet in the plan, by the columns that they yield
	origins   map[expr.ColumnID]origin    // of columns that hold a file's values unchanged
	spellings map[*expr.Expr]*sql.Column  // where a column was referred to
	openViews []*sql.CreateView           // being bound
	openCTEs  []string                    // being bound
	notes     []string
	// foldedByType says that a constant, such as typeof(x), rests on a column's type.
	foldedByType bool
	extent
}

// confirmAll makes final the type of every file column in use, since any may have led to the type of another.
func (b *binder) confirmAll() error {
	var tables []*reader.Table
	fields := map[*reader.Table][]int{}
	for _, id := range slices.Sorted(maps.Keys(b.origins)) {
		o := b.origins[id]
		if fields[o.table] == nil {
			tables = append(tables, o.table)
		}
		fields[o.table] = append(fields[o.table], o.field)
	}
	for _, table := range tables {
		if err := b.env.Confirm(table, slices.Compact(slices.Sorted(slices.Values(fields[table])))); err != nil {
			return err
		}
	}
	return nil
}

func (b *binder) note(text string) {
	if !slices.Contains(b.notes, text) {
		b.notes = append(b.notes, text)
	}
}

// relation is a plan with the names by which a query knows its columns.
type relation struct {
	node    plan.Node
	columns []*column
}

// visible returns the columns that are not hidden. Of a query, they are its result.
func (r *relation) visible() []*column {
	return slices.DeleteFunc(slices.Clone(r.columns), func(c *column) bool { return c.hidden })
}

// query binds q. Unless ordered, nothing depends on the order of its rows.
func (s *scope) query(q *sql.Query, ordered bool) (*relation, error) {
	s, err := s.with(q)
	if err != nil {
		return nil, err
	}
	ordered = ordered || q.Limit != nil || q.Offset != nil
	var result *relation
	if block, ok := q.Body.(*sql.Select); ok {
		result, err = s.selectBlock(block, q.OrderBy, ordered)
	} else if result, err = s.body(q.Body, ordered); err == nil {
		err = s.sortResult(result, q, ordered)
	}
	if err != nil {
		return nil, err
	}
	return result, s.limit(result, q)
}

func (s *scope) body(body sql.Body, ordered bool) (*relation, error) {
	switch body := body.(type) {
	case *sql.Select:
		return s.selectBlock(body, nil, ordered)
	case *sql.SetOp:
		return s.setOperation(body)
	case *sql.Values:
		return s.values(body)
	default:
		return s.query(body.(*sql.Query), ordered)
	}
}

// each returns f of every element, or its first error.
func each[T, U any](list []T, f func(T) (U, error)) ([]U, error) {
	results := make([]U, len(list))
	for i, element := range list {
		var err error
		if results[i], err = f(element); err != nil {
			return nil, err
		}
	}
	return results, nil
}
