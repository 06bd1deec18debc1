package meta

import (
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go/format"

	"rfq/vec"
)

// Schema is a file's tree of fields.
type Schema struct {
	Root   *Node
	Leaves []*Node
}

// Shape is what a Node stands for.
type Shape uint8

// The shapes.
const (
	Leaf Shape = iota
	Struct
	List // its one child is repeated
	Map  // its one child is repeated, and has a key and perhaps a value
)

// Node is a field of a schema.
type Node struct {
	Name     string
	Shape    Shape
	Repeated bool
	Parent   *Node
	Children []*Node
	// Definition and Repetition count the fields from the root to here that are
	// not required, and that are repeated.
	Definition, Repetition uint32

	// Of a leaf.
	Index    int
	Physical format.Type
	Width    int // of a value in bytes, or 0 if that varies
	Layout   Layout
	Type     vec.Type
	Scale    int // of a LongDecimal
}

// Path returns the names from the root to n, joined by dots.
func (n *Node) Path() string {
	if n.Parent == nil || n.Parent.Parent == nil {
		return n.Name
	}
	return n.Parent.Path() + "." + n.Name
}

// Flat reports whether n has exactly one value or NULL for each row.
func (n *Node) Flat() bool { return n.Shape == Leaf && n.Repetition == 0 }

// Schemas gives files that are written alike one Schema. It is safe for concurrent use.
type Schemas struct {
	BinaryAsText bool // whether byte arrays of no logical type are text

	mu    sync.Mutex
	known map[string]*Schema
}

func (s *Schemas) parse(encoded []byte) (*Schema, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if schema := s.known[string(encoded)]; schema != nil {
		return schema, nil
	}
	b := treeBuilder{binaryAsText: s.BinaryAsText}
	t := &thrift{data: encoded}
	wire, n := t.listHeader()
	if n > MaxFields {
		return nil, PastLimit("fields", int64(n), MaxFields)
	}
	for range n {
		t.wire = wire
		b.pending = append(b.pending, parseElement(t))
	}
	root, err := b.build(nil, 0)
	if err != nil {
		return nil, err
	}
	if t.failed || len(b.pending) > 0 || root.Shape == Leaf {
		return nil, Damaged("its schema is not a tree of columns")
	}
	if s.known == nil {
		s.known = map[string]*Schema{}
	}
	schema := &Schema{root, b.leaves}
	s.known[vec.AsString(encoded)] = schema
	return schema, nil
}

// element is a field as the footer lists it.
type element struct {
	name       string
	physical   format.Type
	length     int64
	repetition format.FieldRepetitionType
	children   int64
	annotation
}

func parseElement(t *thrift) element {
	e := element{physical: -1}
	for id := range t.fields() {
		switch id {
		case 1:
			e.physical = format.Type(t.int())
		case 2:
			e.length = t.int()
		case 3:
			e.repetition = format.FieldRepetitionType(t.int())
		case 4:
			e.name = string(t.binary())
		case 5:
			e.children = t.int()
		case 6:
			e.annotation = convertedType(t.int())
		case 7:
			e.scale = t.int()
		case 8:
			e.precision = t.int()
		case 10:
			e.parseLogical(t)
		}
	}
	return e
}

// treeBuilder turns the depth-first list of fields into a tree.
type treeBuilder struct {
	binaryAsText bool
	pending      []element
	leaves       []*Node
}

func (b *treeBuilder) build(parent *Node, depth int64) (*Node, error) {
	if depth > MaxNesting {
		return nil, PastLimit("levels of nested fields", depth, MaxNesting)
	}
	if len(b.pending) == 0 {
		return nil, Damaged("its schema lacks fields")
	}
	e := b.pending[0]
	b.pending = b.pending[1:]
	n := &Node{Name: strings.ToValidUTF8(e.name, "\uFFFD"), Parent: parent}
	if parent != nil {
		n.Repeated = e.repetition == format.Repeated
		n.Definition = parent.Definition + uint32(vec.Bit(e.repetition != format.Required))
		n.Repetition = parent.Repetition + uint32(vec.Bit(n.Repeated))
	}
	if e.children <= 0 {
		n.Index, b.leaves = len(b.leaves), append(b.leaves, n)
		return n, n.setType(e, b.binaryAsText)
	}
	for range e.children {
		child, err := b.build(n, depth+1)
		if err != nil {
			return nil, err
		}
		n.Children = append(n.Children, child)
	}
	n.Shape = groupShape(n, e.logical)
	return n, nil
}

func groupShape(n *Node, kind logical) Shape {
	switch entry := n.Children[0]; {
	case n.Parent == nil || len(n.Children) != 1 || !entry.Repeated:
		return Struct
	case kind == logicalList:
		return List
	case kind == logicalMap && (len(entry.Children) == 1 || len(entry.Children) == 2):
		return Map
	}
	return Struct
}
