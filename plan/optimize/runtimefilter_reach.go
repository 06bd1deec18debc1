package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
)

// reach follows one filter through the plan. Every step keeps this true: the rows
// that the filter rejects there can only become rows that its source rejects, and
// dropping them changes no other row.
type reach struct {
	source     *plan.Join
	chain      []*plan.Join // that the source is in
	passesNull bool
	streaming  bool // the filter is ready only for the pipeline that feeds its source
	targets    []plan.FilterTarget
	joins      int // passed so far
	shapes     joinShapes
}

// joinShapes keeps what every filter that passes a join asks about it.
type joinShapes map[*plan.Join]*joinShape

type joinShape struct {
	equalities []plan.Comparison
	outputs    [2][]expr.ColumnID // by side
}

func (s joinShapes) of(n *plan.Join) *joinShape {
	if s[n] == nil {
		equalities, _, _ := n.Split(n.Conditions)
		s[n] = &joinShape{equalities, [2][]expr.ColumnID{n.Left.Outputs(), n.Right.Outputs()}}
	}
	return s[n]
}

// A filter goes through no more joins than this, since the filters of a long chain would each reach all its scans.
const maxJoinsPassed = maxRelations

func (r *reach) descend(n plan.Node, keys []*expr.Expr, covers bool) {
	through := func(input plan.Node, defs map[expr.ColumnID]*expr.Expr, covers bool) {
		if below, ok := inTermsOf(defs, keys...); ok {
			r.descend(input, below, covers)
		}
	}
	switch n := n.(type) {
	case *plan.Scan, *plan.SharedScan: // a shared plan's other readers need all its rows
		known := slices.ContainsFunc(r.targets, func(t plan.FilterTarget) bool {
			return t.Node == n && slices.EqualFunc(t.Keys, keys, (*expr.Expr).Equal)
		})
		if !known && len(expr.Columns(keys...)) > 0 && !slices.ContainsFunc(keys, (*expr.Expr).Volatile) {
			r.targets = append(r.targets, plan.FilterTarget{Node: n, Keys: keys, Covers: covers})
		}
	case *plan.Filter:
		r.descend(n.Input, keys, covers)
	case *plan.Project:
		through(n.Input, definitions(n.Columns, n.Exprs), covers)
	case *plan.Union:
		for _, arm := range n.Arms {
			through(arm.Input, definitions(n.Columns, arm.Exprs), false)
		}
	case *plan.Join:
		r.descendJoin(n, keys, covers)
	case *plan.Aggregate:
		if !r.streaming && !slices.ContainsFunc(keys, maySplitEquals) {
			through(n.Input, groupingKeys(n), false)
		}
	case *plan.Window:
		if !r.streaming && !slices.ContainsFunc(keys, maySplitEquals) {
			through(n.Input, partitionKeys(n), false)
		}
	case *plan.Sort:
		if !r.streaming && n.Top == 0 {
			r.descend(n.Input, keys, false)
		}
	}
}

func (r *reach) descendJoin(n *plan.Join, keys []*expr.Expr, covers bool) {
	if r.joins++; r.joins > maxJoinsPassed {
		return
	}
	shape := r.shapes.of(n)
	var own, other [2][]*expr.Expr // by side: the keys that it has, and those with the equals of the others
	sides := [2]plan.Node{n.Left, n.Right}
	padded := [2]bool{n.Kind.KeepsRight() && n.Kind.YieldsLeft(), n.Kind.KeepsLeft() && n.Kind.YieldsRight()}
	for _, key := range keys {
		from := slices.IndexFunc(shape.outputs[:], func(side []expr.ColumnID) bool { return usesOnly(key, side) })
		// A dropped row may come back padded, and must then be rejected too.
		if from < 0 || padded[from] && (r.passesNull || !key.NullIfNull(among(shape.outputs[from]))) {
			return
		}
		own[from] = append(own[from], key)
		other[from] = append(other[from], key)
		if twin := across(shape.equalities, key); twin != nil {
			other[1-from] = append(other[1-from], twin)
		}
	}
	for side, below := range other {
		mixed := len(own[side]) > 0 && len(own[1-side]) > 0
		switch {
		case len(below) < len(keys) || mixed && n.Kind != plan.Inner:
		case side == 0 && n.Kind == plan.RightSingle:
		case side == 1 && (r.streaming || n.Kind == plan.Single || !r.isBuiltLater(n)):
		default:
			direct := len(own[side]) == len(keys) && side == 0 && !padded[0]
			r.descend(sides[side], below, covers && direct)
		}
	}
}

// across returns the expression of a join's other side that equals key, or nil.
func across(equalities []plan.Comparison, key *expr.Expr) *expr.Expr {
	for _, equality := range equalities {
		switch {
		case equality.Probe.Equal(key):
			return equality.Build
		case equality.Build.Equal(key):
			return equality.Probe
		}
	}
	return nil
}

// isBuiltLater reports whether the filter is ready when n's build side is read.
func (r *reach) isBuiltLater(n *plan.Join) bool {
	return !slices.Contains(r.chain, n) || n.BuildRank > r.source.BuildRank
}

// ascend sends the filter to the build sides of the joins above its source that
// use the same keys: the rows that reach them have all passed it.
func (r *reach) ascend(keys []plan.Comparison) {
	r.joins = 0
	if r.source.Kind != plan.Inner && r.source.Kind != plan.Semi {
		return
	}
	for _, above := range slices.Backward(r.chain[:slices.Index(r.chain, r.source)]) {
		if r.joins++; r.joins > maxJoinsPassed || above.Kind.KeepsRight() || !above.Kind.YieldsLeft() {
			return
		}
		equalities := r.shapes.of(above).equalities
		var theirs []*expr.Expr
		for _, key := range keys {
			twin := across(equalities, key.Probe)
			if twin == nil && key.Op == expr.OpEq {
				twin = across(equalities, key.Build)
			}
			if twin != nil {
				theirs = append(theirs, twin)
			}
		}
		if len(theirs) == len(keys) && r.isBuiltLater(above) && above.Kind != plan.Single {
			r.descend(above.Right, theirs, false)
		}
	}
}

// enterShared sends the filter on into each shared plan of which it reaches every reader by the same keys.
func (o *optimizer) enterShared(r *reach) {
	if !slices.ContainsFunc(r.targets, func(t plan.FilterTarget) bool { _, ok := t.Node.(*plan.SharedScan); return ok }) {
		return
	}
	if o.readers == nil {
		o.readers = map[*plan.Shared]int{}
		o.walk(func(n plan.Node) {
			if scan, ok := n.(*plan.SharedScan); ok {
				o.readers[scan.Shared]++
			}
		})
	}
	for shared := range o.readers {
		if shared.Root == nil {
			return // a recursion may build the filter anew in each round
		}
	}
	for _, shared := range slices.Backward(o.q.SharedPlans()) {
		var keys []*expr.Expr
		reached := map[*plan.SharedScan]bool{}
		for _, target := range r.targets {
			if scan, ok := target.Node.(*plan.SharedScan); ok && scan.Shared == shared {
				inside := substituteAll(target.Keys, sharedColumns(o.q, scan))
				if keys == nil || slices.EqualFunc(keys, inside, (*expr.Expr).Equal) {
					keys, reached[scan] = inside, true
				}
			}
		}
		if len(reached) == o.readers[shared] {
			r.descend(shared.Root, keys, false)
		}
	}
}
