package optimize

import (
	"cmp"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/rf"
)

// placeRuntimeFilters gives each join, and each top-N, filters to the places
// where they can drop rows soonest, and decides which build sides are read first.
func (o *optimizer) placeRuntimeFilters() {
	chains := map[*plan.Join][]*plan.Join{}
	o.shapes = joinShapes{}
	for _, root := range o.q.Roots() {
		o.findChains(*root, chains)
	}
	o.walk(func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Join:
			o.filterFromJoin(n, chains[n])
		case *plan.Sort:
			if key := n.Keys[0]; n.Top > 0 && o.Filters.Mode == rf.Pushdown {
				r := reach{shapes: o.shapes, streaming: true, passesNull: key.NullsFirst}
				r.descend(n.Input, []*expr.Expr{key.Expr}, false)
				o.addFilter(n, []plan.Comparison{{Probe: key.Expr, Build: key.Expr}}, r.targets)
			}
		}
	})
}

// findChains records for each join those that the same pipeline probes, and ranks
// their builds: the least work first, since its keys may thin out the others.
func (o *optimizer) findChains(n plan.Node, chains map[*plan.Join][]*plan.Join) {
	if top, ok := n.(*plan.Join); ok && chains[top] == nil {
		chain := plan.ProbeChain(top)
		ranked := slices.Clone(chain)
		slices.SortStableFunc(ranked, func(a, b *plan.Join) int { return cmp.Compare(o.estimate(a.Right).work, o.estimate(b.Right).work) })
		for rank, join := range ranked {
			chains[join], join.BuildRank = chain, rank
		}
	}
	for _, input := range n.Inputs() {
		o.findChains(*input, chains)
	}
}

func (o *optimizer) filterFromJoin(n *plan.Join, chain []*plan.Join) {
	keys, bounds, _ := n.Split(n.Conditions)
	switch {
	case o.Filters.Mode == rf.Off:
		return
	case n.Kind.KeepsLeft():
		n.NoFilter = "it keeps the probe rows that have no match"
		return
	case len(keys)+len(bounds) == 0:
		n.NoFilter = "it compares no expression of one side with one of the other"
		return
	}
	before := len(o.q.Filters)
	var whole []plan.FilterTarget
	if len(keys) > 1 {
		whole = o.targets(n, keys, chain)
		o.addFilter(n, keys, whole)
	}
	for _, key := range slices.Concat(keys, bounds) {
		// A key alone reaches scans that the whole does not, and elsewhere may be exact and so skip pages.
		targets := o.targets(n, []plan.Comparison{key}, chain)
		hasWhole := func(t plan.FilterTarget) bool {
			return slices.ContainsFunc(whole, func(w plan.FilterTarget) bool { return w.Node == t.Node })
		}
		if o.Filters.Forced() || o.Filters.Mode == rf.Operator {
			targets = slices.DeleteFunc(targets, hasWhole)
		}
		for i, target := range targets {
			targets[i].HasWhole = hasWhole(target)
		}
		o.addFilter(n, []plan.Comparison{key}, targets)
	}
	if len(o.q.Filters) == before {
		n.NoFilter = "its key cannot be traced to a scan without changing a result"
	}
}

func (o *optimizer) addFilter(source plan.Node, keys []plan.Comparison, targets []plan.FilterTarget) {
	if len(targets) > 0 {
		o.q.Filters = append(o.q.Filters, &plan.RuntimeFilter{Source: source, Keys: keys, Targets: targets})
	}
}

// targets returns where a filter on some of n's conditions applies.
func (o *optimizer) targets(n *plan.Join, keys []plan.Comparison, chain []*plan.Join) []plan.FilterTarget {
	r := reach{shapes: o.shapes, source: n, chain: chain}
	var probe []*expr.Expr
	for _, key := range keys {
		probe, r.passesNull = append(probe, key.Probe), r.passesNull || key.Op == expr.OpSame
	}
	if o.Filters.Mode == rf.Operator {
		r.targets = []plan.FilterTarget{{Node: n.Left, Keys: probe}}
	} else {
		r.descend(n.Left, probe, true)
		r.ascend(keys)
		o.enterShared(&r)
	}
	for i := range r.targets {
		target := &r.targets[i]
		rows := o.estimate(target.Node)
		target.Rows, target.Distinct = rows.rows, rows.groups(target.Keys)
	}
	return r.targets
}

// reachesScan reports whether a filter on a key of n's rows would get to a file.
func (o *optimizer) reachesScan(n plan.Node, key *expr.Expr) bool {
	r := reach{shapes: joinShapes{}}
	r.descend(n, []*expr.Expr{key}, false)
	return slices.ContainsFunc(r.targets, func(t plan.FilterTarget) bool { _, ok := t.Node.(*plan.Scan); return ok })
}
