package sql

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestSuggestion keeps the quadratic edit distance away from very long names.
const longestSuggestion = 200

// Nearest returns the known name that is most like name, if any is alike enough.
func Nearest(name string, known []string) (best string, ok bool) {
	if len(name) > longestSuggestion {
		return "", false
	}
	name = strings.ToLower(name)
	letters := func(word string) string { return string(slices.Sorted(slices.Values([]byte(word)))) }
	most := max(len(name)/3, 1)
	least := most + 1
	for _, candidate := range known {
		if len(candidate) > longestSuggestion {
			continue
		}
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(name, lower)
		switch {
		case distance == 2 && letters(name) == letters(lower):
			distance = 1
		case len(name) > 2 && strings.Contains(lower, name):
			distance = min(distance, most, 2)
		}
		if distance < least && distance < len(name) {
			best, least, ok = candidate, distance, true
		}
	}
	return best, ok
}

func quotesAdvice(keyword *token) string {
	return `to use the keyword as a name, write "` + keyword.value + `" in double quotes`
}

// behind returns the token n before the next, or the first.
func (c *cursor) behind(n int) *token { return c.token(max(c.at-n, 0)) }

// keywordMeantAsName returns the token that, where a name is missing, was probably meant as one.
func (c *cursor) keywordMeantAsName() *token {
	tok, previous := c.peek(), c.behind(1)
	endsOperand := c.isAny(",", ")", "from", "as") || c.atEnd() || comparison(tok.key) != ""
	switch {
	case endsOperand && listed(" case not all distinct ", previous.key) && c.behind(2).key != "is":
		return previous
	case isReserved(tok.key):
		return tok
	}
	return nil
}

// misspelling returns advice if the next word, or the one before it, is nearly a clause's keyword.
// A misspelt keyword often passes for an alias, so that only the next word fails.
func (c *cursor) misspelling() string {
	keywords := strings.Fields("SELECT FROM WHERE GROUP ORDER HAVING QUALIFY LIMIT OFFSET UNION JOIN LEFT RIGHT INNER USING BETWEEN DISTINCT DESCRIBE EXPLAIN")
	for _, tok := range []*token{c.peek(), c.behind(1), c.behind(2)} {
		if len(tok.key) < 4 || isReserved(tok.key) {
			continue
		}
		if keyword, ok := Nearest(tok.key, keywords); ok && !strings.EqualFold(keyword, tok.key) {
			return "is " + tok.value + " meant to be " + keyword + "?"
		}
	}
	return ""
}

// guessAdvice says what may be wrong where nothing in particular was expected, or returns "".
func (c *cursor) guessAdvice() string {
	switch {
	case c.isAny("from", "where", "having", "qualify", "limit", "join"), c.is("group", "by"), c.is("order", "by"):
		return "the order of clauses is SELECT, FROM, JOIN, WHERE, GROUP BY, HAVING, QUALIFY, ORDER BY, LIMIT"
	case c.isAny("select", "with"):
		return "a semicolon goes between statements, and parentheses around a subquery"
	case c.is("outer", "join"):
		return "write LEFT, RIGHT or FULL before it"
	case c.peek().isName() && c.behind(1).isName():
		return "a comma may be missing, or double quotes around a name with spaces"
	}
	return ""
}
