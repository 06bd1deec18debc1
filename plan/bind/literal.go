package bind

import (
	"strings"

	"rfq/expr"
	"rfq/sql"
	"rfq/vec"
)

func literal(l *sql.Literal) (*expr.Expr, error) {
	switch l.Kind {
	case sql.Null:
		return null(vec.Null.Type()), nil
	case sql.Bool:
		return boolean(l.Text == "true"), nil
	case sql.String:
		return text(l.Text), nil
	}
	for _, t := range numberTypes(l.Text) {
		if value, ok := vec.Parse(l.Text, t); ok {
			return expr.Const(value), nil
		}
	}
	return nil, sql.Errorf(l.Pos, "the number %s is out of range", l.Text)
}

// numberTypes returns the types to try for a number, best first.
func numberTypes(number string) []vec.Type {
	whole, fraction, decimal := strings.Cut(strings.TrimPrefix(number, "-"), ".")
	switch digits := len(whole) + len(fraction); {
	case strings.ContainsAny(number, "eE") || decimal && digits > vec.MaxPrecision:
		return []vec.Type{vec.Double.Type()}
	case decimal:
		return []vec.Type{vec.DecimalType(digits, len(fraction))}
	}
	return []vec.Type{vec.Integer.Type(), vec.BigInt.Type(), vec.HugeInt.Type(), vec.Double.Type()}
}

func null(t vec.Type) *expr.Expr { return expr.Const(vec.NullValue(t)) }
func boolean(b bool) *expr.Expr  { return expr.Const(vec.BoolValue(b)) }
func integer(n int64) *expr.Expr { return expr.Const(vec.IntValue(n)) }
func text(s string) *expr.Expr   { return expr.Const(vec.TextValue(s)) }

func not(e *expr.Expr) *expr.Expr    { return expr.Test(expr.OpNot, e) }
func isNull(e *expr.Expr) *expr.Expr { return expr.Test(expr.OpIsNull, e) }
func isText(e *expr.Expr) bool       { return e.Type.Kind == vec.Varchar }

// choose is a CASE whose results already have one type.
func choose(args ...*expr.Expr) *expr.Expr {
	return &expr.Expr{Op: expr.OpCase, Type: args[1].Type, Args: args}
}

// coalesce is a COALESCE whose arguments already have one type.
func coalesce(args ...*expr.Expr) *expr.Expr {
	return &expr.Expr{Op: expr.OpCoalesce, Type: args[0].Type, Args: args}
}
