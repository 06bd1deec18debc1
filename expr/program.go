package expr

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"rfq/vec"
)

// Program is expressions prepared for evaluation, with equal parts merged. It is safe for concurrent use.
type Program struct {
	layout []ColumnID
	nodes  []node // operands before their users
	roots  []int
}

type node struct {
	*Expr
	operands []int // nodes; an IN has only its first
	// input is the position of the only column that the node depends on, or one of the values below.
	input int
	// byEntry marks the largest parts that depend on one column, which its dictionary can stand in for.
	byEntry bool
}

const (
	noInput    = -1
	manyInputs = -2 // or a volatile function
)

// Compile prepares exprs for batches whose columns layout names.
func Compile(exprs []*Expr, layout []ColumnID) *Program {
	c := compiler{Program: &Program{layout: layout}}
	for _, e := range exprs {
		root := c.add(e)
		c.roots = append(c.roots, root)
		c.offerEntries(root)
	}
	return c.Program
}

type compiler struct {
	*Program
	byAddress map[*Expr]int
	byShape   map[shape]int
}

// shape identifies an expression by its operands' nodes.
type shape struct {
	op           Op
	typ          vec.Type
	column       ColumnID
	value        vec.Value
	negativeZero bool
	name         string
	operands     string
}

// add returns e's node.
func (c *compiler) add(e *Expr) int {
	id, known := c.byAddress[e]
	if !known {
		if c.byAddress == nil {
			c.byAddress, c.byShape = map[*Expr]int{}, map[shape]int{}
		}
		id = c.addNew(e)
		c.byAddress[e] = id
	}
	return id
}

func (c *compiler) addNew(e *Expr) int {
	args := e.Args
	if e.Op == OpIn {
		if !all(args[1:], isConstant) {
			return c.add(inAsOr(e))
		}
		args = args[:1]
	}
	n := node{Expr: e, input: noInput}
	var operands []byte
	for _, arg := range args {
		id := c.add(arg)
		n.operands, operands = append(n.operands, id), binary.AppendUvarint(operands, uint64(id))
		if input := c.nodes[id].input; n.input == noInput {
			n.input = input
		} else if input != noInput && input != n.input {
			n.input = manyInputs
		}
	}
	key := shape{e.Op, e.Type, e.Column, e.Value, math.Signbit(e.Value.F64), e.Name, string(operands)}
	volatile := e.Op == OpCall && e.function().volatile
	if id, known := c.byShape[key]; known && !volatile && (e.Op != OpIn || e.Equal(c.nodes[id].Expr)) {
		return id
	}
	switch {
	case volatile:
		n.input = manyInputs
	case e.Op == OpColumn:
		if n.input = slices.Index(c.layout, e.Column); n.input < 0 {
			panic(fmt.Sprintf("expr: column %d is not among the input's %v", e.Column, c.layout))
		}
	}
	if n.input == manyInputs {
		for _, id := range n.operands {
			c.offerEntries(id)
		}
	}
	c.nodes = append(c.nodes, n)
	c.byShape[key] = len(c.nodes) - 1
	return len(c.nodes) - 1
}

func (c *compiler) offerEntries(id int) {
	n := &c.nodes[id]
	n.byEntry = n.input >= 0 && n.Op != OpColumn
}

func inAsOr(in *Expr) *Expr {
	tests := make([]*Expr, len(in.Args)-1)
	for i, item := range in.Args[1:] {
		tests[i] = Test(OpEq, in.Args[0], item)
	}
	return Or(tests...)
}
