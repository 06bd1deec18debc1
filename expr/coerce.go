package expr

import (
	"fmt"
	"slices"
	"strings"

	"rfq/expr/kernel"
	"rfq/vec"
)

// TextAsNumberError reports text used where a number or a date is needed.
type TextAsNumberError struct {
	Text *Expr
	As   vec.Type // what the text was wanted as
}

func (e *TextAsNumberError) Error() string {
	if e.As.IsNumber() {
		return "text is used as a number; convert it with CAST or TRY_CAST"
	}
	return fmt.Sprintf("text is used as a %s; convert it with CAST, TRY_CAST or strptime", e.As)
}

// isLiteral reports whether e is a string constant, which takes the type that its use asks for.
func (e *Expr) isLiteral() bool {
	return e.Op == OpConst && e.Type.Kind == vec.Varchar && !e.Value.Null
}

func (e *Expr) isNullConstant() bool { return e.Op == OpConst && e.Value.Null }

func isExact(t vec.Type) bool    { return t.IsInteger() || t.Kind == vec.Decimal }
func isInstant(t vec.Type) bool  { return t.Kind == vec.Date || t.IsTimestamp() }
func isTemporal(t vec.Type) bool { return t.Kind >= vec.Date && t.Kind <= vec.Interval }

// decimalType returns the decimal with room for the digits before and after the point, as far as any has.
func decimalType(whole, scale int) vec.Type {
	return vec.DecimalType(min(max(whole+scale, 1), vec.MaxPrecision), scale)
}

// CommonType returns the type that values of both types convert to without an explicit cast.
func CommonType(a, b vec.Type) (vec.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b, a.Kind == vec.Null, a.Kind == vec.Boolean && b.IsNumber(), a.IsNumber() && b.IsFloat():
		return b, true
	case a.IsInteger() && b.IsInteger():
		for _, kind := range [...]vec.Kind{a.Kind, b.Kind, vec.SmallInt, vec.Integer, vec.BigInt} {
			if t := kind.Type(); kernel.CastIsTotal(a, t) && kernel.CastIsTotal(b, t) {
				return t, true
			}
		}
		return vec.HugeInt.Type(), true
	case isExact(a) && isExact(b):
		return decimalType(max(kernel.WholeDigits(a), kernel.WholeDigits(b)), int(max(a.Scale, b.Scale))), true
	case a.Kind == vec.TimestampNS && b.Kind == vec.TimestampTZ:
		return a, true // the zone is always UTC, so only nanoseconds could be lost
	case isInstant(a) && isInstant(b):
		return b, true
	case a.Kind == vec.Varchar && b.Kind == vec.Blob:
		return b, true
	case a.Kind == vec.Varchar && b.Kind == vec.UUID:
		return a, true
	}
	return vec.Type{}, false
}

// Unify casts the expressions to one type.
func Unify(exprs ...*Expr) ([]*Expr, error) {
	common, err := commonTypeOf(exprs)
	if err != nil {
		return nil, err
	}
	unified := make([]*Expr, len(exprs))
	for i, e := range exprs {
		if unified[i], err = Cast(e, common); err != nil {
			return nil, err
		}
	}
	return unified, nil
}

func commonTypeOf(exprs []*Expr) (vec.Type, error) {
	var common vec.Type
	var text *Expr
	var literals []string
	for _, e := range exprs {
		if e.isLiteral() {
			literals = append(literals, e.Value.Str)
			continue
		}
		if e.Type.Kind == vec.Varchar {
			text = e
		}
		wider, ok := CommonType(common, e.Type)
		if !ok {
			return common, mixError(common, e.Type, text)
		}
		common = wider
	}
	for _, literal := range literals {
		if common.Kind == vec.Null {
			return vec.Varchar.Type(), nil
		}
		// A literal such as '1.5' widens the type rather than be rounded to it.
		if number, err := numberLiteral(literal); err == nil && isExact(common) {
			if _, exact := convertExactly(number.Value, common); !exact {
				common, _ = CommonType(common, number.Type)
			}
		}
	}
	return common, nil
}

// mixError explains that two types have no common one. Text is the operand, if any, that is text.
func mixError(a, b vec.Type, text *Expr) error {
	if b.Kind == vec.Varchar {
		a, b = b, a
	}
	if a.Kind == vec.Varchar && (b.IsNumber() || isTemporal(b)) {
		return &TextAsNumberError{Text: text, As: b}
	}
	return fmt.Errorf("cannot mix %s and %s; CAST one to the other's type", a, b)
}

// numberLiteral reads a string as the number that it spells, in a type that loses none of it.
func numberLiteral(text string) (*Expr, error) {
	t := vec.Double.Type()
	whole, fraction, hasPoint := strings.Cut(strings.TrimLeft(strings.TrimSpace(text), "+-"), ".")
	if digits := whole + fraction; strings.Trim(digits, "0123456789") == "" && len(digits) <= vec.MaxPrecision {
		t = decimalType(len(whole), len(fraction))
		if !hasPoint && len(whole) <= vec.MaxNarrowPrecision {
			t = vec.BigInt.Type()
		}
	}
	number, err := Cast(Const(vec.TextValue(text)), t)
	if err != nil {
		return nil, fmt.Errorf("%s is not a number", quote(text))
	}
	return number, nil
}

// Cast converts e to type t. A value that does not convert is an error.
func Cast(e *Expr, t vec.Type) (*Expr, error) { return cast(OpCast, e, t) }

// TryCast is Cast with NULL for a value that does not convert.
func TryCast(e *Expr, t vec.Type) (*Expr, error) { return cast(OpTryCast, e, t) }

func cast(op Op, e *Expr, t vec.Type) (*Expr, error) {
	switch {
	case e.Type == t:
		return e, nil
	case e.Type.Kind == vec.Null, e.isNullConstant(), e.Name == "error":
		return retypeNull(e, t), nil
	case !kernel.CanCast(e.Type, t):
		if op == OpTryCast {
			return Const(vec.NullValue(t)), nil
		}
		return nil, fmt.Errorf("cannot cast %s to %s", e.Type, t)
	case kernel.CastIsTotal(e.Type, t):
		op = OpCast
	}
	if e.Op == OpConst {
		value, err := kernel.CastValue(e.Value, t, op == OpTryCast)
		if err == nil {
			return Const(value), nil
		}
		if e.isLiteral() {
			return nil, err
		}
	}
	return &Expr{Op: op, Type: t, Args: []*Expr{e}}, nil
}

// retypeNull gives type t to an expression that never has a value. It keeps the calls of error that e may reach.
func retypeNull(e *Expr, t vec.Type) *Expr {
	switch {
	case e.Name == "error":
		return &Expr{Op: OpCall, Name: e.Name, Type: t, Args: e.Args}
	case (e.Op == OpCase || e.Op == OpCoalesce) && e.Volatile():
		args := slices.Clone(e.Args)
		for i, arg := range args {
			if arg.Type.Kind == vec.Null { // a result, since a WHEN is BOOLEAN
				args[i] = retypeNull(arg, t)
			}
		}
		return &Expr{Op: e.Op, Type: t, Args: args}
	}
	return Const(vec.NullValue(t))
}

// convertExactly returns v as a value of type t, if converting it back gives v again.
func convertExactly(v vec.Value, t vec.Type) (vec.Value, bool) {
	there, err := TryCast(Const(v), t)
	if err != nil || there.Op != OpConst || there.Value.Null {
		return v, false
	}
	back, err := TryCast(there, v.Type)
	return there.Value, err == nil && back.Op == OpConst && !back.Value.Null && back.Value.Compare(v) == 0
}
