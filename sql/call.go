package sql

import (
	"slices"
	"strings"
)

func (t *translator) isCall() bool {
	tok := t.peek()
	return t.ahead(1).key == "(" && (tok.kind == quotedToken ||
		tok.kind == wordToken && !listed(reservedWords, tok.key) && !listed(columnWords, tok.key))
}

// call translates a function call with all its clauses.
func (t *translator) call() {
	node := &Call{Node: t.here(), Name: strings.ToLower(t.peek().value)}
	t.at += 2
	t.standIn(node, func(s *slots) {
		ordered := t.callArguments(s, node)
		t.expect(")")
		if t.is("within", "group") {
			if ordered {
				t.fail(t.peek().pos, "a call cannot have both ORDER BY and WITHIN GROUP")
			}
			node.WithinGroup = true
			t.expect("within", "group", "(", "order", "by")
			t.sortKeys(s, &node.OrderBy)
			t.expect(")")
		}
		if t.accept("filter", "(") {
			t.accept("where")
			t.argument(s, into(&node.Filter))
			t.expect(")")
		}
		if t.is("ignore", "nulls", "over") || t.is("respect", "nulls", "over") {
			t.syntaxError(t.peek(), "it goes inside the parentheses, as in lag(x IGNORE NULLS)")
		}
		if t.accept("over") {
			node.Over = t.over(s)
		}
	})
}

// callArguments translates what is between a call's parentheses.
func (t *translator) callArguments(s *slots, node *Call) (ordered bool) {
	node.Distinct = t.accept("distinct")
	quantified := node.Distinct || t.accept("all")
	switch {
	case node.Name == "count" && !node.Distinct && t.accept("*"):
	case !quantified && (t.is(")") || t.is("order", "by")):
	default:
		t.list(func() { t.callArgument(s, &node.Args, &node.Named, ":=", "=>") })
	}
	if ordered = t.accept("order", "by"); ordered {
		t.sortKeys(s, &node.OrderBy)
	}
	if node.IgnoreNulls = t.accept("ignore", "nulls"); !node.IgnoreNulls {
		t.accept("respect", "nulls")
	}
	return ordered
}

// callArgument translates one argument, which is named if a word and one of
// the assignment symbols start it.
func (t *translator) callArgument(s *slots, positional *[]Expr, options *[]NamedArg, assignments ...string) {
	tok := t.peek()
	if (tok.isName() || listed(functionWords, tok.key)) && slices.Contains(assignments, t.ahead(1).key) {
		t.at += 2
		t.argument(s, named(tok.ident(), options))
		return
	}
	t.argument(s, onto(positional))
}

// specialCall translates a call that has a grammar of its own, if one is next.
func (t *translator) specialCall() bool {
	if t.is("map", "{") {
		t.refuse(t.peek().pos, "a MAP literal")
	}
	if t.ahead(1).key != "(" {
		return false
	}
	switch at := t.here(); t.peek().key {
	case "cast", "try_cast":
		t.castCall()
	case "exists":
		node := &Exists{Node: at}
		t.next()
		t.standIn(node, func(s *slots) { t.queryArgument(s, func(q *Query) { node.Query = q }) })
	case "row":
		node := &Row{Node: at}
		t.next()
		t.standIn(node, func(s *slots) { t.bracketed(func() { t.argument(s, onto(&node.Items)) }) })
	case "extract":
		t.keywordCall("date_part", t.extractArguments)
	case "position":
		t.keywordCall("strpos", t.positionArguments)
	case "substring":
		t.keywordCall("substring", t.substringArguments)
	case "trim":
		t.keywordCall("trim", t.trimArguments)
	case "coalesce", "grouping", "grouping_id":
		t.keywordCall(t.peek().key, func(s *slots, node *Call) { t.list(func() { t.argument(s, onto(&node.Args)) }) })
	case "nullif":
		t.keywordCall("nullif", func(s *slots, node *Call) {
			t.argument(s, onto(&node.Args))
			t.expect(",")
			t.argument(s, onto(&node.Args))
		})
	case "columns", "unpack", "array", "overlay", "try":
		t.refuse(at.Pos, t.upperWord()+"(...)")
	default:
		return false
	}
	return true
}

// keywordCall translates a call that takes no clauses after its arguments.
func (t *translator) keywordCall(name string, arguments func(*slots, *Call)) {
	node := &Call{Node: t.here(), Name: name}
	t.at += 2
	t.standIn(node, func(s *slots) { arguments(s, node) })
	t.expect(")")
}

func (t *translator) extractArguments(s *slots, node *Call) {
	part := t.label()
	node.Args = []Expr{&Literal{Node: part.Node, Kind: String, Text: strings.ToLower(part.Name)}}
	t.expect("from")
	t.argument(s, onto(&node.Args))
}

func (t *translator) positionArguments(s *slots, node *Call) {
	node.Args = make([]Expr, 2)
	t.slot(s, into(&node.Args[1]))
	t.expressionAbove(rankPredicate)
	t.expect("in")
	t.argument(s, into(&node.Args[0]))
}

func (t *translator) substringArguments(s *slots, node *Call) {
	argument := func() { t.argument(s, onto(&node.Args)) }
	if t.list(argument); len(s.fills) > 1 || t.token(t.at-1).key == "," {
		return
	}
	if t.accept("from") {
		argument()
	} else if t.is("for") {
		t.slot(s, onto(&node.Args))
		t.leaf(&Literal{Node: t.here(), Kind: Number, Text: "1"})
	}
	if t.accept("for") {
		argument()
	}
}

func (t *translator) trimArguments(s *slots, node *Call) {
	switch {
	case t.accept("leading"):
		node.Name = "ltrim"
	case t.accept("trailing"):
		node.Name = "rtrim"
	default:
		t.accept("both")
	}
	argument := func() { t.argument(s, onto(&node.Args)) }
	sourceOnly := t.accept("from")
	t.list(argument)
	if !sourceOnly && len(s.fills) == 1 && t.token(t.at-1).key != "," && t.accept("from") {
		argument()
		s.after = func() { slices.Reverse(node.Args) }
	}
}
