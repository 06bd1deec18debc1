package sql

// otherStatements start statements of DuckDB's that rfq refuses by name.
const otherStatements = " alter attach begin call checkpoint comment commit deallocate delete detach execute export" +
	" grant import insert install load merge pivot pragma prepare reset revoke rollback set show summarize" +
	" truncate unpivot update use vacuum analyze "

// statement reads one statement. MySQL's grammar has none of these but the
// query, so the few words around a query are read here.
func (t *translator) statement() Statement {
	at := t.here()
	switch {
	case t.accept("explain"):
		return t.explain(at)
	case t.acceptAny("describe", "desc"):
		if t.isQuery() {
			return &Describe{Node: at, Query: t.parseQuery()}
		}
		return &Describe{Node: at, Query: t.wholeTable()}
	case t.accept("create"):
		return t.createView(at)
	case t.accept("drop"):
		t.expectView(at, "DROP")
		return &DropView{Node: at, IfExists: t.accept("if", "exists"), Name: t.label()}
	case t.is("copy"):
		return t.copy()
	case listed(otherStatements, t.peek().key):
		t.fail(at.Pos, "%s is not supported: rfq runs queries, EXPLAIN, DESCRIBE, CREATE VIEW, DROP VIEW and COPY TO", t.upperWord())
	}
	return t.parseQuery()
}

func (t *translator) isQuery() bool { return t.is("(") || t.startsQuery(t.at) }

// wholeTable reads a table's name as the query SELECT * FROM it.
func (t *translator) wholeTable() *Query {
	table := t.tableName()
	return &Query{Node: table.Node, Body: selectAll(table.Node, table)}
}

func (t *translator) explain(at Node) *Explain {
	node := &Explain{Node: at}
	node.Analyze = t.acceptAny("analyze", "analyse") || t.accept("(", "analyze", ")")
	switch {
	case t.is("(") && !t.isSubquery(t.at):
		t.refuse(t.peek().pos, "an option of EXPLAIN other than ANALYZE")
	case t.isAny("explain", "describe", "desc", "create", "drop"):
		t.refuse(t.peek().pos, "EXPLAIN of "+t.upperWord())
	}
	node.Statement = t.statement()
	return node
}

func (t *translator) expectView(at Node, verb string) {
	if t.peek().kind == wordToken && !t.is("view") {
		t.fail(at.Pos, "%s %s is not supported; %[1]s VIEW is", verb, t.upperWord())
	}
	t.expect("view")
}

func (t *translator) createView(at Node) *CreateView {
	node := &CreateView{Node: at, Source: t.text, OrReplace: t.accept("or", "replace")}
	t.acceptAny("temp", "temporary")
	t.expectView(at, "CREATE")
	if node.IfNotExists = t.accept("if", "not", "exists"); node.IfNotExists && node.OrReplace {
		t.fail(at.Pos, "OR REPLACE and IF NOT EXISTS contradict each other")
	}
	node.Name, node.Columns = t.label(), t.labels()
	t.expect("as")
	node.Query = t.parseQuery()
	return node
}

func (t *translator) copy() *Copy {
	node := &Copy{Node: t.here()}
	t.expect("copy")
	if t.accept("(") {
		node.Query = t.parseQuery()
		t.expect(")")
	} else {
		node.Query = t.wholeTable()
		if t.is("(") {
			t.fail(t.peek().pos, "a column list in COPY is not supported; write COPY (SELECT ...) TO")
		}
	}
	if t.is("from") {
		t.refuse(t.peek().pos, "COPY FROM")
	}
	t.expect("to")
	if t.peek().kind != stringToken && t.peek().kind != quotedToken {
		t.expected("a file's path in single quotes")
	}
	node.Path = t.next().value
	if t.accept("with") || t.is("(") {
		t.bracketed(func() { node.Options = append(node.Options, t.copyOption()) })
	}
	return node
}

func (t *translator) copyOption() NamedArg {
	if t.peek().kind != wordToken {
		t.expected("an option's name")
	}
	option := NamedArg{Name: t.next().ident()}
	switch at := t.here(); {
	case t.isAny(",", ")"):
		option.Value = &Literal{Node: option.Name.Node, Kind: Bool, Text: "true"}
	case t.is("("):
		list := &List{Node: at}
		t.bracketed(func() { list.Items = append(list.Items, t.optionValue()) })
		option.Value = list
	default:
		option.Value = t.optionValue()
	}
	return option
}

func (t *translator) optionValue() Expr {
	tok := t.peek()
	value := &Literal{Node: t.here(), Kind: String, Text: tok.value}
	switch {
	case t.isAny("true", "false"):
		value.Kind, value.Text = Bool, tok.key
	case tok.kind == numberToken:
		value.Kind = Number
	case tok.kind != stringToken && !tok.isName():
		t.expected("a word, number or string")
	}
	t.next()
	return value
}
