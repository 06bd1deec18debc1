package engine

import (
	"fmt"
	"slices"
	"strings"

	"rfq/exec"
	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// The search for keys that nearly match reads the start of both files again, within these limits.
const (
	maxKeySamples = 4       // pairs of keys per statement
	keySampleRows = 1 << 15 // per side
	maxNearPairs  = 256
)

// nearMissHint explains a join without matches whose keys would match but for
// their spelling. It returns "" if they would not, or if some are equal, which
// puts the blame on the query's other conditions.
func (r *runner) nearMissHint(n *plan.Join, key plan.Comparison) string {
	pairs := r.nearPairs(n, key)
	if len(pairs) == 0 || slices.ContainsFunc(pairs, func(pair [2]string) bool { return pair[0] == pair[1] }) {
		return ""
	}
	pair := slices.MinFunc(pairs, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	var differences, remedies []string
	a, b := strings.TrimSpace(pair[0]), strings.TrimSpace(pair[1])
	blame := func(differs bool, difference, remedy string) {
		if differs {
			differences, remedies = append(differences, difference), append(remedies, remedy)
		}
	}
	bareA, bareB := strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	blame(strings.Replace(pair[0], a, "x", 1) != strings.Replace(pair[1], b, "x", 1), "padding", "trim(%s)")
	blame(len(a)-len(bareA) != len(b)-len(bareB), "leading zeros", "ltrim(%s, '0')")
	blame(bareA != bareB, "letter case", "lower(%s)")
	remedy := "KEY"
	for _, wrap := range remedies {
		remedy = fmt.Sprintf(wrap, remedy)
	}
	return fmt.Sprintf("the join on %s = %s matched no rows, but %.40q and %.40q differ only in %s; try %s on both sides",
		r.sql(key.Probe), r.sql(key.Build), pair[0], pair[1], strings.Join(differences, " and "), remedy)
}

// nearPairs joins samples of both sides on their plain spellings. A failure yields no pairs: the query itself went well.
func (r *runner) nearPairs(n *plan.Join, key plan.Comparison) (pairs [][2]string) {
	q := &plan.Query{Columns: slices.Clone(r.q.Columns)}
	var samples [2]plan.Node
	var plain [2]*expr.Expr
	for i, e := range []*expr.Expr{key.Probe, key.Build} {
		scan, e := origin(*n.Inputs()[i], e)
		if scan == nil {
			return nil
		}
		rows := &plan.Limit{Input: &plan.Scan{Table: scan.Table, Fields: scan.Fields, Columns: scan.Columns}, Count: keySampleRows}
		id := q.NewColumn("key", e.Type)
		samples[i] = &plan.Aggregate{Input: rows, Keys: []*expr.Expr{e}, KeyColumns: layout{id}}
		if plain[i] = plainSpelling(q.Ref(id)); plain[i] == nil {
			return nil
		}
		q.Output = append(q.Output, id)
	}
	near := &plan.Join{Left: samples[0], Right: samples[1], Conditions: []*expr.Expr{expr.Test(expr.OpEq, plain[:]...)}}
	q.Root = &plan.Limit{Input: near, Count: maxNearPairs}

	ctx := *r.ctx
	ctx.Threads, ctx.Note = 1, func(string) {} // one thread reads no further than it must
	collect := streamSink(func(b *vec.Batch) error {
		for row := range b.N {
			pairs = append(pairs, [2]string{b.Cols[0].Value(row).Owned().Str, b.Cols[1].Value(row).Owned().Str})
		}
		return nil
	})
	if drain(newRunner(&ctx, q, r.options).compile(q.Root, q.Output), collect, new(exec.Counters)) != nil {
		return nil
	}
	return pairs
}

// plainSpelling returns text without padding, leading zeros and capitals. What is left of "0" is not what is left of "".
func plainSpelling(text *expr.Expr) *expr.Expr {
	call := func(name string, args ...*expr.Expr) *expr.Expr {
		if args[0] == nil {
			return nil
		}
		e, _ := expr.Call(name, args...) // nil if it is refused
		return e
	}
	constant := func(s string) *expr.Expr { return expr.Const(vec.TextValue(s)) }
	filled := call("nullif", call("trim", text), constant(""))
	return call("lower", call("ltrim", filled, constant("0")))
}

// origin returns the scan below n whose columns e is computed from, and e over those. It returns nil if there is no such scan.
func origin(n plan.Node, e *expr.Expr) (*plan.Scan, *expr.Expr) {
	definitions := map[expr.ColumnID]*expr.Expr{}
	define := func(columns layout, exprs []*expr.Expr) {
		for i, id := range columns {
			definitions[id] = exprs[i]
		}
	}
	switch n := n.(type) {
	case *plan.Scan:
		return n, e
	case *plan.Project:
		define(n.Columns, n.Exprs)
	case *plan.Aggregate:
		define(n.KeyColumns, n.Keys)
	}
	const mostParts = 100 // a chain of definitions can double them at each step
	parts := 0
	if e = e.Substitute(definitions); e.Any(func(*expr.Expr) bool { parts++; return parts > mostParts }) {
		return nil, nil
	}
	used := expr.Columns(e)
	for _, input := range n.Inputs() {
		if len(among(used, (*input).Outputs())) == len(used) {
			return origin(*input, e)
		}
	}
	return nil, nil
}

// streamSink is the exec.Sink that gives every batch to one function.
type streamSink exec.StreamFunc

func (s streamSink) NewStream(*exec.Worker) exec.Stream { return exec.StreamFunc(s) }
func (streamSink) Finish() error                        { return nil }
func (streamSink) Close()                               {}
