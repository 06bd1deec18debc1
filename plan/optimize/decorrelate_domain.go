package optimize

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

// domain is the distinct values of the outer columns that a subquery uses.
// Pushed into a plan, it gives a plan that yields the old one's rows for all
// of those values at once, each row with its value in further columns.
type domain struct {
	*subquery
	values *plan.Shared
	works  []*plan.Shared // the working tables whose rows now carry a value
}

// byDomain returns the join's replacement, whatever its right side is.
func (s *subquery) byDomain() plan.Node {
	q := s.q
	s.spellOuter()
	outputs := s.join.Left.Outputs()
	outer := &plan.Shared{Name: "outer rows", Root: s.join.Left, Sharing: plan.Materialized}
	outer.Columns, _ = renumber(q, outer.Root, outputs)
	s.join.Left = &plan.SharedScan{Shared: outer, Fields: positions(len(outputs)), Columns: outputs}

	source := &plan.SharedScan{Shared: outer, Columns: copyColumns(q, s.outer)}
	for _, id := range s.outer {
		source.Fields = append(source.Fields, slices.Index(outputs, id))
	}
	distinct := &plan.Aggregate{Input: source, Keys: q.Refs(source.Columns), KeyColumns: copyColumns(q, s.outer)}
	d := &domain{subquery: s, values: &plan.Shared{Name: "outer values", Root: distinct, Columns: distinct.KeyColumns}}
	if changesByRound(outer.Root) {
		outer.Sharing, d.values.Sharing = plan.NotMaterialized, plan.NotMaterialized
	}

	if row, ok := findOneRow(s.join.Right); ok {
		groups := new(*row.source.(*plan.Aggregate)) // a copy; Values is always lifted
		input, columns := d.push(groups.Input)
		columns = d.groupEach(groups, input, columns)
		return s.finishRow(s.joinGroups(s.join.Left, groups, d.same(s.outer, columns)), row.steps)
	}
	right, columns := d.push(s.join.Right)
	s.join.Right, s.join.Dependent = right, false
	s.join.Conditions = slices.Concat(d.same(s.outer, columns), s.join.Conditions)
	return s.join
}

// spellOuter adds to the outer columns the text of each one whose equal values
// may differ, so that the subquery is computed for each of those.
func (s *subquery) spellOuter() {
	var columns []expr.ColumnID
	var texts []*expr.Expr
	for _, value := range s.q.Refs(s.outer) {
		if equalsMayDiffer(value.Type) {
			text, _ := expr.Cast(value, vec.Varchar.Type()) // every type has a text
			columns, texts = append(columns, s.q.NewColumn("spelling", text.Type)), append(texts, text)
		}
	}
	s.join.Left, s.outer = extended(s.q, s.join.Left, columns, texts...), append(s.outer, columns...)
}

// changesByRound reports whether n reads the working table of a Recursive above
// it, so that it cannot be computed just once.
func changesByRound(n plan.Node) bool {
	seen := map[*plan.Shared]bool{}
	// own lists the working tables of the recursions passed on the way down.
	var changes func(n plan.Node, own []*plan.Shared) bool
	changes = func(n plan.Node, own []*plan.Shared) bool {
		switch n := n.(type) {
		case *plan.Recursive:
			own = append(slices.Clip(own), n.Work)
		case *plan.SharedScan:
			if n.Shared.Root == nil {
				return !slices.Contains(own, n.Shared)
			}
			again := seen[n.Shared]
			seen[n.Shared] = true
			return !again && n.Shared.Sharing == plan.NotMaterialized && changes(n.Shared.Root, own)
		}
		return slices.ContainsFunc(n.Inputs(), func(input *plan.Node) bool { return changes(*input, own) })
	}
	return changes(n, nil)
}

func (d *domain) scan() (plan.Node, []expr.ColumnID) {
	columns := copyColumns(d.q, d.outer)
	return &plan.SharedScan{Shared: d.values, Fields: positions(len(columns)), Columns: columns}, columns
}

