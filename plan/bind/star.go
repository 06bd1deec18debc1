package bind

import (
	"slices"
	"strconv"
	"strings"

	"rfq/sql"
)

// listItems names the select list's items and expands its stars, binding nothing yet.
func (s *scope) listItems(sel *sql.Select) error {
	k := s.block
	for _, entry := range sel.Items {
		if star, ok := entry.Expr.(*sql.Star); ok {
			items, err := s.star(star)
			if err != nil {
				return err
			}
			k.items = append(k.items, items...)
		} else {
			k.items = append(k.items, s.namedItem(entry))
		}
	}
	if len(k.items) == 0 {
		return sql.Errorf(sel.Pos, "EXCLUDE leaves no column to select")
	}
	for i, it := range k.items {
		it.position = i
	}
	k.defined = len(k.items)
	return nil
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
	if found := matching(s.columns, ref.Parts); found != nil {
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
	excluded := map[*column]bool{}
	for _, ref := range star.Exclude {
		found := slices.DeleteFunc(slices.Clone(all), func(c *column) bool {
			table := dotted(ref.Parts[:max(len(ref.Parts)-1, 1)])
			return !strings.EqualFold(c.name[len(prefix):], ref.Parts[len(ref.Parts)-1].Name) || len(ref.Parts) > 1 && !strings.EqualFold(c.table, table)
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
	for _, entry := range star.Replace {
		at := slices.IndexFunc(items, func(it *item) bool { return strings.EqualFold(it.name, entry.Alias.Name) })
		if at < 0 {
			return nil, sql.Errorf(entry.Alias.Pos, "REPLACE names the unknown column %q%s", entry.Alias.Name, suggest(entry.Alias.Name, columnNames(all), ""))
		}
		items[at] = s.namedItem(entry)
	}
	return items, nil
}

// starColumns returns the columns of *, table.* or struct.*, and what a field's name starts with.
func (s *scope) starColumns(star *sql.Star) (columns []*column, prefix string, err error) {
	for _, c := range s.columns {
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
	if found := matching(s.columns, star.Table); len(found) == 1 {
		prefix = found[0].name + "."
		columns = slices.DeleteFunc(fieldsOf(found[0], s.columns), func(c *column) bool { return strings.Contains(c.name[len(prefix):], ".") })
	}
	if len(columns) == 0 {
		return nil, "", unknownQualifier(star.Pos, dotted(star.Table), s.columns)
	}
	return columns, prefix, nil
}

// fieldsOf returns the fields, at any depth, of a struct column.
func fieldsOf(parent *column, columns []*column) (fields []*column) {
	for _, c := range columns {
		if c.hidden && c.table == parent.table && strings.HasPrefix(c.name, parent.name+".") {
			fields = append(fields, c)
		}
	}
	return fields
}

// carryFields adds the fields of selected struct columns as hidden items, so that the
// query around this one can use them.
func (s *scope) carryFields() {
	hidden := slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool { return !c.hidden })
	if len(hidden) == 0 || s.block.grouped {
		return
	}
	for _, it := range s.block.items {
		parent := it.source
		if ref, ok := it.syntax.(*sql.Column); ok && parent == nil {
			parent, _ = find(s.columns, ref) // nil for an alias or an outer column
		}
		if parent == nil {
			continue
		}
		for _, field := range fieldsOf(parent, hidden) {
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
