package aggregate

import (
	"errors"
	"math/bits"

	"rfq/vec"
)

var errSumOverflow = errors.New("overflow in a sum: it needs more than 38 digits; cast the values to DOUBLE")

// count counts rows.
type count struct {
	counts []int64
	state  vec.Vector
}

func (c *count) resize(n int)      { c.counts = extend(c.counts, n, 0) }
func (c *count) extraBytes() int64 { return 0 }

func (c *count) add(to *targets, _ []*vec.Vector) error {
	counts := c.counts
	if to.few() {
		for group, n := range to.counts[:to.n] {
			counts[group] += n
		}
		return nil
	}
	for _, group := range to.groups {
		counts[group]++
	}
	return nil
}

func (c *count) merge(to *targets, states []*vec.Vector) error {
	counts, partial := c.counts, states[0].I64[:len(to.groups)]
	for i, group := range to.groups {
		counts[group] += partial[i]
	}
	return nil
}

func (c *count) states(cols []*vec.Vector) ([]*vec.Vector, error) {
	c.state = vec.Vector{Type: vec.BigInt.Type(), N: len(c.counts), I64: c.counts}
	return append(cols, &c.state), nil
}

// exactSum adds integers in 64 bits, and keeps whatever does not fit in 128 more.
type exactSum struct {
	cells[int64]
	excess   []vec.Int128 // empty until a group needs it
	overflow bool
}

func (s *exactSum) resize(n int) {
	s.cells.resize(n)
	if len(s.excess) > 0 {
		s.excess = extend(s.excess, n, vec.Int128{})
	}
}

func (s *exactSum) extraBytes() int64 { return int64(16 * cap(s.excess)) }

func (s *exactSum) merge(to *targets, states []*vec.Vector) error { return s.add(to, states) }

func (s *exactSum) add(to *targets, operands []*vec.Vector) error {
	s.fill(to)
	switch x := operands[0]; {
	case x.Stored() == vec.I128:
		for i, group := range to.groups {
			if small, fits := x.I128[i].Narrow(); fits {
				s.addTo(group, small)
			} else {
				s.addExcess(group, x.I128[i])
			}
		}
	case !to.few() || !s.addFew(to, x.I64[:len(to.groups)]):
		s.addEach(to.groups, x.I64)
	}
	if s.overflow {
		return errSumOverflow
	}
	return nil
}

func (s *exactSum) addEach(groups []uint32, values []int64) {
	sums, values := s.values, values[:len(groups)]
	for i, group := range groups {
		x, before := values[i], sums[group]
		if sum := before + x; (before^sum)&(x^sum) >= 0 {
			sums[group] = sum
		} else {
			s.addExcess(group, vec.Widen(x))
		}
	}
}

func (s *exactSum) addTo(group uint32, x int64) { s.addEach([]uint32{group}, []int64{x}) }

// addExcess also moves the group's 64-bit sum there, which makes room in it.
func (s *exactSum) addExcess(group uint32, x vec.Int128) {
	if len(s.excess) == 0 {
		s.excess = extend(s.excess, len(s.values), vec.Int128{})
	}
	total, fits := s.excess[group].AddChecked(vec.Widen(s.values[group]))
	total, stillFits := total.AddChecked(x)
	s.excess[group], s.values[group] = total, 0
	s.overflow = s.overflow || !fits || !stillFits
}

// addFew sums the batch without a check per row. It adds nothing, and reports
// false, if the values turn out large enough for that to overflow.
func (s *exactSum) addFew(to *targets, values []int64) bool {
	var totals [fewGroups]int64
	var used uint64
	safe := int64(1) << (62 - bits.Len(uint(len(values))))
	if to.n == 1 {
		totals[0], used = sumAll(values, safe)
	} else {
		var sums [fewGroups * copies]int64
		used = sumByCell(&sums, to.cells, values, safe)
		addCopies(totals[:to.n], &sums)
	}
	if used >= 2*uint64(safe) {
		return false
	}
	s.addEach(vec.Sequence(to.n), totals[:])
	return true
}

// sumAll also returns the bits that the values use once bias is added.
func sumAll(values []int64, bias int64) (sum int64, used uint64) {
	for _, x := range values {
		sum += x
		used |= uint64(x + bias)
	}
	return sum, used
}

func sumByCell(sums *[fewGroups * copies]int64, cells []uint8, values []int64, bias int64) (used uint64) {
	cells = cells[:len(values)]
	for i, x := range values {
		sums[cells[i]] += x
		used |= uint64(x + bias)
	}
	return used
}

func (s *exactSum) states(cols []*vec.Vector) ([]*vec.Vector, error) {
	state := s.view(vec.HugeInt.Type())
	if len(s.excess) == 0 {
		state.Form, state.I64 = vec.Narrow, s.values
		return append(cols, state), nil
	}
	for group := range s.values {
		s.addExcess(uint32(group), vec.Int128{})
	}
	if state.I128 = s.excess; s.overflow {
		return nil, errSumOverflow
	}
	return append(cols, state), nil
}

// floatFold adds or multiplies in the order of the rows, so that rounding does not depend on batches.
type floatFold struct {
	cells[float64]
	multiplies bool
}

func (f *floatFold) merge(to *targets, states []*vec.Vector) error { return f.add(to, states) }

func (f *floatFold) add(to *targets, operands []*vec.Vector) error {
	f.fill(to)
	totals, values := f.values, operands[0].F64[:len(to.groups)]
	switch {
	case f.multiplies:
		for i, group := range to.groups {
			totals[group] *= values[i]
		}
	case to.n == 1:
		sum := totals[0]
		for _, x := range values {
			sum += x
		}
		totals[0] = sum
	default:
		for i, group := range to.groups {
			totals[group] += values[i]
		}
	}
	return nil
}

func (f *floatFold) states(cols []*vec.Vector) ([]*vec.Vector, error) {
	state := f.view(vec.Double.Type())
	state.F64 = f.values
	return append(cols, state), nil
}
