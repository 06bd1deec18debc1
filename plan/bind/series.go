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
	work := &plan.Shared{Name: f.Name, Columns: fresh()}
	previous := &plan.SharedScan{Shared: work, Fields: []int{0, 1, 2}, Columns: fresh()}
	row := s.Refs(previous.Columns)
	next, err := s.apply(f.Pos, "+", row[0], row[2])
	if err != nil {
		return nil, err
	}
	starts, err := seriesStarts(f, args[0], args[1], args[2])
	if err != nil {
		return nil, err
	}
	continues, err := seriesContinues(f, row[0], row[1], row[2])
	if err != nil {
		return nil, err
	}
	columns := fresh()
	columns[0] = id
	return &plan.Recursive{
		Anchor: plan.Arm{Input: s.filter(oneRow(), starts), Exprs: args},
		Step:   plan.Arm{Input: s.filter(previous, continues), Exprs: []*expr.Expr{next, row[1], row[2]}},
		Work:   work, Columns: columns,
	}, nil
}

// seriesStarts tests whether a series has a first value.
func seriesStarts(f *sql.TableFunc, start, stop, step *expr.Expr) (*expr.Expr, error) {
	stands := expr.And(expr.Test(expr.OpEq, step, zeroOf(step)), not(isNull(start)), not(isNull(stop)))
	return failingIf(stands, "the step of "+f.Name+" cannot be zero", seriesHolds(f, start, stop, step))
}

// seriesContinues tests whether a series has a value after this one.
func seriesContinues(f *sql.TableFunc, value, stop, step *expr.Expr) (*expr.Expr, error) {
	if value.Type.Kind == vec.BigInt {
		// The value past the last may be past BIGINT.
		wide, err := each([]*expr.Expr{value, stop}, func(e *expr.Expr) (*expr.Expr, error) { return expr.Cast(e, vec.HugeInt.Type()) })
		if err != nil {
			return nil, err
		}
		next, err := expr.Call("+", wide[0], step)
		if err != nil {
			return nil, err
		}
		return seriesHolds(f, next, wide[1], step), nil
	}
	next, err := expr.Call("+", value, step)
	if err != nil {
		return nil, err
	}
	equals := func(micros int64) *expr.Expr {
		return expr.Test(expr.OpEq, stop, expr.Const(vec.Value{Type: stop.Type, I64: micros}))
	}
	endless := expr.Or(equals(vec.InfiniteTimestamp), equals(-vec.InfiniteTimestamp), not(isBefore(expr.OpLt, value, next, step)))
	return failingIf(endless, "the series would never end; give it finite bounds, and its step's months and days one sign", seriesHolds(f, next, stop, step))
}

// seriesHolds tests whether value has not passed the series' end.
func seriesHolds(f *sql.TableFunc, value, stop, step *expr.Expr) *expr.Expr {
	if f.Name == "generate_series" {
		return isBefore(expr.OpLe, value, stop, step)
	}
	return isBefore(expr.OpLt, value, stop, step)
}

// isBefore compares a with b by less, which is < or <=, in the direction of step.
func isBefore(less expr.Op, a, b, step *expr.Expr) *expr.Expr {
	return expr.Or(
		expr.And(expr.Test(expr.OpGt, step, zeroOf(step)), expr.Test(less, a, b)),
		expr.And(expr.Test(expr.OpLt, step, zeroOf(step)), expr.Test(less, b, a)))
}

func zeroOf(e *expr.Expr) *expr.Expr { return expr.Const(vec.Value{Type: e.Type}) }

// failingIf returns value, or stops the query with message in a row that has the fault.
func failingIf(fault *expr.Expr, message string, value *expr.Expr) (*expr.Expr, error) {
	failure, err := expr.Call("error", text(message))
	if err != nil {
		return nil, err
	}
	return expr.Case([]*expr.Expr{fault, failure, value})
}
