package bind

import (
	"maps"
	"slices"
	"strings"

	"rfq/expr"
	"rfq/sql"
	"rfq/vec"
)

// expr binds an operand.
func (s *scope) expr(e sql.Expr) (*expr.Expr, error) {
	value, err := s.selected(e)
	if err != nil {
		return nil, err
	}
	return value, s.confirmEmpty(value)
}

// selected binds an expression whose value is only passed on.
func (s *scope) selected(e sql.Expr) (*expr.Expr, error) {
	if key := s.keyWrittenAs(e); key != nil {
		return key, nil
	}
	before := s.parts
	if err := s.descend(e.Position()); err != nil {
		return nil, err
	}
	value, err := s.byKind(e)
	if s.ascend(); err == nil && mayRepeatOperand(e) {
		err = s.reachParts(addParts(before, value), e.Position())
	}
	return value, err
}

func (s *scope) byKind(e sql.Expr) (*expr.Expr, error) {
	switch e := e.(type) {
	case *sql.Literal:
		return literal(e)
	case *sql.Param:
		return s.param(e)
	case *sql.Column:
		return s.resolve(e)
	case *sql.Unary:
		return s.unary(e)
	case *sql.Binary:
		return s.binary(e)
	case *sql.Between:
		result, err := s.between(e)
		return result, withDateHint(err, e.Low, e.High)
	case *sql.In:
		return s.in(e)
	case *sql.Case:
		return s.caseExpr(e)
	case *sql.Cast:
		return s.writtenCast(e)
	case *sql.Interval:
		return s.interval(e)
	case *sql.Call:
		return s.call(e)
	case *sql.Subquery:
		return s.scalarSubquery(e)
	case *sql.Exists:
		return s.exists(e)
	case *sql.Quantified:
		return s.quantified(e)
	case *sql.Row:
		return nil, sql.Errorf(e.Pos, "a row of values is only supported in comparisons, IN, and count(DISTINCT ...) without OVER")
	case *sql.List, *sql.Struct:
		return nil, sql.Errorf(e.Position(), "lists and structs are only supported as arguments of read_csv and read_parquet")
	}
	return nil, sql.Errorf(e.Position(), "a value is needed here")
}

// condition binds e as a BOOLEAN.
func (s *scope) condition(e sql.Expr) (*expr.Expr, error) {
	value, err := s.expr(e)
	if err != nil {
		return nil, err
	}
	result, err := expr.Condition(value)
	return s.typed(e.Position(), result, err, value)
}

func (s *scope) param(p *sql.Param) (*expr.Expr, error) {
	names := slices.Sorted(maps.Keys(s.env.Params))
	at := slices.Index(names, p.Name)
	if at < 0 {
		at = indexFold(names, p.Name)
	}
	if at < 0 {
		return nil, sql.Errorf(p.Pos, "parameter $%s has no value; give it with --param %s=VALUE", p.Name, p.Name)
	}
	return text(s.env.Params[names[at]]), nil
}

func (s *scope) unary(e *sql.Unary) (*expr.Expr, error) {
	bind := s.expr
	if e.Op == sql.Not {
		bind = s.condition
	}
	x, err := bind(e.X)
	if err != nil {
		return nil, err
	}
	switch e.Op {
	case sql.Not:
		return not(x), nil
	case sql.IsNull:
		s.noteQuotedName(e.X)
		return isNull(x), nil
	case sql.IsNotNull:
		s.noteQuotedName(e.X)
		return not(isNull(x)), nil
	}
	return s.apply(e.Pos, strings.TrimPrefix(string(e.Op), "unary "), x)
}

func (s *scope) binary(e *sql.Binary) (*expr.Expr, error) {
	if op, ok := comparisonOp(e.Op); ok {
		result, err := s.comparison(op, e.Left, e.Right, e.Pos)
		if err == nil && e.Op == sql.Distinct {
			result = not(result)
		}
		return result, withDateHint(err, e.Left, e.Right)
	}
	if e.Op != sql.And && e.Op != sql.Or {
		args, err := each([]sql.Expr{e.Left, e.Right}, s.expr)
		if err != nil {
			return nil, err
		}
		return s.apply(e.Pos, string(e.Op), args...)
	}
	args, err := each(chain(e.Op, e, nil), s.condition)
	switch {
	case err != nil:
		return nil, err
	case e.Op == sql.And:
		return expr.And(args...), nil
	}
	return expr.Or(args...), nil
}

