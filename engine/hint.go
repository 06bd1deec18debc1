package engine

import (
	"fmt"
	"slices"

	"rfq/exec"
	"rfq/expr"
	"rfq/join"
	"rfq/plan"
	"rfq/vec"
)

// hints returns, after a run, the likely reasons why its result is not what was meant.
func (r *runner) hints() (hints []string) {
	samplesLeft := maxKeySamples
	r.walk(func(n plan.Node) {
		node, _ := n.(*plan.Join)
		j := r.joins[node]
		if j == nil {
			return
		}
		keys, _, _ := node.Split(node.Conditions)
		if node.Test != nil {
			tested, _, _ := node.Split(node.Test.Terms(expr.OpAnd))
			if j.spec.Found.NullKey.Raised() && len(tested) == 1 && len(node.Conditions) == 0 && r.negates(node.MarkColumn) {
				hints = append(hints, fmt.Sprintf("NOT IN is true for no row, because its subquery has a NULL; "+
					"add WHERE %s IS NOT NULL to the subquery, or use NOT EXISTS", r.sql(tested[0].Build)))
			}
			keys = append(keys, tested...)
		}
		for _, key := range keys {
			if !j.spec.Found.Match.Raised() && key.Build.Type.Kind == vec.Varchar && samplesLeft > 0 {
				samplesLeft--
				if hint := r.nearMissHint(node, key); hint != "" {
					hints = append(hints, hint)
				}
			}
		}
	})
	return hints
}

func (r *runner) walk(visit func(plan.Node)) {
	for _, root := range r.q.Roots() {
		plan.Walk(*root, visit)
	}
}

// negates reports whether the plan has NOT of a column.
func (r *runner) negates(column expr.ColumnID) (found bool) {
	negated := expr.Test(expr.OpNot, r.q.Ref(column))
	r.walk(func(n plan.Node) {
		found = found || slices.ContainsFunc(plan.Uses(n), func(e *expr.Expr) bool { return e.Any(negated.Equal) })
	})
	return found
}

// witness is the operator that passes every row, and raises a flag at the first.
type witness struct{ flag *join.Flag }

func (w witness) NewStream(_ *exec.Worker, next exec.Stream) exec.Stream {
	return exec.StreamFunc(func(b *vec.Batch) error {
		w.flag.RaiseIf(b.N > 0)
		return next.Push(b)
	})
}
