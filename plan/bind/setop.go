package bind

import (
	"slices"
	"strconv"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/vec"
)

// newColumns returns a relation, as yet without a node, with a new column for each value.
func (b *binder) newColumns(names []string, values []*expr.Expr) *relation {
	result := &relation{}
	for i, value := range values {
		result.columns = append(result.columns, &column{name: names[i], id: b.columnFor(names[i], value)})
	}
	return result
}

func (r *relation) ids() []expr.ColumnID {
	ids := make([]expr.ColumnID, len(r.columns))
	for i, c := range r.columns {
		ids[i] = c.id
	}
	return ids
}

func oneRow() plan.Node { return &plan.Values{Rows: [][]*expr.Expr{{}}} }

func (s *scope) values(v *sql.Values) (*relation, error) {
	inner := s.child(nil, "VALUES")
	rows, err := each(v.Rows, func(row []sql.Expr) ([]*expr.Expr, error) { return each(row, inner.expr) })
	if err == nil {
		err = unifyRows(rows, func(values []*expr.Expr) ([]*expr.Expr, error) { return s.unify(values, v.Pos) })
	}
	if err != nil {
		return nil, err
	}
	names := make([]string, len(rows[0]))
	for i := range names {
		names[i] = "col" + strconv.Itoa(i)
	}
	result := s.newColumns(names, rows[0])
	if !slices.ContainsFunc(rows, func(row []*expr.Expr) bool { return s.subqueriesIn(row...) != nil }) {
		result.node = &plan.Values{Columns: result.ids(), Rows: rows}
		return result, nil
	}
	union := &plan.Union{Columns: result.ids()}
	for _, row := range rows {
		union.Arms = append(union.Arms, plan.Arm{Input: s.attach(oneRow(), row...), Exprs: row})
	}
	result.node = union
	return result, nil
}

// unifyRows passes each column of rows through unify.
func unifyRows(rows [][]*expr.Expr, unify func([]*expr.Expr) ([]*expr.Expr, error)) error {
	for col := range rows[0] {
		values := make([]*expr.Expr, len(rows))
		for i, row := range rows {
			values[i] = row[col]
		}
		values, err := unify(values)
		if err != nil {
			return err
		}
		for i, row := range rows {
			row[col] = values[i]
		}
	}
	return nil
}

func (s *scope) setOperation(op *sql.SetOp) (*relation, error) {
	operands, err := each(setOperands(op, op, nil), func(body sql.Body) (*relation, error) { return s.body(body, op.All && op.Kind == sql.Union) })
	if err != nil {
		return nil, err
	}
	names, rows, err := s.align(op, operands)
	if err == nil {
		err = unifyRows(rows, func(values []*expr.Expr) ([]*expr.Expr, error) { return s.unifyColumn(values, op.Pos) })
	}
	if err != nil {
		return nil, err
	}
	arms := make([]plan.Arm, len(operands))
	for i, operand := range operands {
		arms[i] = plan.Arm{Input: operand.node, Exprs: rows[i]}
	}
	result := s.newColumns(names, rows[0])
	if op.Kind == sql.Union {
		result.node = &plan.Union{Arms: arms, Columns: result.ids()}
	} else if result.node, err = s.matchRows(op, result, arms); err != nil {
		return nil, err
	}
	if !op.All {
		s.removeRepeats(result)
	}
	return result, nil
}

// setOperands appends the operands of op, looking into the unions that top can absorb.
func setOperands(top, op *sql.SetOp, operands []sql.Body) []sql.Body {
	for _, side := range []sql.Body{op.Left, op.Right} {
		inner, ok := side.(*sql.SetOp)
		if ok && top.Kind == sql.Union && inner.Kind == sql.Union && inner.ByName == top.ByName && inner.All == top.All {
			operands = setOperands(top, inner, operands)
		} else {
			operands = append(operands, side)
		}
	}
	return operands
}

// align returns the result's names, and each operand's values for them.
func (s *scope) align(op *sql.SetOp, operands []*relation) (names []string, rows [][]*expr.Expr, err error) {
	if op.ByName {
		return s.alignByName(operands, op.Pos)
	}
	names = columnNames(operands[0].visible())
	rows, err = each(operands, func(operand *relation) ([]*expr.Expr, error) {
		values := s.valuesOf(operand.visible())
		return values, checkWidths(op, len(names), len(values))
	})
	return names, rows, err
}

func (s *scope) alignByName(operands []*relation, pos int) (names []string, rows [][]*expr.Expr, err error) {
	positions := map[string]int{}
	for _, operand := range operands {
		for _, c := range operand.visible() {
			if _, known := positions[foldCase(c.name)]; !known {
				positions[foldCase(c.name)], names = len(names), append(names, c.name)
			}
		}
	}
	rows, err = each(operands, func(operand *relation) ([]*expr.Expr, error) {
		row := slices.Repeat([]*expr.Expr{null(vec.Null.Type())}, len(names))
		for _, c := range operand.visible() {
			row[positions[foldCase(c.name)]] = s.value(c)
		}
		return row, s.reachParts(s.parts+len(row), pos)
	})
	return names, rows, err
}

func checkWidths(op *sql.SetOp, left, right int) error {
	if left != right {
		return sql.Errorf(op.Pos, "the sides of %s must have equally many columns, but have %d and %d", op.Kind, left, right)
	}
	return nil
}

// matchRows plans INTERSECT or EXCEPT. With ALL, the nth copy of a row matches only the other side's nth.
func (s *scope) matchRows(op *sql.SetOp, left *relation, arms []plan.Arm) (plan.Node, error) {
	join := &plan.Join{Kind: plan.Semi}
	if op.Kind == sql.Except {
		join.Kind = plan.Anti
	}
	keys := [][]expr.ColumnID{left.ids(), s.newColumns(columnNames(left.columns), arms[1].Exprs).ids()}
	for i, side := range join.Inputs() {
		*side = &plan.Project{Input: arms[i].Input, Columns: keys[i], Exprs: arms[i].Exprs}
		if op.All {
			numbered, err := s.numberRows(*side, s.Refs(keys[i]), nil)
			if err != nil {
				return nil, err
			}
			*side, keys[i] = numbered, slices.Concat(keys[i], numbered.Columns)
		}
	}
	for i := range keys[0] {
		join.Conditions = append(join.Conditions, expr.Test(expr.OpSame, s.Ref(keys[0][i]), s.Ref(keys[1][i])))
	}
	return join, nil
}

// removeRepeats keeps one of each row of r.
func (b *binder) removeRepeats(r *relation) {
	distinct := &plan.Aggregate{Input: r.node, Keys: b.valuesOf(r.columns)}
	for i, c := range r.columns {
		c.id = b.columnFor(c.name, distinct.Keys[i])
	}
	distinct.KeyColumns = r.ids()
	r.node = distinct
}
