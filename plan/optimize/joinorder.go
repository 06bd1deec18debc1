package optimize

import (
	"math"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/rf"
)

// maxExactRelations is the most for which every connected order is tried.
const maxExactRelations = 10

// orderJoins chooses the order of joins and their build sides by cost, counting
// on runtime filters to thin out the probe side where they will.
func (o *optimizer) orderJoins() {
	carried := make([]bool, len(o.q.Columns))
	o.walk(func(n plan.Node) {
		if _, isScan := n.(*plan.Scan); !isScan {
			for _, id := range expr.Columns(plan.Uses(n)...) {
				carried[id] = true
			}
		}
	})
	for _, root := range o.q.Roots() {
		o.orderBelow(root, carried)
	}
}

func (o *optimizer) orderBelow(place *plan.Node, carried []bool) {
	n := *place
	g := newJoinGraph()
	var conditions []*expr.Expr
	if _, isProject := n.(*plan.Project); !isProject {
		conditions = g.collect(n)
	}
	if len(g.relations) < 2 || g.tooLarge() {
		for _, input := range n.Inputs() {
			o.orderBelow(input, carried)
		}
		if join, ok := n.(*plan.Join); ok && o.estimate(join.Left).rows < o.estimate(join.Right).rows {
			join.Flip()
		}
		return
	}
	outputs := n.Outputs()
	for _, r := range g.relations {
		o.orderBelow(&r.node, carried)
	}
	o.link(g, conditions, carried)
	s := search{g, o.Filters.Mode == rf.Pushdown}
	*place = g.build(s.best())
	if len(g.computed) > 0 {
		*place = &plan.Project{Input: *place, Columns: outputs, Exprs: substituteAll(o.q.Refs(outputs), g.computed)}
	}
}

// joinTree is one way to join some relations.
type joinTree struct {
	set, neighbours relationSet
	probe, build    *joinTree // nil for one relation
	kind            plan.JoinKind
	attached        *relation // whose join this is, unless it is an inner join
	loose           bool      // an attached relation alone, which is no plan yet

	driver      int // the relation whose rows flow through the probes
	rows, words float64
	// flow is the cost that shrinks with the driver's rows, and fixed the rest.
	flow, fixed float64
}

func (t *joinTree) cost() float64 { return t.flow + t.fixed }

// keyOf returns the class's column to join t by: the driver's if it has one, so that filters reach its scan.
func (t *joinTree) keyOf(class []member) (key *member) {
	for i := range class {
		if m := &class[i]; t.set.has(m.relation) && (key == nil || m.relation == 1<<t.driver) {
			key = m
		}
	}
	return key
}

// spreadOf returns what is left of a class's values in t, which has one of its columns.
func (t *joinTree) spreadOf(class []member) spread {
	s := spread{distinct: t.rows, domain: math.Inf(1), guessed: true}
	for i := range class {
		if t.set.has(class[i].relation) {
			s = s.meet(class[i].spread)
		}
	}
	return s
}

type search struct {
	*joinGraph
	pushdown bool
}

func (s search) leaves() []*joinTree {
	leaves := make([]*joinTree, len(s.relations))
	for i, r := range s.relations {
		leaves[i] = &joinTree{
			set: 1 << i, neighbours: r.neighbours, loose: r.attach != nil,
			driver: i, rows: r.rows, words: r.words, flow: r.work,
		}
	}
	return leaves
}

func (s search) best() *joinTree {
	if len(s.relations) <= maxExactRelations {
		if t := s.exact(); t != nil {
			return t
		}
	}
	// The first is misled by large inputs that filters will shrink, the second by chains of small ones.
	smallest := s.greedy(func(t *joinTree) float64 { return t.rows })
	cheapest := s.greedy(func(t *joinTree) float64 { return t.cost() - t.probe.cost() - t.build.cost() })
	if cheapest.cost() < smallest.cost() {
		return cheapest
	}
	return smallest
}

// exact finds the cheapest tree without cross joins by dynamic programming, or nil if there is none.
func (s search) exact() *joinTree {
	best := make([]*joinTree, 1<<len(s.relations))
	for _, leaf := range s.leaves() {
		best[leaf.set] = leaf
	}
	for set := 1; set < len(best); set++ {
		for part := (set - 1) & set; part > 0; part = (part - 1) & set {
			a, b := best[part], best[set^part]
			if a == nil || b == nil || a.neighbours&b.set == 0 {
				continue
			}
			if t, ok := s.join(a, b); ok && (best[set] == nil || t.cost()+t.rows < best[set].cost()+best[set].rows) {
				best[set] = new(t)
			}
		}
	}
	return best[len(best)-1]
}

