package engine

import (
	"slices"

	"rfq/expr"
)

// layout is the columns of a flow's batches, in order. One may come twice.
type layout = []expr.ColumnID

// positionsIn returns where each wanted column first comes in have, or -1.
func positionsIn(have, want layout) []int {
	const fewColumns = 16 // are found sooner by search
	positions := make([]int, len(want))
	if len(want) <= fewColumns {
		for i, id := range want {
			positions[i] = slices.Index(have, id)
		}
		return positions
	}
	after := make(map[expr.ColumnID]int, len(have))
	for i, id := range slices.Backward(have) {
		after[id] = i + 1
	}
	for i, id := range want {
		positions[i] = after[id] - 1
	}
	return positions
}

// with returns the columns of both lists, each once.
func with(columns, more layout) layout {
	all := slices.Concat(columns, more)
	return among(all, all)
}

// among returns those of columns that are in set, each once.
func among(columns, set layout) (found layout) {
	pending := make(map[expr.ColumnID]bool, len(set))
	for _, id := range set {
		pending[id] = true
	}
	for _, id := range columns {
		if pending[id] {
			found, pending[id] = append(found, id), false
		}
	}
	return found
}
