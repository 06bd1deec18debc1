package sql

import "github.com/xwb1989/sqlparser"

// blockNote is the note for a SELECT in the MySQL text.
type blockNote struct {
	node    Body
	items   slots
	hasFrom bool
}

// arm translates one operand of a set operation, or a whole query's body.
func (t *translator) arm() {
	if t.is("(") {
		t.subquery()
		return
	}
	note := &blockNote{}
	t.blocks.push(note)
	switch at := t.here(); {
	case t.isAny("select", "from"):
		t.selectBlock(note)
	case t.is("values"):
		t.values(note)
	case t.accept("table"):
		note.node = selectAll(at, t.tableName())
		t.emit("select null")
	case t.isAny("insert", "update", "delete", "show"):
		t.refuse(at.Pos, t.upperWord()+" inside a query")
	default:
		t.expected("SELECT, FROM or VALUES")
	}
}

func (t *translator) restoreArm(parsed sqlparser.SelectStatement) Body {
	if inner, ok := parsed.(*sqlparser.ParenSelect); ok {
		query := t.restoreQuery(inner.Select)
		if query.isBare() {
			return query.Body
		}
		return query
	}
	note, block := t.blocks.pop(), parsed.(*sqlparser.Select)
	t.restoreSlots(&note.items, block.SelectExprs)
	node, ok := note.node.(*Select)
	if !ok {
		return note.node
	}
	if note.hasFrom {
		node.From = t.restoreTables(block.From)
	}
	if block.Where != nil {
		node.Where = t.restore(block.Where.Expr)
	}
	t.restoreGroupBy(node, block.GroupBy)
	if block.Having != nil {
		t.restore(block.Having.Expr)
	}
	return node
}

func allColumns(at Node) []SelectItem { return []SelectItem{{Expr: &Star{Node: at}, Text: "*"}} }

func selectAll(at Node, from Table) *Select {
	return &Select{Node: at, Items: allColumns(at), From: from}
}

// values translates VALUES as one select list of all its cells.
func (t *translator) values(note *blockNote) {
	node := &Values{Node: t.here()}
	note.node = node
	t.expect("values")
	t.selectList(&note.items, func() {
		t.list(func() {
			at, row := t.here(), len(node.Rows)
			node.Rows = append(node.Rows, nil)
			t.bracketed(func() {
				column := len(node.Rows[row])
				node.Rows[row] = append(node.Rows[row], nil)
				t.argument(&note.items, func(e Expr) { node.Rows[row][column] = e })
			})
			if width, first := len(node.Rows[row]), len(node.Rows[0]); width != first {
				t.fail(at.Pos, "the rows of VALUES must be equally long: this has %d values and the first has %d", width, first)
			}
		})
	})
}

func (t *translator) selectBlock(note *blockNote) {
	node := &Select{Node: t.here()}
	note.node = node
	// A FROM-first query's select list is translated ahead of its turn.
	fromAt, selectAt := t.at, t.findSelect()
	fromFirst := t.is("from")
	t.selectList(&note.items, func() {
		if selectAt < 0 {
			node.Items = allColumns(node.Node)
			return
		}
		t.at = selectAt
		t.selectClause(&note.items, node)
	})
	afterSelect := t.at
	if fromFirst {
		t.at = fromAt
	}
	if note.hasFrom = t.pass("from"); note.hasFrom {
		t.tableList()
	}
	if fromFirst && t.at == selectAt {
		t.at = afterSelect
	}
	if t.pass("where") {
		t.expression()
	}
	if t.is("group") {
		t.groupBy(node)
	}
	if t.isAny("having", "window", "qualify") {
		t.emit("having")
		t.standIn(nil, func(s *slots) { t.lateClauses(s, node) })
	}
}

// findSelect returns the index of the current block's SELECT, or -1.
func (t *translator) findSelect() int {
	for i := t.at; t.token(i).kind != endToken; i++ {
		switch tok := t.token(i); tok.key {
		case "select":
			return i
		case "(", "[", "{":
			i = tok.closer
		case ")", ";", "where", "group", "having", "union", "intersect", "except":
			return -1
		}
	}
	return -1
}

func (t *translator) lateClauses(s *slots, node *Select) {
	if t.accept("having") {
		t.argument(s, into(&node.Having))
	}
	if t.accept("window") {
		t.windowClause(s)
	}
	if t.accept("qualify") {
		t.argument(s, into(&node.Qualify))
	}
}

func (t *translator) selectClause(s *slots, node *Select) {
	t.expect("select")
	if node.Distinct = t.accept("distinct"); !node.Distinct {
		t.accept("all")
	} else if t.accept("on") {
		t.bracketed(func() { t.argument(s, onto(&node.DistinctOn)) })
	}
	if t.is("top") && t.ahead(1).kind == numberToken {
		t.fail(t.peek().pos, "TOP is not supported; end the query with LIMIT %s", t.ahead(1).value)
	}
	t.list(func() { t.selectItem(s, &node.Items) })
}

// item starts a select item, whose other fields the caller sets.
func (t *translator) item(s *slots, items *[]SelectItem, expression func()) *SelectItem {
	item, start := &SelectItem{}, t.peek().pos
	t.slot(s, func(e Expr) {
		item.Expr = e
		*items = append(*items, *item)
	})
	expression()
	item.Text = t.textSince(start)
	return item
}

func (t *translator) selectItem(s *slots, items *[]SelectItem) {
	if t.isStar() {
		t.item(s, items, t.star)
		return
	}
	if t.peek().isLabel() && t.ahead(1).key == ":" {
		alias := t.label()
		t.next()
		t.item(s, items, t.expression).Alias = alias
		return
	}
	item := t.item(s, items, t.expression)
	switch tok := t.peek(); {
	case t.accept("as"):
		if t.peek().kind == wordToken {
			item.Alias = t.next().ident()
		} else {
			item.Alias = t.label()
		}
	case listed(trailingWords, tok.key) || intervalUnit(tok.key) != "":
		t.syntaxError(tok, "to use the keyword as an alias, write AS "+tok.value)
	case tok.isName():
		item.Alias = t.name()
	}
}

// isStar reports whether * or t.* is next.
func (t *translator) isStar() bool {
	n := 0
	for t.ahead(n).isName() && t.ahead(n+1).key == "." {
		n += 2
	}
	return t.ahead(n).key == "*"
}

func (t *translator) star() {
	node := &Star{Node: t.here()}
	if !t.is("*") {
		node.Table = t.dottedName()
		t.expect(".")
	}
	t.expect("*")
	oneOrMore := func(item func()) {
		if t.is("(") {
			t.bracketed(item)
		} else {
			item()
		}
	}
	if t.is("exclude") || t.is("except", "(") && !t.isSubquery(t.at+1) {
		t.next()
		oneOrMore(func() {
			column := &Column{Node: t.here()}
			if t.peek().kind == stringToken {
				column.Parts = []Ident{t.label()}
			} else {
				column.Parts = t.dottedName()
			}
			node.Exclude = append(node.Exclude, column)
		})
	}
	t.standIn(node, func(s *slots) {
		if t.accept("replace") {
			oneOrMore(func() {
				item := t.item(s, &node.Replace, t.expression)
				t.expect("as")
				item.Alias = t.name()
			})
		}
	})
	if t.accept("rename") {
		oneOrMore(func() {
			from := t.name()
			t.expect("as")
			node.Rename = append(node.Rename, Renaming{from, t.label()})
		})
	}
	if t.isAny("like", "ilike", "similar") {
		t.refuse(t.peek().pos, "* "+t.upperWord())
	}
}
