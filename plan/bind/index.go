package bind

import (
	"slices"
	"strings"
	"unicode"

	"rfq/expr"
)

// Files may have thousands of columns, so nothing that is done for each column
// may search them all.

// byName finds the elements of a list by name, in any letter case. It scans the
// list for the first few searches, since most lists get no more, and then indexes it.
type byName[T any] struct {
	list     []T
	nameOf   func(T) string
	searches int
	index    map[string][]T
}

// named returns the elements with a name, in order. The caller does not change the slice.
func (n *byName[T]) named(name string) (found []T) {
	const scans = 32
	if n.searches++; n.searches <= scans {
		for _, element := range n.list {
			if strings.EqualFold(n.nameOf(element), name) {
				found = append(found, element)
			}
		}
		return found
	}
	if n.index == nil {
		n.index = make(map[string][]T, len(n.list))
		for i, element := range n.list {
			key := foldCase(n.nameOf(element))
			if same := n.index[key]; same != nil {
				n.index[key] = append(same, element)
			} else {
				n.index[key] = n.list[i : i+1 : i+1]
			}
		}
	}
	return n.index[foldCase(name)]
}

// foldCase gives one spelling to the names that strings.EqualFold takes for equal.
func foldCase(name string) string {
	return strings.Map(func(r rune) rune {
		least := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			least = min(least, other)
		}
		if 'A' <= least && least <= 'Z' {
			least += 'a' - 'A'
		}
		return least
	}, name)
}

// columnSet is the columns among which a name is looked up.
type columnSet struct{ byName[*column] }

func indexed(columns []*column) *columnSet {
	return &columnSet{byName[*column]{list: columns, nameOf: func(c *column) string { return c.name }}}
}

// byColumn finds positions in a growing list of expressions or calls, by the first column that each uses.
type byColumn map[expr.ColumnID][]int

func firstColumn(exprs ...*expr.Expr) expr.ColumnID {
	for _, e := range exprs {
		if e.Op == expr.OpColumn {
			return e.Column
		}
		if id := firstColumn(e.Args...); id >= 0 {
			return id
		}
	}
	return -1
}

func (m *byColumn) add(at int, exprs ...*expr.Expr) {
	if *m == nil {
		*m = byColumn{}
	}
	id := firstColumn(exprs...)
	(*m)[id] = append((*m)[id], at)
}

// find returns the first position added with expressions like these for which same holds, or -1.
func (m byColumn) find(same func(at int) bool, exprs ...*expr.Expr) int {
	candidates := m[firstColumn(exprs...)]
	if i := slices.IndexFunc(candidates, same); i >= 0 {
		return candidates[i]
	}
	return -1
}

// exprList is a list of expressions that can be searched.
type exprList struct {
	exprs []*expr.Expr
	index byColumn
}

func listOf(exprs []*expr.Expr) *exprList {
	list := &exprList{}
	for _, e := range exprs {
		list.add(e)
	}
	return list
}

func (l *exprList) add(e *expr.Expr) {
	l.index.add(len(l.exprs), e)
	l.exprs = append(l.exprs, e)
}

// find returns the position of the first expression that equals e, or -1.
func (l *exprList) find(e *expr.Expr) int {
	return l.index.find(func(at int) bool { return l.exprs[at].Equal(e) }, e)
}

// idSet is a set of columns.
type idSet map[expr.ColumnID]bool

func setOf(ids []expr.ColumnID) idSet {
	set := make(idSet, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

func (set idSet) hasAny(ids []expr.ColumnID) bool {
	return slices.ContainsFunc(ids, func(id expr.ColumnID) bool { return set[id] })
}

func overlaps(a, b []expr.ColumnID) bool { return setOf(a).hasAny(b) }
