package bind

import (
	"fmt"
	"slices"
	"strings"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/vec"
)

// cte is a WITH query. It is bound at its first use.
type cte struct {
	*sql.CTE
	home      *scope // whose cte this is
	recursive bool
	// shared is what a use reads: the finished plan, or the working table while the
	// recursive step is being bound. columns names its columns.
	shared  *plan.Shared
	columns []*column
}

// with returns the scope that has q's WITH queries.
func (s *scope) with(q *sql.Query) (*scope, error) {
	defined := map[string]bool{}
	for i := range q.With {
		name := q.With[i].Name
		if defined[strings.ToLower(name.Name)] {
			return nil, sql.Errorf(name.Pos, "this WITH clause defines %q twice", name.Name)
		}
		defined[strings.ToLower(name.Name)] = true
		s = s.child(nil, "WITH")
		s.cte = &cte{CTE: &q.With[i], home: s, recursive: q.Recursive}
	}
	return s, nil
}

func (s *scope) findCTE(name string) *cte {
	for ; s != nil; s = s.parent {
		if s.cte != nil && strings.EqualFold(s.cte.Name.Name, name) {
			return s.cte
		}
	}
	return nil
}

func (s *scope) cteNames() (names []string) {
	for ; s != nil; s = s.parent {
		if s.cte != nil {
			names = append(names, s.cte.Name.Name)
		}
	}
	return names
}

// read returns one use of the query. One that depends on outer columns, or on the
// working table of a recursion around it, cannot be shared and is bound each time.
func (c *cte) read() (*relation, error) {
	if c.shared == nil {
		outer := c.home.parent
		before := outer.totalReads()
		result, err := c.bind()
		if err != nil || outer.totalReads() != before {
			return result, err
		}
		c.share(result)
	}
	if c.shared.Root == nil {
		c.home.reads++
	}
	scan := &plan.SharedScan{Shared: c.shared}
	result := &relation{node: scan}
	for field, source := range c.columns {
		use := *source
		use.id = c.home.columnFor(source.name, c.home.Ref(source.id))
		scan.Fields = append(scan.Fields, field)
		scan.Columns = append(scan.Columns, use.id)
		result.columns = append(result.columns, &use)
	}
	return result, nil
}

func (c *cte) share(r *relation) {
	c.shared, c.columns = &plan.Shared{Name: c.Name.Name, Root: r.node, Columns: r.ids()}, r.columns
	switch c.Materialized {
	case sql.MaterializeAlways:
		c.shared.Sharing = plan.Materialized
	case sql.MaterializeNever:
		c.shared.Sharing = plan.NotMaterialized
	}
}

func (c *cte) bind() (result *relation, err error) {
	defer func(open []string) { c.home.openCTEs = open }(c.home.openCTEs)
	c.home.openCTEs = append(c.home.openCTEs, c.Name.Name)
	if union, ok := c.Query.Body.(*sql.SetOp); ok && c.recursive && union.Kind == sql.Union && !union.ByName {
		result, err = c.bindRecursive(union)
	}
	if result == nil && err == nil {
		result, err = c.home.parent.query(c.Query, true)
	}
	if err != nil {
		return nil, err
	}
	return result, c.name(result)
}

// name applies the column list. Unlike a table alias, it may have names to spare.
func (c *cte) name(r *relation) error {
	names := c.Columns[:min(len(c.Columns), len(r.visible()))]
	return r.rename(sql.Alias{Name: c.Name, Columns: names}, "")
}

// bindRecursive returns nil if the union's right side does not read the query itself.
func (c *cte) bindRecursive(union *sql.SetOp) (*relation, error) {
	s, err := c.home.parent.with(c.Query)
	if err != nil {
		return nil, err
	}
	anchor, err := s.body(union.Left, false)
	if err == nil {
		err = c.name(anchor)
	}
	if err != nil {
		return nil, err
	}
	defer func() { c.shared = nil }()
	first := s.valuesOf(anchor.visible())
	for {
		c.share(s.newColumns(columnNames(anchor.visible()), first))
		before := c.home.reads
		step, err := c.bindStep(union, len(first))
		if err != nil || c.home.reads == before {
			return nil, err
		}
		if !typeNulls(first, step.Exprs) {
			return c.recursion(union, plan.Arm{Input: anchor.node, Exprs: first}, step)
		}
	}
}

func (c *cte) bindStep(union *sql.SetOp, width int) (plan.Arm, error) {
	s, err := c.home.with(c.Query)
	if err != nil {
		return plan.Arm{}, err
	}
	step, err := s.body(union.Right, false)
	if err != nil {
		return plan.Arm{}, err
	}
	values := s.valuesOf(step.visible())
	return plan.Arm{Input: step.node, Exprs: values}, checkWidths(union, width, len(values))
}

// typeNulls gives the anchor's untyped NULLs the step's types, and reports whether there were any.
func typeNulls(anchor, step []*expr.Expr) (changed bool) {
	for i := range anchor {
		if anchor[i].Type.Kind == vec.Null && step[i].Type.Kind != vec.Null {
			anchor[i], changed = expr.Const(vec.NullValue(step[i].Type)), true
		}
	}
	return changed
}

func (c *cte) recursion(union *sql.SetOp, anchor, step plan.Arm) (*relation, error) {
	if q := c.Query; q.OrderBy != nil || q.Limit != nil || q.Offset != nil {
		return nil, sql.Errorf(union.Pos, "a recursive query cannot have ORDER BY, LIMIT or OFFSET; put them in the query that reads it")
	}
	step.Exprs = slices.Clone(step.Exprs)
	for i, e := range step.Exprs {
		if first := anchor.Exprs[i].Type; first.IsInteger() && e.Type.IsNumber() && !e.Type.IsInteger() {
			c.home.note(fmt.Sprintf("%s.%s is rounded to %s, its type in the first query; cast it there to keep fractions", c.Name.Name, c.columns[i].name, first))
		}
		var err error
		if step.Exprs[i], err = c.home.cast(e, anchor.Exprs[i].Type, union.Pos); err != nil {
			return nil, err
		}
	}
	result := c.home.newColumns(columnNames(c.columns), anchor.Exprs)
	result.node = &plan.Recursive{Anchor: anchor, Step: step, Work: c.shared, Columns: result.ids(), Distinct: !union.All}
	return result, nil
}
