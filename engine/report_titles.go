package engine

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"rfq/expr"
	"rfq/plan"
)

// title returns what a node is called, and its particulars.
func (p *reporter) title(n plan.Node) (name, detail string) {
	switch n := n.(type) {
	case *plan.Scan:
		if detail = n.Table.Name; len(n.Table.Files) == 1 {
			detail = n.Table.Files[0].Path
		}
		return n.Table.Format.Name() + " Scan", detail
	case *plan.Filter:
		return "Filter", p.sql(expr.And(n.Conditions...))
	case *plan.Project:
		return "Project", p.sql(computedIn(n)...)
	case *plan.Join:
		return p.joinTitle(n)
	case *plan.Aggregate:
		var parts []string
		for _, call := range n.Calls {
			parts = append(parts, p.call(call))
		}
		if len(n.Keys) > 0 {
			detail = " by " + p.sql(n.Keys...)
		}
		return "Aggregate", strings.TrimSpace(strings.Join(parts, ", ") + detail)
	case *plan.Window:
		var parts []string
		for _, call := range n.Calls {
			parts = append(parts, p.call(&call.Aggregate))
		}
		if detail = strings.Join(parts, ", "); len(n.Partition) > 0 {
			detail += " per " + p.sql(n.Partition...)
		}
		return "Window", detail + p.ordering(" by ", n.Order)
	case *plan.Sort:
		if n.Top > 0 {
			return "Top-N", p.ordering(humanize.Comma(n.Top)+" by ", n.Keys)
		}
		return "Sort", p.ordering("", n.Keys)
	case *plan.Limit:
		if n.Count != plan.NoLimit {
			detail = humanize.Comma(n.Count)
		}
		if n.Offset > 0 {
			detail = strings.TrimSpace(detail + " offset " + humanize.Comma(n.Offset))
		}
		return "Limit", detail
	case *plan.SharedScan:
		return "Shared Scan", n.Shared.Name
	case *plan.Recursive:
		return "Recursive Union", n.Work.Name
	case *plan.Union:
		return "Union All", ""
	case *plan.Series:
		return "Series", fmt.Sprintf("%s to %s", n.Start, n.Stop)
	}
	return "Values", ""
}

func (p *reporter) joinTitle(n *plan.Join) (name, detail string) {
	switch spec := &p.joins[n].spec; {
	case len(spec.Keys) > 0:
		name = "Hash Join"
	case spec.Lower != nil || spec.Upper != nil:
		name = "Range Join"
	default:
		name = "Loop Join"
	}
	if detail = n.Kind.String(); len(plan.Uses(n)) > 0 {
		detail += " on " + p.sql(expr.And(plan.Uses(n)...))
	}
	return name, strings.TrimPrefix(detail, "inner on ")
}

func (r *runner) sql(exprs ...*expr.Expr) string {
	var parts []string
	for _, e := range exprs {
		parts = append(parts, e.Format(func(id expr.ColumnID) string { return r.q.Columns[id].Name }))
	}
	return strings.Join(parts, ", ")
}

func (p *reporter) call(call *expr.Aggregate) string {
	args := p.sql(call.Args...)
	if call.Distinct {
		args = "distinct " + args
	} else if call.Name == "count" {
		args = cmp.Or(args, "*")
	}
	return call.Name + "(" + args + ")"
}

func (p *reporter) ordering(prefix string, keys []expr.SortKey) (text string) {
	for _, key := range keys {
		if text, prefix = text+prefix+p.sql(key.Expr), ", "; key.Descending {
			text += " desc"
		}
	}
	return text
}
