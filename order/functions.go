package order

import (
	"errors"
	"fmt"

	"rfq/vec"
)

// rank computes the functions of a row's place in its partition.
func (e *evaluator) rank(c *call, out *vec.Vector) error {
	if c.IgnoreNulls {
		return fmt.Errorf("IGNORE NULLS is not supported for %s", c.Name)
	}
	out.Reset(c.Type, e.n)
	first, base := e.startsOf(&e.partitions), e.base
	switch c.Name {
	case "row_number":
		for i, start := range first {
			out.I64[i] = base + int64(i) - start + 1
		}
	case "rank":
		for i, start := range e.startsOf(&e.peers) {
			out.I64[i] = start - first[i] + 1
		}
	case "dense_rank":
		groups := e.groupNumbers()
		for i, start := range first {
			if out.I64[i] = groups[i] + 1; start > 0 {
				out.I64[i] -= groups[start-base]
			}
		}
	case "percent_rank":
		past := e.endsOf(&e.partitions)
		for i, start := range e.startsOf(&e.peers) {
			out.F64[i] = float64(start-first[i]) / float64(max(past[i]-first[i]-1, 1))
		}
	case "cume_dist":
		past := e.endsOf(&e.partitions)
		for i, end := range e.endsOf(&e.peers) {
			out.F64[i] = float64(end-first[i]) / float64(past[i]-first[i])
		}
	case "ntile":
		return e.tile(e.col(c.args[0]), out)
	default:
		return fmt.Errorf("the window function %s is not supported", c.Name)
	}
	return nil
}

// tile computes ntile. The first tiles are the ones with a row more.
func (e *evaluator) tile(tiles, out *vec.Vector) error {
	first, past := e.startsOf(&e.partitions), e.endsOf(&e.partitions)
	out.AddNulls(tiles.Nulls)
	for i, n := range tiles.I64 {
		if isNull(tiles, i) {
			continue
		}
		if n <= 0 {
			return errors.New("the argument of ntile must be greater than zero")
		}
		row, rows := e.base+int64(i)-first[i], past[i]-first[i]
		if size, larger := rows/n, rows%n; row < larger*(size+1) {
			out.I64[i] = 1 + row/(size+1)
		} else {
			out.I64[i] = 1 + (row-larger)/size
		}
	}
	return nil
}

// values returns the rows that a call counts if it ignores NULLs.
func (e *evaluator) values(call int) marking {
	return marking{e.chain.values[call], func(p *page) []bool { return p.notNull(e.window.calls[call].args[0]) }}
}

// advance moves each of targets from a row to one some steps away, where only the rows
// that the call counts are steps. No step at all leads to the first that is not before it.
func (e *evaluator) advance(call int, targets []int64, move func()) error {
	if !e.window.calls[call].IgnoreNulls {
		move()
		return nil
	}
	if err := e.countBefore(e.values(call), targets); err != nil {
		return err
	}
	move()
	return e.locate(e.values(call), targets)
}

// confine makes nowhere of the targets outside their ranges.
func confine(targets, starts, ends []int64) {
	for i, target := range targets {
		if target < starts[i] || target >= ends[i] {
			targets[i] = nowhere
		}
	}
}

// shift computes lag and lead.
func (e *evaluator) shift(call int, out *vec.Vector) error {
	c := &e.window.calls[call]
	offsets, base, sign := e.col(c.args[1]), e.base, int64(1-2*vec.Bit(c.Name == "lag"))
	e.targets = vec.Resize(e.targets, e.n)
	targets := e.targets
	stepsOf := func(i int) int64 { return sign * max(min(offsets.I64[i], farthest), -farthest) }
	for i := range targets {
		targets[i] = base + int64(i+vec.Bit(stepsOf(i) > 0))
	}
	err := e.advance(call, targets, func() {
		for i := range targets {
			steps := stepsOf(i)
			targets[i] += steps - int64(vec.Bit(steps > 0))
		}
	})
	if err != nil {
		return err
	}
	for i, offset := range offsets.I64 {
		if offset == 0 {
			targets[i] = base + int64(i)
		}
	}
	confine(targets, e.startsOf(&e.partitions), e.endsOf(&e.partitions))
	out.Reset(c.Type, 0)
	out.Extend(e.col(c.args[2]))
	err = e.fetch(c.args[0], targets, out)
	out.AddNulls(offsets.Nulls)
	return err
}

// pickFromFrame computes first_value, last_value and nth_value.
func (e *evaluator) pickFromFrame(call int, out *vec.Vector) error {
	c := &e.window.calls[call]
	if err := e.frame(c); err != nil {
		return err
	}
	from := e.starts
	if c.Name == "last_value" {
		from = e.ends
	}
	e.targets = append(e.targets[:0], from...)
	targets := e.targets
	err := e.advance(call, targets, func() {
		switch c.Name {
		case "last_value":
			for i := range targets {
				targets[i]--
			}
		case "nth_value":
			places := e.col(c.args[1])
			for i, n := range places.I64 {
				if targets[i] += min(n, farthest) - 1; n <= 0 || isNull(places, i) {
					targets[i] = nowhere
				}
			}
		}
	})
	if err != nil {
		return err
	}
	confine(targets, e.starts, e.ends)
	out.Fill(vec.NullValue(c.Type), e.n)
	return e.fetch(c.args[0], targets, out)
}
