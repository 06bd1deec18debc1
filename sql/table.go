package sql

import (
	"strings"

	"github.com/xwb1989/sqlparser"
)

// tableNote is the note for a table in the MySQL text. A name is written as a
// placeholder, and a table function as a subquery that selects its arguments.
type tableNote struct {
	// node is a *Derived without a query for a subquery or a join in parentheses.
	node      Table
	arguments slots
}

func (t *translator) tableList() {
	tables := 0
	t.passList(func() { t.joinedTables(&tables) })
}

// joinedTables translates tables, join keywords and conditions as they come,
// and leaves it to sqlparser to pair them. Every join that needs a condition is
// written LEFT JOIN, the only kind for which MySQL insists on one and lets
// joins nest; every other is written NATURAL JOIN, for which it forbids one.
func (t *translator) joinedTables(tables *int) {
	unconditioned := 0
	table := func() {
		t.lengthen(tables, "tables in one FROM clause")
		t.table()
	}
	for table(); ; {
		switch {
		case t.isAny("join", "inner", "left", "right", "full", "semi", "anti", "cross", "natural"):
			if join := t.joinKeywords(); join.Natural || join.Kind == CrossJoin {
				t.emit("natural join")
			} else {
				t.emit("left join")
				unconditioned++
			}
			table()
		case t.pass("on"):
			t.expression()
			unconditioned--
		case t.is("using", "("):
			t.emit("using (v)")
			t.next()
			t.usings.push(t.labels())
			unconditioned--
		default:
			if unconditioned > 0 {
				t.expected("the join's ON or USING; CROSS JOIN pairs all rows")
			}
			return
		}
	}
}

func (t *translator) joinKeywords() *Join {
	join := &Join{Node: t.here(), Kind: InnerJoin}
	t.joins.push(join)
	join.Natural = t.accept("natural")
	switch kind := JoinKind(t.upperWord()); {
	case t.acceptAny("left", "right", "full"):
		join.Kind = kind
		if t.isAny("semi", "anti") {
			t.syntaxError(t.peek(), "write "+t.upperWord()+" JOIN, which keeps rows of the left table")
		}
		t.accept("outer")
	case t.acceptAny("inner", "semi", "anti"), !join.Natural && t.accept("cross"):
		join.Kind = kind
	}
	t.expect("join")
	return join
}

func (t *translator) table() {
	note := &tableNote{}
	t.tables.push(note)
	derived := &Derived{Node: t.here()}
	lateral := t.accept("lateral")
	note.node = derived
	alias := &derived.Alias
	switch {
	case t.isSubquery(t.at):
		t.subquery()
		t.emit("v")
	case t.is("values", "(") && !lateral:
		t.bareValues()
	case t.isCall():
		alias = &t.tableFunction(note).Alias
	case lateral:
		t.expected("a subquery or table function")
	case t.pass("("):
		tables := 0
		t.joinedTables(&tables)
		t.closeBracket()
	default:
		name := t.tableName()
		note.node, alias = name, &name.Alias
		t.emit("v")
	}
	if t.accept("as") || t.peek().isName() {
		*alias = Alias{Name: t.label(), Columns: t.labels()}
	}
}

// bareValues translates FROM VALUES (1), (2) as if it had its parentheses.
func (t *translator) bareValues() {
	block := &blockNote{}
	t.queries.push(&queryNote{node: &Query{Node: t.here()}})
	t.blocks.push(block)
	t.emit("(select null union")
	t.values(block)
	t.emit(") v")
}

func (t *translator) tableFunction(note *tableNote) *TableFunc {
	node := &TableFunc{Node: t.here(), Name: strings.ToLower(t.peek().value)}
	note.node = node
	t.emit("(")
	t.at += 2
	t.selectList(&note.arguments, func() {
		if !t.is(")") {
			t.list(func() { t.callArgument(&note.arguments, &node.Args, &node.Named, "=", ":=", "=>") })
		}
	})
	t.closeBracket()
	t.emit("v")
	return node
}

func (c *cursor) tableName() *TableName {
	node := &TableName{Node: c.here(), String: c.peek().kind == stringToken}
	switch {
	case node.String:
		node.Name = c.next().value
	case c.peek().isName():
		var parts []string
		for _, part := range c.dottedName() {
			parts = append(parts, part.Name)
		}
		node.Name = strings.Join(parts, ".")
		if c.isAny("/", "-", "*", ".", ":") || c.peek().kind == numberToken && c.peek().value[0] == '.' {
			c.expected(pathHint)
		}
	case c.isAny("/", ".", "~", "*", "-"):
		c.expected(pathHint)
	default:
		c.expectedName("a table or a 'file'")
	}
	return node
}

const pathHint = "a table's name; a file's path goes in single quotes"

// restoreTables restores the tables that commas separate.
func (t *translator) restoreTables(parsed sqlparser.TableExprs) Table {
	left := t.restoreTable(parsed[0])
	for _, next := range parsed[1:] {
		right := t.restoreTable(next)
		left = &Join{Node: Node{right.Position()}, Kind: CrossJoin, Left: left, Right: right}
	}
	return left
}

func (t *translator) restoreTable(parsed sqlparser.TableExpr) Table {
	switch table := parsed.(type) {
	case *sqlparser.JoinTableExpr:
		left := t.restoreTable(table.LeftExpr)
		join := t.joins.pop()
		join.Left, join.Right = left, t.restoreTable(table.RightExpr)
		join.On = t.restore(table.Condition.On)
		if table.Condition.Using != nil {
			join.Using = t.usings.pop()
		}
		return join
	case *sqlparser.ParenTableExpr:
		derived := t.tables.pop().node.(*Derived)
		inner := t.restoreTables(table.Exprs)
		if derived.Alias.Name.Name == "" {
			return inner
		}
		derived.Query = &Query{Node: derived.Node, Body: selectAll(derived.Node, inner)}
		return derived
	}
	note := t.tables.pop()
	if subquery, ok := parsed.(*sqlparser.AliasedTableExpr).Expr.(*sqlparser.Subquery); ok {
		if derived, ok := note.node.(*Derived); ok {
			derived.Query = t.restoreQuery(subquery.Select)
		} else {
			t.restoreSlots(&note.arguments, subquery.Select.(*sqlparser.Select).SelectExprs)
		}
	}
	return note.node
}
