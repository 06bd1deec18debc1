package optimize

import (
	"math"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// guessedShare is the share of rows taken to pass a condition about which nothing is known.
const guessedShare = 0.3

// havingShare is that for a condition on aggregates, which usually looks for the few groups that stand out.
const havingShare = 0.05

// ofScan goes by the files' statistics and, where they cannot answer, by a sample.
func (es *estimator) ofScan(n *plan.Scan) estimate {
	rows := max(n.Table.Format.Rows(), 1)
	field := func(id expr.ColumnID) int { return n.Fields[slices.Index(n.Columns, id)] }
	whole := estimate{rows, rows * float64(len(n.Columns)+1), func(id expr.ColumnID) spread {
		profile := n.Table.Profile(field(id))
		s := spread{profile.Distinct, 0, rows, asNumber(profile.Min), asNumber(profile.Max), false}
		if s.distinct == 0 {
			s.distinct = rows
		}
		const sparse = 4
		s.domain, s.guessed = s.distinct, !(s.most-s.least < sparse*s.distinct)
		return s
	}}
	return whole.filtered(n.Conditions, func(condition *expr.Expr) float64 {
		share, known := whole.share(condition)
		if known {
			return share
		}
		used := expr.Columns(condition)
		sample := new(vec.Batch)
		for _, id := range used {
			// Whatever is wrong with the file, the scan will report.
			col, err := n.Table.Sample(es.ctx, field(id))
			if err != nil || col == nil || col.N == 0 {
				return share
			}
			sample.Cols, sample.N = append(sample.Cols, col), col.N
		}
		passed, err := expr.NewPredicate(condition, used).NewMatcher().Match(sample)
		if err != nil {
			return share
		}
		return (float64(len(passed)) + 0.5) / (float64(sample.N) + 0.5)
	})
}

// filtered applies conditions. Those on one column are judged together, and different columns as independent.
func (e *estimate) filtered(conditions []*expr.Expr, shareOf func(*expr.Expr) float64) estimate {
	own, total := map[expr.ColumnID]float64{}, 1.0
	for _, group := range expr.GroupByColumns(conditions) {
		used, share := expr.Columns(group), shareOf(group)
		if total *= share; len(used) == 1 {
			own[used[0]] = share
		}
	}
	return estimate{e.rows * total, e.work, func(id expr.ColumnID) spread {
		s := e.column(id)
		share, tested := own[id]
		if !tested || share == 0 {
			return s.thinned(e.rows, total)
		}
		s.distinct, s.domain = max(s.distinct*share, 1), max(s.domain*share, 1)
		return s.thinned(e.rows*share, total/share)
	}}
}

// share returns the share of rows that pass a condition, and whether that is more than a guess.
func (e *estimate) share(condition *expr.Expr) (share float64, known bool) {
	switch condition.Op {
	case expr.OpAnd:
		return e.shareOfAll(condition.Args)
	case expr.OpOr:
		fails, known := 1.0, true
		for _, branch := range condition.Args {
			share, ok := e.share(branch)
			fails, known = fails*(1-share), known && ok
		}
		return 1 - fails, known
	case expr.OpNot:
		share, known = e.share(condition.Args[0])
		return max(1-share, 0.01), known
	case expr.OpIsNull:
		return 0.05, false
	}
	if !testsAgainstConstants(condition) {
		return guessedShare, false
	}
	s := e.column(condition.Args[0].Column)
	switch condition.Op {
	case expr.OpEq, expr.OpIn:
		return min(float64(len(condition.Args)-1)/s.distinct, 1), true
	case expr.OpNe:
		return max(1-1/s.distinct, 0.5), true
	}
	return e.shareOfAll([]*expr.Expr{condition})
}

// shareOfAll takes the bounds on each column as one interval. Of other terms on the
// same columns, which often repeat each other, it counts only the strictest.
func (e *estimate) shareOfAll(terms []*expr.Expr) (share float64, known bool) {
	isBound := func(c *expr.Expr) bool { return testsAgainstConstants(c) && c.Op >= expr.OpLt && c.Op <= expr.OpGe }
	bounds, others := partition(terms, isBound)
	share, known = 1, true
	for _, group := range expr.GroupByColumns(others) {
		least := 1.0
		for _, term := range group.Terms(expr.OpAnd) {
			part, ok := e.share(term)
			least, known = min(least, part), known && ok
		}
		share *= least
	}
	for _, id := range expr.Columns(bounds...) {
		s := e.column(id)
		from, to := s.least, s.most
		for _, bound := range bounds {
			switch {
			case bound.Args[0].Column != id:
			case bound.Op == expr.OpLt || bound.Op == expr.OpLe:
				to = min(to, asNumber(bound.Args[1].Value))
			default:
				from = max(from, asNumber(bound.Args[1].Value))
			}
		}
		if part := (to - from) / (s.most - s.least); math.IsNaN(part) || math.IsInf(part, 0) {
			share, known = share*guessedShare, false
		} else {
			share *= min(max(part, 0)+1/s.domain, 1)
		}
	}
	return share, known
}

// asNumber returns a value's place on a line, in its stored unit, or NaN if it has none.
func asNumber(v vec.Value) float64 {
	switch p := v.Type.Physical(); {
	case v.Null:
	case p == vec.I64:
		return float64(v.I64)
	case p == vec.F64:
		return v.F64
	case p == vec.I128 && v.Type.IsNumber():
		return v.I128.Float()
	}
	return math.NaN()
}
