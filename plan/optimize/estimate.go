package optimize

import (
	"math"
	"slices"

	"rfq/exec"
	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// estimate is a guess at a node's result. Costs are in nanoseconds, roughly.
type estimate struct {
	rows, work float64
	column     func(expr.ColumnID) spread // asked lazily: it may read a file
}

// spread is a guess at a column's values.
type spread struct {
	distinct float64
	// domain is the distinct values before conditions on other columns thinned the
	// rows out, and origin the number of rows in the table that it comes from.
	domain, origin float64
	least, most    float64 // NaN if unknown
	guessed        bool    // domain is only an upper bound, since no range of values backs it
}

func unknownSpread(rows float64) spread {
	return spread{rows, rows, rows, math.NaN(), math.NaN(), false}
}

// thinned returns the spread after a random share of rows is kept.
func (s spread) thinned(rows, share float64) spread {
	if share < 1 {
		s.distinct *= 1 - math.Pow(1-share, max(rows/s.distinct, 1))
	}
	s.distinct = max(s.distinct, 1)
	return s
}

type estimator struct {
	ctx   *exec.Context
	known map[plan.Node]*estimate
}

func newEstimator(ctx *exec.Context) *estimator { return &estimator{ctx, map[plan.Node]*estimate{}} }

// estimate remembers its answers, so nothing below n may change afterwards.
func (es *estimator) estimate(n plan.Node) *estimate {
	if e := es.known[n]; e != nil {
		return e
	}
	e := es.compute(n)
	e.rows = max(e.rows, 1)
	spreads, lookUp := map[expr.ColumnID]spread{}, e.column
	e.column = func(id expr.ColumnID) spread {
		s, ok := spreads[id]
		if !ok {
			if s = unknownSpread(e.rows); lookUp != nil {
				s = lookUp(id)
			}
			s.distinct = max(min(s.distinct, e.rows), 1)
			spreads[id] = s
		}
		return s
	}
	es.known[n] = &e
	return &e
}

// of returns the spread of an expression over e's columns.
func (e *estimate) of(x *expr.Expr) spread {
	if x.Op == expr.OpColumn {
		return e.column(x.Column)
	}
	s := unknownSpread(1)
	for _, id := range expr.Columns(x) {
		part := e.column(id)
		s.guessed = true
		s.distinct, s.domain, s.origin = min(s.distinct*part.distinct, e.rows), max(s.domain, part.domain), part.origin
	}
	s.domain = max(s.domain, s.distinct)
	return s
}

// groups returns the number of distinct combinations of keys.
func (e *estimate) groups(keys []*expr.Expr) float64 {
	// Columns of one table tend to depend on each other, and cannot outnumber its rows.
	byOrigin := map[float64]float64{}
	var origins []float64
	for _, key := range keys {
		s := e.of(key)
		if byOrigin[s.origin] == 0 {
			byOrigin[s.origin], origins = 1, append(origins, s.origin)
		}
		byOrigin[s.origin] = min(byOrigin[s.origin]*s.distinct, max(s.origin, s.distinct))
	}
	groups := 1.0
	for _, origin := range origins {
		groups *= byOrigin[origin]
	}
	return min(groups, e.rows)
}

// through returns the columns that exprs compute over e; others are unknown.
func (e *estimate) through(columns []expr.ColumnID, exprs []*expr.Expr, rows float64) func(expr.ColumnID) spread {
	return func(id expr.ColumnID) spread {
		if i := slices.Index(columns, id); i >= 0 {
			return e.of(exprs[i])
		}
		return unknownSpread(rows)
	}
}

func (es *estimator) compute(n plan.Node) estimate {
	const groupRow, newGroup, sortRow = 8, 30, 60
	var in *estimate
	if inputs := n.Inputs(); len(inputs) > 0 {
		in = es.estimate(*inputs[0])
	}
	switch n := n.(type) {
	case *plan.Scan:
		return es.ofScan(n)
	case *plan.Values:
		return estimate{rows: float64(len(n.Rows))}
	case *plan.Series:
		step := float64(n.Step.Key().I64)
		return estimate{rows: (float64(n.Stop.I64) - float64(n.Start.I64)) / step}
	case *plan.SharedScan:
		if n.Shared.Root == nil {
			return estimate{rows: 100}
		}
		in = es.estimate(n.Shared.Root)
		return estimate{in.rows, in.rows, func(id expr.ColumnID) spread {
			return in.column(n.Shared.Columns[n.Fields[slices.Index(n.Columns, id)]])
		}}
	case *plan.Filter:
		return in.filtered(n.Conditions, func(e *expr.Expr) float64 {
			share, known := in.share(e)
			if grouping, ok := n.Input.(*plan.Aggregate); ok && !known && usesOnly(e, grouping.CallColumns) {
				return havingShare
			}
			return share
		})
	case *plan.Project:
		return estimate{in.rows, in.work, in.through(n.Columns, n.Exprs, in.rows)}
	case *plan.Aggregate:
		rows := in.groups(n.Keys) * max(1, float64(len(n.Sets))/2)
		return estimate{rows, in.work + groupRow*in.rows + newGroup*rows, in.through(n.KeyColumns, n.Keys, rows)}
	case *plan.Window:
		return estimate{in.rows, in.work + sortRow*in.rows, func(id expr.ColumnID) spread {
			if slices.Contains(n.Columns, id) {
				return unknownSpread(min(in.rows, 100))
			}
			return in.column(id)
		}}
	case *plan.Sort:
		return estimate{in.rows, in.work + sortRow*in.rows, in.column}
	case *plan.Limit:
		if n.Count == plan.NoLimit {
			return *in
		}
		return estimate{min(in.rows, float64(n.Count)), in.work, in.column}
	case *plan.Union:
		return es.ofUnion(n)
	case *plan.Join:
		return es.ofJoin(n)
	}
	return estimate{rows: 100 * in.rows, work: 100 * in.work} // a recursion
}

func (es *estimator) ofUnion(n *plan.Union) (total estimate) {
	for _, arm := range n.Arms {
		in := es.estimate(arm.Input)
		total.rows, total.work = total.rows+in.rows, total.work+in.work
	}
	total.column = func(id expr.ColumnID) (widest spread) {
		constants := 0.0
		for _, arm := range n.Arms {
			e := arm.Exprs[slices.Index(n.Columns, id)]
			constants += float64(vec.Bit(e.Op == expr.OpConst))
			if s := es.estimate(arm.Input).of(e); s.distinct > widest.distinct {
				widest = s
			}
		}
		widest.distinct = max(widest.distinct, constants)
		return widest
	}
	return total
}
