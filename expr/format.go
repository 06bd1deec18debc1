package expr

import (
	"strings"
	"unicode"

	"rfq/vec"
)

// Format writes e as compact SQL, with each column as name gives it.
func (e *Expr) Format(name func(ColumnID) string) string {
	text, _ := formatter(name).format(e)
	return text
}

type formatter func(ColumnID) string

// How tightly SQL's operators bind.
const (
	bindsOr = iota
	bindsAnd
	bindsNot
	bindsTest
	bindsOther
	bindsSum
	bindsProduct
	bindsPower
	bindsAtom
)

var symbols = [...]string{OpEq: "=", OpNe: "<>", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">="}

// format returns e's text and how tightly its outermost operator binds.
func (f formatter) format(e *Expr) (string, int) {
	switch e.Op {
	case OpColumn:
		return f(e.Column), bindsAtom
	case OpConst:
		return formatConstant(e.Value), bindsAtom
	case OpCast:
		return f.operand(e.Args[0], bindsAtom) + "::" + e.Type.String(), bindsAtom
	case OpTryCast:
		return "TRY_CAST(" + f.list(e.Args) + " AS " + e.Type.String() + ")", bindsAtom
	case OpAnd:
		return f.join(e.Args, " AND ", bindsAnd), bindsAnd
	case OpOr:
		return f.join(e.Args, " OR ", bindsOr), bindsOr
	case OpCase:
		return f.formatCase(e), bindsAtom
	case OpCoalesce:
		return "coalesce(" + f.list(e.Args) + ")", bindsAtom
	case OpNot:
		if text, ok := f.formatTest(e.Args[0], true); ok {
			return text, bindsTest
		}
		return "NOT " + f.operand(e.Args[0], bindsNot), bindsNot
	}
	if text, ok := f.formatTest(e, false); ok {
		return text, bindsTest
	}
	if e.Op == OpCall {
		return f.formatCall(e)
	}
	return f.join(e.Args, " "+symbols[e.Op]+" ", bindsOther), bindsTest
}

// formatTest writes the tests that have a place for a NOT inside them.
func (f formatter) formatTest(e *Expr, negated bool) (string, bool) {
	not, distinct := " ", " IS NOT DISTINCT FROM "
	if negated {
		not, distinct = " NOT ", " IS DISTINCT FROM "
	}
	switch {
	case e.Op == OpSame:
		return f.join(e.Args, distinct, bindsOther), true
	case e.Op == OpIsNull:
		return f.operand(e.Args[0], bindsOther) + " IS" + not + "NULL", true
	case e.Op == OpIn:
		return f.operand(e.Args[0], bindsOther) + not + "IN (" + f.list(e.Args[1:]) + ")", true
	case e.Name == "like" || e.Name == "ilike":
		return f.operand(e.Args[0], bindsOther) + not + strings.ToUpper(e.Name) + " " + f.join(e.Args[1:], " ESCAPE ", bindsOther), true
	}
	return "", false
}

func (f formatter) formatCall(e *Expr) (string, int) {
	binds := bindsOther
	switch {
	case unicode.IsLetter(rune(e.Name[0])):
		return e.Name + "(" + f.list(e.Args) + ")", bindsAtom
	case len(e.Args) == 1:
		return e.Name + f.operand(e.Args[0], bindsAtom), bindsPower
	case e.Name == "+", e.Name == "-":
		binds = bindsSum
	case e.Name == "*", e.Name == "/", e.Name == "//", e.Name == "%":
		binds = bindsProduct
	}
	return f.operand(e.Args[0], binds) + " " + e.Name + " " + f.operand(e.Args[1], binds+1), binds
}

func (f formatter) formatCase(e *Expr) string {
	text, last := "CASE", len(e.Args)-1
	for i := 0; i < last; i += 2 {
		text += " WHEN " + f.join(e.Args[i:i+2], " THEN ", bindsOr)
	}
	if !e.Args[last].isNullConstant() {
		text += " ELSE " + f.list(e.Args[last:])
	}
	return text + " END"
}

// operand writes e, in parentheses if it binds less tightly than atLeast.
func (f formatter) operand(e *Expr, atLeast int) string {
	text, binds := f.format(e)
	if binds < atLeast {
		return "(" + text + ")"
	}
	return text
}

func (f formatter) list(exprs []*Expr) string { return f.join(exprs, ", ", bindsOr) }

func (f formatter) join(exprs []*Expr, separator string, atLeast int) string {
	parts := make([]string, len(exprs))
	for i, e := range exprs {
		parts[i] = f.operand(e, atLeast)
	}
	return strings.Join(parts, separator)
}

func formatConstant(v vec.Value) string {
	switch {
	case v.Null:
		return "NULL"
	case v.Type.IsNumber(), v.Type.Kind == vec.Boolean:
		return v.String()
	case v.Type.Kind == vec.Interval:
		return "INTERVAL " + quote(v.String())
	}
	return quote(v.String())
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