// same returns the conditions for two lists of columns to hold one value.
func (d *domain) same(a, b []expr.ColumnID) (conditions []*expr.Expr) {
	for i := range a {
		conditions = append(conditions, expr.Test(expr.OpSame, d.q.Ref(a[i]), d.q.Ref(b[i])))
	}
	return conditions
}

// bind makes n's own expressions read columns in place of the outer ones.
func (d *domain) bind(n plan.Node, columns []expr.ColumnID) {
	substituteIn(n, replacements(d.q, d.outer, columns))
}

func (d *domain) readsWork(n plan.Node) bool {
	return anyNode(n, func(n plan.Node) bool {
		scan, ok := n.(*plan.SharedScan)
		return ok && slices.Contains(d.works, scan.Shared)
	})
}

// varies reports whether n's rows depend on the domain's value.
func (d *domain) varies(n plan.Node) bool { return d.isCorrelated(n) || d.readsWork(n) }

// push rewrites n in place, and returns its replacement and the value's columns.
func (d *domain) push(n plan.Node) (plan.Node, []expr.ColumnID) {
	if !d.varies(n) {
		values, columns := d.scan()
		return &plan.Join{Kind: plan.Inner, Left: n, Right: values}, columns
	}
	switch n := n.(type) {
	case *plan.Join:
		return d.pushJoin(n)
	case *plan.Aggregate:
		return d.pushAggregate(n)
	case *plan.Limit:
		return d.pushLimit(n)
	case *plan.Values:
		return d.pushValues(n)
	case *plan.Union:
		for i := range n.Arms {
			d.pushArm(&n.Arms[i])
		}
		return n, d.widen(&n.Columns)
	case *plan.Recursive:
		d.widen(&n.Work.Columns)
		d.works = append(d.works, n.Work)
		d.pushArm(&n.Anchor)
		d.pushArm(&n.Step)
		return n, d.widen(&n.Columns)
	case *plan.SharedScan: // of a working table
		n.Fields = slices.Concat(n.Fields, positions(len(n.Shared.Columns))[len(n.Shared.Columns)-len(d.outer):])
		return n, d.widen(&n.Columns)
	}
	input := n.Inputs()[0]
	var columns []expr.ColumnID
	*input, columns = d.push(*input)
	d.bind(n, columns)
	switch n := n.(type) {
	case *plan.Project:
		n.Columns, n.Exprs = slices.Concat(n.Columns, columns), slices.Concat(n.Exprs, d.q.Refs(columns))
	case *plan.Window:
		n.Partition = slices.Concat(d.q.Refs(columns), n.Partition)
	}
	return n, columns
}

// widen appends new columns for the value to a list, and returns them.
func (d *domain) widen(list *[]expr.ColumnID) []expr.ColumnID {
	columns := copyColumns(d.q, d.outer)
	*list = slices.Concat(*list, columns)
	return columns
}

func (d *domain) pushArm(arm *plan.Arm) {
	project := &plan.Project{Exprs: slices.Concat(arm.Exprs, d.q.Refs(d.outer))}
	var columns []expr.ColumnID
	arm.Input, columns = d.push(arm.Input)
	d.bind(project, columns)
	arm.Exprs = project.Exprs
}

func (d *domain) pushValues(n *plan.Values) (plan.Node, []expr.ColumnID) {
	union := &plan.Union{Columns: n.Columns}
	for _, row := range n.Rows {
		union.Arms = append(union.Arms, plan.Arm{Input: &plan.Values{Rows: [][]*expr.Expr{nil}}, Exprs: row})
	}
	return d.push(union)
}

func (d *domain) pushLimit(n *plan.Limit) (plan.Node, []expr.ColumnID) {
	if raised := raiseProject(n); raised != nil {
		return d.push(raised)
	}
	input, columns := d.push(n.Input)
	input, order := unsorted(input)
	return limitEach(d.q, input, n, d.q.Refs(columns), order), columns
}

