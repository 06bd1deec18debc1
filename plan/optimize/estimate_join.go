package optimize

import (
	"math"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

func (es *estimator) ofJoin(n *plan.Join) estimate {
	left, right := es.estimate(n.Left), es.estimate(n.Right)
	keys, _, rest := n.Split(n.Conditions)
	pairs := make([]keyPair, len(keys))
	for i, key := range keys {
		pairs[i] = keyPair{left.of(key.Probe), right.of(key.Build)}
	}
	m := matchKeys(pairs, left.rows, right.rows).times(math.Pow(guessedShare, float64(len(rest))))
	rows, leftColumns := m.rows(n.Kind, left.rows, right.rows), n.Left.Outputs()
	work := left.work + right.work + probeCost(right.rows)*left.rows + buildCost(right.rows, 2) + rows
	return estimate{rows, work, func(id expr.ColumnID) spread {
		side, share, kept := right, m.rightShare, n.Kind.KeepsRight()
		switch {
		case n.Kind.Marks() && id == n.MarkColumn:
			return unknownSpread(2)
		case slices.Contains(leftColumns, id):
			side, share, kept = left, m.leftShare, n.Kind.KeepsLeft()
		}
		s := side.column(id)
		if kept {
			return s
		}
		for i, key := range keys {
			if key.Probe.Op == expr.OpColumn && key.Probe.Column == id || key.Build.Op == expr.OpColumn && key.Build.Column == id {
				return pairs[i].left.meet(pairs[i].right)
			}
		}
		return s.thinned(side.rows, share)
	}}
}

// meet returns the spread of two columns that were found equal.
func (s spread) meet(t spread) spread {
	s.distinct, s.domain, s.origin = min(s.distinct, t.distinct), min(s.domain, t.domain), max(s.origin, t.origin)
	s.guessed = s.guessed && t.guessed
	return s
}

// referringTo takes a key of unknown spread for a foreign key, if it is joined with one of a smaller table.
func (s spread) referringTo(t spread) spread {
	const leastRows = 8192 // so few values would have shown in a dictionary or a sample
	if s.guessed && s.origin > t.origin && t.origin >= leastRows {
		s.distinct, s.domain = min(s.distinct, t.origin), min(s.domain, t.origin)
	}
	return s
}

type keyPair struct{ left, right spread }

// match is how two inputs meet: the matching pairs, and each side's share of rows with a match.
type match struct{ pairs, leftShare, rightShare float64 }

// matchKeys assumes that the side with fewer keys finds them all on the other,
// unless both were thinned out independently.
func matchKeys(keys []keyPair, leftRows, rightRows float64) match {
	values, leftKeys, rightKeys := 1.0, 1.0, 1.0
	for i, key := range keys {
		l, r := key.left.referringTo(key.right), key.right.referringTo(key.left)
		own := max(l.distinct, r.distinct, min(l.domain, r.domain))
		together := values * own
		if first := keys[0]; i > 0 && l.origin == first.left.origin && r.origin == first.right.origin {
			// A key of several columns has as many values as the table that it identifies has rows, which may be either.
			together = max(values, own, min(together, math.Sqrt(l.origin*r.origin)))
		}
		values, leftKeys, rightKeys = together, leftKeys*l.distinct, rightKeys*r.distinct
	}
	return match{leftRows * rightRows / values, min(min(rightKeys, rightRows)/values, 1), min(min(leftKeys, leftRows)/values, 1)}
}

// times returns the match after a further condition keeps that share of the pairs.
func (m match) times(share float64) match {
	m.pairs *= share
	return m
}

// rows returns the size of a join's result.
func (m match) rows(kind plan.JoinKind, left, right float64) float64 {
	const leastUnmatched = 0.2 // someone who asks for them expects some
	leftMatched, rightMatched := min(left*m.leftShare, m.pairs), min(right*m.rightShare, m.pairs)
	rows := m.pairs
	switch kind {
	case plan.Single, plan.Mark:
		return left
	case plan.RightSingle, plan.RightMark:
		return right
	case plan.Semi:
		rows = leftMatched
	case plan.RightSemi:
		rows = rightMatched
	case plan.Anti:
		rows = max(left-leftMatched, leastUnmatched*left)
	case plan.RightAnti:
		rows = max(right-rightMatched, leastUnmatched*right)
	default:
		rows += float64(vec.Bit(kind.KeepsLeft()))*(left-leftMatched) + float64(vec.Bit(kind.KeepsRight()))*(right-rightMatched)
	}
	return max(rows, 1)
}

// buildCost is for rows of that many words.
func buildCost(rows, words float64) float64 { return rows * (8 + 4*words) }

// probeCost is per probe row, and grows as the build side leaves the caches.
func probeCost(buildRows float64) float64 { return 1.5 + min(buildRows/100_000, 8) }
