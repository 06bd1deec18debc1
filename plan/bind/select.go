package bind

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
)

// block is a SELECT being bound.
type block struct {
	items []*item
	names byName[*item]
	// defined counts the items whose aliases may be used: in the list, only earlier ones.
	defined   int
	aggregate plan.Aggregate // the keys and calls found so far
	keys      exprList       // of aggregate
	calls     byColumn       // of aggregate
	grouped   bool
	// written has the keys' places by their syntax, if there are grouping sets and a key is constant.
	written     map[sql.Expr]int
	windows     []*plan.Window
	windowCalls []byColumn // of each window
	// Counts of what has been bound, whether or not it was then folded away.
	columnUses, callUses int
}

// item is one column of a select list.
type item struct {
	name     string
	aliased  bool
	position int
	syntax   sql.Expr
	source   *column    // of an item that comes from *
	value    *expr.Expr // once bound
	key      *expr.Expr // the group key's column, if GROUP BY names the item
	hidden   bool
	perRow   bool // as written, it has a column but no aggregate or window
}

func newBlock(items []*item) *block {
	for i, it := range items {
		it.position = i
	}
	return &block{items: items, defined: len(items), names: byName[*item]{list: items, nameOf: func(it *item) string { return it.name }}}
}

// alias returns the item that ref names, if any. A nil block has none.
func (k *block) alias(ref *sql.Column) *item {
	if name, ok := bareName(ref); ok && k != nil {
		for _, it := range slices.Backward(k.names.named(name)) {
			if it.aliased && it.position < k.defined {
				return it
			}
		}
	}
	return nil
}

func (k *block) aliases() (names []string) {
	for _, it := range k.items {
		if it.aliased {
			names = append(names, it.name)
		}
	}
	return names
}

// aliasValue binds an item anew, so that the rules of the current clause apply to it.
func (s *scope) aliasValue(it *item) (*expr.Expr, error) {
	value, err := s.itemValue(it)
	if err == nil && it.key == nil && value.Volatile() {
		return nil, sql.Errorf(it.syntax.Position(), "alias %q would have another value at each use; compute it in a subquery", it.name)
	}
	return value, err
}

func (s *scope) itemValue(it *item) (*expr.Expr, error) {
	if it.key != nil && s.clause.aggregates {
		return it.key, nil
	}
	if it.source != nil {
		return s.read(it.source, it.syntax.(*sql.Column)), nil
	}
	defer func(defined int) { s.block.defined = defined }(s.block.defined)
	s.block.defined = it.position
	inner := s.clause
	inner.groupsFirst = false
	defer s.enter(inner)()
	return s.selected(it.syntax)
}

// clauses is a SELECT's expressions, bound over the columns of FROM.
type clauses struct {
	where, having, qualify []*expr.Expr
	distinctOn             []*expr.Expr
	order                  []expr.SortKey
}

func (s *scope) selectBlock(sel *sql.Select, orderBy []sql.OrderItem, ordered bool) (*relation, error) {
	from := &relation{node: oneRow()}
	var err error
	if sel.From != nil {
		if from, err = s.table(sel.From); err != nil {
			return nil, err
		}
	}
	s = s.child(from.columns, "")
	items, err := s.listItems(sel)
	if err != nil {
		return nil, err
	}
	s.block = newBlock(items)
	c, err := s.bindClauses(sel, orderBy)
	if err != nil {
		return nil, err
	}
	if !ordered && sel.DistinctOn == nil {
		c.order = nil
	}
	node := s.filter(from.node, c.where...)
	if s.block.grouped {
		if node, err = s.group(node, c, sel.Pos); err != nil {
			return nil, err
		}
	}
	node = s.filter(s.addWindows(s.filter(node, c.having...)), c.qualify...)
	if !sel.Distinct {
		s.carryFields()
	} else if node, err = s.distinct(node, c); err != nil {
		return nil, err
	}
	return s.project(node, c.order), nil
}