// greedy keeps joining the two trees with the lowest score, and crosses two only when none are linked.
func (s search) greedy(score func(*joinTree) float64) *joinTree {
	trees, joined := s.leaves(), map[[2]*joinTree]*joinTree{}
	for len(trees) > 1 {
		var best *joinTree
		for _, mayCross := range []bool{false, true} {
			if best == nil {
				best = s.bestPair(trees, joined, mayCross, score)
			}
		}
		trees = append(slices.DeleteFunc(trees, func(t *joinTree) bool { return best.set.has(t.set) }), best)
	}
	return trees[0]
}

// bestPair keeps in joined the better way to join each pair, or nil, since most pairs come up in every round.
func (s search) bestPair(trees []*joinTree, joined map[[2]*joinTree]*joinTree, mayCross bool, score func(*joinTree) float64) (best *joinTree) {
	for i, a := range trees {
		for _, b := range trees[:i] {
			if !mayCross && a.neighbours&b.set == 0 {
				continue
			}
			t, known := joined[[2]*joinTree{a, b}]
			if !known {
				t = s.joinEitherWay(a, b)
				joined[[2]*joinTree{a, b}] = t
			}
			if t != nil && (best == nil || score(t) < score(best)) {
				best = t
			}
		}
	}
	return best
}

// joinEitherWay returns the cheaper join of two trees, or nil if neither is allowed.
func (s search) joinEitherWay(a, b *joinTree) *joinTree {
	t, ok := s.join(a, b)
	if flipped, also := s.join(b, a); also && (!ok || flipped.cost() < t.cost()) {
		return &flipped
	}
	if !ok {
		return nil
	}
	return &t
}

// join costs probing build with probe, and reports whether that is allowed.
func (s search) join(probe, build *joinTree) (t joinTree, ok bool) {
	t = joinTree{
		set: probe.set | build.set, neighbours: probe.neighbours | build.neighbours,
		probe: probe, build: build, driver: probe.driver, words: probe.words + build.words,
	}
	var keys []keyPair
	var buffer [4]keyPair
	others, filters := 0, false // filters: a key reaches the driver's scan
	switch {
	case probe.loose && build.loose:
		return t, false
	case build.loose:
		t.attached = s.relations[build.driver]
		t.kind, ok, filters = t.attached.attach.Kind, true, t.attached.filtersLeft.has(1<<probe.driver)
		for _, key := range t.attached.keys {
			key.left.distinct = min(key.left.distinct, probe.rows)
			keys = append(keys, key)
		}
	case probe.loose:
		t.attached = s.relations[probe.driver]
		t.kind, ok = t.attached.attach.FlippedKind()
		filters = t.attached.filtered
		for _, key := range t.attached.keys {
			key.left.distinct = min(key.left.distinct, build.rows)
			keys = append(keys, keyPair{key.right, key.left})
		}
	default:
		keys, ok = buffer[:0], true
		for _, class := range s.classes {
			if key := probe.keyOf(class); key != nil && build.keyOf(class) != nil {
				keys = append(keys, keyPair{probe.spreadOf(class), build.spreadOf(class)})
				filters = filters || key.reachesScan && key.relation == 1<<probe.driver
			}
		}
	}
	if t.attached != nil {
		ok, others = ok && t.set.has(t.attached.needs), t.attached.others
	}
	after := 1.0 // the share of an attached join's rows that further conditions keep
	for i := range s.conditions {
		switch c := &s.conditions[i]; {
		case !c.isDue(probe, build):
		case t.attached != nil:
			after *= 0.5
		case c.sides[0] != 0 && probe.set.has(c.sides[0]) && build.set.has(c.sides[1]):
			keys, filters = append(keys, c.pair), filters || c.sides[0] == 1<<probe.driver
		case c.sides[0] != 0 && probe.set.has(c.sides[1]) && build.set.has(c.sides[0]):
			keys, filters = append(keys, keyPair{c.pair.right, c.pair.left}), filters || c.sides[1] == 1<<probe.driver
		default:
			others++
		}
	}
	m := matchKeys(keys, probe.rows, build.rows)
	candidates := m.pairs
	for range others {
		m = m.times(guessedShare)
	}
	t.rows = max(m.rows(t.kind, probe.rows, build.rows)*after, 1)
	if !t.kind.YieldsRight() {
		t.words = probe.words
	} else if !t.kind.YieldsLeft() {
		t.words = build.words
	}
	if others == 0 && !t.kind.YieldsRight() {
		candidates = 0 // the first settles a row
	}
	s.price(&t, candidates, m.leftShare, filters && !t.kind.KeepsLeft())
	return t, ok
}

// price fills in t's costs. With a filter, only the matching share of the driver's rows flows at all.
func (s search) price(t *joinTree, candidates, matching float64, filters bool) {
	const filterRow, outputWord = 0.5, 0.3
	probe, build := t.probe, t.build
	t.flow = probe.flow + probe.rows*probeCost(build.rows)
	t.fixed = probe.fixed + build.cost() + buildCost(build.rows, build.words)
	if filters && s.pushdown {
		t.flow *= matching
		t.fixed += probe.rows * filterRow
	}
	t.flow += candidates + t.rows*t.words*outputWord
}
