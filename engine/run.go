package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"rfq/aggregate"
	"rfq/exec"
	"rfq/expr"
	"rfq/order"
	"rfq/plan"
	"rfq/vec"
)

// flow runs a part of the plan, all its pipelines in turn, and sends its rows to a consumer.
type flow func(to consumer) error

// consumer is the rest of a pipeline.
type consumer struct {
	stages   []exec.Stage
	sink     exec.Sink
	counters *exec.Counters
}

// through returns c with an operator in front.
func (c consumer) through(op exec.Operator, counters *exec.Counters) consumer {
	c.stages = slices.Concat([]exec.Stage{{Operator: op, Counters: counters}}, c.stages)
	return c
}

// runner runs one plan.
type runner struct {
	ctx     *exec.Context
	q       *plan.Query
	options *Options
	nodes   map[plan.Node]*nodeState
	scans   []*scanState
	joins   map[*plan.Join]*joinState
	filters []*filterState
	targets map[plan.Node][]*targetState // of all the filters
	shared  map[*plan.Shared]*sharedState
}

// nodeState is what a plan node did.
type nodeState struct {
	exec.Counters
	helpers exec.Counters // of stages that work for the node, but whose rows are not its result
	notes   []string
	scan    *scanState
	// filtering is the RuntimeFilter node on top of it, if there is one.
	filtering *exec.Counters
}

func newRunner(ctx *exec.Context, q *plan.Query, options *Options) *runner {
	r := &runner{
		ctx: ctx, q: q, options: options, nodes: map[plan.Node]*nodeState{},
		joins: map[*plan.Join]*joinState{}, shared: map[*plan.Shared]*sharedState{}, targets: map[plan.Node][]*targetState{},
	}
	for _, filter := range q.Filters {
		r.addFilter(filter)
	}
	return r
}

func (r *runner) state(n plan.Node) *nodeState {
	if r.nodes[n] == nil {
		r.nodes[n] = new(nodeState)
	}
	return r.nodes[n]
}

