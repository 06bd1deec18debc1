package optimize

import "rfq/plan"

// hoistFromRecursion computes once the parts of a recursive step that read files
// and are the same in every round.
func (o *optimizer) hoistFromRecursion() {
	o.walk(func(n plan.Node) {
		if recursive, ok := n.(*plan.Recursive); ok {
			o.hoist(&recursive.Step.Input)
		}
	})
}

func (o *optimizer) hoist(place *plan.Node) {
	n := *place
	if changesByRound(n) || anyNode(n, isVolatile) {
		for _, input := range n.Inputs() {
			o.hoist(input)
		}
		return
	}
	if anyNode(n, func(n plan.Node) bool { _, ok := n.(*plan.Scan); return ok }) {
		outputs := n.Outputs()
		inside, _ := renumber(o.q, n, outputs)
		shared := &plan.Shared{Name: "unchanging input", Root: n, Columns: inside}
		*place = &plan.SharedScan{Shared: shared, Fields: positions(len(outputs)), Columns: outputs}
		o.estimator = newEstimator(o.Context) // it knows the columns by their old IDs
	}
}
