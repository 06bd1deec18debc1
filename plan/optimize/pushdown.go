package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
)

// pushConditions moves each condition as far toward the files as it can go.
// A shared plan gets the OR of what its readers ask for.
func (o *optimizer) pushConditions() {
	o.q.Root = o.push(o.q.Root, nil)
	for _, shared := range slices.Backward(o.q.SharedPlans()) {
		shared.Root = o.push(shared.Root, o.wantedOf(shared))
	}
}

// wantedOf returns conditions that every row of shared that someone keeps passes.
func (o *optimizer) wantedOf(shared *plan.Shared) []*expr.Expr {
	var wishes []*expr.Expr
	readers := 0
	o.walk(func(n plan.Node) {
		if scan, ok := n.(*plan.SharedScan); ok && scan.Shared == shared {
			readers++
		}
		if filter, ok := n.(*plan.Filter); ok {
			if scan, ok := filter.Input.(*plan.SharedScan); ok && scan.Shared == shared {
				_, safe := partition(filter.Conditions, isUnsafeToRepeat)
				wishes = append(wishes, expr.And(safe...).Substitute(sharedColumns(o.q, scan)))
			}
		}
	})
	if len(wishes) < readers || readers == 0 {
		return nil
	}
	either := expr.Or(wishes...)
	var wanted []*expr.Expr
	for _, id := range expr.Columns(either) {
		wanted = addNew(wanted, impliedOn(either, []expr.ColumnID{id})...)
	}
	return simplified(wanted)
}

func isUnsafeToRepeat(e *expr.Expr) bool { return e.Volatile() || e.MayFail() }

func partition(conditions []*expr.Expr, test func(*expr.Expr) bool) (yes, no []*expr.Expr) {
	for _, condition := range conditions {
		if test(condition) {
			yes = append(yes, condition)
		} else {
			no = append(no, condition)
		}
	}
	return yes, no
}

// push returns a plan for the rows of n that pass the conditions.
func (o *optimizer) push(n plan.Node, conditions []*expr.Expr) plan.Node {
	if slices.ContainsFunc(conditions, neverHolds) {
		return &plan.Values{Columns: n.Outputs()}
	}
	switch n := n.(type) {
	case *plan.Filter:
		volatile, stable := partition(n.Conditions, (*expr.Expr).Volatile)
		return filtered(o.push(n.Input, addNew(stable, conditions...)), volatile)
	case *plan.Scan:
		// A scan reorders its conditions, so one that may fail waits for the others.
		conditions, n.Conditions = partition(addNew(n.Conditions, conditions...), (*expr.Expr).MayFail)
	case *plan.Project:
		conditions = o.pushThrough(&n.Input, conditions, definitions(n.Columns, n.Exprs))
	case *plan.Aggregate:
		conditions = o.pushThroughGroups(&n.Input, conditions, groupingKeys(n))
	case *plan.Window:
		conditions = o.pushThroughGroups(&n.Input, conditions, partitionKeys(n))
	case *plan.Sort:
		n.Input, conditions = o.push(n.Input, conditions), nil
	case *plan.Union:
		return o.pushUnion(n, conditions)
	case *plan.Join:
		return o.pushJoin(n, conditions)
	default:
		for _, input := range n.Inputs() {
			*input = o.push(*input, nil)
		}
	}
	return filtered(n, conditions)
}

// pushThrough pushes into input the conditions that defs can put in its terms, and returns the others.
func (o *optimizer) pushThrough(input *plan.Node, conditions []*expr.Expr, defs map[expr.ColumnID]*expr.Expr) (above []*expr.Expr) {
	var below []*expr.Expr
	for _, condition := range conditions {
		if moved, ok := inTermsOf(defs, condition); ok {
			below = append(below, moved[0])
		} else {
			above = append(above, condition)
		}
	}
	*input = o.push(*input, simplified(below))
	return above
}

// pushThroughGroups is pushThrough for a node that groups its rows by keys, and must keep or lose each group whole.
func (o *optimizer) pushThroughGroups(input *plan.Node, conditions []*expr.Expr, keys map[expr.ColumnID]*expr.Expr) []*expr.Expr {
	_, others := partition(conditions, maySplitEquals)
	unmoved := o.pushThrough(input, others, keys)
	// They keep their order, since one may guard the next.
	above, _ := partition(conditions, func(e *expr.Expr) bool { return maySplitEquals(e) || slices.Contains(unmoved, e) })
	return above
}

// inTermsOf replaces the columns of exprs by their definitions, if they use any and all have a stable one.
func inTermsOf(defs map[expr.ColumnID]*expr.Expr, exprs ...*expr.Expr) ([]*expr.Expr, bool) {
	used := expr.Columns(exprs...)
	if len(used) == 0 || slices.ContainsFunc(used, func(id expr.ColumnID) bool { return defs[id] == nil || defs[id].Volatile() }) {
		return nil, false
	}
	moved := substituteAll(exprs, defs)
	return moved, !slices.ContainsFunc(moved, isOvergrown) || variableParts(moved...) <= variableParts(exprs...)
}

// isOvergrown reports whether e is too large to go on substituting into: a
// definition that uses a column twice doubles it, and a chain of them again and again.
func isOvergrown(e *expr.Expr) bool { return variableParts(e) > 1000 }

// variableParts counts the columns and operators in exprs.
func variableParts(exprs ...*expr.Expr) (parts int) {
	for _, e := range exprs {
		if e.Op != expr.OpConst {
			parts += 1 + variableParts(e.Args...)
		}
	}
	return parts
}

// groupingKeys defines the keys that every grouping set has: dropping rows by them drops whole groups.
func groupingKeys(n *plan.Aggregate) map[expr.ColumnID]*expr.Expr {
	defs := definitions(n.KeyColumns, n.Keys)
	for i, id := range n.KeyColumns {
		if slices.ContainsFunc(n.Sets, func(set []int) bool { return !slices.Contains(set, i) }) {
			delete(defs, id)
		}
	}
	return defs
}

// partitionKeys defines the columns by which dropping rows drops whole partitions.
func partitionKeys(n *plan.Window) map[expr.ColumnID]*expr.Expr {
	defs := map[expr.ColumnID]*expr.Expr{}
	for _, key := range n.Partition {
		if key.Op == expr.OpColumn {
			defs[key.Column] = key
		}
	}
	return defs
}

func (o *optimizer) pushUnion(n *plan.Union, conditions []*expr.Expr) plan.Node {
	var above []*expr.Expr
	for i := range n.Arms {
		arm := &n.Arms[i]
		above = addNew(above, o.pushThrough(&arm.Input, conditions, definitions(n.Columns, arm.Exprs))...)
	}
	n.Arms = slices.DeleteFunc(n.Arms, func(arm plan.Arm) bool { return isEmpty(arm.Input) })
	switch len(n.Arms) {
	case 0:
		return &plan.Values{Columns: n.Columns}
	case 1:
		return filtered(&plan.Project{Input: n.Arms[0].Input, Columns: n.Columns, Exprs: n.Arms[0].Exprs}, above)
	}
	return filtered(n, above)
}

func isEmpty(n plan.Node) bool {
	switch n := n.(type) {
	case *plan.Values:
		return len(n.Rows) == 0
	case *plan.Project:
		return isEmpty(n.Input)
	}
	return false
}
