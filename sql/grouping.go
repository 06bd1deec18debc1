package sql

import (
	"slices"

	"github.com/xwb1989/sqlparser"
)

func (t *translator) groupBy(node *Select) {
	t.expect("group", "by")
	if node.GroupByAll = t.acceptAny("all", "*"); !node.GroupByAll {
		t.emit("group by")
		t.passList(t.groupingElement)
	}
	if t.is("with", "rollup") {
		t.syntaxError(t.peek(), "write GROUP BY ROLLUP (...)")
	}
}

func (t *translator) groupingElement() {
	node := &Grouping{Node: t.here()}
	// construct translates a bracketed list, and expand turns its entries into sets.
	construct := func(entry func(), expand func([]Expr) [][]Expr) {
		var entries []Expr
		t.standIn(node, func(s *slots) {
			t.bracketed(func() {
				t.slot(s, onto(&entries))
				entry()
			})
			s.after = func() {
				if node.Sets = expand(entries); node.Sets == nil {
					t.tooManySets(node.Pos)
				}
			}
		})
	}
	switch {
	case t.accept("(", ")"):
		node.Sets = [][]Expr{nil}
		t.leaf(node)
	case t.is("rollup", "("):
		t.next()
		construct(t.expression, rollup)
	case t.is("cube", "("):
		t.next()
		construct(t.expression, cube)
	case t.accept("grouping", "sets"):
		construct(t.groupingElement, listedSets)
	default:
		t.expression()
	}
}

func (t *translator) tooManySets(pos int) {
	t.fail(pos, "too many grouping sets: the limit is %d", MaxGroupingSets)
}

// members returns the expressions that (a, b), or a lone one, groups by.
func members(entry Expr) []Expr {
	if row, ok := entry.(*Row); ok {
		return row.Items
	}
	return []Expr{entry}
}

// The three expansions return nil for more than MaxGroupingSets.

func rollup(entries []Expr) [][]Expr {
	if len(entries) >= MaxGroupingSets {
		return nil
	}
	sets := [][]Expr{nil}
	var prefix []Expr
	for _, entry := range entries {
		prefix = append(prefix, members(entry)...)
		sets = append(sets, slices.Clip(prefix))
	}
	slices.Reverse(sets)
	return sets
}

func cube(entries []Expr) [][]Expr {
	sets := [][]Expr{nil}
	for _, entry := range slices.Backward(entries) {
		if 2*len(sets) > MaxGroupingSets {
			return nil
		}
		with := make([][]Expr, len(sets))
		for i, set := range sets {
			with[i] = slices.Concat(members(entry), set)
		}
		sets = slices.Concat(with, sets)
	}
	return sets
}

func listedSets(entries []Expr) [][]Expr {
	var sets [][]Expr
	for _, entry := range entries {
		if nested, ok := entry.(*Grouping); ok {
			sets = append(sets, nested.Sets...)
		} else {
			sets = append(sets, members(entry))
		}
		if len(sets) > MaxGroupingSets {
			return nil
		}
	}
	return sets
}

func (t *translator) restoreGroupBy(node *Select, parsed sqlparser.GroupBy) {
	product := 1
	for _, element := range parsed {
		entry := t.restore(element)
		node.GroupBy = append(node.GroupBy, members(entry)...)
		if grouping, ok := entry.(*Grouping); ok {
			if product *= len(grouping.Sets); product > MaxGroupingSets {
				t.tooManySets(grouping.Pos)
			}
		}
	}
}
