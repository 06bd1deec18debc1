package sql

import "github.com/xwb1989/sqlparser"

// operand translates an expression that has no operator outside its brackets.
func (t *translator) operand() {
	at, tok := t.here(), t.peek()
	literal := func(kind LiteralKind, text string) {
		t.leaf(&Literal{Node: at, Kind: kind, Text: text})
		t.next()
	}
	switch {
	case tok.kind == numberToken:
		literal(Number, tok.value)
	case tok.kind == stringToken:
		literal(String, tok.value)
	case t.isAny("true", "false"):
		literal(Bool, tok.key)
	case t.is("null"):
		literal(Null, "")
	case tok.kind == paramToken:
		t.leaf(&Param{Node: at, Name: tok.value})
		t.next()
	case t.isSubquery(t.at):
		t.subquery()
	case t.is("("):
		t.parentheses()
	case t.is("case"):
		t.caseExpression()
	case t.is("["), t.is("array", "["):
		t.listLiteral()
	case t.is("{"):
		t.structLiteral()
	case t.is("*"):
		t.syntaxError(tok, "expected an expression; * stands alone in a select list, or in count(*)")
	case t.specialCall(), t.interval(), t.typedLiteral():
	case t.isCall():
		t.call()
	case tok.isName():
		t.column()
	default:
		t.expectedName("an expression")
	}
	if t.is(".") {
		t.refuse(t.peek().pos, "a field or method of an expression")
	}
}

func (t *translator) column() {
	at := t.here()
	if t.isAny("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp") {
		t.leaf(&Call{Node: at, Name: t.next().key})
		return
	}
	t.leaf(&Column{Node: at, Parts: t.dottedName()})
	switch {
	case t.is(".", "*"):
		t.syntaxError(t.ahead(1), "* stands alone in a select list, or in count(*)")
	case t.is("(") && t.token(t.at-2).key == ".":
		t.refuse(at.Pos, "a function call with a dotted name")
	}
}

// parentheses translates (x) and the row (x, y).
func (t *translator) parentheses() {
	t.pass("(")
	if t.expressionList() == 1 && t.token(t.at-1).key == "," {
		t.expected("an expression")
	}
	t.closeBracket()
}

// expressionList translates a list that MySQL has too, and returns its length.
func (t *translator) expressionList() int { return t.passList(t.expression) }

// passList is list for items that are written with commas between them.
func (t *translator) passList(item func()) (length int) {
	t.list(func() {
		if length++; length > 1 {
			t.emit(",")
		}
		item()
	})
	return length
}

func (t *translator) restoreRow(parsed sqlparser.ValTuple) *Row {
	row := &Row{Items: make([]Expr, len(parsed))}
	for i, item := range parsed {
		row.Items[i] = t.restore(item)
	}
	row.Pos = row.Items[0].Position()
	return row
}

func (t *translator) caseExpression() {
	t.leaves.push(&Case{Node: t.here()})
	t.pass("case")
	if !t.is("when") {
		t.expression()
	}
	for t.pass("when") || t.pass("then") || t.pass("else") {
		t.expression()
	}
	if !t.pass("end") {
		t.expected("WHEN, THEN, ELSE or END")
	}
}

func (t *translator) restoreCase(parsed *sqlparser.CaseExpr) Expr {
	node := t.leaves.pop().(*Case)
	node.Operand = t.restore(parsed.Expr)
	for _, when := range parsed.Whens {
		node.Whens = append(node.Whens, When{Cond: t.restore(when.Cond), Then: t.restore(when.Val)})
	}
	node.Else = t.restore(parsed.Else)
	return node
}

func (t *translator) listLiteral() {
	node := &List{Node: t.here()}
	t.accept("array")
	t.expect("[")
	t.standIn(node, func(s *slots) {
		if !t.is("]") {
			t.list(func() { t.argument(s, onto(&node.Items)) })
		}
	})
	if t.is("for") {
		t.refuse(node.Pos, "a list comprehension")
	}
	t.expect("]")
}

func (t *translator) structLiteral() {
	node := &Struct{Node: t.here()}
	t.expect("{")
	t.standIn(node, func(s *slots) {
		if t.is("}") {
			return
		}
		t.list(func() {
			name := t.label()
			t.expect(":")
			t.argument(s, named(name, &node.Fields))
		})
	})
	t.expect("}")
}

func named(name Ident, list *[]NamedArg) func(Expr) {
	return func(e Expr) { *list = append(*list, NamedArg{Name: name, Value: e}) }
}
