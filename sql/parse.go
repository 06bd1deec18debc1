// Package sql turns SQL text into a syntax tree with positions.
//
// The grammar is xwb1989/sqlparser's, which knows only an old MySQL and
// silently misreads standard SQL: "a" as a string, || as OR, ANTI JOIN as an
// inner join. So it never sees the user's text. A query takes four steps:
//
//  1. The lexer splits the text by the standard's rules.
//  2. The translator respells each token in MySQL. Names and literals become a
//     placeholder, an operator becomes one of the same rank, and a construct
//     that MySQL lacks becomes a stand-in call around its expressions. What the
//     new spelling loses, positions included, is queued as a note.
//  3. sqlparser parses that text. It decides how operators, CASE branches,
//     joins, clauses and subqueries nest, and refuses those that do not.
//  4. Its tree is restored to this package's. The walk goes in text order, so
//     each node's note is the next in its queue.
//
// The translator consumes every token or fails at it. Each file holds both
// directions of its constructs.
package sql

import "unicode/utf8"

// The limits on a text given to Parse.
const (
	// MaxLength is the most bytes in a text.
	MaxLength = 2 << 20
	// MaxNesting is the deepest that brackets and CASE may nest. sqlparser
	// stops at 200 parentheses, and the translation may double them.
	MaxNesting = 96
	// MaxChain is the most operators in one expression, tables in one FROM
	// clause, or queries in one set operation or WITH clause. Lists may be of any length.
	MaxChain = 5000
	// MaxGroupingSets is the most sets that one GROUP BY may stand for.
	MaxGroupingSets = 4096
)

// Parse returns the statements of text, which semicolons separate. A text of
// only blanks and comments has none. The error is always an *Error.
func Parse(text string) ([]Statement, error) {
	if len(text) > MaxLength {
		return nil, Errorf(0, "the SQL text has %d bytes and the limit is %d; put long lists of values in a file and join it", len(text), MaxLength)
	}
	for pos, r := range text {
		if _, size := utf8.DecodeRuneInString(text[pos:]); r == utf8.RuneError && size == 1 {
			return nil, Errorf(pos, "the SQL text is not valid UTF-8")
		}
	}
	t := &translator{cursor: cursor{text: text, tokens: lex(text)}}
	t.pairBrackets()
	var statements []Statement
	for t.peek().kind != endToken {
		if t.accept(";") {
			continue
		}
		statements = append(statements, t.statement())
		t.expectEnd()
	}
	if t.err != nil {
		return nil, t.err
	}
	return statements, nil
}

// IsComplete reports whether text ends with a semicolon outside any quotes and
// comments, so that a shell can stop reading lines. It may still be invalid.
func IsComplete(text string) bool {
	tokens := lex(text)
	return len(tokens) > 1 && tokens[len(tokens)-2].key == ";"
}
