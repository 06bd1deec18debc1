package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"rfq/sql"
)

// longestSuggestion keeps the quadratic edit distance away from very long names.
const longestSuggestion = 200

// nearest returns the known name that is most like name, if any is alike enough.
func nearest(name string, known []string) (best string, ok bool) {
	if len(name) > longestSuggestion {
		return "", false
	}
	name = strings.ToLower(name)
	limit := max(len(name)/3, 1) + 2
	for _, candidate := range known {
		if len(candidate) > longestSuggestion {
			continue
		}
		lower := strings.ToLower(candidate)
		distance := levenshtein.ComputeDistance(name, lower)
		if len(name) > 2 && strings.Contains(lower, name) {
			distance = min(distance, 2)
		}
		if distance < limit && distance < len(name) {
			best, limit, ok = candidate, distance, true
		}
	}
	return best, ok
}

// suggest returns the end of a message about an unknown name: the nearest of
// the known ones, or else the first few of them after the words intro.
func suggest(name string, known []string, intro string) string {
	const listed = 8
	best, ok := nearest(name, known)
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
	hint := suggest(name, append(columnNames(inScope), aliases...), "the columns are")
	if _, near := nearest(name, columnNames(inScope)); !near && ref.Parts[0].Quoted {
		hint += "; text goes in single quotes"
	}
	return sql.Errorf(ref.Pos, "unknown column %q%s", name, hint)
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
