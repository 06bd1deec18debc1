package grammar

import (
	"math/rand/v2"
	"slices"
)

// Query returns a random query over the tables that Tables creates.
func Query(random *rand.Rand) *Node {
	g := &generator{random: random, subqueries: random.IntN(4), relations: slices.Clone(smallTables)}
	with := g.clause(15, "with % ", g.commonTables)
	g.large = g.chance(3)
	classes := g.classes()
	var body *Node
	var rows *scope
	switch {
	case g.chance(12):
		body = g.setOperation(classes, nil)
	case g.chance(5):
		body = g.shorthand(classes, nil)
	default:
		if g.chance(25) {
			classes = append(classes, approximate)
		}
		body, rows = g.block(classes, nil)
	}
	order := g.clause(40, " order by %", func() *Node {
		return list(several(g, 1, 3, func() *Node {
			if rows != nil && len(rows.columns) > 0 && g.chance(25) {
				return phrase("%"+g.choose(direction), g.key(*rows).node)
			}
			exact := slices.DeleteFunc(numbered(classes), func(f field) bool { return f.class == approximate })
			return fixed(g.choose("[c;]") + pick(g, exact).name[1:] + g.choose(direction))
		}))
	})
	return phrase("%%%%", with, body, order, g.clause(20, "%", g.limit)).as(query)
}

func (g *generator) limit() *Node {
	return fixed(g.choose(" limit [0;1;1;2;3;5;20][;;; offset 1; offset 4]"))
}

func (g *generator) commonTables() *Node {
	if g.chance(15) {
		r := relation{name: g.name("w"), columns: numbered([]class{integer, integer})}
		step := g.choose(" [union;union all] select [c1 + 1, c2;c1 + 2, c2 - c1] from " + r.name + " where c1 < [3;6]")
		g.relations = append(g.relations, r, r, r)
		return fixed("recursive " + r.name + " as (select id as c1, j as c2 from " + pick(g, smallTables).name + step + ")")
	}
	return list(several(g, 1, 2, func() *Node {
		classes := g.classes()
		body := g.subquery(classes, nil)
		r := relation{name: g.name("w"), columns: numbered(classes)}
		g.relations = append(g.relations, r, r, r)
		return phrase(r.name+g.choose(" as [;;materialized ;not materialized ](%)"), body)
	}))
}

// subquery returns a query whose columns c1, c2 and so on have the given classes.
func (g *generator) subquery(classes []class, outer []column) *Node {
	g.subqueries--
	var body *Node
	switch {
	case g.chance(12):
		body = g.setOperation(classes, outer)
	case g.chance(12): //nolint:gocritic // each call draws anew
		body = g.shorthand(classes, outer)
	default:
		body, _ = g.block(classes, outer)
	}
	return phrase("%%", body, g.clause(12, " order by all"+g.choose("[; desc]")+"%", g.limit)).as(query)
}

func (g *generator) setOperation(classes []class, outer []column) *Node {
	n, _ := g.block(classes, outer)
	for more := true; more; more = g.chance(20) {
		arm, _ := g.block(classes, outer)
		pattern := "% [union;union all;union all;intersect;intersect all;except;except all] [%;%;(%)]"
		if outer == nil && g.chance(5) {
			pattern = "% union [;all ]by name %"
		}
		n = phrase(g.choose(pattern), n, arm).as(query)
	}
	return n
}

// block returns one SELECT, and the scope that ORDER BY may use beside its columns, if any.
func (g *generator) block(classes []class, outer []column) (*Node, *scope) {
	from, s := g.fromWhere(outer)
	grouping := new(Node)
	if g.chance(30) {
		grouping, s = g.grouping(s)
	}
	selecting := s
	selecting.windows = g.chance(20)
	items := selectList(classes, func(c class) *Node { return g.expression(c, selecting, g.random.IntN(4)) })
	qualify := g.clause(4, " qualify %", func() *Node { return phrase(g.choose("% [<=;=;>] [1;2]"), g.window(integer, s)) })
	if !slices.Contains(classes, approximate) && g.chance(12) {
		return phrase("select %%%%%", optional(fixed("distinct ")), items, from, grouping, qualify).as(query), nil
	}
	return phrase("select %%%%", items, from, grouping, qualify).as(query), &s
}

