package aggregate

import "rfq/vec"

// reduce combines 64-bit integers by min, max or a bitwise operation.
type reduce struct {
	cells[int64]
	op op
}

func (r *reduce) merge(to *targets, states []*vec.Vector) error { return r.add(to, states) }

func (r *reduce) add(to *targets, operands []*vec.Vector) error {
	r.fill(to)
	totals, values := r.values, operands[0].I64[:len(to.groups)]
	// A new extreme is rare, so a branch does better than a store for every row.
	switch r.op {
	case opMin:
		for i, group := range to.groups {
			if x := values[i]; x < totals[group] {
				totals[group] = x
			}
		}
	case opMax:
		for i, group := range to.groups {
			if x := values[i]; x > totals[group] {
				totals[group] = x
			}
		}
	case opAnd:
		for i, group := range to.groups {
			totals[group] &= values[i]
		}
	case opOr:
		for i, group := range to.groups {
			totals[group] |= values[i]
		}
	default:
		for i, group := range to.groups {
			totals[group] ^= values[i]
		}
	}
	return nil
}

func (r *reduce) states(cols []*vec.Vector) ([]*vec.Vector, error) {
	state := r.view(vec.BigInt.Type())
	state.I64 = r.values
	return append(cols, state), nil
}
