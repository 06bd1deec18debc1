package optimize

import (
	"maps"
	"math/bits"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// relationSet has a bit for each relation of a joinGraph.
type relationSet uint64

const maxRelations = 64

func (s relationSet) has(t relationSet) bool { return s&t == t }
func (s relationSet) first() int             { return bits.TrailingZeros64(uint64(s)) }

// joinGraph is a stretch of joins that may be done in any order.
type joinGraph struct {
	relations  []*relation
	conditions []graphCondition
	classes    [][]member                   // columns that must all be equal
	computed   map[expr.ColumnID]*expr.Expr // by the projections in the stretch
	owner      map[expr.ColumnID]int
	overgrown  bool // computed is incomplete, since its expressions grew too large
}

// tooLarge reports whether the stretch has to keep its order.
func (g *joinGraph) tooLarge() bool { return g.overgrown || len(g.relations) > maxRelations }

func newJoinGraph() *joinGraph {
	return &joinGraph{computed: map[expr.ColumnID]*expr.Expr{}, owner: map[expr.ColumnID]int{}}
}

// relation is one input of a joinGraph.
type relation struct {
	node plan.Node
	*estimate
	words      float64     // per row, that the plan above needs
	neighbours relationSet // that a condition links it with
	// attach is the left, semi, anti or mark join of which the relation is the right
	// side, or nil. It can be done as soon as the relations in needs are joined.
	attach *plan.Join
	needs  relationSet
	keys   []keyPair // of attach
	others int       // its conditions that are not keys
	// filtersLeft is the relations whose scans its keys could thin out. filtered says that theirs could thin out its scan.
	filtersLeft relationSet
	filtered    bool
}

type graphCondition struct {
	*expr.Expr
	needs relationSet
	sides [2]relationSet // of an equality between different relations, else empty
	pair  keyPair
}

// member is a column in a class.
type member struct {
	column   *expr.Expr
	relation relationSet
	spread
	reachesScan bool
}

// isJoinStretch reports whether n is a join that can be reordered, perhaps under filters and projections.
func isJoinStretch(n plan.Node) bool {
	if isVolatile(n) {
		return false
	}
	switch n := n.(type) {
	case *plan.Filter, *plan.Project:
		return isJoinStretch(*n.Inputs()[0])
	case *plan.Join:
		return !n.Kind.KeepsRight() && n.Kind != plan.Single
	}
	return false
}

// collect adds the stretch at n to the graph, and returns its conditions.
func (g *joinGraph) collect(n plan.Node) (conditions []*expr.Expr) {
	if !isJoinStretch(n) {
		g.relations = append(g.relations, &relation{node: n})
		return nil
	}
	switch n := n.(type) {
	case *plan.Filter:
		conditions = g.collect(n.Input)
		return append(conditions, substituteAll(n.Conditions, g.computed)...)
	case *plan.Project:
		if conditions = g.collect(n.Input); !g.overgrown {
			exprs := substituteAll(n.Exprs, g.computed)
			g.overgrown = slices.ContainsFunc(exprs, isOvergrown)
			maps.Copy(g.computed, definitions(n.Columns, exprs))
		}
	case *plan.Join:
		if conditions = g.collect(n.Left); n.Kind == plan.Inner {
			conditions = append(conditions, g.collect(n.Right)...)
			return append(conditions, substituteAll(n.Conditions, g.computed)...)
		}
		attach := *n
		attach.Conditions = slices.Clone(n.Conditions)
		substituteIn(&attach, g.computed)
		g.relations = append(g.relations, &relation{node: n.Right, attach: &attach})
	}
	return conditions
}

func (g *joinGraph) relationsOf(exprs ...*expr.Expr) (set relationSet) {
	for _, id := range expr.Columns(exprs...) {
		set |= 1 << g.owner[id]
	}
	return set
}

// spreadOf returns the spread of an expression over the relations.
func (g *joinGraph) spreadOf(e *expr.Expr) spread {
	set := g.relationsOf(e)
	if r := g.relations[set.first()]; set&(set-1) == 0 && usesOnly(e, r.node.Outputs()) {
		return r.of(e)
	}
	return unknownSpread(g.relations[set.first()].rows)
}

// link works out what the conditions say about the relations.
func (o *optimizer) link(g *joinGraph, conditions []*expr.Expr, carried []bool) {
	var free relationSet
	for i, r := range g.relations {
		r.estimate = o.estimate(r.node)
		for _, id := range r.node.Outputs() {
			if g.owner[id] = i; int(id) >= len(carried) || carried[id] {
				r.words += 1 + 3*float64(vec.Bit(o.q.Columns[id].Type.Physical() == vec.Str))
			}
		}
		if r.attach == nil {
			free |= 1 << i
		} else if r.attach.Kind == plan.Mark {
			g.owner[r.attach.MarkColumn] = i
		}
	}
	classOf := map[expr.ColumnID]int{}
	for _, e := range conditions {
		needs := g.relationsOf(e)
		if equatesColumns(e) && free.has(needs) && needs&(needs-1) != 0 {
			o.equate(g, classOf, e.Args[0], e.Args[1])
			continue
		}
		c := graphCondition{Expr: e, needs: needs}
		if e.Op == expr.OpEq || e.Op == expr.OpSame {
			if a, b := g.relationsOf(e.Args[0]), g.relationsOf(e.Args[1]); a != 0 && b != 0 && a&b == 0 {
				c.sides, c.pair = [2]relationSet{a, b}, keyPair{g.spreadOf(e.Args[0]), g.spreadOf(e.Args[1])}
			}
		}
		g.conditions = append(g.conditions, c)
		g.connect(needs)
	}
	g.classes = slices.DeleteFunc(g.classes, func(class []member) bool { return class == nil })
	for _, class := range g.classes {
		var set relationSet
		for _, m := range class {
			set |= m.relation
		}
		g.connect(set)
	}
	for i, r := range g.relations {
		if r.attach != nil {
			o.linkAttached(g, r, 1<<i)
		}
	}
}

func (o *optimizer) linkAttached(g *joinGraph, r *relation, self relationSet) {
	r.needs = g.relationsOf(plan.Uses(r.attach)...) &^ self
	g.connect(r.needs | self)
	for _, e := range r.attach.Conditions {
		own := slices.IndexFunc(e.Args, func(arg *expr.Expr) bool { return g.relationsOf(arg) == self })
		if e.Op != expr.OpEq && e.Op != expr.OpSame || own < 0 {
			r.others++
			continue
		}
		left, right := e.Args[1-own], e.Args[own]
		set := g.relationsOf(left)
		if set == 0 || set&self != 0 {
			r.others++
			continue
		}
		r.keys = append(r.keys, keyPair{g.spreadOf(left), r.of(right)})
		r.filtered = r.filtered || o.reachesScan(r.node, right)
		if set&(set-1) == 0 && o.reachesScan(g.relations[set.first()].node, left) {
			r.filtersLeft |= set
		}
	}
}

func (g *joinGraph) connect(set relationSet) {
	for rest := set; rest != 0; rest &= rest - 1 {
		g.relations[rest.first()].neighbours |= set
	}
}

// equate puts two columns in one class. A class that it merges into another is left nil.
func (o *optimizer) equate(g *joinGraph, classOf map[expr.ColumnID]int, a, b *expr.Expr) {
	for _, column := range []*expr.Expr{a, b} {
		if _, known := classOf[column.Column]; !known {
			owner := g.owner[column.Column]
			r := g.relations[owner]
			classOf[column.Column] = len(g.classes)
			g.classes = append(g.classes, []member{{column, 1 << owner, r.column(column.Column), o.reachesScan(r.node, column)}})
		}
	}
	if i, j := classOf[a.Column], classOf[b.Column]; i != j {
		for _, m := range g.classes[j] {
			classOf[m.column.Column] = i
		}
		g.classes[i], g.classes[j] = append(g.classes[i], g.classes[j]...), nil
	}
}

// build returns the plan for a tree of the graph's relations.
func (g *joinGraph) build(t *joinTree) plan.Node {
	if t.probe == nil {
		return filtered(g.relations[t.driver].node, g.within(t.set))
	}
	join := &plan.Join{Left: g.build(t.probe), Right: g.build(t.build)}
	var conditions []*expr.Expr
	for _, class := range g.classes {
		if l, r := t.probe.keyOf(class), t.build.keyOf(class); l != nil && r != nil {
			conditions = append(conditions, expr.Test(expr.OpEq, l.column, r.column))
		}
	}
	for _, c := range g.conditions {
		if c.isDue(t.probe, t.build) {
			conditions = append(conditions, c.Expr)
		}
	}
	if t.attached == nil {
		join.Conditions = conditions
		return join
	}
	attach := t.attached.attach
	join.Kind, join.Conditions, join.Test, join.MarkColumn = t.kind, attach.Conditions, attach.Test, attach.MarkColumn
	return filtered(join, conditions)
}

// within returns the conditions that one free relation can answer alone. Those that use no column go with the first.
func (g *joinGraph) within(set relationSet) (conditions []*expr.Expr) {
	if g.relations[set.first()].attach != nil {
		return nil
	}
	for _, c := range g.conditions {
		if c.needs == set || c.needs == 0 && set == 1 {
			conditions = append(conditions, c.Expr)
		}
	}
	for _, class := range g.classes {
		own := slices.DeleteFunc(slices.Clone(class), func(m member) bool { return m.relation != set })
		for i := 1; i < len(own); i++ {
			conditions = append(conditions, expr.Test(expr.OpEq, own[0].column, own[i].column))
		}
	}
	return conditions
}

// isDue reports whether the join of two trees is the first that can test c.
func (c *graphCondition) isDue(a, b *joinTree) bool {
	return c.needs != 0 && (a.set | b.set).has(c.needs) && (a.loose || !a.set.has(c.needs)) && (b.loose || !b.set.has(c.needs))
}
