package sql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xwb1989/sqlparser"
)

// translator respells one query at a time for sqlparser and restores the result.
type translator struct {
	cursor
	translation
	depth   int          // of expressions being translated
	windows *windowScope // of the SELECT being translated
}

// translation is the MySQL text of a query, and the notes that restore its
// tree. Every queue is filled and read in the order of that text.
type translation struct {
	pieces []piece

	leaves    queue[Expr]
	operators queue[operator]
	standIns  queue[*slots]
	queries   queue[*queryNote]
	blocks    queue[*blockNote]
	tables    queue[*tableNote]
	joins     queue[*Join]
	usings    queue[[]Ident]

	// Named windows are merged last, when their expressions are all restored.
	windowDefinitions, windowUses []windowReference
}

type queue[T any] []T

func (q *queue[T]) push(note T) { *q = append(*q, note) }

func (q *queue[T]) pop() T {
	note := (*q)[0]
	*q = (*q)[1:]
	return note
}

// piece is a few words of MySQL.
type piece struct {
	text  string
	token int // the user's token to blame if sqlparser stops here
	opens int // parentheses that go before text
}

// emit writes text on behalf of the next token.
func (t *translator) emit(text string) {
	t.pieces = append(t.pieces, piece{text: text, token: t.at})
}

// pass reads the next tokens and writes them unchanged, if they are these.
func (t *translator) pass(keys ...string) bool {
	if !t.is(keys...) {
		return false
	}
	t.emit(strings.Join(keys, " "))
	t.at += len(keys)
	return true
}

// closeBracket reads and writes a closing parenthesis.
func (t *translator) closeBracket() {
	t.emit(")")
	t.expect(")")
}

// enclose puts parentheses around the pieces from start on.
func (t *translator) enclose(start int) {
	t.emit(")")
	t.pieces[start].opens++
}

// leaf writes a placeholder for a finished node.
func (t *translator) leaf(node Expr) {
	t.leaves.push(node)
	t.emit("v")
}

// slots is a comma-separated list of expressions in the MySQL text, with the
// place in the syntax tree that each is bound for.
type slots struct {
	fills []func(Expr)
	node  Expr   // what a stand-in call is restored to
	after func() // if set, runs once the slots are filled
}

// slot starts the next entry of s. The caller writes one expression.
func (t *translator) slot(s *slots, fill func(Expr)) {
	if len(s.fills) > 0 {
		t.emit(",")
	}
	s.fills = append(s.fills, fill)
}

// argument translates an expression as the next entry of s.
func (t *translator) argument(s *slots, fill func(Expr)) {
	t.slot(s, fill)
	t.expression()
}

func into(place *Expr) func(Expr)  { return func(e Expr) { *place = e } }
func onto(list *[]Expr) func(Expr) { return func(e Expr) { *list = append(*list, e) } }

// standIn writes a construct that MySQL lacks as a call, whose arguments are
// the expressions in it. The call is restored to node.
func (t *translator) standIn(node Expr, arguments func(*slots)) {
	s := &slots{node: node}
	t.standIns.push(s)
	t.emit("f(")
	arguments(s)
	t.emit(")")
}

// selectList writes SELECT and a list of slots, which may stay empty.
func (t *translator) selectList(s *slots, entries func()) {
	t.emit("select")
	entries()
	if len(s.fills) == 0 {
		t.emit("null")
	}
}

func (t *translator) restoreSlots(s *slots, parsed sqlparser.SelectExprs) {
	for i, fill := range s.fills {
		fill(t.restore(parsed[i].(*sqlparser.AliasedExpr).Expr))
	}
	if s.after != nil {
		s.after()
	}
}

// parseQuery takes the query at the cursor through all the steps. It returns
// nil after a failure.
func (t *translator) parseQuery() *Query {
	t.translation = translation{}
	t.query()
	t.emit("") // the end of the text is the fault of the token after the query
	if !t.atEnd() && !t.is(")") {
		t.expected("")
	}
	if t.err != nil {
		return nil
	}
	var mysql strings.Builder
	starts := make([]int, len(t.pieces))
	for i, p := range t.pieces {
		starts[i] = mysql.Len()
		mysql.WriteString(strings.Repeat("(", p.opens))
		mysql.WriteString(p.text)
		mysql.WriteByte(' ')
	}
	parsed, err := sqlparser.ParseStrictDDL(mysql.String())
	if err != nil {
		t.blame(err, starts)
		return nil
	}
	query := t.restoreQuery(parsed.(sqlparser.SelectStatement))
	t.mergeWindows()
	return query
}

// blame reports an error of sqlparser's at the user's token. starts holds each
// piece's offset in the MySQL text.
func (t *translator) blame(err error, starts []int) {
	// Only the message has the position. It counts from 1 and lies one past
	// the token that did not fit.
	problem, place, _ := strings.Cut(err.Error(), " at position ")
	position, _ := strconv.Atoi(place[:skipDigits(place, 0)])
	following, _ := slices.BinarySearch(starts, position-1)
	t.at = t.pieces[max(following-1, 0)].token
	switch {
	case strings.Contains(problem, "nesting"):
		t.tooDeep(t.peek().pos)
	case comparison(t.peek().key) != "":
		t.syntaxError(t.peek(), "comparisons do not chain; join them with AND")
	default:
		t.expected("")
	}
}
