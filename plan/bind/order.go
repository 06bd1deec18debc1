package bind

import (
	"strconv"
	"strings"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
)

// ordinal returns the item that e stands for if it is a whole number, and else nil.
func (s *scope) ordinal(e sql.Expr) (*item, error) {
	literal, ok := e.(*sql.Literal)
	if !ok || literal.Kind != sql.Number || strings.ContainsAny(literal.Text, ".eE") {
		return nil, nil
	}
	items := s.block.items
	if n, err := strconv.Atoi(literal.Text); err == nil && n >= 1 && n <= len(items) {
		return items[n-1], nil
	}
	return nil, sql.Errorf(literal.Pos, "%s %s is out of range: the select list has %s", s.clause.name, literal.Text, counted(len(items), "column"))
}

func (s *scope) orderBy(terms []sql.OrderItem) ([]expr.SortKey, error) {
	if len(terms) == 0 {
		return nil, nil
	}
	if _, all := terms[0].Expr.(*sql.Star); all {
		return each(s.block.items, func(it *item) (expr.SortKey, error) { return s.sortKey(it.value, terms[0]), nil })
	}
	return s.sortKeys(terms, s.orderTerm)
}

func (s *scope) sortKeys(terms []sql.OrderItem, bind func(sql.Expr) (*expr.Expr, error)) ([]expr.SortKey, error) {
	return each(terms, func(term sql.OrderItem) (expr.SortKey, error) {
		value, err := bind(term.Expr)
		if err != nil {
			return expr.SortKey{}, err
		}
		return s.sortKey(value, term), nil
	})
}

func (s *scope) sortKey(value *expr.Expr, term sql.OrderItem) expr.SortKey {
	s.noteTextOrder(value)
	return expr.SortKey{Expr: value, Descending: term.Desc, NullsFirst: term.NullsFirst}
}

// orderTerm binds a term of ORDER BY or DISTINCT ON, where a name alone means
// first of all a column of the result.
func (s *scope) orderTerm(e sql.Expr) (*expr.Expr, error) {
	it, err := s.ordinal(e)
	if err != nil {
		return nil, err
	}
	if ref, ok := e.(*sql.Column); ok {
		it = s.block.output(ref)
	}
	if it != nil {
		return it.value, nil
	}
	value, err := s.expr(e)
	if _, isLiteral := e.(*sql.Literal); err == nil && isLiteral && isText(value) {
		return nil, sql.Errorf(e.Position(), "%s a piece of text has no effect%s", s.clause.name, s.quotesHint(value))
	}
	return value, err
}

// output returns the item with the alias ref, or else the only one of that name.
func (k *block) output(ref *sql.Column) (found *item) {
	name, bare := bareName(ref)
	if it := k.alias(ref); it != nil || !bare {
		return it
	}
	for _, it := range k.names.named(name) {
		if it.source == nil {
			if found != nil && !found.value.Equal(it.value) {
				return nil
			}
			found = it
		}
	}
	return found
}

// sortResult applies the ORDER BY of a query that is not a plain SELECT.
func (s *scope) sortResult(result *relation, q *sql.Query, ordered bool) error {
	if q.OrderBy == nil {
		return nil
	}
	visible := result.visible()
	s = s.child(visible, "ORDER BY")
	items := make([]*item, len(visible))
	for i, c := range visible {
		items[i] = &item{name: c.name, source: c, value: s.value(c)}
	}
	s.block = newBlock(items)
	terms := make([]sql.OrderItem, len(q.OrderBy))
	for i, term := range q.OrderBy {
		terms[i] = term
		if name, ok := bareName(term.Expr); ok && s.columns.named(name) != nil {
			continue
		}
		if at := selectedAt(q.Body, term.Expr); at >= 0 {
			terms[i].Expr = reference(term.Expr.Position(), visible[at].name)
		}
	}
	keys, err := s.orderBy(terms)
	if err != nil || !ordered {
		return err
	}
	sort := &plan.Sort{Keys: keys}
	sort.Input, result.node = s.attach(result.node, plan.Uses(sort)...), sort
	return nil
}

// selectedAt returns the position at which some SELECT of body has e, as its
// expression or its alias, or -1.
func selectedAt(body sql.Body, e sql.Expr) int {
	switch body := body.(type) {
	case *sql.Query:
		return selectedAt(body.Body, e)
	case *sql.SetOp:
		if body.ByName {
			return -1
		}
		if at := selectedAt(body.Left, e); at >= 0 {
			return at
		}
		return selectedAt(body.Right, e)
	case *sql.Select:
		wanted, ok := spell(e)
		if _, literal := e.(*sql.Literal); literal || !ok {
			return -1
		}
		name, bare := bareName(e)
		for at, entry := range body.Items {
			if _, star := entry.Expr.(*sql.Star); star {
				break
			}
			if text, _ := spell(entry.Expr); text == wanted || bare && strings.EqualFold(name, itemName(entry)) {
				return at
			}
		}
	}
	return -1
}

func itemName(entry sql.SelectItem) string {
	if ref, ok := entry.Expr.(*sql.Column); ok && entry.Alias.Name == "" {
		return ref.Parts[len(ref.Parts)-1].Name
	}
	return entry.Alias.Name
}
