package bind

import (
	"slices"

	"rfq/expr"
	"rfq/sql"
)

// comparisonOp maps IS DISTINCT FROM to OpSame too; the caller negates it.
func comparisonOp(op sql.Op) (expr.Op, bool) {
	switch op {
	case sql.Eq:
		return expr.OpEq, true
	case sql.Ne:
		return expr.OpNe, true
	case sql.Lt:
		return expr.OpLt, true
	case sql.Le:
		return expr.OpLe, true
	case sql.Gt:
		return expr.OpGt, true
	case sql.Ge:
		return expr.OpGe, true
	case sql.Distinct, sql.NotDistinct:
		return expr.OpSame, true
	}
	return 0, false
}

func isEquality(op expr.Op) bool { return op == expr.OpEq || op == expr.OpNe || op == expr.OpSame }

// operand is a value to compare.
type operand struct {
	*expr.Expr
	syntax sql.Expr // nil for a subquery's column
}

func (o operand) literal(kind sql.LiteralKind) (*sql.Literal, bool) {
	l, ok := o.syntax.(*sql.Literal)
	return l, ok && l.Kind == kind
}

// facing returns the operand's value for an equality with other: a number literal
// equals text as it was typed, so that zip = 02134 finds "02134".
func (o operand) facing(other *expr.Expr) *expr.Expr {
	if number, ok := o.literal(sql.Number); ok && isText(other) && other.Op != expr.OpConst {
		return text(number.Text)
	}
	return o.Expr
}

// operands binds a value, or each of a row's.
func (s *scope) operands(e sql.Expr) ([]operand, error) {
	items := []sql.Expr{e}
	if row, ok := e.(*sql.Row); ok {
		items = row.Items
	}
	if len(items) == 0 {
		return nil, sql.Errorf(e.Position(), "a row needs at least one value")
	}
	return each(items, func(item sql.Expr) (operand, error) {
		value, err := s.expr(item)
		return operand{value, item}, err
	})
}

func (s *scope) comparison(op expr.Op, left, right sql.Expr, pos int) (*expr.Expr, error) {
	l, err := s.operands(left)
	if err != nil {
		return nil, err
	}
	if _, null := (operand{syntax: right}).literal(sql.Null); null && (op == expr.OpEq || op == expr.OpNe) {
		s.note("= NULL and <> NULL are never true; write IS NULL or IS NOT NULL")
	}
	return s.compareTo(op, l, right, pos)
}

func (s *scope) compareTo(op expr.Op, l []operand, right sql.Expr, pos int) (*expr.Expr, error) {
	r, err := s.operands(right)
	switch {
	case err != nil:
		return nil, err
	case len(l) != len(r):
		return nil, sql.Errorf(pos, "cannot compare %s with %d", counted(len(l), "value"), len(r))
	case len(l) == 1:
		return s.compareOperands(op, l[0], r[0], pos)
	}
	return s.compareRows(op, l, r, pos)
}

func (s *scope) compareOperands(op expr.Op, l, r operand, pos int) (*expr.Expr, error) {
	if l.Op == expr.OpConst && r.Op == expr.OpConst {
		s.noteQuotedName(l.syntax)
	}
	if isEquality(op) {
		s.noteZeros(l.Expr, r)
		s.noteZeros(r.Expr, l)
		return s.compare(op, l.facing(r.Expr), r.facing(l.Expr), pos)
	}
	return s.compare(op, l.Expr, r.Expr, pos)
}

func (s *scope) compare(op expr.Op, l, r *expr.Expr, pos int) (*expr.Expr, error) {
	if err := s.confirmEmpty(l, r); err != nil {
		return nil, err
	}
	for _, pair := range [][2]*expr.Expr{{l, r}, {r, l}} {
		if err := s.checkTextComparison(op, pair[0], pair[1], pos); err != nil {
			return nil, err
		}
	}
	result, err := expr.Compare(op, l, r)
	return s.typed(pos, result, err, l, r)
}

// compareRows compares field by field. As in DuckDB, a NULL field equals NULL and
// is greater than any value, so the result is never NULL.
func (s *scope) compareRows(op expr.Op, l, r []operand, pos int) (*expr.Expr, error) {
	if op == expr.OpGt || op == expr.OpGe {
		op, l, r = op.Mirror(), r, l
	}
	var same, less []*expr.Expr
	for i := range l {
		if !isEquality(op) {
			below, err := s.compareOperands(expr.OpLt, l[i], r[i], pos)
			if err != nil {
				return nil, err
			}
			below = choose(isNull(l[i].Expr), boolean(false), isNull(r[i].Expr), boolean(true), below)
			less = append(less, expr.And(append(slices.Clone(same), below)...))
		}
		equal, err := s.compareOperands(expr.OpSame, l[i], r[i], pos)
		if err != nil {
			return nil, err
		}
		same = append(same, equal)
	}
	switch op {
	case expr.OpLt:
		return expr.Or(less...), nil
	case expr.OpLe:
		return expr.Or(append(less, expr.And(same...))...), nil
	case expr.OpNe:
		return not(expr.And(same...)), nil
	}
	return expr.And(same...), nil
}

func (s *scope) between(e *sql.Between) (*expr.Expr, error) {
	x, err := s.operands(e.X)
	if err != nil {
		return nil, err
	}
	above, err := s.compareTo(expr.OpGe, x, e.Low, e.Pos)
	if err != nil {
		return nil, err
	}
	below, err := s.compareTo(expr.OpLe, x, e.High, e.Pos)
	if err != nil {
		return nil, err
	}
	if !x[0].Volatile() {
		return expr.And(above, below), nil
	}
	// The terms of an AND may be evaluated apart, each with a random value of its own. A call's operands never are.
	lesser, err := s.apply(e.Pos, "least", above, below)
	if err != nil {
		return nil, err
	}
	return choose(not(lesser), boolean(false), above, below, null(above.Type)), nil
}

// in binds an IN list. One of rows, or with more than constants, is an OR of equalities.
func (s *scope) in(e *sql.In) (*expr.Expr, error) {
	x, err := s.operands(e.X)
	if err != nil {
		return nil, err
	}
	if len(x) > 1 {
		tests, err := each(e.List, func(row sql.Expr) (*expr.Expr, error) { return s.compareTo(expr.OpEq, x, row, row.Position()) })
		if err != nil {
			return nil, err
		}
		return expr.Or(tests...), nil
	}
	subject := x[0]
	var constants, tests []*expr.Expr
	for _, entry := range e.List {
		values, err := s.operands(entry)
		if err != nil {
			return nil, err
		}
		if len(values) > 1 {
			return nil, sql.Errorf(entry.Position(), "cannot compare 1 value with %d", len(values))
		}
		if isConstant(values[0].Expr) {
			constants = append(constants, values[0].facing(subject.Expr))
			err = s.checkTextComparison(expr.OpEq, subject.Expr, constants[len(constants)-1], e.Pos)
		} else {
			tests = append(tests, nil)
			tests[len(tests)-1], err = s.compareOperands(expr.OpEq, subject, values[0], e.Pos)
		}
		if err != nil {
			return nil, err
		}
	}
	if constants != nil {
		s.noteQuotedName(subject.syntax)
		among, err := expr.In(subject.Expr, constants)
		if among, err = s.typed(e.Pos, among, err, subject.Expr); err != nil {
			return nil, err
		}
		tests = append(tests, among)
	}
	return expr.Or(tests...), nil
}
