package parquet

import (
	"math"

	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// maxNestedBytes limits the JSON text of one column of one block.
const maxNestedBytes = 1 << 29

// nestedReader reads a struct, list or map as JSON text.
type nestedReader struct {
	root    *nestedField
	as      vec.Type
	row     int64 // that the leaves are at
	text    []byte
	spelled []byte
	ends    []int
	out     vec.Vector
}

// nestedField is a field with the readers of the leaves under it, whose first tells its levels.
type nestedField struct {
	*meta.Node
	children []*nestedField
	leaves   []*entryReader
}

func newNestedReader(in *input, group rowGroup, node *meta.Node, as vec.Type) (*nestedReader, error) {
	root, err := newNestedField(in, group, node)
	return &nestedReader{root: root, as: as}, err
}

func newNestedField(in *input, group rowGroup, node *meta.Node) (*nestedField, error) {
	f := &nestedField{Node: node}
	if node.Shape == meta.Leaf {
		chunk, err := group.chunk(node)
		f.leaves = []*entryReader{{}}
		f.leaves[0].reset(in, chunk, node.Type)
		return f, err
	}
	for _, node := range node.Children {
		child, err := newNestedField(in, group, node)
		if err != nil {
			return nil, err
		}
		f.children, f.leaves = append(f.children, child), append(f.leaves, child.leaves...)
	}
	return f, nil
}

// defined reports whether the current entries reach a level. If not, it moves past them.
func (f *nestedField) defined(level uint32) bool {
	if _, definition := f.leaves[0].levels(); definition >= level {
		return true
	}
	for _, leaf := range f.leaves {
		leaf.take()
	}
	return false
}

func (r *nestedReader) release() {
	for _, leaf := range r.root.leaves {
		leaf.release()
	}
}

func (r *nestedReader) read(base int64, sel []uint32) (*vec.Vector, error) {
	root := r.root
	r.out.Reset(r.as, len(sel))
	r.text, r.ends = r.text[:0], r.ends[:0]
	for i, s := range sel {
		row := base + int64(s)
		for _, leaf := range root.leaves {
			for skipped := r.row; skipped < row && leaf.err == nil; skipped++ {
				leaf.skipRow()
			}
		}
		if root.defined(root.Definition - uint32(vec.Bit(root.Repeated))) {
			r.field(root)
		} else {
			r.out.EnsureNulls()[i] = true
		}
		r.row, r.ends = row+1, append(r.ends, len(r.text))
		if err := r.checkRowEnd(); err != nil {
			return nil, err
		}
	}
	start := 0
	for i, end := range r.ends {
		r.out.Str[i], start = vec.AsString(r.text[start:end]), end
	}
	return &r.out, nil
}

func (r *nestedReader) checkRowEnd() error {
	if len(r.text) > maxNestedBytes {
		return meta.PastLimit("bytes of nested values in a batch of rows", int64(len(r.text)), maxNestedBytes)
	}
	for _, leaf := range r.root.leaves {
		if repetition, _ := leaf.levels(); leaf.err != nil {
			return leaf.err
		} else if repetition != 0 {
			return meta.Damaged("the fields of a nested column disagree about a row")
		}
	}
	return nil
}

// field writes a field whose parent is defined.
func (r *nestedReader) field(f *nestedField) {
	switch {
	case f.Repeated:
		r.repeat(f, "[]", func() { r.value(f) })
	case f.defined(f.Definition):
		r.value(f)
	default:
		r.text = append(r.text, "null"...)
	}
}

// repeat writes the items of a repeated field between brackets.
func (r *nestedReader) repeat(f *nestedField, brackets string, item func()) {
	r.text = append(r.text, brackets[0])
	for more := f.defined(f.Definition); more; {
		item()
		repetition, _ := f.leaves[0].levels()
		if more = repetition >= f.Repetition && len(r.text) <= maxNestedBytes; more {
			r.text = append(r.text, ',')
		}
	}
	r.text = append(r.text, brackets[1])
}

// value writes one occurrence of a defined field.
func (r *nestedReader) value(f *nestedField) {
	switch f.Shape {
	case meta.Leaf:
		r.scalar(f.leaves[0])
	case meta.Struct:
		separator := byte('{')
		for _, child := range f.children {
			r.text = append(vec.AppendJSONString(append(r.text, separator), child.Name), ':')
			r.field(child)
			separator = ','
		}
		r.text = append(r.text, '}')
	case meta.List, meta.Map:
		switch entry := f.children[0]; {
		case f.Shape == meta.Map && len(entry.children) == 2:
			r.repeat(entry, "{}", func() { r.member(entry.children[0], entry.children[1]) })
		case wrapsElement(entry.Node):
			r.repeat(entry, "[]", func() { r.field(entry.children[0]) })
		default:
			r.field(entry)
		}
	}
}

// wrapsElement tells the standard form of a list from the older ones, whose repeated field is the element itself.
func wrapsElement(entry *meta.Node) bool {
	return len(entry.Children) == 1 && !entry.Children[0].Repeated && entry.Name != "array" && entry.Name != entry.Parent.Name+"_tuple"
}

func (r *nestedReader) member(key, value *nestedField) {
	start := len(r.text)
	if r.field(key); r.text[start] != '"' {
		r.spelled = append(r.spelled[:0], r.text[start:]...)
		r.text = vec.AppendJSONString(r.text[:start], vec.AsString(r.spelled))
	}
	r.text = append(r.text, ':')
	r.field(value)
}

func (r *nestedReader) scalar(leaf *entryReader) {
	row := leaf.take()
	if row < 0 || leaf.as.Kind == vec.Null {
		r.text = append(r.text, "null"...)
		return
	}
	values := leaf.values
	if values.Form == vec.Coded {
		values, row = values.Dict.Values, int(values.Codes[row])
	}
	bare := leaf.as.IsNumber() || leaf.as.Kind == vec.Boolean
	if bare && (!leaf.as.IsFloat() || math.Abs(values.F64[row]) <= math.MaxFloat64) {
		r.text = vec.AppendText(r.text, values, row)
		return
	}
	r.spelled = vec.AppendText(r.spelled[:0], values, row)
	r.text = vec.AppendJSONString(r.text, vec.AsString(r.spelled))
}
