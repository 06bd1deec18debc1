package sql

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// cursor reads tokens. After the first failure it sees only the end of the
// text, so every loop stops and callers need not check for errors.
type cursor struct {
	text   string
	tokens []token
	at     int
	err    error
}

func (c *cursor) token(i int) *token {
	if c.err != nil || i >= len(c.tokens) {
		i = len(c.tokens) - 1
	}
	return &c.tokens[i]
}

func (c *cursor) peek() *token       { return c.token(c.at) }
func (c *cursor) ahead(n int) *token { return c.token(c.at + n) }
func (c *cursor) here() Node         { return Node{c.peek().pos} }

func (c *cursor) next() *token {
	tok := c.peek()
	c.at++
	return tok
}

// textSince returns the user's text from pos to the end of the last token read.
func (c *cursor) textSince(pos int) string { return c.text[pos:c.token(c.at-1).end] }

// is reports whether the next tokens are these keywords or symbols.
func (c *cursor) is(keys ...string) bool {
	for i, key := range keys {
		if c.ahead(i).key != key {
			return false
		}
	}
	return true
}

// isAny reports whether the next token is one of these.
func (c *cursor) isAny(keys ...string) bool { return slices.Contains(keys, c.peek().key) }

func (c *cursor) accept(keys ...string) bool {
	found := c.is(keys...)
	if found {
		c.at += len(keys)
	}
	return found
}

func (c *cursor) acceptAny(keys ...string) bool {
	found := c.isAny(keys...)
	if found {
		c.at++
	}
	return found
}

func (c *cursor) expect(keys ...string) {
	for _, key := range keys {
		if !c.accept(key) {
			c.expected(strings.ToUpper(key))
		}
	}
}

func (c *cursor) atEnd() bool { return c.is(";") || c.peek().kind == endToken }

func (c *cursor) expectEnd() {
	if !c.atEnd() {
		c.expected("")
	}
}

func (c *cursor) fail(pos int, format string, args ...any) {
	if c.err == nil {
		c.err = Errorf(pos, format, args...)
	}
}

func (c *cursor) refuse(pos int, feature string) { c.fail(pos, "%s is not supported", feature) }

// expected fails at the next token. What belongs there may be left empty.
func (c *cursor) expected(what string) {
	if c.err != nil {
		return
	}
	if feature := unsupportedFeature(c.peek().key, c.ahead(1).key); feature != "" {
		c.refuse(c.peek().pos, feature)
	}
	if what == "" {
		c.syntaxError(c.peek(), cmp.Or(c.misspelling(), c.guessAdvice()))
	} else {
		c.syntaxError(c.peek(), "expected "+what)
	}
}

// expectedName is expected for a place where a name could stand.
func (c *cursor) expectedName(what string) {
	keyword := c.keywordMeantAsName()
	if keyword == nil {
		c.expected(what)
		return
	}
	if feature := unsupportedFeature(keyword.key, c.ahead(1).key); feature != "" {
		c.fail(keyword.pos, "%s is not supported; %s", feature, quotesAdvice(keyword))
	}
	c.syntaxError(c.peek(), "expected "+what+"; "+quotesAdvice(keyword))
}

func (c *cursor) syntaxError(tok *token, advice string) {
	if advice != "" {
		advice = ": " + advice
	}
	switch typed := c.text[tok.pos:tok.end]; {
	case tok.kind == badToken:
		c.fail(tok.pos, "syntax error: %s", tok.value)
	case tok.kind == endToken:
		c.fail(tok.pos, "syntax error at the end of the text%s", advice)
	case utf8.RuneCountInString(typed) > 40:
		c.fail(tok.pos, "syntax error at %.40s...%s", typed, advice)
	case tok.kind == stringToken || tok.kind == quotedToken:
		c.fail(tok.pos, "syntax error at %s%s", typed, advice)
	default:
		c.fail(tok.pos, `syntax error at "%s"%s`, typed, advice)
	}
}

func (c *cursor) tooDeep(pos int) {
	c.fail(pos, "the query is nested too deeply: the limit is %d levels", MaxNesting)
}

// pairBrackets sets each opening bracket's closer, for looking past it.
func (c *cursor) pairBrackets() {
	var open []*token
	for i := range c.tokens {
		switch tok := &c.tokens[i]; tok.key {
		case "(", "[", "{":
			tok.closer = len(c.tokens) - 1
			if open = append(open, tok); len(open) > MaxNesting {
				c.tooDeep(tok.pos)
				return
			}
		case ")", "]", "}":
			if last := len(open) - 1; last >= 0 {
				open[last].closer, open = i, open[:last]
			}
		}
	}
}

// isName reports whether the token can name a column or table.
func (tok *token) isName() bool {
	return tok.kind == quotedToken || tok.kind == wordToken && !isReserved(tok.key)
}

// isLabel is isName for the few places that take a string too.
func (tok *token) isLabel() bool { return tok.isName() || tok.kind == stringToken && tok.value != "" }

func (tok *token) ident() Ident {
	return Ident{Node: Node{tok.pos}, Name: tok.value, Quoted: tok.kind != wordToken}
}

func (c *cursor) name() Ident {
	if !c.peek().isName() {
		c.expectedName("a name")
	}
	return c.next().ident()
}

func (c *cursor) label() Ident {
	if c.peek().isLabel() {
		return c.next().ident()
	}
	return c.name()
}

// dottedName reads a.b.c, and stops before a final .*
func (c *cursor) dottedName() []Ident {
	parts := []Ident{c.name()}
	for !c.is(".", "*") && c.accept(".") {
		parts = append(parts, c.name())
	}
	return parts
}

// labels reads a parenthesised list of names, if there is one.
func (c *cursor) labels() []Ident {
	var names []Ident
	if c.is("(") {
		c.bracketed(func() { names = append(names, c.label()) })
	}
	return names
}

// list calls item for each entry of a list that may end with a comma.
func (c *cursor) list(item func()) {
	for item(); c.accept(",") && !c.atListEnd(); {
		item()
	}
}

// bracketed is list, in parentheses.
func (c *cursor) bracketed(item func()) {
	c.expect("(")
	c.list(item)
	c.expect(")")
}

// atListEnd reports whether a list ends after the comma just read. A clause's
// keyword that is used like a column is left to fail as one, with a hint.
func (c *cursor) atListEnd() bool {
	switch c.peek().key {
	case ")", "]", "}":
		return true
	case "group", "order":
		return c.ahead(1).key == "by"
	case "from", "select", "where", "having", "window", "qualify", "limit", "offset", "fetch", "union", "intersect", "except":
		following := c.ahead(1).key
		return following != "," && following != "as" && (following != "from" || c.isAny("union", "intersect", "except"))
	}
	return c.atEnd()
}

// upperWord returns the next token as a keyword is shown in messages.
func (c *cursor) upperWord() string { return strings.ToUpper(c.peek().key) }
