package sql

import "strings"

// MySQL's predicates cannot be operands of one another as the standard's can,
// so each of those below is enclosed in parentheses with its left operand.

// isTest translates IS and what follows it.
func (t *translator) isTest(c *chain) {
	at := t.here()
	negated := t.isAny("notnull", "not") || t.is("is", "not")
	nullTest, equality := IsNull, NotDistinct
	if negated {
		nullTest, equality = IsNotNull, Distinct
	}
	c.ceiling, c.predicateStart = rankCompare, c.isStart
	short := t.acceptAny("isnull", "notnull") || t.accept("not", "null")
	if !short {
		t.expect("is")
		t.accept("not")
	}
	switch {
	case short, t.acceptAny("null", "unknown"):
		t.operator("is null", unary(at, nullTest))
	case t.isAny("true", "false"):
		truth := &Literal{Node: t.here(), Kind: Bool, Text: t.peek().key}
		t.next()
		t.operator("is true", func(x ...Expr) Expr {
			return binary(at, equality)(cast(at, x[0], "boolean"), truth)
		})
	case t.accept("distinct"):
		t.expect("from")
		op := Distinct
		if negated {
			op = NotDistinct
		}
		t.enclose(c.isStart)
		t.operator("<=>", binary(at, op))
		t.parenthesised(rankIs)
		if t.is("is", "distinct") || t.is("is", "not", "distinct") {
			t.syntaxError(t.peek(), "comparisons do not chain; join them with AND")
		}
	default:
		t.expected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	t.enclose(c.isStart)
}

// predicate translates [NOT] IN, BETWEEN, and LIKE with its relatives.
func (t *translator) predicate(c *chain) {
	at := t.here()
	negated := t.accept("not")
	key, negatedSymbol := strings.CutPrefix(t.peek().key, "!")
	keyword := func(mysql string, build operator) {
		t.operator(mysql, func(x ...Expr) Expr {
			if negated != negatedSymbol {
				return unary(at, Not)(build(x...))
			}
			return build(x...)
		})
		t.next()
	}
	c.ceiling = rankCompare
	switch key {
	case "in":
		keyword("in", membership(at))
		t.candidates()
		c.ceiling = rankPredicate
	case "between":
		keyword("between", func(x ...Expr) Expr { return &Between{Node: at, X: x[0], Low: x[1], High: x[2]} })
		if t.is("symmetric") {
			t.refuse(t.peek().pos, "BETWEEN SYMMETRIC")
		}
		t.accept("asymmetric")
		t.expressionAbove(rankPredicate)
		t.emit("and")
		t.expect("and")
		t.expressionAbove(rankPredicate)
	case "like", "~~":
		keyword("like", function(at, "like"))
		t.likePattern()
	case "ilike", "~~*":
		keyword("like", function(at, "ilike"))
		t.likePattern()
	case "similar":
		keyword("regexp", function(at, "regexp_full_match"))
		t.expect("to")
		t.expressionAbove(rankPredicate)
	case "~", "~*":
		keyword("regexp", func(x ...Expr) Expr {
			if key == "~*" {
				x = append(x, &Literal{Node: at, Kind: String, Text: "i"})
			}
			return function(at, "regexp_matches")(x...)
		})
		t.expressionAbove(rankPredicate)
	default:
		t.expected("IN, BETWEEN, LIKE or NULL after NOT")
	}
	t.enclose(c.predicateStart)
}

func (t *translator) likePattern() {
	if t.isAny("any", "all", "some") {
		t.refuse(t.peek().pos, "LIKE with ANY or ALL")
	}
	t.expressionAbove(rankPredicate)
	if t.pass("escape") {
		t.expressionAbove(rankPredicate)
	}
}

// candidates translates the list or query after IN.
func (t *translator) candidates() {
	switch {
	case t.isSubquery(t.at):
		t.subquery()
	case t.pass("("):
		t.expressionList()
		t.closeBracket()
	default:
		t.syntaxError(t.peek(), "IN takes a list or a query in parentheses")
	}
}

func membership(at Node) operator {
	return func(x ...Expr) Expr {
		if subquery, ok := x[1].(*Subquery); ok {
			return &Quantified{Node: at, X: x[0], Op: Eq, Query: subquery.Query}
		}
		return &In{Node: at, X: x[0], List: x[1].(*Row).Items}
	}
}

// quantified translates a comparison with ANY, SOME or ALL of a query, or of a
// list where that is an IN.
func (t *translator) quantified() {
	node := &Quantified{Node: t.here(), Op: comparison(t.peek().key), All: t.ahead(1).key == "all"}
	t.operator(mysqlOperator[rankConcat], func(x ...Expr) Expr {
		list, ok := x[1].(*List)
		if !ok {
			node.X, node.Query = x[0], x[1].(*Subquery).Query
			return node
		}
		var in Expr = &In{Node: node.Node, X: x[0], List: list.Items}
		if node.All {
			in = unary(node.Node, Not)(in)
		}
		return in
	})
	t.at += 2
	isIn := node.Op == Eq && !node.All || node.Op == Ne && node.All
	switch {
	case isIn && (t.is("(", "[") || t.is("(", "array", "[")):
		t.next()
		t.listLiteral()
		t.expect(")")
	case t.is("(") && !t.isSubquery(t.at):
		t.fail(t.peek().pos, "ANY and ALL take a query; over a list, only = ANY ([...]) and <> ALL ([...]) are supported")
	default:
		t.subquery()
	}
	if t.is("::") {
		t.expected("")
	}
}
