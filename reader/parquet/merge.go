package parquet

import (
	"fmt"
	"strings"

	"rfq/reader"
	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// field is a column that a schema offers.
type field struct {
	name   string
	node   *meta.Node
	hidden bool
}

// fieldsOf returns a schema's columns, and after them the fields of its structs.
func fieldsOf(schema *meta.Schema) []field {
	var fields []field
	taken := map[string]bool{}
	for _, node := range schema.Root.Children {
		fields = append(fields, field{name: node.Name, node: node})
		taken[strings.ToLower(node.Name)] = true
	}
	for i := 0; i < len(fields); i++ {
		if parent := fields[i]; parent.node.Shape == meta.Struct && !parent.node.Repeated {
			for _, node := range parent.node.Children {
				if name := parent.name + "." + node.Name; !taken[strings.ToLower(name)] {
					fields = append(fields, field{name, node, true})
				}
			}
		}
	}
	return fields
}

func typeOf(node *meta.Node) vec.Type {
	if node.Flat() {
		return node.Type
	}
	return vec.Varchar.Type()
}

// merger matches the columns of schemas by name.
type merger struct {
	columns []reader.Column
	known   map[columnKey]int
	// exact has the names, in lower case, that some schema spells in two ways.
	// All others match in any letter case.
	exact map[string]bool
}

type columnKey struct {
	name    string
	earlier int // columns of that name in the same file
}

// mergeSchemas returns the columns of all the files, and gives each file its fields.
func mergeSchemas(files []*file) []reader.Column {
	m := merger{known: map[columnKey]int{}, exact: map[string]bool{}}
	offered := map[*meta.Schema][]field{}
	var firsts []*file // of their schemas
	for _, f := range files {
		if offered[f.Schema] == nil {
			offered[f.Schema], firsts = fieldsOf(f.Schema), append(firsts, f)
			m.noteSpellings(offered[f.Schema])
		}
	}
	placed := map[*meta.Node]int{}
	for _, hidden := range []bool{false, true} {
		for _, f := range firsts {
			m.add(f.Path, offered[f.Schema], hidden, placed)
		}
	}
	nodes := map[*meta.Schema][]*meta.Node{}
	for schema, fields := range offered {
		nodes[schema] = make([]*meta.Node, len(m.columns))
		for _, f := range fields {
			nodes[schema][placed[f.node]] = f.node
		}
	}
	for _, f := range files {
		f.fields = nodes[f.Schema]
	}
	return m.columns
}

func (m *merger) noteSpellings(fields []field) {
	spelled := map[string]string{}
	for _, f := range fields {
		lower := strings.ToLower(f.name)
		if other, seen := spelled[lower]; seen && other != f.name {
			m.exact[lower] = true
		}
		spelled[lower] = f.name
	}
}

// add finds or makes a column for each of a file's hidden fields, or for each of its others.
func (m *merger) add(path string, fields []field, hidden bool, placed map[*meta.Node]int) {
	seen := map[string]int{}
	for _, f := range fields {
		if f.hidden != hidden {
			continue
		}
		name := strings.ToLower(f.name)
		if m.exact[name] {
			name = f.name
		}
		key := columnKey{name, seen[name]}
		seen[name]++
		col, known := m.known[key]
		if !known {
			col, m.known[key] = len(m.columns), len(m.columns)
			m.columns = append(m.columns, reader.Column{Name: f.name, Hidden: hidden})
		}
		if key.earlier > 0 {
			m.columns[col].RepeatedIn, m.columns[m.known[columnKey{name, 0}]].RepeatedIn = path, path
		}
		widenColumn(&m.columns[col], typeOf(f.node), path)
		placed[f.node] = col
	}
}

func widenColumn(col *reader.Column, t vec.Type, path string) {
	wider := commonType(col.Type, t)
	if col.TextBecause == "" && wider.Kind == vec.Varchar && col.Type != t && col.Type.Kind != vec.Null && t.Kind != vec.Null {
		col.TextBecause = fmt.Sprintf("%s has it as %v, and an earlier file as %v", path, t, col.Type)
	}
	col.Type = wider
}
