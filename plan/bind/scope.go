package bind

import (
	"slices"
	"strings"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
)

// column is a name for a plan's column.
type column struct {
	name, table string
	id          expr.ColumnID
	// unread, if set, is the scan that will read field once the column is used.
	unread *plan.Scan
	origin origin
	// merged is the value of a USING column, and mergedInto leads to it from either side's own.
	merged     *expr.Expr
	mergedInto *column
	hidden     bool   // from *
	repeatedIn string // the file whose header has this name twice
}

// value returns the expression that reads c.
func (b *binder) value(c *column) *expr.Expr {
	if c.merged != nil {
		fresh := *c.merged
		return &fresh
	}
	if scan := c.unread; scan != nil {
		c.id, c.unread = b.NewColumn(c.origin.Name, c.origin.Type), nil
		b.origins[c.id] = c.origin
		scan.Fields = append(scan.Fields, c.origin.field)
		scan.Columns = append(scan.Columns, c.id)
	}
	return b.Ref(c.id)
}

func (b *binder) valuesOf(columns []*column) []*expr.Expr {
	values := make([]*expr.Expr, len(columns))
	for i, c := range columns {
		values[i] = b.value(c)
	}
	return values
}

// columnFor returns a new column to hold the values of e.
func (b *binder) columnFor(name string, e *expr.Expr) expr.ColumnID {
	id := b.NewColumn(name, e.Type)
	if o, ok := b.originOf(e); ok {
		b.origins[id] = o
	}
	return id
}

// scope is a level of names. What it lacks is looked up in its parent.
type scope struct {
	*binder
	parent  *scope
	cte     *cte // each WITH query has a scope of its own
	columns *columnSet
	block   *block // nil unless the columns are those of a SELECT's FROM
	clause  clause
	// reads counts the references to this scope, and owned has the columns that they use.
	reads int
	owned idSet
}

// clause is the part of a query being bound, and what it allows.
type clause struct {
	name                string
	aggregates, windows bool
	// groupsFirst lets an alias win over a column that is not grouped by.
	groupsFirst bool
}

func (b *binder) outermost() *scope { return &scope{binder: b, columns: indexed(nil)} }

func (s *scope) child(columns []*column, clauseName string) *scope {
	return &scope{binder: s.binder, parent: s, columns: indexed(columns), clause: clause{name: clauseName}}
}

// enter starts a clause, and returns the function that ends it.
func (s *scope) enter(c clause) func() {
	outer := s.clause
	s.clause = c
	return func() { s.clause = outer }
}

// totalReads changes whenever something refers to s or a scope around it.
func (s *scope) totalReads() int {
	total := 0
	for ; s != nil; s = s.parent {
		total += s.reads
	}
	return total
}

// read returns the value of one of the scope's columns, as spelled in the query.
func (s *scope) read(c *column, spelling *sql.Column) *expr.Expr {
	value := s.value(c)
	if s.owned == nil {
		s.owned = idSet{}
	}
	s.reads++
	if s.block != nil {
		s.block.columnUses++
	}
	for _, id := range expr.Columns(value) {
		s.owned[id] = true
	}
	s.spellings[value] = spelling
	return value
}

// resolve returns the value of a name: a column or an alias, the innermost first.
func (s *scope) resolve(ref *sql.Column) (*expr.Expr, error) {
	for at := s; at != nil; at = at.parent {
		c, err := at.columns.find(ref)
		alias := at.block.alias(ref)
		if alias != nil && (c == nil || at.clause.groupsFirst && at.block.lacksKey(at.value(c))) {
			at.reads++
			return at.aliasValue(alias)
		}
		if err != nil {
			return nil, err
		}
		if c != nil {
			return at.read(c, ref), nil
		}
	}
	return nil, s.unknownColumn(ref)
}

// find returns the one column that ref names, or nil if there is none.
func (set *columnSet) find(ref *sql.Column) (*column, error) {
	found := set.matching(ref.Parts)
	switch {
	case len(found) == 0:
		return nil, nil
	case !slices.ContainsFunc(found, func(c *column) bool { return c.repeatedIn == "" || c.table != found[0].table }):
		return nil, sql.Errorf(ref.Pos, "column %q is ambiguous: the header of %s has that name more than once; name the columns yourself, as in FROM ... AS t(a, b, c)", found[0].name, found[0].repeatedIn)
	case len(found) > 1:
		return nil, ambiguous(ref, found)
	}
	return found[0], nil
}

// matching returns the columns that a dotted name may mean: table.column, or else a
// column alone. A column's own name has dots if it is a struct's field.
func (set *columnSet) matching(parts []sql.Ident) []*column {
	var found []*column
	if len(parts) > 1 {
		for _, c := range set.named(dotted(parts[1:])) {
			if strings.EqualFold(c.table, parts[0].Name) {
				found = append(found, c)
			}
		}
	}
	if found == nil {
		for _, c := range set.named(dotted(parts)) {
			if c.mergedInto == nil {
				found = append(found, c)
			}
		}
	}
	found = preferring(found, func(c *column) bool { return !c.hidden })
	return preferring(found, func(c *column) bool { return c.merged != nil })
}

// preferring keeps only the columns that pass the test, if there are any.
func preferring(columns []*column, test func(*column) bool) []*column {
	if !slices.ContainsFunc(columns, test) {
		return columns
	}
	return slices.DeleteFunc(columns, func(c *column) bool { return !test(c) })
}

func dotted(parts []sql.Ident) string {
	name := parts[0].Name
	for _, part := range parts[1:] {
		name += "." + part.Name
	}
	return name
}

// reference returns a name as if the query had it at pos.
func reference(pos int, name string) *sql.Column {
	return &sql.Column{Node: sql.Node{Pos: pos}, Parts: []sql.Ident{{Name: name}}}
}

// bareName returns the name that e consists of, if it is one without dots.
func bareName(e sql.Expr) (string, bool) {
	if ref, ok := e.(*sql.Column); ok && len(ref.Parts) == 1 {
		return ref.Parts[0].Name, true
	}
	return "", false
}