func (s *scope) bindClauses(sel *sql.Select, orderBy []sql.OrderItem) (c *clauses, err error) {
	c = &clauses{}
	s.clause = clause{name: "WHERE"}
	if c.where, err = s.where(sel.Where); err != nil {
		return nil, err
	}
	s.clause = clause{name: "GROUP BY"}
	if err := s.groupBy(sel); err != nil {
		return nil, err
	}
	s.clause = clause{name: "the select list", aggregates: true, windows: true}
	for _, it := range s.block.items {
		columns, calls := s.block.columnUses, s.block.callUses
		if it.value, err = s.itemValue(it); err != nil {
			return nil, err
		}
		it.perRow = s.block.columnUses > columns && s.block.callUses == calls
		if !it.aliased {
			s.noteQuotedName(it.syntax)
		}
	}
	if sel.GroupByAll {
		s.groupByAll()
	}
	s.clause = clause{name: "HAVING", aggregates: true, groupsFirst: true}
	if c.having, err = s.conjuncts(sel.Having); err != nil {
		return nil, err
	}
	s.clause = clause{name: "QUALIFY", aggregates: true, windows: true, groupsFirst: true}
	if c.qualify, err = s.conjuncts(sel.Qualify); err != nil {
		return nil, err
	}
	if sel.Qualify != nil && s.block.windows == nil {
		return nil, sql.Errorf(sel.Qualify.Position(), "QUALIFY needs a window function, in itself or in the select list; use WHERE or HAVING")
	}
	s.clause.name = "DISTINCT ON"
	if c.distinctOn, err = each(sel.DistinctOn, s.orderTerm); err != nil {
		return nil, err
	}
	s.clause.name = "ORDER BY"
	c.order, err = s.orderBy(orderBy)
	return c, err
}

func (s *scope) conjuncts(e sql.Expr) ([]*expr.Expr, error) {
	if e == nil {
		return nil, nil
	}
	condition, err := s.condition(e)
	if err != nil {
		return nil, err
	}
	return condition.Terms(expr.OpAnd), nil
}

// filter applies conditions to node, with the subqueries that they need.
func (b *binder) filter(node plan.Node, conditions ...*expr.Expr) plan.Node {
	if len(conditions) == 0 {
		return node
	}
	return &plan.Filter{Input: b.attach(node, conditions...), Conditions: conditions}
}

func (k *block) values() []*expr.Expr {
	values := make([]*expr.Expr, len(k.items))
	for i, it := range k.items {
		values[i] = it.value
	}
	return values
}

// project computes the select list and the sort keys, then sorts. No two items get the
// same column, since the query around this one may treat them differently.
func (s *scope) project(node plan.Node, order []expr.SortKey) *relation {
	project := &plan.Project{}
	free := setOf(node.Outputs())
	add := func(name string, e *expr.Expr) expr.ColumnID {
		id := e.Column
		if e.Op == expr.OpColumn && free[id] {
			delete(free, id)
		} else {
			id = s.columnFor(name, e)
		}
		project.Columns, project.Exprs = append(project.Columns, id), append(project.Exprs, e)
		return id
	}
	result := &relation{node: project}
	for _, it := range s.block.items {
		c := &column{name: it.name, id: add(it.name, it.value), hidden: it.hidden}
		if it.source != nil {
			c.repeatedIn = it.source.repeatedIn
		}
		result.columns = append(result.columns, c)
	}
	makeNamesUnique(result.visible())
	var selected *exprList
	if order != nil {
		selected = listOf(project.Exprs)
	}
	for i, key := range order {
		if at := selected.find(key.Expr); at >= 0 {
			order[i].Expr = s.Ref(project.Columns[at])
		} else {
			order[i].Expr = s.Ref(add(s.label(key.Expr), key.Expr))
		}
	}
	project.Input = s.attach(node, project.Exprs...)
	if order != nil {
		result.node = &plan.Sort{Input: project, Keys: order}
	}
	return result
}
