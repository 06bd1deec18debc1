package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
)

// pruneColumns drops the columns, aggregates and windows that nothing uses.
func (o *optimizer) pruneColumns() {
	p := pruner{used: make([]bool, len(o.q.Columns)), scans: map[*plan.Shared][]*plan.SharedScan{}}
	plans := o.q.SharedPlans()
	o.q.Root = p.prune(o.q.Root, o.q.Output)
	for _, shared := range slices.Backward(plans) {
		var fields []int
		for _, scan := range p.scans[shared] {
			fields = append(fields, scan.Fields...)
		}
		slices.Sort(fields)
		fields = slices.Compact(fields)
		for _, scan := range p.scans[shared] {
			scan.Fields = slices.Clone(scan.Fields)
			for i, field := range scan.Fields {
				scan.Fields[i], _ = slices.BinarySearch(fields, field)
			}
		}
		shared.Columns = pick(shared.Columns, fields)
		shared.Root = p.prune(shared.Root, shared.Columns)
	}
}

type pruner struct {
	used  []bool // by column: some node visited so far needs it
	scans map[*plan.Shared][]*plan.SharedScan
}

func (p *pruner) use(columns []expr.ColumnID) {
	for _, id := range columns {
		p.used[id] = true
	}
}

// keep drops the unused columns, and returns the positions that the others had.
func (p *pruner) keep(columns *[]expr.ColumnID) (positions []int) {
	for i, id := range *columns {
		if p.used[id] {
			positions = append(positions, i)
		}
	}
	*columns = pick(*columns, positions)
	return positions
}

// prune works from the top down, so that a column's users come before its definition.
func (p *pruner) prune(n plan.Node, needed []expr.ColumnID) plan.Node {
	p.use(needed)
	switch n := n.(type) {
	case *plan.Scan:
		p.use(expr.Columns(n.Conditions...))
		n.Fields = pick(n.Fields, p.keep(&n.Columns))
	case *plan.SharedScan:
		n.Fields = pick(n.Fields, p.keep(&n.Columns))
		p.scans[n.Shared] = append(p.scans[n.Shared], n)
	case *plan.Values:
		kept := p.keep(&n.Columns)
		for i, row := range n.Rows {
			n.Rows[i] = pick(row, kept)
		}
	case *plan.Project:
		n.Exprs = pick(n.Exprs, p.keep(&n.Columns))
	case *plan.Aggregate:
		n.Calls = pick(n.Calls, p.keep(&n.CallColumns))
	case *plan.Window:
		if n.Calls = pick(n.Calls, p.keep(&n.Columns)); len(n.Calls) == 0 {
			return p.prune(n.Input, nil)
		}
	case *plan.Union:
		kept := p.keep(&n.Columns)
		for i := range n.Arms {
			n.Arms[i].Exprs = pick(n.Arms[i].Exprs, kept)
		}
	}
	p.use(expr.Columns(plan.Uses(n)...))
	for _, input := range n.Inputs() {
		*input = p.prune(*input, nil)
	}
	return n
}
