package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// aggregateEarly groups rows before they are joined with a large table that only
// supplies text to group by, such as customers' names, and merges those groups
// afterwards (Yan and Larson, "Eager Aggregation and Lazy Aggregation").
// The text is then neither stored in a join nor hashed once per row.
func (o *optimizer) aggregateEarly() {
	o.rewrite(func(n plan.Node) plan.Node {
		whole, ok := n.(*plan.Aggregate)
		if !ok || whole.Sets != nil || !slices.ContainsFunc(whole.Keys, isText) || !isJoinStretch(whole.Input) ||
			slices.ContainsFunc(whole.Calls, cannotMerge) || slices.ContainsFunc(whole.Keys, (*expr.Expr).Volatile) {
			return n
		}
		if split := o.splitAggregate(whole); split != nil {
			return split
		}
		return n
	})
	clear(o.known) // the joins are yet to be ordered
}

func isText(e *expr.Expr) bool { return e.Type.Physical() == vec.Str }

// cannotMerge also holds for a call that may fail, since it would meet rows that the later join drops.
func cannotMerge(call *expr.Aggregate) bool {
	return !slices.Contains([]string{"sum", "count", "min", "max"}, call.Name) || call.Distinct || call.OrderBy != nil ||
		slices.ContainsFunc(operands(call), isUnsafeToRepeat)
}

func operands(call *expr.Aggregate) []*expr.Expr {
	if call.Filter != nil {
		return append(slices.Clip(call.Args), call.Filter)
	}
	return call.Args
}

// splitAggregate returns nil if that would not pay, or could change the result.
func (o *optimizer) splitAggregate(whole *plan.Aggregate) plan.Node {
	g := newJoinGraph()
	conditions := g.collect(whole.Input)
	if g.tooLarge() || slices.ContainsFunc(g.relations, func(r *relation) bool { return r.attach != nil }) {
		return nil
	}
	o.link(g, conditions, nil)
	partial := plan.Clone(&plan.Aggregate{Input: new(plan.Values), Keys: whole.Keys, Calls: whole.Calls}).(*plan.Aggregate)
	substituteIn(partial, g.computed)
	keys := partial.Keys
	early, textColumns := o.earlyRelations(g, partial)
	if early == 0 {
		return nil
	}
	within, later := partition(conditions, func(e *expr.Expr) bool { return early.has(g.relationsOf(e)) })
	partial.Input, partial.Keys = filtered(g.cross(nil, early), within), nil
	grouped := map[expr.ColumnID]*expr.Expr{}
	for _, id := range expr.Columns(slices.Concat(keys, later)...) {
		if early.has(1 << g.owner[id]) {
			grouped[id] = o.q.Ref(o.q.CopyColumn(id))
			partial.Keys, partial.KeyColumns = append(partial.Keys, o.q.Ref(id)), append(partial.KeyColumns, grouped[id].Column)
		}
	}
	// Each row saved is a row whose text is not hashed, and each row is grouped once more.
	const hashText, groupRow = 20, 12
	rows, groups := search{joinGraph: g}.best().rows, 1.0
	for _, key := range partial.Keys {
		if equalsMayDiffer(key.Type) {
			return nil
		}
		groups *= g.spreadOf(key).distinct
	}
	if len(partial.Keys) == 0 || (rows-groups)*hashText*textColumns < rows*groupRow {
		return nil
	}
	partial.CallColumns = copyColumns(o.q, whole.CallColumns)
	merged := &plan.Aggregate{
		Input: filtered(g.cross(partial, ^early), substituteAll(later, grouped)),
		Keys:  substituteAll(keys, grouped), KeyColumns: whole.KeyColumns,
	}
	return o.mergeCalls(merged, partial, whole.CallColumns)
}

// earlyRelations returns those to join before grouping, or none, and how many text keys the others have.
func (o *optimizer) earlyRelations(g *joinGraph, n *plan.Aggregate) (early relationSet, textColumns float64) {
	const leastRows = 30_000 // a smaller table's text is cheap to hold, and is grouped by its row numbers
	var summed, late relationSet
	for _, call := range n.Calls {
		summed |= g.relationsOf(operands(call)...)
	}
	if summed == 0 {
		summed = 1 << slices.Index(g.relations, slices.MaxFunc(g.relations, func(a, b *relation) int { return int(a.rows - b.rows) }))
	}
	for _, key := range n.Keys {
		if set := g.relationsOf(key); isText(key) && set != 0 && set&summed == 0 && g.relations[set.first()].rows >= leastRows {
			late |= set
			textColumns++
		}
	}
	early = 1 << summed.first()
	for range g.relations {
		for rest := early; rest != 0; rest &= rest - 1 {
			early |= g.relations[rest.first()].neighbours &^ late
		}
	}
	if late == 0 || !early.has(summed) {
		return 0, 0
	}
	return early, textColumns
}

// cross returns the cross join of first, which may be nil, and some relations.
func (g *joinGraph) cross(first plan.Node, set relationSet) plan.Node {
	for i, r := range g.relations {
		switch {
		case !set.has(1 << i):
		case first == nil:
			first = r.node
		default:
			first = &plan.Join{Left: first, Right: r.node}
		}
	}
	return first
}

// mergeCalls gives merged the calls that combine partial's, and returns it with their results in the given columns.
func (o *optimizer) mergeCalls(merged, partial *plan.Aggregate, columns []expr.ColumnID) plan.Node {
	var results []*expr.Expr
	for i, call := range partial.Calls {
		name := call.Name
		if name == "count" {
			name = "sum"
		}
		merge, err := expr.NewAggregate(name, o.q.Refs(partial.CallColumns[i:i+1]))
		if err != nil {
			return nil
		}
		id := o.q.NewColumn(o.q.Columns[columns[i]].Name, merge.Type)
		result, err := expr.Cast(o.q.Ref(id), call.Type)
		if err != nil {
			return nil
		}
		merged.Calls, merged.CallColumns, results = append(merged.Calls, merge), append(merged.CallColumns, id), append(results, result)
	}
	merged.Input = o.push(merged.Input, nil)
	return extended(o.q, merged, columns, results...)
}
