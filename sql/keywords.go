package sql

import (
	"slices"
	"strings"
)

// Which words may be names follows DuckDB. Each list is a string with a space
// on both sides of every word, so that nothing is built at start-up.
const (
	// reservedWords are names only in double quotes, or after a dot or a
	// select item's AS.
	reservedWords = " all analyse analyze and any array as asc asymmetric both case cast check collate column" +
		" constraint create default deferrable desc describe distinct do else end except false fetch for" +
		" foreign from group having in initially intersect into lambda lateral leading limit not null offset" +
		" on only or order pivot pivot_longer pivot_wider placing primary qualify references returning select" +
		" show some summarize symmetric table then to trailing true union unique unpivot using variadic when" +
		" where window with "
	// functionWords are reserved too, except as the name of a function.
	functionWords = " anti asof at authorization binary by collation concurrently cross freeze full glob ilike" +
		" inner is isnull join left like natural notnull outer overlaps positional right semi similar" +
		" tablesample unpack verbose "
	// columnWords may name a column but not a function.
	columnWords = " between bigint bit boolean char character dec decimal float int integer numeric precision" +
		" real smallint time timestamp values varchar "
	// trailingWords could continue an expression, so as an alias they need AS.
	// The same goes for the units of an interval.
	trailingWords = " escape exclude filter ignore over precision rename replace respect varying within without "

	completedWords = "ALL ANALYZE AND ANTI ANY AS ASC BETWEEN BOTH BY CASE CAST COPY CREATE CROSS CUBE CURRENT" +
		" CURRENT_DATE CURRENT_TIMESTAMP DATE DESC DESCRIBE DISTINCT DROP ELSE END ESCAPE EXCEPT EXCLUDE EXISTS" +
		" EXPLAIN EXTRACT FALSE FETCH FILTER FIRST FOLLOWING FROM FULL GROUP GROUPING GROUPS HAVING IGNORE ILIKE" +
		" IN INNER INTERSECT INTERVAL IS JOIN LAST LATERAL LEADING LEFT LIKE LIMIT MATERIALIZED NAME NATURAL NOT" +
		" NULL NULLS OFFSET ON ONLY OR ORDER OUTER OVER PARTITION PRECEDING QUALIFY RANGE RECURSIVE RENAME REPLACE" +
		" RIGHT ROLLUP ROW ROWS SELECT SEMI SETS SIMILAR THEN TIMESTAMP TO TRAILING TRUE TRY_CAST UNBOUNDED UNION USING" +
		" VALUES VIEW WHEN WHERE WINDOW WITH WITHIN"
)

// Keywords returns the words worth completing in a shell, sorted, in upper case.
func Keywords() []string { return strings.Fields(completedWords) }

// NeedsQuotes reports whether name must be in double quotes to be read as a
// column's or table's name.
func NeedsQuotes(name string) bool {
	tokens := lex(name)
	return tokens[0].kind != wordToken || tokens[0].value != name || isReserved(tokens[0].key)
}

func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func isReserved(word string) bool { return listed(reservedWords, word) || listed(functionWords, word) }

// unsupportedFeature names the feature that a token stands for when it turns up
// where the grammar has no use for it, or returns "".
func unsupportedFeature(key, nextKey string) string {
	switch key {
	case "pivot", "unpivot", "pivot_wider", "pivot_longer", "summarize", "tablesample", "collate", "glob", "overlaps":
		return strings.ToUpper(key)
	case "describe":
		return "DESCRIBE inside a query"
	case "asof", "positional":
		return strings.ToUpper(key) + " JOIN"
	case "lambda", "->", "->>":
		return "a lambda or JSON arrow"
	case "into":
		return "SELECT INTO"
	case "[":
		return "a subscript (use substring or split_part) or a list type"
	case "?":
		return "a parameter without a name (write $name)"
	case "#":
		return "a column reference by #position"
	case "!":
		return "the operator !"
	}
	phrase := key + " " + nextKey
	switch {
	case phrase == "at time":
		return "AT TIME ZONE"
	case slices.Contains([]string{"using sample", "using key", "with ordinality", "with ties", "for update", "for share"}, phrase):
		return strings.ToUpper(phrase)
	}
	return ""
}
