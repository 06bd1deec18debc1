package sql

import (
	"strings"

	"github.com/xwb1989/sqlparser"
)

// rank is how tightly an operator binds in DuckDB, loosest first.
type rank uint8

const (
	rankNone rank = iota
	rankOr
	rankAnd
	rankNot
	rankIs
	rankCompare
	rankPredicate // IN, BETWEEN, LIKE
	rankConcat    // also a comparison with ANY or ALL
	rankBits
	rankSum
	rankProduct
	rankPower
	rankCast
)

// mysqlOperator is, for each rank of infix operators, one that MySQL ranks
// alike. The ranks that are missing go in parentheses instead.
var mysqlOperator = [...]string{
	rankOr: "or", rankAnd: "and", rankCompare: "=", rankConcat: "&",
	rankBits: "<<", rankSum: "+", rankProduct: "*", rankPower: "^", rankCast: "collate v",
}

// operator is the note for an operator: it builds the node from the operands
// that sqlparser gave it.
type operator func(operands ...Expr) Expr

func (t *translator) operator(mysql string, build operator) {
	t.operators.push(build)
	t.emit(mysql)
}

func unary(at Node, op Op) operator {
	return func(x ...Expr) Expr { return &Unary{Node: at, Op: op, X: x[0]} }
}

func binary(at Node, op Op) operator {
	return func(x ...Expr) Expr { return &Binary{Node: at, Op: op, Left: x[0], Right: x[1]} }
}

func function(at Node, name string) operator {
	return func(x ...Expr) Expr { return &Call{Node: at, Name: name, Args: x} }
}

// minus folds into a number, so that the smallest integer can be written.
func minus(at Node) operator {
	return func(x ...Expr) Expr {
		if number, ok := x[0].(*Literal); ok && number.Kind == Number && number.Text[0] != '-' {
			return &Literal{Node: at, Kind: Number, Text: "-" + number.Text}
		}
		return unary(at, Negate)(x...)
	}
}

func comparison(key string) Op {
	switch key {
	case "=", "<>", "<", "<=", ">", ">=":
		return Op(key)
	case "==":
		return Eq
	case "!=":
		return Ne
	}
	return ""
}

// nextRank returns the rank of the operator at the cursor, after an operand.
func (t *translator) nextRank() rank {
	key := t.peek().key
	switch key {
	case "or":
		return rankOr
	case "and":
		return rankAnd
	case "is", "isnull", "notnull":
		return rankIs
	case "in", "between", "like", "ilike", "similar", "~", "~*", "~~", "~~*", "!~", "!~*", "!~~", "!~~*":
		return rankPredicate
	case "not":
		if t.is("not", "null") {
			return rankIs
		}
		return rankPredicate
	case "||", "^@":
		return rankConcat
	case "&", "|", "<<", ">>":
		return rankBits
	case "+", "-":
		return rankSum
	case "*", "/", "//", "%":
		return rankProduct
	case "^", "**":
		return rankPower
	case "::":
		return rankCast
	}
	switch following := t.ahead(1).key; {
	case comparison(key) == "":
		return rankNone
	case following == "any" || following == "some" || following == "all":
		return rankConcat
	}
	return rankCompare
}

func (t *translator) expression() { t.expressionAbove(rankNone) }

// chain is the state of a flat run of operands and operators.
type chain struct {
	// The pieces at which the left operand of an IS, and of an IN, BETWEEN or
	// LIKE, would begin.
	isStart, predicateStart int
	// ceiling is the tightest infix operator that may come next: x IN (1) + 1
	// is not an expression.
	ceiling rank
	length  int
}

// expressionAbove translates operands and the operators between them, left to
// right, up to the first that binds no tighter than floor.
func (t *translator) expressionAbove(floor rank) {
	if t.depth++; t.depth > 2*MaxNesting {
		t.tooDeep(t.peek().pos)
	}
	var c chain
	t.term(&c, floor)
	for r := t.nextRank(); r > floor && (r <= c.ceiling || r == rankCast); r = t.nextRank() {
		t.lengthen(&c.length, "operators in one expression")
		switch {
		case r == rankIs:
			t.isTest(&c)
		case r == rankPredicate:
			t.predicate(&c)
		case r == rankCast:
			t.castSuffix()
		case r == rankConcat && comparison(t.peek().key) != "":
			t.quantified()
			c.ceiling = rankConcat
		default:
			t.operator(mysqlOperator[r], infix(t.peek()))
			t.next()
			t.term(&c, r)
		}
	}
	t.depth--
}

