package vec

import "slices"

// Extremes returns the rows of the least and the greatest value of a vector in
// key form, and false if it has no value but NULL.
func (v *Vector) Extremes() (least, greatest int, ok bool) {
	first := 0
	if v.Nulls != nil {
		first = slices.Index(v.Nulls[:v.N], false)
	}
	if first < 0 || v.N == 0 {
		return 0, 0, false
	}
	switch v.Type.Physical() {
	case I64:
		least, greatest = extremes(v.I64[:v.N], v.Nulls, first)
	case Str:
		least, greatest = extremes(v.Str[:v.N], v.Nulls, first)
	default:
		least, greatest = first, first
		for i, x := range v.I128[:v.N] {
			switch {
			case v.Nulls != nil && v.Nulls[i]:
			case x.Less(v.I128[least]):
				least = i
			case v.I128[greatest].Less(x):
				greatest = i
			}
		}
	}
	return least, greatest, true
}

func extremes[T int64 | string](values []T, nulls []bool, first int) (least, greatest int) {
	least, greatest = first, first
	lo, hi := values[first], values[first]
	for i, x := range values {
		switch {
		case nulls != nil && nulls[i]:
		case x > hi:
			greatest, hi = i, x
		case x < lo:
			least, lo = i, x
		}
	}
	return least, greatest
}
