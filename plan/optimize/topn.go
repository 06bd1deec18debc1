package optimize

import "rfq/plan"

// findTopN tells a sort under a limit how many rows are needed.
func (o *optimizer) findTopN() {
	o.walk(func(n plan.Node) {
		limit, ok := n.(*plan.Limit)
		if !ok || limit.Count == plan.NoLimit {
			return
		}
		input := limit.Input
		for project, ok := input.(*plan.Project); ok; project, ok = input.(*plan.Project) {
			input = project.Input
		}
		if sort, ok := input.(*plan.Sort); ok {
			sort.Top = max(limit.Count+limit.Offset, 0) // none, should the sum overflow
		}
	})
}
