package expr

import (
	"errors"
	"fmt"
	"slices"

	"rfq/expr/kernel"
	"rfq/vec"
)

// Condition converts e to BOOLEAN.
func Condition(e *Expr) (*Expr, error) {
	if !kernel.CanCast(e.Type, vec.Boolean.Type()) {
		return nil, fmt.Errorf("a condition must be BOOLEAN, not %s", e.Type)
	}
	return Cast(e, vec.Boolean.Type())
}

// Compare applies a comparison or OpSame. It leaves a column bare wherever that
// gives the same answer, so that the result can prune files and serve as a join key.
func Compare(op Op, l, r *Expr) (*Expr, error) {
	operands, err := alignOperands(op, l, []*Expr{r})
	if err != nil {
		return nil, err
	}
	return Test(op, operands...), nil
}

// In tests whether x equals any of list.
func In(x *Expr, list []*Expr) (*Expr, error) {
	if len(list) == 0 {
		return Or(), nil
	}
	operands, err := alignOperands(OpEq, x, list)
	if err == nil {
		return Test(OpIn, operands...), nil
	}
	// Items with no type in common may each still compare with x.
	tests := make([]*Expr, len(list))
	for i, item := range list {
		if tests[i], err = Compare(OpEq, x, item); err != nil {
			return nil, err
		}
	}
	return Or(tests...), nil
}

// alignOperands returns x and then the others, all stored alike.
func alignOperands(op Op, x *Expr, others []*Expr) ([]*Expr, error) {
	operands := append([]*Expr{x}, others...)
	if op == OpEq || op == OpNe || op == OpSame {
		if err := spellForText(operands); err != nil {
			return nil, err
		}
	}
	if i := slices.IndexFunc(operands, func(e *Expr) bool { return e.Op != OpConst }); i >= 0 {
		adaptConstants(operands, operands[i].Type)
	}
	common, err := commonTypeOf(operands)
	if err != nil {
		return nil, err
	}
	if common.Kind == vec.TimestampNS && len(operands) == 2 && slices.ContainsFunc(operands, isBeyondNanoseconds) {
		common = vec.Timestamp.Type()
	}
	for i, e := range operands {
		if e.Op == OpConst || !kernel.StoredAlike(e.Type, common) {
			if operands[i], err = Cast(e, common); err != nil {
				return nil, err
			}
		}
	}
	return operands, nil
}

// isBeyondNanoseconds reports whether e is a constant, such as the year 9999, that no TIMESTAMP_NS reaches.
func isBeyondNanoseconds(e *Expr) bool {
	if e.Op != OpConst || e.Value.Null || !isInstant(e.Type) {
		return false
	}
	_, fits := convertExactly(e.Value, vec.TimestampNS.Type())
	return !fits
}

// spellForText replaces the numbers and Booleans that are compared with a text column by their shortest text.
func spellForText(operands []*Expr) (err error) {
	isText := func(e *Expr) bool { return e.Type.Kind == vec.Varchar && e.Op != OpConst }
	if !isText(operands[0]) && slices.ContainsFunc(operands[1:], func(e *Expr) bool { return !isText(e) }) {
		return nil
	}
	for i, e := range operands {
		switch {
		case e.Type.IsInteger(), e.Type.Kind == vec.Boolean:
			operands[i], err = Cast(e, vec.Varchar.Type())
		case e.Type.IsNumber():
			operands[i], err = Call("shortest_text", e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// adaptConstants gives type t to each constant that it holds exactly.
func adaptConstants(operands []*Expr, t vec.Type) {
	for i, e := range operands {
		related := e.Type.IsNumber() && t.IsNumber() || isInstant(e.Type) && isInstant(t)
		if e.Op == OpConst && related {
			if value, exact := convertExactly(e.Value, t); exact {
				operands[i] = Const(value)
			}
		}
	}
}

// Case builds WHEN args[0] THEN args[1] ... ELSE args[last]. An even number of operands has no ELSE.
func Case(args []*Expr) (*Expr, error) {
	typed := slices.Clone(args)
	if len(typed)%2 == 0 {
		typed = append(typed, Const(vec.NullValue(vec.Null.Type())))
	}
	last := len(typed) - 1
	var results []*Expr
	for i := 1; i < last; i += 2 {
		results = append(results, typed[i])
	}
	results, err := Unify(append(results, typed[last])...)
	if err != nil {
		return nil, err
	}
	for i := 0; i < last; i += 2 {
		if typed[i], err = Condition(typed[i]); err != nil {
			return nil, err
		}
		typed[i+1] = results[i/2]
	}
	typed[last] = results[last/2]
	return &Expr{Op: OpCase, Type: typed[last].Type, Args: typed}, nil
}

// Coalesce gives the first of args that is not NULL.
func Coalesce(args []*Expr) (*Expr, error) {
	if len(args) == 0 {
		return nil, errors.New("coalesce needs at least one argument")
	}
	typed, err := Unify(args...)
	if err != nil {
		return nil, err
	}
	return &Expr{Op: OpCoalesce, Type: typed[0].Type, Args: typed}, nil
}