// chain appends the operands that op joins in e.
func chain(op sql.Op, e sql.Expr, operands []sql.Expr) []sql.Expr {
	if b, ok := e.(*sql.Binary); ok && b.Op == op {
		return chain(op, b.Right, chain(op, b.Left, operands))
	}
	return append(operands, e)
}

func (s *scope) caseExpr(e *sql.Case) (*expr.Expr, error) {
	test := s.condition
	if e.Operand != nil {
		subject, err := s.operands(e.Operand)
		if err != nil {
			return nil, err
		}
		test = func(when sql.Expr) (*expr.Expr, error) { return s.compareTo(expr.OpEq, subject, when, when.Position()) }
	}
	var args []*expr.Expr
	for _, when := range e.Whens {
		condition, err := test(when.Cond)
		if err != nil {
			return nil, err
		}
		result, err := s.expr(when.Then)
		if err != nil {
			return nil, err
		}
		args = append(args, condition, result)
	}
	otherwise := null(vec.Null.Type())
	if e.Else != nil {
		var err error
		if otherwise, err = s.expr(e.Else); err != nil {
			return nil, err
		}
	}
	args = append(args, otherwise)
	result, err := expr.Case(args)
	return s.typed(e.Pos, result, err, args...)
}

func (s *scope) writtenCast(e *sql.Cast) (*expr.Expr, error) {
	x, err := s.expr(e.X)
	if err != nil {
		return nil, err
	}
	t, err := vec.TypeNamed(e.Type.Name, e.Type.Modifiers...)
	if err != nil && e.Pos == e.Type.Pos && s.columns.named(e.Type.Name) != nil {
		return nil, sql.Errorf(e.X.Position(), "an operator is missing before this text, or AS before an alias")
	} else if err != nil {
		return nil, sql.Errorf(e.Type.Pos, "%v", err)
	}
	if e.Try {
		result, err := expr.TryCast(x, t)
		return s.typed(e.Pos, result, err, x)
	}
	return s.cast(x, t, e.Pos)
}

func (s *scope) cast(e *expr.Expr, t vec.Type, pos int) (*expr.Expr, error) {
	result, err := expr.Cast(e, t)
	return s.typed(pos, result, err, e)
}

// unify casts values to one type.
func (s *scope) unify(values []*expr.Expr, pos int) ([]*expr.Expr, error) {
	unified, err := expr.Unify(values...)
	if err != nil {
		return nil, s.typeError(pos, err, values...)
	}
	return unified, s.checkAmbiguous(pos, unified...)
}

// unifyColumn is unify for values that are stacked into one column, which is text if any of them is.
func (s *scope) unifyColumn(values []*expr.Expr, pos int) ([]*expr.Expr, error) {
	if err := s.confirmEmpty(values...); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(values, isText) || slices.ContainsFunc(values, func(e *expr.Expr) bool { return e.Type.Kind == vec.Blob }) {
		return s.unify(values, pos)
	}
	return each(values, func(e *expr.Expr) (*expr.Expr, error) { return s.cast(e, vec.Varchar.Type(), pos) })
}

// interval binds INTERVAL count unit. Only seconds and milliseconds keep a count's fraction.
func (s *scope) interval(e *sql.Interval) (*expr.Expr, error) {
	count, err := s.expr(e.Count)
	if err == nil && !count.Type.IsInteger() {
		count, err = s.cast(count, vec.Double.Type(), e.Pos)
		if err == nil && e.Unit != "second" && e.Unit != "millisecond" {
			if count, err = s.apply(e.Pos, "trunc", count); err == nil {
				count, err = s.cast(count, vec.BigInt.Type(), e.Pos)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	unit, err := s.cast(text("1 "+e.Unit), vec.Interval.Type(), e.Pos)
	if err != nil {
		return nil, err
	}
	return s.apply(e.Pos, "*", unit, count)
}
