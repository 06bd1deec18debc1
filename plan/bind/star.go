package bind

import (
	"slices"
	"strconv"
	"strings"

	"rfq/sql"
)

// listItems names the select list's items and expands its stars, binding nothing yet.
func (s *scope) listItems(sel *sql.Select) (items []*item, err error) {
	for _, entry := range sel.Items {
		star, ok := entry.Expr.(*sql.Star)
		if !ok {
			items = append(items, s.namedItem(entry))
			continue
		}
		expanded, err := s.star(star)
		if err == nil {
			err = s.reachParts(s.parts+len(expanded), star.Pos)
		}
		if err != nil {
			return nil, err
		}
		items = append(items, expanded...)
	}
	if len(items) == 0 {
		return nil, sql.Errorf(sel.Pos, "EXCLUDE leaves no column to select")
	}
	return items, nil
}

func (s *scope) namedItem(entry sql.SelectItem) *item {
	it := &item{name: entry.Alias.Name, aliased: entry.Alias.Name != "", syntax: entry.Expr}
	if it.aliased {
		return it
	}
	ref, ok := entry.Expr.(*sql.Column)
	if !ok {
		it.name = defaultName(entry)
		return it
	}
	it.name = ref.Parts[len(ref.Parts)-1].Name
	if found := s.columns.matching(ref.Parts); found != nil {
		// The table's letter case, and of a struct's field the last part.
		if own := found[0].name; len(own) >= len(it.name) && strings.EqualFold(own[len(own)-len(it.name):], it.name) {
			it.name = own[len(own)-len(it.name):]
		}
	}
	return it
}

func (s *scope) star(star *sql.Star) ([]*item, error) {
	all, prefix, err := s.starColumns(star)
	if err != nil {
		return nil, err
	}
	excluded, offered := map[*column]bool{}, indexed(all)
	for _, ref := range star.Exclude {
		table, name := ref.Parts[:len(ref.Parts)-1], ref.Parts[len(ref.Parts)-1].Name
		found := slices.DeleteFunc(slices.Clone(offered.named(prefix+name)), func(c *column) bool {
			return len(table) > 0 && !strings.EqualFold(c.table, dotted(table))
		})
		if len(found) == 0 {
			name := dotted(ref.Parts)
			return nil, sql.Errorf(ref.Pos, "EXCLUDE names the unknown column %q%s", name, suggest(name, columnNames(all), ""))
		}
		for _, c := range found {
			// Without one side of a USING column, the other stands for itself.
			excluded[c], excluded[c.mergedInto] = true, true
		}
	}
	var items []*item
	for _, c := range all {
		if !excluded[c] && (c.mergedInto == nil || star.Table != nil || excluded[c.mergedInto]) {
			items = append(items, &item{name: c.name[len(prefix):], source: c, syntax: reference(star.Pos, c.name)})
		}
	}
	listed := newBlock(items)
	// kept returns the item that a REPLACE or a RENAME names.
	kept := func(clauseName string, name sql.Ident) (*item, error) {
		found := listed.names.named(name.Name)
		if found == nil {
			others := slices.DeleteFunc(slices.Clone(all), func(c *column) bool { return excluded[c] })
			return nil, sql.Errorf(name.Pos, "%s names the unknown column %q%s", clauseName, name.Name, suggest(name.Name, columnNames(others), ""))
		}
		return found[0], nil
	}
	for _, entry := range star.Replace {
		it, err := kept("REPLACE", entry.Alias)
		if err != nil {
			return nil, err
		}
		*it = *s.namedItem(entry)
	}
	renamed, err := each(star.Rename, func(r sql.Renaming) (*item, error) { return kept("RENAME", r.From) })
	for i, it := range renamed {
		it.name, it.aliased = star.Rename[i].To.Name, true
	}
	return items, err
}

// starColumns returns the columns of *, table.* or struct.*, and what a field's name starts with.
func (s *scope) starColumns(star *sql.Star) (columns []*column, prefix string, err error) {
	for _, c := range s.columns.list {
		if !c.hidden && (star.Table == nil || strings.EqualFold(c.table, dotted(star.Table))) {
			columns = append(columns, c)
		}
	}
	switch {
	case columns != nil:
		return columns, "", nil
	case star.Table == nil:
		return nil, "", sql.Errorf(star.Pos, "* needs a FROM clause")
	}
	if found := s.columns.matching(star.Table); len(found) == 1 {
		prefix = found[0].name + "."
		columns = slices.DeleteFunc(structFields(s.columns.list).of(found[0]), func(c *column) bool { return strings.Contains(c.name[len(prefix):], ".") })
	}
	if len(columns) == 0 {
		return nil, "", unknownQualifier(star.Pos, dotted(star.Table), s.columns.list)
	}
	return columns, prefix, nil
}

// fieldIndex has the fields, at any depth, of each struct column.
type fieldIndex map[structName][]*column

type structName struct{ table, name string }

func structFields(columns []*column) fieldIndex {
	index := fieldIndex{}
	for _, c := range columns {
		for end := 0; c.hidden && end < len(c.name); end++ {
			if parent := (structName{c.table, c.name[:end]}); c.name[end] == '.' {
				index[parent] = append(index[parent], c)
			}
		}
	}
	return index
}

func (index fieldIndex) of(parent *column) []*column {
	return index[structName{parent.table, parent.name}]
}

// carryFields adds the fields of selected struct columns as hidden items, so that the
// query around this one can use them.
func (s *scope) carryFields() {
	fields := structFields(s.columns.list)
	if len(fields) == 0 || s.block.grouped {
		return
	}
	for _, it := range s.block.items {
		parent := it.source
		if ref, ok := it.syntax.(*sql.Column); ok && parent == nil {
			parent, _ = s.columns.find(ref) // nil for an alias or an outer column
		}
		if parent == nil {
			continue
		}
		for _, field := range fields.of(parent) {
			s.block.items = append(s.block.items, &item{name: it.name + field.name[len(parent.name):], value: s.value(field), hidden: true})
		}
	}
}

// makeNamesUnique suffixes repeated names: id, id_1, id_2.
func makeNamesUnique(columns []*column) {
	repeats := make(map[string]int, len(columns))
	for _, c := range columns {
		base := strings.ToLower(c.name)
		for name := c.name; repeats[strings.ToLower(c.name)] > 0; repeats[base]++ {
			c.name = name + "_" + strconv.Itoa(repeats[base])
		}
		repeats[strings.ToLower(c.name)] = 1
	}
}
