package grammar

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes one query.
type generator struct {
	random     *rand.Rand
	names      int        // aliases given out
	subqueries int        // how many more may be started
	relations  []relation // the tables, and the common table expressions so far
	large      bool       // whether the next table is to be the large one
}

// scope is what an expression may use.
type scope struct {
	columns  []column
	outer    []column // of the queries around this one
	identity []*Node  // expressions that no two rows share, if there are any
	grouped  *scope   // the rows that an aggregate takes, where aggregates are allowed
	windows  bool
	flat     bool // no subqueries
}

type column struct {
	node  *Node
	class class
}

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

func pick[T any](g *generator, choices []T) T { return choices[g.random.IntN(len(choices))] }

// several calls item between least and most times.
func several[T any](g *generator, least, most int, item func() T) []T {
	items := make([]T, least+g.random.IntN(most-least+1))
	for i := range items {
		items[i] = item()
	}
	return items
}

// choose settles the [a;b] choices in a pattern, innermost first.
func (g *generator) choose(pattern string) string {
	for {
		end := strings.IndexByte(pattern, ']')
		if end < 0 {
			return pattern
		}
		start := strings.LastIndexByte(pattern[:end], '[')
		pattern = pattern[:start] + pick(g, strings.Split(pattern[start+1:end], ";")) + pattern[end+1:]
	}
}

// expand fills one of the patterns, whose class is c, with expressions of at most the given depth.
func (g *generator) expand(patterns []string, c class, s scope, depth int) *Node {
	free := pick(g, exactClasses)
	n := new(Node)
	for rest := g.choose(pick(g, patterns)); rest != ""; {
		before, after, found := strings.Cut(rest, "{")
		n.parts = append(n.parts, fixed(before))
		if !found {
			break
		}
		var name string
		name, rest, _ = strings.Cut(after, "}")
		operand := class(name)
		switch name {
		case "T":
			operand = c
		case "U":
			operand = free
		}
		n.parts = append(n.parts, g.expression(operand, s, depth))
	}
	return n
}

// patternsFor returns the patterns of a class, with the generic ones if it is exact.
func patternsFor(c class, own map[class][]string, generic []string) []string {
	if c == approximate {
		return own[c]
	}
	return slices.Concat(own[c], generic)
}

func (g *generator) expression(c class, s scope, depth int) *Node {
	switch {
	case s.windows && g.chance(35):
		return g.window(c, s).as(c)
	case s.grouped != nil && g.chance(50):
		return g.aggregate(c, *s.grouped).as(c)
	case c == approximate:
		return g.expand(scalars[c], c, s, max(depth-1, 0)).as(c)
	case depth == 0 || c != boolean && g.chance(35):
		return g.leaf(c, s)
	case !s.flat && g.subqueries > 0 && c == boolean && g.chance(25):
		return g.subqueryTest(s).as(c)
	case !s.flat && g.subqueries > 0 && g.chance(8):
		return g.scalarSubquery(c, s).as(c)
	case g.chance(20):
		return g.expand(anyScalar, c, s, depth-1).as(c)
	}
	return g.expand(scalars[c], c, s, g.random.IntN(depth)).as(c)
}

func (g *generator) leaf(c class, s scope) *Node {
	columns := s.columns
	if len(s.outer) > 0 && g.chance(20) {
		columns = s.outer
	}
	if column := g.columnOf(c, columns); column != nil && g.chance(75) {
		return phrase("%", column).as(c)
	}
	if s.grouped != nil && g.chance(60) {
		return g.aggregate(c, *s.grouped).as(c)
	}
	return fixed(g.literal(c, 5)).as(c)
}

// literal returns a constant, which is NULL in so many cases of a hundred.
func (g *generator) literal(c class, nullPercent int) string {
	if g.chance(nullPercent) {
		return "cast(null as " + typeNames[c] + ")"
	}
	return pick(g, literals[c])
}

// columnOf returns one of the columns of class c, or nil.
func (g *generator) columnOf(c class, columns []column) *Node {
	columns = slices.DeleteFunc(slices.Clone(columns), func(col column) bool { return col.class != c })
	if len(columns) == 0 {
		return nil
	}
	return pick(g, columns).node
}

// key returns an expression to group, partition or sort by: most often a plain column.
func (g *generator) key(s scope) column {
	if len(s.columns) == 0 {
		return column{phrase("count(*)"), integer}
	}
	key := pick(g, s.columns)
	if g.chance(20) {
		s = scope{columns: s.columns, flat: true}
		key.node = phrase(g.choose("[coalesce;nullif;greatest](%, %)"), key.node, g.expression(key.class, s, 1)).as(key.class)
	}
	return key
}

