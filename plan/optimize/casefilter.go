package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
)

// caseToFilter turns sum(CASE WHEN c THEN x END) into sum(x) FILTER (WHERE c),
// which drops the rows without first making a column of NULLs.
func (o *optimizer) caseToFilter() {
	o.walk(func(n plan.Node) {
		grouping, ok := n.(*plan.Aggregate)
		if !ok {
			return
		}
		for _, call := range grouping.Calls {
			if !slices.Contains([]string{"sum", "count", "min", "max", "avg"}, call.Name) || len(call.Args) != 1 || call.Filter != nil {
				continue
			}
			if e := call.Args[0]; e.Op == expr.OpCase && len(e.Args) == 3 && e.Args[2].Op == expr.OpConst && e.Args[2].Value.Null && !isUnsafeToRepeat(e) && e.Args[1].Op == expr.OpColumn {
				call.Args, call.Filter = []*expr.Expr{e.Args[1]}, e.Args[0]
			}
		}
	})
}
