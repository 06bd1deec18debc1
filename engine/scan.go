package engine

import (
	"cmp"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/reader"
)

// scanState is what a scan did.
type scanState struct {
	node     *plan.Scan
	counters reader.ScanCounters
	static   []*reader.Condition
	stored   []storedFilter
	files    int
	started  bool
	weight   float64 // in the statement's progress
}

// rankedCondition has a guess at a condition's cost per row removed, to order them before that is measured.
type rankedCondition struct {
	*reader.Condition
	rank float64
}

func (r *runner) compileScan(n *plan.Scan, want layout) flow {
	const guessedRemoved = 0.7
	state := r.state(n)
	scan := &scanState{node: n, weight: n.Table.Format.Rows()}
	state.scan, r.scans = scan, append(r.scans, scan)
	fields := func(columns layout) []int {
		positions := positionsIn(n.Columns, columns)
		for i, position := range positions {
			positions[i] = n.Fields[position]
		}
		return positions
	}
	ordinary, fromFiles := splitConditions(n.Conditions)
	static := scan.storedConditions(fromFiles, fields)
	for _, e := range expr.GroupByColumns(ordinary) {
		columns := expr.Columns(e)
		c := &reader.Condition{Predicate: expr.NewPredicate(e, columns), Columns: fields(columns)}
		static = append(static, rankedCondition{c, (e.Cost() + float64(len(columns))) / guessedRemoved})
		scan.static = append(scan.static, c)
	}
	return func(to consumer) error {
		ranked := static
		scan.started = true
		if r.pushesDown() {
			ranked = slices.Concat(static, r.runtimeConditions(n, fields))
		}
		source, err := n.Table.Scan(r.ctx, fields(want), r.readLater(n.Table), inOrder(ranked), &scan.counters)
		if err != nil {
			return err
		}
		scan.files = source.Files
		return source.Close(r.pipe(source, &state.Counters, to))
	}
}

// readLater returns the columns of a table that scans yet to start will read.
func (r *runner) readLater(table *reader.Table) (fields []int) {
	for _, scan := range r.scans {
		if !scan.started && scan.node.Table == table {
			fields = append(fields, scan.node.Fields...)
		}
	}
	return fields
}

func inOrder(ranked []rankedCondition) (conditions []*reader.Condition) {
	slices.SortStableFunc(ranked, func(a, b rankedCondition) int { return cmp.Compare(a.rank, b.rank) })
	for _, c := range ranked {
		conditions = append(conditions, c.Condition)
	}
	return conditions
}

// compileFilter keeps its conditions in their order, since one may guard the next against failing.
func (r *runner) compileFilter(n *plan.Filter, want layout) flow {
	condition := expr.And(n.Conditions...)
	tested := expr.Columns(condition)
	columns := with(want, tested)
	input, counters := r.compile(n.Input, columns), &r.state(n).Counters
	filter := reader.Filter{
		Conditions: []*reader.Condition{{Predicate: expr.NewPredicate(condition, tested), Columns: positionsIn(columns, tested)}},
		Output:     positionsIn(columns, want),
	}
	return func(to consumer) error { return input(to.through(filter, counters)) }
}

// progress returns the share of the scans' work that is done.
func (r *runner) progress() (fraction float64, known bool) {
	var done, total float64
	for _, scan := range r.scans {
		if planned := scan.counters.Planned.Load(); planned > 0 {
			done += scan.weight * float64(scan.counters.Done.Load()) / float64(planned)
		}
		total += scan.weight
	}
	return min(done/total, 1), total > 0
}
