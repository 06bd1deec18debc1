package engine

import (
	"slices"
	"time"

	"rfq/exec"
	"rfq/expr"
	"rfq/plan"
	"rfq/reader"
	"rfq/rf"
	"rfq/vec"
)

// filterState is the slot that a runtime filter's source fills and its targets read.
type filterState struct {
	*plan.RuntimeFilter
	columns []int // of its join's build side
	targets []*targetState

	ready     bool // the whole build side is in built, or moving has started
	built     *rf.Filter
	moving    *rf.Moving
	skipped   string // why it was not built
	buildTime time.Duration
}

type targetState struct {
	plan.FilterTarget
	filter    *filterState
	mustRun   bool
	use       *rf.Use
	condition reader.Condition
}

func (r *runner) addFilter(filter *plan.RuntimeFilter) {
	f := &filterState{RuntimeFilter: filter}
	for _, target := range filter.Targets {
		state := &targetState{FilterTarget: target, filter: f}
		f.targets, r.targets[target.Node] = append(f.targets, state), append(r.targets[target.Node], state)
	}
	r.filters = append(r.filters, f)
}

func (r *runner) pushesDown() bool { return r.options.Filters.Mode == rf.Pushdown }

func (r *runner) filtersOf(source plan.Node) []*filterState {
	return slices.DeleteFunc(slices.Clone(r.filters), func(f *filterState) bool { return f.Source != source })
}

func (r *runner) targetsAt(n plan.Node) []*targetState { return r.targets[n] }

// publishFilters builds the filters of a join whose build side is complete.
func (r *runner) publishFilters(j *joinState) (err error) {
	for _, f := range r.filtersOf(j.node) {
		start := time.Now()
		if f.built, err = r.buildFilter(j, f); err != nil {
			return err
		}
		if f.ready = f.built != nil; !f.ready {
			f.skipped = "not built: " + whyNoBloom(f)
		}
		for _, target := range f.targets {
			target.mustRun = false
		}
		f.buildTime += time.Since(start)
	}
	return nil
}

func (r *runner) buildFilter(j *joinState, f *filterState) (*rf.Filter, error) {
	var nullSafe []bool
	for _, key := range f.Keys {
		nullSafe = append(nullSafe, key.Op == expr.OpSame)
	}
	keys, settings := j.running.Keys(f.columns, nullSafe), r.options.Filters
	couldPay := func(keys int) bool { return r.couldPay(j, f, keys) }
	switch op := f.Keys[0].Op; {
	case op != expr.OpEq && op != expr.OpSame:
		return rf.BuildBound(keys, op == expr.OpLt || op == expr.OpLe)
	case !settings.Forced() && !isCheapToSummarise(keys.Types) && !couldPay(keys.Rows):
		return nil, nil
	}
	return rf.Build(keys, rf.Request{Settings: settings, WantBloom: couldPay, WhyNoBloom: whyNoBloom(f), MaxBytes: max(r.ctx.Memory.Limit/8, 1<<16), Measure: r.ctx.Timed})
}

// startMovingBound publishes a top-N's filter, and returns what tightens it, or nil if it has none.
func (r *runner) startMovingBound(n *plan.Sort) func(vec.Value) {
	for _, f := range r.filtersOf(n) {
		key := n.Keys[0]
		f.moving, f.ready = rf.NewMoving(key.Expr.Type, key.Descending, key.NullsFirst), true
		return f.moving.Tighten
	}
	return nil
}

// runtimeConditions returns the filters that are ready for n. Their columns are numbered by positions.
func (r *runner) runtimeConditions(n plan.Node, positions func(layout) []int) (conditions []rankedCondition) {
	for _, target := range r.targetsAt(n) {
		f, c := target.filter, &target.condition
		if !f.ready {
			continue
		}
		cost, passing := 1.5, 0.5
		if f.moving != nil {
			c.Predicate = f.moving
		} else {
			target.use = &rf.Use{Filter: f.built}
			c.Predicate, cost = target.use, f.built.Cost()
			if f.built.Kind() != "range" || f.built.Exact() {
				passing = min(float64(f.built.Keys)/target.Distinct, 0.95)
			}
		}
		columns, plain := plainColumns(target.Keys)
		if !plain {
			columns = expr.Columns(target.Keys...)
			c.Predicate = computedKeys{c.Predicate, expr.Compile(target.Keys, columns)}
			for _, key := range target.Keys {
				cost += key.Cost()
			}
		}
		c.Columns, c.Runtime = positions(columns), true
		c.MayPause = !target.mustRun && !r.options.Filters.Forced()
		conditions = append(conditions, rankedCondition{c, cost / (1 - passing)})
	}
	return conditions
}

// compileRuntimeFilter puts a RuntimeFilter node on top of n.
func (r *runner) compileRuntimeFilter(n plan.Node, want layout) flow {
	columns := want
	for _, target := range r.targetsAt(n) {
		columns = with(columns, expr.Columns(target.Keys...))
	}
	input, counters := r.compileNode(n, columns), new(exec.Counters)
	r.state(n).filtering = counters
	positions := func(of layout) []int { return positionsIn(columns, of) }
	return func(to consumer) error {
		filter := reader.Filter{Conditions: inOrder(r.runtimeConditions(n, positions)), Output: positions(want)}
		return input(to.through(filter, counters))
	}
}

// computedKeys is a filter on expressions over the columns that it is given.
type computedKeys struct {
	filter vec.Predicate
	keys   *expr.Program
}

func (computedKeys) MayMatch([]vec.Bounds) bool { return true }
func (computedKeys) Points(int) []vec.Value     { return nil }
func (p computedKeys) NewMatcher() vec.Matcher {
	return computedMatcher{p.filter.NewMatcher(), p.keys.NewEvaluator()}
}

type computedMatcher struct {
	filter vec.Matcher
	keys   *expr.Evaluator
}

// Match passes a batch in which a key fails: the failing row may never reach the join.
func (m computedMatcher) Match(b *vec.Batch) ([]uint32, error) {
	if keys, err := m.keys.Eval(b); err == nil {
		return m.filter.Match(keys)
	}
	return vec.Sequence(b.N), nil
}