func selectList(classes []class, item func(class) *Node) *Node {
	var items []*Node
	for _, f := range numbered(classes) {
		items = append(items, phrase("% as "+f.name, item(f.class)))
	}
	return list(items)
}

// shorthand returns a SELECT in one of the forms that stand for a longer one.
func (g *generator) shorthand(classes []class, outer []column) *Node {
	from, s := g.fromWhere(outer)
	s.flat = true
	plain := func(c class) *Node { return g.expression(c, s, 1) }
	alias := g.name("x")
	switch {
	case s.identity != nil && g.chance(35):
		key := g.key(s).node
		order := commas(append([]*Node{key, list(g.sortKeys(s, 0))}, s.identity...))
		return phrase("select * from (select distinct on (%) %% order by %) "+alias, key, selectList(classes, plain), from, order)
	case g.chance(30):
		return phrase("select %% group by all", selectList(classes, func(c class) *Node {
			if key := g.columnOf(c, s.columns); key != nil && g.chance(50) {
				return key
			}
			return g.aggregate(c, s)
		}), from)
	case g.chance(35):
		totals := selectList(classes, func(c class) *Node {
			return phrase("% over "+alias, g.expand(patternsFor(c, aggregates, anyAggregate), c, s, 1))
		})
		return phrase("select %% window "+alias+" as (partition by % order by %)", totals, from, g.key(s).node, commas(g.sortKeys(s, 1)))
	case g.chance(50):
		body := phrase(g.choose("[;materialized ](select %%)"), selectList(classes, plain), from)
		return phrase("select * from (with "+alias+" as % from "+alias+g.choose(" [union all;intersect all] from ")+alias+") "+g.name("x"), body)
	}
	return phrase("from (select % as extra, %%) "+alias+" select * exclude (extra)", plain(integer), selectList(classes, plain), from)
}

// grouping returns the GROUP BY and HAVING clauses, and the scope of the groups.
func (g *generator) grouping(rows scope) (*Node, scope) {
	keys := several(g, 0, 3, func() column { return g.key(rows) })
	if len(keys) == 0 && len(rows.outer) > 0 { // DuckDB can lose a correlated total, except in the form of scalarSubquery.
		keys = append(keys, g.key(rows))
	}
	groups := scope{columns: keys, outer: rows.outer, grouped: &rows}
	var nodes []*Node
	for _, key := range keys {
		nodes = append(nodes, key.node)
	}
	var by *Node
	switch {
	case len(keys) == 0:
		by = new(Node)
	case g.chance(70):
		by, groups.identity = phrase(" group by %", list(nodes)), nodes
	default:
		by = g.groupingSets(nodes)
		if len(rows.outer) > 0 { // DuckDB loses the empty set's row where a correlated input has no rows.
			by = phrase("%, %", nodes[0], by)
		}
		by = phrase(" group by %", by)
		groups.columns = append(groups.columns, column{phrase("grouping(%)", list(nodes[g.random.IntN(len(nodes)):])), integer})
	}
	having := g.clause(25, " having %", func() *Node { return g.expression(boolean, groups, 1) })
	return phrase("%%", optional(by), having), groups
}

func (g *generator) groupingSets(keys []*Node) *Node {
	if len(keys) > 1 && g.chance(20) {
		return phrase(g.choose("%, [rollup;cube] (%)"), keys[0], list(keys[1:]))
	}
	if g.chance(65) {
		return phrase(g.choose("[rollup;cube] (%)"), list(keys))
	}
	sets := several(g, 1, 3, func() *Node {
		return phrase("(%)", list(slices.DeleteFunc(slices.Clone(keys), func(*Node) bool { return g.chance(50) })))
	})
	return phrase("grouping sets (%)", list(append(sets, phrase("(%)", list(keys)))))
}
