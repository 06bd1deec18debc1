package engine

import (
	"slices"

	"rfq/exec"
	"rfq/expr"
	"rfq/join"
	"rfq/plan"
)

// joinState is a join with the expressions that each side supplies.
type joinState struct {
	node         *plan.Join
	spec         join.Spec
	probe, build side
	buildFlow    flow
	running      *join.Join // from the start of its build to the end of its probe
}

type side struct {
	exprs []*expr.Expr
	// byColumn has the positions in exprs by Expr.Column, so that a wide side is not searched whole.
	byColumn map[expr.ColumnID][]int
}

// position returns the column in which the side supplies e.
func (s *side) position(e *expr.Expr) int {
	for _, i := range s.byColumn[e.Column] {
		if e.Equal(s.exprs[i]) {
			return i
		}
	}
	if s.byColumn == nil {
		s.byColumn = map[expr.ColumnID][]int{}
	}
	s.byColumn[e.Column], s.exprs = append(s.byColumn[e.Column], len(s.exprs)), append(s.exprs, e)
	return len(s.exprs) - 1
}

func (s *side) positions(exprs []*expr.Expr) (positions []int) {
	for _, e := range exprs {
		positions = append(positions, s.position(e))
	}
	return positions
}

func (j *joinState) key(c plan.Comparison) join.Key {
	return join.Key{Probe: j.probe.position(c.Probe), Build: j.build.position(c.Build), NullSafe: c.Op == expr.OpSame}
}

// condition returns the test of pairs for the given terms, or nil for none.
func (r *runner) condition(j *joinState, terms []*expr.Expr) *join.Condition {
	if len(terms) == 0 {
		return nil
	}
	used := expr.Columns(terms...)
	left, right := among(used, j.node.Left.Outputs()), among(used, j.node.Right.Outputs())
	return &join.Condition{
		Predicate: expr.NewPredicate(expr.And(terms...), slices.Concat(left, right)),
		Probe:     j.probe.positions(r.q.Refs(left)), Build: j.build.positions(r.q.Refs(right)),
	}
}

// describeMatch fills in the parts of the spec that say which rows match.
func (r *runner) describeMatch(j *joinState) {
	n, spec := j.node, &j.spec
	keys, bounds, rest := n.Split(n.Conditions)
	for _, key := range keys {
		spec.Keys = append(spec.Keys, j.key(key))
	}
	if n.Test != nil {
		terms := n.Test.Terms(expr.OpAnd)
		tested, _, untested := n.Split(terms)
		if len(untested) > 0 {
			tested, rest = nil, slices.Concat(rest, terms)
		}
		for _, comparison := range tested {
			key := j.key(comparison)
			key.Tested = !key.NullSafe
			spec.Keys = append(spec.Keys, key)
		}
		spec.Unknown = r.condition(j, append(slices.Clone(n.Conditions), expr.Test(expr.OpIsNull, n.Test)))
	}
	spec.Residual = r.condition(j, rest)
	for _, bound := range bounds {
		own, other := &spec.Lower, spec.Upper
		if bound.Op == expr.OpLt || bound.Op == expr.OpLe {
			own, other = &spec.Upper, spec.Lower
		}
		storedAlike := other == nil || j.build.exprs[other.Build].Type.KeyType().Physical() == bound.Build.Type.KeyType().Physical()
		if len(spec.Keys) == 0 && *own == nil && storedAlike && !bound.Probe.MayFail() && !bound.Build.MayFail() {
			*own = new(j.key(bound))
		}
	}
}

func (r *runner) compileJoin(n *plan.Join, want layout) flow {
	state, j := r.state(n), &joinState{node: n, spec: join.Spec{Kind: n.Kind}}
	r.joins[n] = j
	left, right := among(want, n.Left.Outputs()), among(want, n.Right.Outputs())
	j.spec.ProbeOutput, j.spec.BuildOutput = j.probe.positions(r.q.Refs(left)), j.build.positions(r.q.Refs(right))
	r.describeMatch(j)
	for _, filter := range r.filtersOf(n) {
		for _, key := range filter.Keys {
			filter.columns = append(filter.columns, j.build.position(key.Build))
		}
	}
	j.spec.ProbeTypes, j.spec.BuildTypes = typesOf(j.probe.exprs), typesOf(j.build.exprs)
	j.buildFlow = r.computed(n.Right, j.build.exprs, &state.helpers)
	probe, chain := r.computed(n.Left, j.probe.exprs, &state.helpers), plan.ProbeChain(n)

	have := slices.Concat(left, right)
	if n.Kind.Marks() {
		have = append(have, n.MarkColumn)
	}
	return rearranged(func(to consumer) error {
		if j.running == nil { // the top of its chain
			defer r.closeJoins(chain)
			if anyRows, err := r.buildJoins(chain); err != nil || !anyRows {
				return err
			}
		}
		if r.replaceByFilter(j) {
			state.note("done by its exact filter alone")
			return probe(to.through(exec.Pick(j.spec.ProbeOutput), &state.Counters).through(witness{&j.spec.Found.Match}, &state.helpers))
		}
		if j.findsNothing() {
			state.note("its probe side was not read, since its build side is empty")
			return nil
		}
		return j.running.Probe(join.Flow{
			Through: func(op exec.Operator) error { return probe(to.through(op, &state.Counters)) },
			Into:    func(sink exec.Sink) error { return drain(probe, sink, &state.Counters) },
			From:    func(source exec.Source) error { return r.pipe(source, &state.Counters, to) },
		})
	}, have, want, state)
}

func (j *joinState) findsNothing() bool { return j.running.Rows() == 0 && !j.node.Kind.KeepsLeft() }

// buildJoins reads the build sides of a chain in their rank's order, and stops
// early if one shows that the chain yields no rows.
func (r *runner) buildJoins(chain []*plan.Join) (anyRows bool, err error) {
	byRank := slices.SortedStableFunc(slices.Values(chain), func(a, b *plan.Join) int { return a.BuildRank - b.BuildRank })
	for _, n := range byRank {
		j, state := r.joins[n], r.state(n)
		j.running = join.New(r.ctx, &j.spec, &state.Counters)
		if err := drain(j.buildFlow, j.running, &state.Counters); err != nil {
			return false, err
		}
		if err := r.publishFilters(j); err != nil {
			return false, err
		}
		above := chain[:slices.Index(chain, n)]
		if j.findsNothing() && !slices.ContainsFunc(above, func(n *plan.Join) bool { return n.Kind.KeepsRight() }) {
			state.note("its probe side was not read, since its build side is empty")
			return false, nil
		}
	}
	return true, nil
}

func (r *runner) closeJoins(chain []*plan.Join) {
	for _, n := range chain {
		if j := r.joins[n]; j.running != nil {
			j.running.Close()
			j.running = nil
		}
		for _, filter := range r.filtersOf(n) {
			filter.ready = false
		}
	}
}

// replaceByFilter reports whether a filter does all of the join's work, and if so keeps that from pausing.
func (r *runner) replaceByFilter(j *joinState) bool {
	if !j.running.OnlyTestsKeys() {
		return false
	}
	for _, filter := range r.filtersOf(j.node) {
		for _, target := range filter.targets {
			// A computed key that fails for a row lets it pass.
			if _, plain := plainColumns(target.Keys); filter.ready && filter.built.Exact() && target.Covers && plain {
				target.mustRun = true
				return true
			}
		}
	}
	return false
}
