package bind

import (
	"fmt"
	"slices"
	"strings"

	"rfq/sql"
)

// suggest returns the end of a message about an unknown name: the nearest of
// the known ones, or else the first few of them after the words intro.
func suggest(name string, known []string, intro string) string {
	const listed = 8
	best, ok := sql.Nearest(name, known)
	switch {
	case ok:
		return fmt.Sprintf("; did you mean %q?", best)
	case intro == "" || len(known) == 0:
		return ""
	case len(known) > listed:
		return fmt.Sprintf("; %s %s and %d more", intro, quotedList(known[:listed]), len(known)-listed)
	}
	return fmt.Sprintf("; %s %s", intro, quotedList(known))
}

func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, ", ")
}

// isOffered reports whether messages mention c: it is among *, or a struct's field.
func isOffered(c *column) bool { return !c.hidden || strings.Contains(c.name, ".") }

func columnNames(columns []*column) []string {
	var names []string
	for _, c := range columns {
		if c.mergedInto == nil && isOffered(c) {
			names = append(names, c.name)
		}
	}
	return names
}

func tableNames(columns []*column) []string {
	var names []string
	for _, c := range columns {
		if c.table != "" && !slices.Contains(names, c.table) {
			names = append(names, c.table)
		}
	}
	return names
}

func (s *scope) unknownColumn(ref *sql.Column) error {
	var inScope []*column
	var aliases []string
	for at := s; at != nil; at = at.parent {
		inScope = append(inScope, at.columns.list...)
		if at.block != nil {
			aliases = append(aliases, at.block.aliases()...)
		}
	}
	name, first := dotted(ref.Parts), ref.Parts[0].Name
	if len(ref.Parts) > 1 {
		var names []string
		for _, c := range inScope {
			if strings.EqualFold(c.table, first) && isOffered(c) {
				names = append(names, c.name)
			}
		}
		if own := dotted(ref.Parts[1:]); names != nil {
			return sql.Errorf(ref.Pos, "table %q has no column %q%s", first, own, suggest(own, names, "it has"))
		}
		if indexed(inScope).matching(ref.Parts[:1]) == nil {
			return unknownQualifier(ref.Pos, first, inScope)
		}
	}
	if containsFold(aliases, name) {
		return sql.Errorf(ref.Pos, "alias %q is used before the select list has defined it", name)
	}
	if containsFold(tableNames(inScope), name) {
		return sql.Errorf(ref.Pos, "%q is a table, and a whole row is not supported as a value; write %s.* or name a column", name, name)
	}
	known := columnNames(inScope)
	if _, near := sql.Nearest(name, aliases); near {
		known = append(known, aliases...)
	}
	hint := suggest(name, known, "the columns are")
	if _, near := sql.Nearest(name, known); !near && ref.Parts[0].Quoted {
		hint += "; text goes in single quotes"
	}
	return sql.Errorf(ref.Pos, "unknown column %q%s", name, hint)
}

func unknownFunction(call *sql.Call) error {
	var hint string
	switch call.Name {
	case "to_char", "date_format":
		hint = "; use strftime for dates, and printf for numbers"
	case "to_date", "str_to_date":
		hint = "; use strptime, or a cast"
	case "range", "generate_series", "read_csv", "read_parquet":
		hint = "; it is a table, and goes in FROM"
	case "list", "array_agg":
		hint = "; lists are not supported, but string_agg joins values as text"
	case "string_split", "str_split", "split", "string_to_array":
		hint = "; lists are not supported, but split_part gives one piece"
	case "unnest":
		hint = "; lists are not supported, but VALUES makes rows"
	default:
		hint = suggest(call.Name, functionNames(), "")
	}
	return sql.Errorf(call.Pos, "unknown function %q%s", call.Name, hint)
}

func unknownQualifier(pos int, table string, columns []*column) error {
	return sql.Errorf(pos, "no table is called %q here%s", table, suggest(table, tableNames(columns), "there are"))
}

func ambiguous(ref *sql.Column, found []*column) error {
	a, b := found[0], found[1]
	if a.table == "" || b.table == "" || strings.EqualFold(a.table, b.table) {
		return sql.Errorf(ref.Pos, "column %q is ambiguous; give each table an alias of its own and write alias.%s", dotted(ref.Parts), quoteName(a.name))
	}
	return sql.Errorf(ref.Pos, "column %q is ambiguous; write %s.%s or %s.%s", dotted(ref.Parts), quoteName(a.table), quoteName(a.name), quoteName(b.table), quoteName(b.name))
}

func containsFold(names []string, name string) bool { return indexFold(names, name) >= 0 }

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}