// pushJoin pushes into the sides that vary, and into those whose unmatched rows
// the join keeps: they are unmatched for each value anew.
func (d *domain) pushJoin(n *plan.Join) (plan.Node, []expr.ColumnID) {
	// A nested subquery can take the value from its own outer row.
	takesFromLeft := n.Dependent && !d.readsWork(n.Right)
	pushRight := n.Kind.KeepsRight() || d.varies(n.Right) && !takesFromLeft
	pushLeft := !pushRight || n.Kind != plan.Inner && n.Kind != plan.Right || d.varies(n.Left)
	var left, right []expr.ColumnID
	if pushLeft {
		n.Left, left = d.push(n.Left)
	}
	if pushRight {
		n.Right, right = d.push(n.Right)
	}
	if takesFromLeft {
		plan.Walk(n.Right, func(n plan.Node) { d.bind(n, left) })
	}
	columns := left
	if !pushLeft || n.Kind == plan.Right {
		columns = right
	}
	d.bind(n, columns)
	if pushLeft && pushRight {
		n.Conditions = slices.Concat(d.same(left, right), n.Conditions)
	}
	if n.Kind != plan.Full {
		return n, columns
	}
	either := d.q.Refs(left)
	for i := range either {
		either[i] = firstNonNull(either[i], d.q.Ref(right[i]))
	}
	columns = copyColumns(d.q, d.outer)
	return extended(d.q, n, columns, either...), columns
}

// groupEach makes n group input by the value as well, and returns its new columns.
func (d *domain) groupEach(n *plan.Aggregate, input plan.Node, columns []expr.ColumnID) []expr.ColumnID {
	d.bind(n, columns)
	added := positions(len(n.Keys) + len(columns))[len(n.Keys):]
	for i, set := range n.Sets {
		n.Sets[i] = slices.Concat(set, added)
	}
	n.Input, n.Keys = input, slices.Concat(n.Keys, d.q.Refs(columns))
	return d.widen(&n.KeyColumns)
}

func (d *domain) pushAggregate(n *plan.Aggregate) (plan.Node, []expr.ColumnID) {
	input, columns := d.push(n.Input)
	var isTotal []*expr.Expr // tests for the empty grouping sets
	for i, set := range n.Sets {
		if len(set) == 0 {
			isTotal = append(isTotal, expr.Test(expr.OpEq, d.q.Ref(n.SetColumn), expr.Const(vec.IntValue(int64(i)))))
		}
	}
	ungrouped := isUngrouped(n)
	if !ungrouped && isTotal == nil {
		return n, d.groupEach(n, input, columns)
	}
	// A value without input rows still has a total. It gets one padded row,
	// which the calls skip, and which makes a group only in the empty sets.
	input, present := withPresence(d.q, input)
	values, all := d.scan()
	input = &plan.Join{Kind: plan.Left, Left: values, Right: input, Conditions: d.same(all, columns)}
	for _, call := range n.Calls {
		if call.Filter == nil {
			call.Filter = present
		} else {
			call.Filter = expr.And(present, call.Filter)
		}
	}
	columns = d.groupEach(n, input, all)
	if ungrouped {
		return n, columns
	}
	count := &expr.Aggregate{Name: "count", Type: vec.BigInt.Type(), Args: []*expr.Expr{present}}
	rows := d.q.NewColumn("rows", count.Type)
	n.Calls, n.CallColumns = append(slices.Clip(n.Calls), count), append(slices.Clip(n.CallColumns), rows)
	hasRows := expr.Test(expr.OpGt, d.q.Ref(rows), expr.Const(vec.IntValue(0)))
	return filtered(n, []*expr.Expr{expr.Or(append(isTotal, hasRows)...)}), columns
}
