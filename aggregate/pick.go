package aggregate

import "rfq/vec"

// pick keeps the operands of the row whose first operand, its rank, is the least
// or the greatest. Of equal rows it keeps the one that came first.
type pick struct {
	greatest bool
	kept     []*vec.Vector // the rank is NULL until a row arrives
	text     vec.Arena
	tidyAt   int64 // the size of text at which it is next cleared of what lost

	leader        []uint32 // by group: the latest row of this batch to take the lead
	rows, groups  []uint32
	flat, winners vec.Vector
}

func newPick(types []vec.Type, greatest bool) *pick {
	p := &pick{greatest: greatest}
	for _, t := range types {
		p.kept = append(p.kept, &vec.Vector{Type: t})
	}
	return p
}

func (p *pick) resize(n int) {
	known := p.kept[0].N
	for _, col := range p.kept {
		if n == 0 {
			clear(col.Str)
			col.Reset(col.Type, 0)
			p.text, p.tidyAt = vec.Arena{}, 0
		} else if n > known {
			col.Grow(n)
			vec.Repeat(col.EnsureNulls()[known:], true)
		}
	}
	p.leader = vec.Resize(p.leader, n)
}

func (p *pick) extraBytes() int64 { return p.text.Bytes() + int64(4*cap(p.leader)) }

func (p *pick) states(cols []*vec.Vector) ([]*vec.Vector, error) { return append(cols, p.kept...), nil }

func (p *pick) merge(to *targets, states []*vec.Vector) error { return p.add(to, states) }

func (p *pick) add(to *targets, operands []*vec.Vector) error {
	p.rows, p.groups = p.rows[:0], p.groups[:0]
	switch best, ranks := p.kept[0], operands[0].Flat(&p.flat); best.Type.Physical() {
	case vec.I64:
		compete(p, to.groups, best.I64, ranks.I64)
	case vec.Str:
		compete(p, to.groups, best.Str, ranks.Str)
	default:
		p.competeWide(to.groups, best.I128, ranks.I128)
	}
	won := p.rows[:0]
	for _, row := range p.rows {
		if group := to.groups[row]; p.leader[group] == row {
			won, p.groups = append(won, row), append(p.groups, group)
		}
	}
	for i, col := range p.kept {
		p.winners.Reset(col.Type, 0)
		p.winners.ExtendRows(operands[i], won)
		p.winners.CopyText(0, &p.text)
		col.Scatter(&p.winners, p.groups)
	}
	p.tidy()
	return nil
}

func compete[T int64 | string](p *pick, groups []uint32, best, ranks []T) {
	empty, greatest := p.kept[0].Nulls, p.greatest
	for row, group := range groups {
		if rank := ranks[row]; empty[group] || greatest && rank > best[group] || !greatest && rank < best[group] {
			best[group] = rank
			p.lead(row, group)
		}
	}
}

func (p *pick) competeWide(groups []uint32, best, ranks []vec.Int128) {
	empty, greatest := p.kept[0].Nulls, p.greatest
	for row, group := range groups {
		if rank := ranks[row]; empty[group] || greatest && best[group].Less(rank) || !greatest && rank.Less(best[group]) {
			best[group] = rank
			p.lead(row, group)
		}
	}
}

func (p *pick) lead(row int, group uint32) {
	p.kept[0].Nulls[group], p.leader[group] = false, uint32(row)
	p.rows = append(p.rows, uint32(row))
}

// tidy drops the text of former leaders, once that is likely to be most of it.
func (p *pick) tidy() {
	const slack = 4 << 20
	if p.text.Bytes() < p.tidyAt+slack {
		return
	}
	var live int64
	for _, col := range p.kept {
		for _, text := range col.Str {
			live += int64(len(text))
		}
	}
	if 2*live < p.text.Bytes() {
		p.text = vec.Arena{}
		for _, col := range p.kept {
			col.CopyText(0, &p.text)
		}
	}
	p.tidyAt = 2 * p.text.Bytes()
}