func (t *translator) lengthen(length *int, what string) {
	if *length++; *length > MaxChain {
		t.fail(t.peek().pos, "too many %s: the limit is %d", what, MaxChain)
	}
}

func infix(tok *token) operator {
	at := Node{tok.pos}
	switch op := comparison(tok.key); {
	case op != "":
		return binary(at, op)
	case tok.key == "^" || tok.key == "**":
		return function(at, "pow")
	case tok.key == "^@":
		return function(at, "starts_with")
	}
	return binary(at, Op(strings.ToUpper(tok.key)))
}

// term translates an operand with its prefixes, after an operator of rank before.
func (t *translator) term(c *chain, before rank) {
	for before <= rankNot && t.is("not") {
		t.prefix(c, unary(t.here(), Not))
	}
	if c.length == 0 || before <= rankNot {
		c.isStart = len(t.pieces)
	}
	if c.length == 0 || before <= rankCompare {
		c.predicateStart = len(t.pieces)
	}
	c.ceiling = rankCast
	if before == rankCompare && t.is("not") {
		t.parenthesised(rankAnd)
		return
	}
	for t.isAny("-", "+") {
		if t.is("-") {
			t.prefix(c, minus(t.here()))
		} else {
			t.prefix(c, unary(t.here(), Identity))
		}
	}
	// These two prefixes bind looser than a sum, unlike any of MySQL's.
	switch at := t.here(); {
	case t.accept("~"):
		t.operator("~", unary(at, BitNot))
		t.parenthesised(rankBits)
	case t.accept("@"):
		t.operator("~", function(at, "abs"))
		t.parenthesised(rankPredicate)
	default:
		t.operand()
	}
}

func (t *translator) prefix(c *chain, build operator) {
	t.lengthen(&c.length, "operators in one expression")
	t.operator(t.peek().key, build)
	t.next()
}

// parenthesised is expressionAbove as a single operand.
func (t *translator) parenthesised(floor rank) {
	t.emit("(")
	t.expressionAbove(floor)
	t.emit(")")
}

// restore turns one of sqlparser's expressions into this package's.
func (t *translator) restore(parsed sqlparser.Expr) Expr {
	switch e := parsed.(type) {
	case nil:
		return nil
	case *sqlparser.ColName:
		return t.leaves.pop()
	case *sqlparser.ParenExpr:
		return t.restore(e.Expr)
	case *sqlparser.OrExpr:
		return t.restoreInfix(e.Left, e.Right)
	case *sqlparser.AndExpr:
		return t.restoreInfix(e.Left, e.Right)
	case *sqlparser.BinaryExpr:
		return t.restoreInfix(e.Left, e.Right)
	case *sqlparser.ComparisonExpr:
		return t.restoreInfix(e.Left, e.Right, e.Escape)
	case *sqlparser.RangeCond:
		return t.restoreInfix(e.Left, e.From, e.To)
	case *sqlparser.IsExpr:
		return t.restoreInfix(e.Expr)
	case *sqlparser.CollateExpr:
		return t.restoreInfix(e.Expr)
	case *sqlparser.NotExpr:
		return t.operators.pop()(t.restore(e.Expr))
	case *sqlparser.UnaryExpr:
		return t.operators.pop()(t.restore(e.Expr))
	case *sqlparser.CaseExpr:
		return t.restoreCase(e)
	case sqlparser.ValTuple:
		return t.restoreRow(e)
	case *sqlparser.Subquery:
		query := t.restoreQuery(e.Select)
		return &Subquery{Node: query.Node, Query: query}
	}
	s := t.standIns.pop()
	t.restoreSlots(s, parsed.(*sqlparser.FuncExpr).Exprs)
	return s.node
}

// restoreInfix restores an operator that follows its first operand.
func (t *translator) restoreInfix(first sqlparser.Expr, rest ...sqlparser.Expr) Expr {
	operands := append(make([]Expr, 0, 1+len(rest)), t.restore(first))
	build := t.operators.pop()
	for _, operand := range rest {
		if operand != nil {
			operands = append(operands, t.restore(operand))
		}
	}
	return build(operands...)
}