func (s *nodeState) note(text string) {
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

func (r *runner) types(columns layout) []vec.Type { return typesOf(r.q.Refs(columns)) }

func typesOf(exprs []*expr.Expr) []vec.Type {
	types := make([]vec.Type, len(exprs))
	for i, e := range exprs {
		types[i] = e.Type
	}
	return types
}

// pipe runs one pipeline.
func (r *runner) pipe(source exec.Source, counters *exec.Counters, to consumer) error {
	pipeline := exec.Pipeline{Source: source, Counters: counters, Stages: to.stages}
	return pipeline.Run(r.ctx, to.sink, to.counters)
}

// drain runs a flow into a sink, and finishes that.
func drain(f flow, sink exec.Sink, counters *exec.Counters) error {
	if err := f(consumer{sink: sink, counters: counters}); err != nil {
		return err
	}
	return counters.Time(sink.Finish)
}

// rearranged turns a flow of the columns have into one of the columns want.
func rearranged(f flow, have, want layout, state *nodeState) flow {
	if slices.Equal(have, want) {
		return f
	}
	pick := exec.Pick(positionsIn(have, want))
	return func(to consumer) error { return f(to.through(pick, &state.helpers)) }
}

// computed returns a flow of expressions over n's rows.
func (r *runner) computed(n plan.Node, exprs []*expr.Expr, counters *exec.Counters) flow {
	if columns, ok := plainColumns(exprs); ok {
		return r.compile(n, columns)
	}
	columns := expr.Columns(exprs...)
	input, project := r.compile(n, columns), exec.Project{Program: expr.Compile(exprs, columns)}
	return func(to consumer) error { return input(to.through(project, counters)) }
}

// plainColumns returns the columns that exprs are, if that is all they are.
func plainColumns(exprs []*expr.Expr) (columns layout, ok bool) {
	for _, e := range exprs {
		if e.Op != expr.OpColumn {
			return nil, false
		}
		columns = append(columns, e.Column)
	}
	return columns, true
}

// compile returns the flow of the given columns of n's rows.
func (r *runner) compile(n plan.Node, want layout) flow {
	if _, isScan := n.(*plan.Scan); isScan && r.pushesDown() || len(r.targetsAt(n)) == 0 {
		return r.compileNode(n, want)
	}
	return r.compileRuntimeFilter(n, want)
}

func (r *runner) compileNode(n plan.Node, want layout) flow {
	state := r.state(n)
	switch n := n.(type) {
	case *plan.Scan:
		return r.compileScan(n, want)
	case *plan.Values:
		return r.compileValues(n, want)
	case *plan.Series:
		return rearranged(r.compileSeries(n), n.Outputs(), want, state)
	case *plan.SharedScan:
		return r.compileSharedScan(n, want)
	case *plan.Recursive:
		return rearranged(r.compileRecursive(n), n.Columns, want, state)
	case *plan.Filter:
		return r.compileFilter(n, want)
	case *plan.Project:
		return r.computed(n.Input, pickExprs(n.Columns, n.Exprs, want), &state.Counters)
	case *plan.Join:
		return r.compileJoin(n, want)
	case *plan.Union:
		return r.compileUnion(n, want)
	case *plan.Limit:
		return r.compileLimit(n, want)
	case *plan.Aggregate:
		spec := aggregate.Spec{Layout: expr.Columns(plan.Uses(n)...), Keys: n.Keys, Sets: n.Sets, Calls: n.Calls, Numbered: n.Numbered}
		f := r.breaker(n, spec.Layout, func() exec.Breaker { return aggregate.New(r.ctx, spec, &state.Counters) })
		return rearranged(f, n.Outputs(), want, state)
	case *plan.Sort:
		spec := order.SortSpec{Layout: with(want, expr.Columns(plan.Uses(n)...)), Keys: n.Keys, Output: r.q.Refs(want), Top: n.Top}
		return r.breaker(n, spec.Layout, func() exec.Breaker {
			spec.OnBound = r.startMovingBound(n)
			return order.NewSort(r.ctx, spec, &state.Counters)
		})
	case *plan.Window:
		carried := among(want, n.Input.Outputs())
		spec := order.WindowSpec{
			Layout: with(carried, expr.Columns(plan.Uses(n)...)), Partition: n.Partition, Order: n.Order, Calls: n.Calls, Output: r.q.Refs(carried),
		}
		f := r.breaker(n, spec.Layout, func() exec.Breaker { return order.NewWindow(r.ctx, spec, &state.Counters) })
		return rearranged(f, slices.Concat(carried, n.Columns), want, state)
	}
	panic(fmt.Sprintf("no way to run a %T", n))
}

// pickExprs returns the expressions that define the columns want.
func pickExprs(columns layout, exprs []*expr.Expr, want layout) (picked []*expr.Expr) {
	for _, i := range positionsIn(columns, want) {
		picked = append(picked, exprs[i])
	}
	return picked
}

// breaker returns the flow of a node that takes in all its input before it yields a row.
func (r *runner) breaker(n plan.Node, columns layout, start func() exec.Breaker) flow {
	input, counters := r.compile(*n.Inputs()[0], columns), &r.state(n).Counters
	return func(to consumer) error {
		sink := start()
		defer sink.Close()
		if err := drain(input, sink, counters); err != nil {
			return err
		}
		return r.pipe(sink.Result(), counters, to)
	}
}

func (r *runner) compileUnion(n *plan.Union, want layout) flow {
	state := r.state(n)
	var arms []flow
	for _, arm := range n.Arms {
		arms = append(arms, r.computed(arm.Input, pickExprs(n.Columns, arm.Exprs, want), &state.helpers))
	}
	counted := exec.Pick(positionsIn(want, want))
	return func(to consumer) error {
		for _, arm := range arms {
			if err := arm(to.through(counted, &state.Counters)); err != nil {
				return err
			}
		}
		return nil
	}
}

func (r *runner) compileLimit(n *plan.Limit, want layout) flow {
	input, counters := r.compile(n.Input, want), &r.state(n).Counters
	return func(to consumer) error {
		if n.Count == 0 {
			return nil
		}
		limit := &exec.Limit{From: n.Offset, To: math.MaxInt64}
		if n.Count != plan.NoLimit && n.Count < math.MaxInt64-n.Offset {
			limit.To = n.Offset + n.Count
		}
		if err := input(to.through(limit, counters)); !errors.Is(err, exec.ErrEnough) || !limit.Reached() {
			return err
		}
		return nil
	}
}
