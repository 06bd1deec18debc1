package aggregate

// carrier is a fold that can merge each group's state into that of the next, unless that one restarts.
type carrier interface{ carry(restarts []bool) }

// Carry makes running states: each group comes to include those before it, back to the
// last that restarts marks, as it must the first. It reports false, and changes nothing,
// for a call that has no quicker way to that than Merge.
func (a *Accumulator) Carry(restarts []bool) bool {
	for _, f := range a.states.running {
		if _, ok := f.(carrier); !ok {
			return false
		}
	}
	for _, f := range a.states.running {
		f.(carrier).carry(restarts)
	}
	return true
}

func (c *count) carry(restarts []bool) {
	for i, restart := range restarts {
		if !restart {
			c.counts[i] += c.counts[i-1]
		}
	}
}

func (f *floatFold) carry(restarts []bool) {
	for i, restart := range restarts {
		if restart {
			continue
		}
		if f.empty[i] = f.empty[i] && f.empty[i-1]; f.multiplies {
			f.values[i] *= f.values[i-1]
		} else {
			f.values[i] += f.values[i-1]
		}
	}
}

func (r *reduce) carry(restarts []bool) {
	values := r.values
	for i, restart := range restarts {
		if restart {
			continue
		}
		switch r.empty[i] = r.empty[i] && r.empty[i-1]; r.op {
		case opMin:
			values[i] = min(values[i], values[i-1])
		case opMax:
			values[i] = max(values[i], values[i-1])
		case opAnd:
			values[i] &= values[i-1]
		case opOr:
			values[i] |= values[i-1]
		default:
			values[i] ^= values[i-1]
		}
	}
}
