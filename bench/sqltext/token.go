// Package sqltext cuts SQL text into tokens and finds the few landmarks that the
// benchmark needs. It parses nothing, so it shares no mistake with either engine.
package sqltext

import "strings"

// Token is a word, a number, a quoted text or an operator.
type Token struct {
	Text  string
	Start int // byte offset in the text
	Depth int // parentheses around the token; a parenthesis itself counts as outside
}

// End is the offset just past the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// Is reports whether the token is one of the words, in any letter case.
func (t Token) Is(words ...string) bool {
	for _, word := range words {
		if strings.EqualFold(t.Text, word) {
			return true
		}
	}
	return false
}

// Tokens returns the tokens of sql without its comments.
func Tokens(sql string) []Token {
	var tokens []Token
	depth := 0
	for at := 0; at < len(sql); {
		size, isToken := scan(sql[at:])
		if isToken {
			text := sql[at : at+size]
			if text == ")" {
				depth--
			}
			tokens = append(tokens, Token{Text: text, Start: at, Depth: depth})
			if text == "(" {
				depth++
			}
		}
		at += size
	}
	return tokens
}

// scan measures the token, comment or blank that starts s.
func scan(s string) (size int, isToken bool) {
	switch c := s[0]; {
	case c <= ' ':
		return 1, false
	case strings.HasPrefix(s, "--"):
		return through(s, 2, "\n"), false
	case strings.HasPrefix(s, "/*"):
		return through(s, 2, "*/"), false
	case c == '\'' || c == '"':
		for size < len(s) && s[size] == c {
			size = through(s, size+1, s[:1])
		}
		return size, true
	case isWordByte(c):
		isNumber := '0' <= c && c <= '9'
		for size < len(s) && (isWordByte(s[size]) || isNumber && s[size] == '.') {
			size++
		}
		return size, true
	}
	for _, operator := range [...]string{"<=", ">=", "<>", "!=", "||", "::", "//"} {
		if strings.HasPrefix(s, operator) {
			return 2, true
		}
	}
	return 1, true
}

// through returns the offset past the first closer at or after from, or the end of s.
func through(s string, from int, closer string) int {
	if i := strings.Index(s[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(s)
}

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// Statements splits a script at its semicolons, without the comments around each statement.
func Statements(script string) []string {
	var statements []string
	for _, tokens := range split(Tokens(script), ";") {
		statements = append(statements, span(script, tokens))
	}
	return statements
}

// split returns the non-empty runs between the separators that are outside parentheses.
func split(tokens []Token, separator string) [][]Token {
	var runs [][]Token
	start := 0
	for i := 0; i <= len(tokens); i++ {
		if i == len(tokens) || tokens[i].Depth == 0 && tokens[i].Text == separator {
			if i > start {
				runs = append(runs, tokens[start:i])
			}
			start = i + 1
		}
	}
	return runs
}

func span(sql string, tokens []Token) string {
	return sql[tokens[0].Start:tokens[len(tokens)-1].End()]
}

// Quote writes text as a SQL string literal.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