func (g *generator) sortKeys(s scope, least int) []*Node {
	return several(g, least, 2, func() *Node { return phrase("%"+g.choose(direction), g.key(s).node) })
}

// aggregate takes nothing from outer queries, where it would be their aggregate.
func (g *generator) aggregate(c class, rows scope) *Node {
	rows.outer, rows.flat = nil, g.chance(90)
	var call *Node
	switch {
	case c == text && g.chance(30):
		value := phrase("(% || '')", g.expression(text, rows, 1)) // ORDER BY takes no bare literal.
		call = phrase(g.choose("string_agg(%, '[,;--]' order by %[; desc])"), value, value)
	case c != approximate && len(rows.identity) == 1 && g.chance(10):
		call = phrase(g.choose("[arg_min;arg_max](%, %)"), g.expression(c, rows, 1), rows.identity[0])
	default:
		call = g.expand(patternsFor(c, aggregates, anyAggregate), c, rows, 1)
	}
	return phrase("%%", call, g.clause(12, " filter (where %)", func() *Node { return g.expression(boolean, rows, 1) }))
}

// clause returns an optional phrase in so many cases of a hundred, and otherwise nothing.
func (g *generator) clause(percent int, pattern string, content func() *Node) *Node {
	if !g.chance(percent) {
		return new(Node)
	}
	return optional(phrase(pattern, content()))
}

func (g *generator) window(c class, s scope) *Node {
	s.windows, s.flat, s.outer = false, g.chance(90), g.sometimes(s.outer)
	partition := g.clause(60, "partition by % ", func() *Node { return list(several(g, 1, 2, func() *Node { return g.key(s).node })) })
	over := func(patterns []string, order []*Node, frame string) *Node {
		return phrase("% over (%order by %"+g.choose(frame)+")", g.expand(patterns, c, s, 1), partition, commas(order))
	}
	totals := patternsFor(c, aggregates, anyAggregate)
	if s.identity != nil && g.chance(55) {
		order := append([]*Node{list(g.sortKeys(s, 0))}, s.identity...)
		if c != approximate && g.chance(50) {
			return over(patternsFor(c, numberings, anyOffset), order, "")
		}
		if c != approximate && g.chance(35) {
			return over(anyInFrame, order, "[;"+rowsFrame+"]")
		}
		return over(totals, order, rowsFrame)
	}
	number := g.columnOf(pick(g, []class{integer, integer, decimal, double}), s.columns)
	switch {
	case rankings[c] != nil && g.chance(35):
		return over(rankings[c], g.sortKeys(s, 1), "")
	case number != nil && g.chance(25):
		return over(totals, []*Node{phrase("%"+g.choose(direction), number)}, valueFrame)
	case g.chance(35):
		return phrase("% over (%)", g.expand(totals, c, s, 1), partition)
	}
	return over(totals, g.sortKeys(s, 1), peerFrame)
}

// visible returns the columns that a subquery in this scope may refer to.
func (g *generator) visible(s scope) []column {
	if g.chance(30) {
		return nil
	}
	computed := func(c column) bool { return c.node.text == "" }
	return slices.DeleteFunc(slices.Concat(s.columns, s.outer), computed)
}

func (g *generator) subqueryTest(s scope) *Node {
	c := pick(g, exactClasses)
	if g.chance(4) { // With a NULL in a row, DuckDB departs from the standard.
		pair := "(coalesce(%, 0), coalesce(%, ''))"
		rows := phrase("select coalesce(c1, 0), coalesce(c2, '') from (%) "+g.name("x"), g.subquery([]class{integer, text}, nil))
		return phrase(g.choose("("+pair+" [;not ]in (%))"), g.leaf(integer, s), g.leaf(text, s), rows)
	}
	rows := g.subquery([]class{c}, g.visible(s))
	if g.chance(35) {
		return phrase(g.choose("([;not ]exists (%))"), rows)
	}
	return phrase(g.choose("(% [in;in;not in;[=;<>;<;<=;>;>=] [any;all]] (%))"), g.expression(c, s, 1), rows)
}

func (g *generator) scalarSubquery(c class, s scope) *Node {
	g.subqueries--
	from, rows := g.fromWhere(g.visible(s))
	if g.chance(25) {
		return phrase("(select %% order by 1"+g.choose(direction)+" limit 1)", g.expression(c, rows, 1), from)
	}
	value := g.aggregate(c, rows)
	if g.chance(25) {
		value = phrase("coalesce(%, %)", value, g.leaf(c, scope{outer: rows.outer}))
	}
	return phrase("(%)", phrase("select %%", value, from).as(query))
}
