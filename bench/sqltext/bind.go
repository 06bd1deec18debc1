package sqltext

import (
	"slices"
	"strings"
)

// BindTables makes the query inside statement read the named tables from files, given
// by lower-case name. It adds common table expressions that are not materialized, which
// DuckDB plans exactly as if the file were named in place. Views would sniff each CSV twice.
func BindTables(statement string, files map[string]string) string {
	tokens := Tokens(statement)
	start := queryStart(tokens)
	if start < 0 {
		return statement
	}
	var bindings []string
	for _, name := range tablesUsed(tokens[start:], files) {
		bindings = append(bindings, `"`+name+`" as not materialized (from `+Quote(files[name])+")")
	}
	if len(bindings) == 0 {
		return statement
	}
	list := strings.Join(bindings, ", ")
	if !tokens[start].Is("with") {
		at := tokens[start].Start
		return statement[:at] + "with " + list + " " + statement[at:]
	}
	if start+1 < len(tokens) && tokens[start+1].Is("recursive") {
		start++
	}
	at := tokens[start].End()
	return statement[:at] + " " + list + "," + statement[at:]
}

// IsQuery reports whether statement is a query from its first token on.
func IsQuery(statement string) bool { return queryStart(Tokens(statement)) == 0 }

// queryStart finds the query in a statement such as EXPLAIN or COPY, or returns -1.
func queryStart(tokens []Token) int {
	for i, token := range tokens {
		opens := i == 0 || tokens[i-1].Is("(", "as", "explain", "analyze", "describe")
		parenthesized := token.Is("(") && (i == 0 || tokens[i-1].Is("describe"))
		if parenthesized || token.Is("select") || opens && token.Is("with", "from", "values") {
			return i
		}
	}
	return -1
}

// tablesUsed lists the names of files that the query mentions and does not define itself.
func tablesUsed(query []Token, files map[string]string) []string {
	var used, defined []string
	for i, token := range query {
		name := token.name()
		if files[name] == "" {
			continue
		}
		used = append(used, name)
		if token.Depth == query[0].Depth && i+2 < len(query) && query[i+1].Is("as") && query[i+2].Is("(", "materialized", "not") {
			defined = append(defined, name)
		}
	}
	slices.Sort(used)
	return slices.DeleteFunc(slices.Compact(used), func(name string) bool { return slices.Contains(defined, name) })
}
