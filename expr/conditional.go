package expr

import (
	"slices"

	"rfq/expr/kernel"
	"rfq/vec"
)

// conditional is the memory of an AND, OR, CASE or COALESCE.
type conditional struct {
	branches []branch // by operand
	pending  []bool   // rows with no result yet
	taken    [][]bool // the rows that each of chosen supplies
	chosen   []*operand
	vectors  []*vec.Vector
}

func (e *Evaluator) computeConditional(n *node, s *slot) (*vec.Vector, error) {
	if s.conditional == nil {
		s.conditional = &conditional{taken: make([][]bool, len(n.operands)), branches: make([]branch, len(n.operands))}
		for i, id := range n.operands {
			s.conditional.branches[i] = e.newBranch(id)
		}
	}
	c := s.conditional
	c.pending, c.chosen = vec.Resize(c.pending, e.input.N), c.chosen[:0]
	vec.Repeat(c.pending, true)
	var err error
	switch n.Op {
	case OpCase:
		err = e.chooseCases(c)
	case OpCoalesce:
		err = e.chooseValues(c)
	default:
		return &s.out, e.connect(n, c, &s.out)
	}
	if err == nil {
		c.merge(s, n.Type)
	}
	return &s.out, err
}

// connect computes an AND or OR. A row is decided by the first operand that is false or true respectively.
func (e *Evaluator) connect(n *node, c *conditional, out *vec.Vector) error {
	decisive := n.Op == OpOr
	out.Reset(n.Type, e.input.N)
	decided := c.nextTaken()
	for i := range c.branches {
		if !vec.AnyTrue(c.pending) {
			break
		}
		term, err := e.evalWhere(&c.branches[i], c.pending)
		if err != nil {
			return err
		}
		kernel.Holding(decided, c.pending, term.flattened(), decisive)
		kernel.Clear(c.pending, decided)
		out.AddNulls(term.flattened().Nulls)
	}
	kernel.Keep(out.Nulls, c.pending)
	if copy(out.Bool, c.pending); decisive {
		vec.Repeat(out.Bool, true)
		kernel.Clear(out.Bool, c.pending)
	}
	return nil
}

func (e *Evaluator) chooseCases(c *conditional) error {
	last := len(c.branches) - 1
	for i := 0; i <= last && vec.AnyTrue(c.pending); i += 2 {
		taken := c.nextTaken()
		if copy(taken, c.pending); i < last {
			when, err := e.evalWhere(&c.branches[i], c.pending)
			if err != nil {
				return err
			}
			if kernel.Holding(taken, c.pending, when.flattened(), true); !vec.AnyTrue(taken) {
				continue
			}
		}
		then, err := e.evalWhere(&c.branches[min(i+1, last)], taken)
		if err != nil {
			return err
		}
		c.choose(then)
	}
	return nil
}

func (e *Evaluator) chooseValues(c *conditional) error {
	for i := range c.branches {
		if !vec.AnyTrue(c.pending) {
			break
		}
		value, err := e.evalWhere(&c.branches[i], c.pending)
		if err != nil {
			return err
		}
		taken := c.nextTaken()
		if copy(taken, c.pending); i < len(c.branches)-1 {
			plain := value.narrowed()
			if plain == nil {
				plain = value.flattened()
			}
			kernel.Clear(taken, plain.Nulls)
		}
		c.choose(value)
	}
	return nil
}

// nextTaken returns the flags to fill for the next choice.
func (c *conditional) nextTaken() []bool {
	next := &c.taken[len(c.chosen)]
	*next = vec.Resize(*next, len(c.pending))
	return *next
}

// choose gives the rows that nextTaken marks their result.
func (c *conditional) choose(o *operand) {
	kernel.Clear(c.pending, c.taken[len(c.chosen)])
	c.chosen = append(c.chosen, o)
}

// merge fills s.out from the chosen operands.
func (c *conditional) merge(s *slot, t vec.Type) {
	c.vectors = vec.Resize(c.vectors, len(c.chosen))
	s.reset(t, len(c.pending), plainForms(c.vectors, c.chosen, true))
	for i, v := range c.vectors {
		if i == 0 {
			kernel.Copy(&s.out, v)
		} else {
			kernel.Blend(&s.out, v, c.taken[i])
		}
	}
}

// branch evaluates one operand of a conditional on the rows that reach it.
type branch struct {
	id    int
	eager bool // cheaper on all rows than on a copy of some, and not known to fail

	operand
	evaluator *Evaluator // of this operand alone; nil until needed
	inputs    []int      // the columns that it reads
	picked    vec.Scratch
	gathered  vec.Scratch
	rows      []uint32
	flat, out vec.Vector
}

func (e *Evaluator) newBranch(id int) branch {
	const costOfCopying = 12
	n := e.nodes[id]
	return branch{id: id, eager: n.Cost() < costOfCopying && !n.MayFail()}
}

// evalWhere returns an operand's result, right in the rows that reach marks and arbitrary in the others.
func (e *Evaluator) evalWhere(b *branch, reach []bool) (*operand, error) {
	if e.slots[b.id].round == e.round || !slices.Contains(reach, false) {
		return e.eval(b.id)
	}
	if b.eager {
		if result, err := e.eval(b.id); err == nil {
			return result, nil
		}
		b.eager = false
	}
	n := e.nodes[b.id]
	if b.evaluator == nil {
		columns := Columns(n.Expr)
		b.evaluator, b.inputs = Compile([]*Expr{n.Expr}, columns).NewEvaluator(), positions(columns, e.layout)
	}
	b.rows = vec.Where(b.rows, reach, true)
	computed, err := b.evaluator.Eval(b.gathered.Gather(b.picked.Pick(e.input, b.inputs), b.rows))
	if err != nil {
		return nil, err
	}
	b.out.Reset(n.Type, len(reach))
	b.out.Scatter(computed.Cols[0].Flat(&b.flat), b.rows)
	b.hold(&b.out)
	return &b.operand, nil
}

// positions returns where each of columns is in layout.
func positions(columns, layout []ColumnID) []int {
	at := make([]int, len(columns))
	for i, column := range columns {
		at[i] = slices.Index(layout, column)
	}
	return at
}
