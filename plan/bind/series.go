package bind

import (
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/vec"
)

// series binds range and generate_series.
func (s *scope) series(f *sql.TableFunc) (*relation, error) {
	args, err := s.seriesArguments(f)
	if err != nil {
		return nil, err
	}
	id := s.NewColumn(f.Name, args[0].Type)
	result := &relation{columns: []*column{{name: f.Name, id: id}}}
	if f.Alias.Name.Name != "" && f.Alias.Columns == nil {
		result.columns = []*column{{name: f.Alias.Name.Name, id: id}, {name: f.Name, id: id, hidden: true}}
	}
	if slices.ContainsFunc(args, func(arg *expr.Expr) bool { return !isConstant(arg) }) {
		result.node, err = s.computedSeries(f, id, args)
	} else {
		result.node, err = constantSeries(f, id, args)
	}
	if err != nil {
		return nil, err
	}
	return result, result.rename(f.Alias, f.Name)
}

// seriesArguments returns the start, stop and step.
func (s *scope) seriesArguments(f *sql.TableFunc) ([]*expr.Expr, error) {
	usage := sql.Errorf(f.Pos, "%s takes integers ([start,] stop [, step]), or two dates or timestamps and an interval", f.Name)
	if len(f.Args) == 0 || len(f.Args) > 3 || f.Named != nil {
		return nil, usage
	}
	args, err := each(f.Args, s.child(nil, "the arguments of "+f.Name).expr)
	if err != nil {
		return nil, err
	}
	if len(args) == 1 {
		args = []*expr.Expr{integer(0), args[0]}
	}
	if len(args) == 2 {
		args = append(args, integer(1))
	}
	isInstant := func(e *expr.Expr) bool { return e.Type.Kind == vec.Date || e.Type.IsTimestamp() }
	kinds := []vec.Kind{vec.BigInt, vec.BigInt, vec.BigInt}
	if args[2].Type.Kind == vec.Interval || slices.ContainsFunc(args, isInstant) {
		kinds = []vec.Kind{vec.Timestamp, vec.Timestamp, vec.Interval}
	}
	for i, arg := range args {
		fits := arg.Type.Kind == kinds[i] || arg.Type.Kind == vec.Null || isText(arg) ||
			kinds[i] == vec.BigInt && arg.Type.IsInteger() || kinds[i] == vec.Timestamp && isInstant(arg)
		if !fits {
			return nil, usage
		}
		if args[i], err = s.cast(arg, kinds[i].Type(), f.Pos); err != nil {
			return nil, err
		}
	}
	return args, nil
}

func constantSeries(f *sql.TableFunc, id expr.ColumnID, args []*expr.Expr) (plan.Node, error) {
	values, err := each(args, func(arg *expr.Expr) (vec.Value, error) { return evaluate(arg, f.Pos) })
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(values, func(v vec.Value) bool { return v.Null }) {
		return &plan.Values{Columns: []expr.ColumnID{id}}, nil
	}
	if step := values[2]; step == (vec.Value{Type: step.Type}) {
		return nil, sql.Errorf(f.Pos, "the step of %s cannot be zero", f.Name)
	}
	return &plan.Series{Column: id, Start: values[0], Stop: values[1], Step: values[2], IncludesStop: f.Name == "generate_series"}, nil
}

// computedSeries handles bounds that come from subqueries or from the tables to
// the left, as a recursion whose rows are (value, stop, step).
func (s *scope) computedSeries(f *sql.TableFunc, id expr.ColumnID, args []*expr.Expr) (plan.Node, error) {
	fresh := func() []expr.ColumnID {
		return []expr.ColumnID{s.CopyColumn(id), s.columnFor("stop", args[1]), s.columnFor("step", args[2])}
	}
	within := func(input plan.Node, row []*expr.Expr) plan.Arm {
		up, down := expr.OpLt, expr.OpGt
		if f.Name == "generate_series" {
			up, down = expr.OpLe, expr.OpGe
		}
		zero := expr.Const(vec.Value{Type: row[2].Type})
		condition := expr.Or(
			expr.And(expr.Test(expr.OpGt, row[2], zero), expr.Test(up, row[0], row[1])),
			expr.And(expr.Test(expr.OpLt, row[2], zero), expr.Test(down, row[0], row[1])))
		return plan.Arm{Input: s.filter(input, condition), Exprs: row}
	}
	work := &plan.Shared{Name: f.Name, Columns: fresh()}
	previous := &plan.SharedScan{Shared: work, Fields: []int{0, 1, 2}, Columns: fresh()}
	row := s.Refs(previous.Columns)
	var err error
	if row[0], err = s.apply(f.Pos, "+", row[0], row[2]); err != nil {
		return nil, err
	}
	columns := fresh()
	columns[0] = id
	return &plan.Recursive{Anchor: within(oneRow(), args), Step: within(previous, row), Work: work, Columns: columns}, nil
}
