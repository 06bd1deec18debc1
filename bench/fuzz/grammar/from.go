package grammar

import (
	"slices"
	"strconv"
	"strings"
)

// relation is something that FROM can name.
type relation struct {
	name    string
	columns []field
	hasID   bool // the column id is unique and never NULL
}

type field struct {
	name  string
	class class
}

// numbered returns the fields c1, c2 and so on, as every generated select list names them.
func numbered(classes []class) []field {
	fields := make([]field, len(classes))
	for i, c := range classes {
		fields[i] = field{"c" + strconv.Itoa(i+1), c}
	}
	return fields
}

func (g *generator) name(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

func (g *generator) classes() []class {
	return several(g, 1, 3, func() class { return pick(g, exactClasses) })
}

func (r relation) scope(alias string) scope {
	var s scope
	for _, f := range r.columns {
		s.columns = append(s.columns, column{fixed(alias + "." + f.name), f.class})
	}
	if r.hasID {
		s.identity = []*Node{fixed(alias + ".id")}
	}
	return s
}

// table returns one item of a FROM clause.
func (g *generator) table(outer []column) (*Node, scope) {
	alias := g.name("x")
	switch classes := g.classes(); {
	case g.large:
		g.large = false
		return fixed(largeTable.name + " " + alias).as(source), largeTable.scope(alias)
	case g.subqueries > 0 && g.chance(18):
		return phrase("(%) "+alias, g.subquery(classes, outer)).as(source), relation{columns: numbered(classes)}.scope(alias)
	case g.chance(4):
		return g.values(classes, alias).as(source), relation{columns: numbered(classes)}.scope(alias)
	case g.chance(2):
		series := g.choose("[range;generate_series]([4;1, 5;5, 0, -2;0]) " + alias + "(id)")
		return fixed(series).as(source), relation{columns: []field{{"id", integer}}, hasID: true}.scope(alias)
	}
	r := pick(g, g.relations)
	return fixed(r.name + " " + alias).as(source), r.scope(alias)
}

func (g *generator) values(classes []class, alias string) *Node {
	rows := several(g, 1, 4, func() *Node {
		var cells []string
		for _, c := range classes {
			cells = append(cells, g.literal(c, 15))
		}
		return fixed("(" + strings.Join(cells, ", ") + ")")
	})
	var names []string
	for _, f := range numbered(classes) {
		names = append(names, f.name)
	}
	return phrase("(values %) "+alias+"("+strings.Join(names, ", ")+")", list(rows))
}

// joins returns a tree of so many tables.
func (g *generator) joins(tables int, outer []column) (*Node, scope) {
	if tables == 1 {
		return g.table(outer)
	}
	onRight := 1
	if tables > 2 && g.chance(25) {
		onRight = 2
	}
	left, l := g.joins(tables-onRight, outer)
	right, r := g.joins(onRight, g.sometimes(outer))
	if onRight > 1 {
		right = phrase("(%)", right).as(source)
	}
	both := scope{columns: slices.Concat(l.columns, r.columns)}
	if l.identity != nil && r.identity != nil {
		both.identity = slices.Concat(l.identity, r.identity)
	}
	kind := g.choose("[join;join;inner join;left join;left outer join;right join;full join;semi join;anti join;cross join]")
	condition := phrase(" on %", g.joinCondition(l, r, g.sometimes(outer)))
	switch shared := sharedNames(l, r); {
	case kind == "cross join":
		condition = new(Node)
	case tables == 2 && len(shared) > 0 && g.chance(12):
		name := pick(g, shared)
		condition = fixed(" using (" + name + ")")
		if i := slices.IndexFunc(fields, func(f field) bool { return f.name == name }); i >= 0 && g.chance(60) {
			merged := column{fixed(name), fields[i].class}
			both.columns = append(both.columns, merged, merged, merged, merged)
		}
	case tables == 2 && len(shared) > 0 && g.chance(3):
		kind, condition = "natural "+kind, new(Node)
	}
	if strings.HasSuffix(kind, "semi join") || strings.HasSuffix(kind, "anti join") {
		both = l
	}
	return phrase("% "+kind+" %%", left, right, condition).as(source), both
}

// sharedNames lists the column names of two tables, unless one stands for two classes.
func sharedNames(left, right scope) []string {
	var names []string
	for _, l := range left.columns {
		_, name, _ := strings.Cut(l.node.text, ".")
		for _, r := range right.columns {
			if !strings.HasSuffix(r.node.text, "."+name) {
				continue
			}
			if l.class != r.class {
				return nil
			}
			names = append(names, name)
		}
	}
	return names
}

// sometimes returns the outer columns now and then. DuckDB refuses them in some places of a join.
func (g *generator) sometimes(outer []column) []column {
	if g.chance(75) {
		return nil
	}
	return outer
}

func (g *generator) joinCondition(left, right scope, outer []column) *Node {
	both := scope{columns: slices.Concat(left.columns, right.columns), outer: outer, flat: g.chance(70)}
	condition := g.link(left.columns, right.columns)
	for g.chance(35) {
		other := g.link(left.columns, right.columns)
		if g.chance(50) {
			other = g.expression(boolean, both, 1)
		}
		condition = phrase(g.choose("(% [and;and;and;or] %)"), condition, other).as(boolean)
	}
	return condition
}

// link compares something of one side with something of the other, most often for equality.
func (g *generator) link(left, right []column) *Node {
	l := g.key(scope{columns: left})
	c := l.class
	if numbers := []class{integer, decimal, double}; slices.Contains(numbers, c) && g.chance(10) {
		c = pick(g, numbers)
	}
	r := g.columnOf(c, right)
	if r == nil || g.chance(12) {
		r = g.expression(c, scope{columns: right, flat: true}, 1)
	}
	if high := g.columnOf(c, right); high != nil && g.chance(6) {
		return phrase(g.choose("(% between % and %)"), l.node, r, high).as(boolean)
	}
	return phrase(g.choose("(% [=;=;=;=;=;=;is not distinct from;[<;<=;>;>=;<>]] %)"), l.node, r).as(boolean)
}

// lateral joins a subquery that uses the columns to its left.
func (g *generator) lateral(from *Node, left scope) (*Node, scope) {
	alias, classes := g.name("x"), g.classes()
	pattern := g.choose("%[, lateral (%) ?; cross join lateral (%) ?; join lateral (%) ? on true; left join lateral (%) ? on true]")
	joined := phrase(strings.Replace(pattern, "?", alias, 1), from, g.subquery(classes, left.columns))
	return joined.as(source), scope{columns: slices.Concat(left.columns, relation{columns: numbered(classes)}.scope(alias).columns)}
}

// fromWhere returns a FROM and a WHERE clause, and the scope of their rows.
func (g *generator) fromWhere(outer []column) (*Node, scope) {
	tables := pick(g, []int{1, 1, 1, 2, 2, 2, 3, 4})
	if g.large || g.names > 0 {
		tables = pick(g, []int{1, 1, 2})
	}
	from, s := g.joins(tables, outer)
	var conditions []*Node
	if g.chance(10) {
		other, o := g.table(nil)
		conditions = append(conditions, optional(g.link(s.columns, o.columns)))
		from, s = phrase("%, %", from, other).as(source), scope{columns: slices.Concat(s.columns, o.columns)}
	}
	if g.subqueries > 0 && g.chance(6) {
		from, s = g.lateral(from, s)
	}
	s.outer = outer
	if len(outer) > 0 && g.chance(80) {
		conditions = append(conditions, optional(g.link(s.columns, outer)))
	}
	if g.chance(55) {
		conditions = append(conditions, optional(g.expression(boolean, s, 2)))
	}
	if conditions == nil {
		return phrase(" from %", from), s
	}
	return phrase(" from %%", from, optional(phrase(" where %", &Node{parts: conditions, separator: " and "}))), s
}
