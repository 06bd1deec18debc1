package bind

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/vec"
)

// windowCall binds a call with OVER, and returns the column that will hold its result.
func (s *scope) windowCall(call *sql.Call) (*expr.Expr, error) {
	if !s.clause.windows {
		return nil, sql.Errorf(call.Pos, "a window function is not allowed in %s%s", s.clause.name, s.clauseHint("QUALIFY"))
	}
	inner := s.clause
	inner.name, inner.windows = "another window function", false
	defer s.enter(inner)()
	call, err := withoutWithinGroup(call)
	if err != nil {
		return nil, err
	}
	args, err := each(call.Args, s.expr)
	if err != nil {
		return nil, err
	}
	bound, err := expr.NewWindow(call.Name, args)
	if err != nil {
		return nil, s.typeError(call.Pos, err, args...)
	}
	isAggregate := expr.IsAggregate(call.Name)
	if !isAggregate && (call.Distinct || call.Filter != nil || call.OrderBy != nil) {
		return nil, sql.Errorf(call.Pos, "DISTINCT, FILTER and ORDER BY in a call are for aggregates, and %s is not one", call.Name)
	}
	if err := s.modifyAggregate(&bound.Aggregate, call); err != nil {
		return nil, err
	}
	bound.IgnoreNulls = call.IgnoreNulls
	window := &plan.Window{}
	if window.Partition, err = each(call.Over.PartitionBy, s.key); err != nil {
		return nil, err
	}
	if window.Order, err = s.sortKeys(call.Over.OrderBy, s.key); err != nil {
		return nil, err
	}
	if call.Over.Frame != nil {
		if bound.Frame, err = s.frame(call.Over.Frame, window.Order); err != nil {
			return nil, err
		}
	}
	return s.Ref(s.addWindowCall(window, bound)), nil
}

// addWindowCall shares the node, and the column, of an equal window or call.
func (s *scope) addWindowCall(window *plan.Window, call *expr.Window) expr.ColumnID {
	k := s.block
	at := slices.IndexFunc(k.windows, func(w *plan.Window) bool {
		return sameExprs(w.Partition, window.Partition) && slices.EqualFunc(w.Order, window.Order, sameKey)
	})
	if at < 0 {
		at, k.windows, k.windowCalls = len(k.windows), append(k.windows, window), append(k.windowCalls, nil)
	}
	window = k.windows[at]
	sameBound := func(a, b expr.FrameBound) bool { return a.Kind == b.Kind && a.Offset.Equal(b.Offset) }
	sameCall := func(at int) bool {
		other := window.Calls[at]
		return sameAggregate(&other.Aggregate, &call.Aggregate) && other.IgnoreNulls == call.IgnoreNulls && other.Frame.Unit == call.Frame.Unit &&
			sameBound(other.Frame.Start, call.Frame.Start) && sameBound(other.Frame.End, call.Frame.End)
	}
	if i := k.windowCalls[at].find(sameCall, call.Args...); i >= 0 {
		return window.Columns[i]
	}
	k.windowCalls[at].add(len(window.Calls), call.Args...)
	id := s.NewColumn(s.callLabel(&call.Aggregate), call.Type)
	window.Calls, window.Columns = append(window.Calls, call), append(window.Columns, id)
	return id
}

func (s *scope) addWindows(node plan.Node) plan.Node {
	for _, window := range s.block.windows {
		window.Input = s.attach(node, plan.Uses(window)...)
		node = window
	}
	return node
}

// numberRows adds row_number() to input.
func (b *binder) numberRows(input plan.Node, partition []*expr.Expr, order []expr.SortKey) (*plan.Window, error) {
	call, err := expr.NewWindow("row_number", nil)
	if err != nil {
		return nil, err
	}
	window := &plan.Window{Partition: partition, Order: order, Calls: []*expr.Window{call}}
	window.Columns = []expr.ColumnID{b.NewColumn("row_number()", call.Type)}
	window.Input = b.attach(input, plan.Uses(window)...)
	return window, nil
}

// frame binds a frame. It may widen the sort key to the type of the frame's bounds.
func (s *scope) frame(f *sql.Frame, order []expr.SortKey) (expr.Frame, error) {
	frame := expr.Frame{Unit: expr.Range}
	if f.Exclude != sql.ExcludeNothing {
		return frame, sql.Errorf(f.Pos, "EXCLUDE %s in a window frame is not supported", f.Exclude)
	}
	switch f.Unit {
	case sql.Rows:
		frame.Unit = expr.Rows
	case sql.Groups:
		frame.Unit = expr.Groups
	}
	var err error
	byDistance := frame.Unit == expr.Range && (f.Start.Offset != nil || f.End.Offset != nil)
	if byDistance && len(order) == 1 && order[0].Expr.Type.Kind == vec.Time {
		// A time plus a distance would wrap around, so the key becomes the interval since midnight.
		if order[0].Expr, err = s.apply(f.Pos, "-", order[0].Expr, expr.Const(vec.Value{Type: vec.Time.Type()})); err != nil {
			return frame, err
		}
	}
	if frame.Start, err = s.frameBound(f, f.Start, order); err != nil {
		return frame, err
	}
	if frame.End, err = s.frameBound(f, f.End, order); err != nil {
		return frame, err
	}
	if !byDistance {
		return frame, nil
	}
	slots := slices.DeleteFunc([]**expr.Expr{&order[0].Expr, &frame.Start.Offset, &frame.End.Offset}, func(slot **expr.Expr) bool { return *slot == nil })
	unified, err := s.unify(contents(slots), f.Pos)
	for i, e := range unified {
		*slots[i] = e
	}
	return frame, err
}

func (s *scope) frameBound(f *sql.Frame, bound sql.Bound, order []expr.SortKey) (expr.FrameBound, error) {
	kinds := [...]expr.BoundKind{
		sql.UnboundedPreceding: expr.UnboundedPreceding, sql.Preceding: expr.Preceding, sql.CurrentRow: expr.CurrentRow,
		sql.Following: expr.Following, sql.UnboundedFollowing: expr.UnboundedFollowing,
	}
	result := expr.FrameBound{Kind: kinds[bound.Kind]}
	if bound.Offset == nil {
		return result, nil
	}
	pos := bound.Offset.Position()
	distance, err := s.expr(bound.Offset)
	if err != nil {
		return result, err
	}
	if f.Unit != sql.Range {
		result.Offset, err = s.cast(distance, vec.BigInt.Type(), pos)
		return result, err
	}
	if len(order) != 1 {
		return result, sql.Errorf(pos, "a RANGE frame with a distance needs exactly one ORDER BY key")
	}
	key := order[0]
	if isText(distance) && !key.Expr.Type.IsNumber() {
		if distance, err = s.cast(distance, vec.Interval.Type(), pos); err != nil {
			return result, err
		}
	}
	if isConstant(distance) {
		value, err := evaluate(distance, pos)
		if err != nil {
			return result, err
		}
		if value.Null || value.Compare(vec.Value{Type: value.Type}) < 0 {
			return result, sql.Errorf(pos, "the distance of a RANGE frame cannot be negative or NULL")
		}
	}
	operator := "+"
	if (bound.Kind == sql.Preceding) != key.Descending {
		operator = "-"
	}
	edge, err := expr.Shift(operator, key.Expr, distance)
	result.Offset, err = s.typed(pos, edge, err, key.Expr, distance)
	return result, err
}
