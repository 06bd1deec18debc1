package sqltext

import (
	"slices"
	"strconv"
)

// Ordering is a query taken apart at its outermost ORDER BY and LIMIT.
type Ordering struct {
	Unlimited string   // the query without LIMIT and OFFSET
	Keys      []string // the sort expressions, without direction
	Limit     int      // -1 for none
	Offset    int
	ListEnd   int // where the select list ends in Unlimited; 0 if the query has no single such list
}

// ParseOrdering takes apart a query whose LIMIT and OFFSET, if any, are plain numbers.
func ParseOrdering(query string) Ordering {
	tokens := Tokens(query)
	ordering := Ordering{Limit: -1}
	for len(tokens) > 2 && tokens[len(tokens)-2].Is("limit", "offset") {
		count, err := strconv.Atoi(tokens[len(tokens)-1].Text)
		if err != nil {
			break
		}
		if tokens[len(tokens)-2].Is("limit") {
			ordering.Limit = count
		} else {
			ordering.Offset = count
		}
		tokens = tokens[:len(tokens)-2]
	}
	ordering.Unlimited = query[:tokens[len(tokens)-1].End()]
	if order := outermost(tokens, "order"); order >= 0 {
		for _, key := range split(tokens[order+2:], ",") {
			if direction := outermost(key, "asc", "desc", "nulls"); direction > 0 {
				key = key[:direction]
			}
			ordering.Keys = append(ordering.Keys, span(query, key))
		}
	}
	list := outermost(tokens, "select")
	if list >= 0 && outermost(tokens, "union", "intersect", "except") < 0 {
		ordering.ListEnd = listEnd(tokens[list:])
	}
	return ordering
}

func listEnd(tokens []Token) int {
	for i, token := range tokens[1:] {
		if token.Depth == 0 && (token.Is("order") || token.Is("from") && !tokens[i].Is("distinct")) {
			return tokens[i].End()
		}
	}
	return 0
}

// outermost returns the index of the first of the words outside all parentheses, or -1.
func outermost(tokens []Token, words ...string) int {
	return slices.IndexFunc(tokens, func(t Token) bool { return t.Depth == 0 && t.Is(words...) })
}
