package expr

import (
	"rfq/expr/kernel"
	"rfq/vec"
)

// Evaluator runs a Program on one goroutine.
type Evaluator struct {
	*Program
	slots  []slot // by node
	input  *vec.Batch
	round  uint64 // counts the batches
	output vec.Batch
}

// slot is a node's memory.
type slot struct {
	operand
	round uint64 // in which the result was computed
	out   vec.Vector
	view  vec.Vector // of an operand, under another type

	kernel      kernel.Func
	narrow      bool // the kernel accepts vec.Narrow
	strict      bool
	operands    []*operand
	args        []*vec.Vector
	singles     []vec.Vector // Constant operands as one row
	entries     *entryCache
	conditional *conditional
}

// NewEvaluator returns the program's state for one goroutine.
func (p *Program) NewEvaluator() *Evaluator {
	return &Evaluator{Program: p, slots: make([]slot, len(p.nodes)), output: vec.Batch{Cols: make([]*vec.Vector, len(p.roots))}}
}

// Eval returns a column for each of the program's expressions, valid while b is and until the next call.
func (e *Evaluator) Eval(b *vec.Batch) (*vec.Batch, error) {
	e.input, e.output.N = b, b.N
	e.round++
	for i, root := range e.roots {
		result, err := e.eval(root)
		if err != nil {
			return nil, err
		}
		e.output.Cols[i] = result.vector
	}
	return &e.output, nil
}

// eval returns a node's result on every row, computing it once per batch.
func (e *Evaluator) eval(id int) (*operand, error) {
	s := &e.slots[id]
	if s.round != e.round {
		result, err := e.compute(&e.nodes[id], s)
		if err != nil {
			return nil, err
		}
		s.hold(result)
		s.round = e.round
	}
	return &s.operand, nil
}

func (e *Evaluator) compute(n *node, s *slot) (*vec.Vector, error) {
	if n.byEntry && e.input.Cols[n.input].Form == vec.Coded {
		if s.entries == nil {
			s.entries = newEntryCache(n.Expr, e.layout[n.input])
		}
		if result := s.entries.lookUp(e.input.Cols[n.input]); result != nil {
			return result, nil
		}
	}
	switch n.Op {
	case OpColumn:
		return e.input.Cols[n.input], nil
	case OpConst:
		s.fixed = true
		s.out.ResetConstant(n.Value, e.input.N)
		return &s.out, nil
	case OpAnd, OpOr, OpCase, OpCoalesce:
		return e.computeConditional(n, s)
	}
	constant := e.input.N > 0 && n.input != manyInputs
	for _, id := range n.operands {
		arg, err := e.eval(id)
		if err != nil {
			return nil, err
		}
		constant = constant && arg.vector.Form == vec.Constant
	}
	if s.kernel == nil {
		s.kernel, s.narrow = kernelOf(n.Expr)
		s.strict, s.args = n.strict() || n.Op == OpIn, make([]*vec.Vector, len(n.operands))
		for _, id := range n.operands {
			s.operands = append(s.operands, &e.slots[id].operand)
		}
	}
	switch {
	case constant:
		return e.computeOnce(n, s)
	case n.Op == OpCast && relabels(n.Args[0].Type, n.Type, s.operands[0].vector):
		s.view = *s.operands[0].vector
		s.view.Type = n.Type
		return &s.view, nil
	}
	s.reset(n.Type, e.input.N, plainForms(s.args, s.operands, s.narrow))
	return &s.out, s.run()
}

// relabels reports whether a cast leaves v's elements as they are.
func relabels(from, to vec.Type, v *vec.Vector) bool {
	return v.Form != vec.Coded && kernel.StoredAlike(from, to) && kernel.CastIsTotal(from, to)
}

func (s *slot) reset(t vec.Type, rows int, narrow bool) {
	if narrow && t.IsNumber() {
		s.out.ResetNarrow(t, rows)
	} else {
		s.out.Reset(t, rows)
	}
}

func (s *slot) run() error {
	if s.strict {
		for _, arg := range s.args {
			s.out.AddNulls(arg.Nulls)
		}
	}
	return s.kernel(&s.out, s.args)
}

// computeOnce computes a node whose operands are all Constant.
func (e *Evaluator) computeOnce(n *node, s *slot) (*vec.Vector, error) {
	s.singles = vec.Resize(s.singles, len(n.operands))
	for i, id := range n.operands {
		s.singles[i].Fill(e.slots[id].vector.Value(0), 1)
		s.args[i] = &s.singles[i]
	}
	s.out.Reset(n.Type, 1)
	if err := s.run(); err != nil {
		return nil, err
	}
	s.out.Form, s.out.N = vec.Constant, e.input.N
	return &s.out, nil
}

// kernelOf returns the code of an expression that evaluates all its operands, and whether it accepts vec.Narrow.
func kernelOf(e *Expr) (k kernel.Func, narrow bool) {
	switch e.Op {
	case OpCall:
		f := e.function()
		return f.kernel(e), f.narrow
	case OpCast:
		return kernel.Cast(), true
	case OpTryCast:
		return kernel.TryCast(), true
	case OpNot:
		return kernel.Not, false
	case OpSame:
		return kernel.Same, true
	case OpIsNull:
		return testNull, true
	case OpIn:
		return kernel.In(constantValues(e.Args[1:])), false
	}
	return func(out *vec.Vector, args []*vec.Vector) error {
		compare(e.Op, out.Bool, args[0], args[1])
		return nil
	}, true
}

func compare(op Op, out []bool, a, b *vec.Vector) {
	switch op {
	case OpEq, OpNe:
		kernel.Equal(out, a, b, op == OpEq)
	case OpLt, OpGe:
		kernel.Less(out, a, b, op == OpLt)
	default:
		kernel.Less(out, b, a, op == OpGt)
	}
}

func testNull(out *vec.Vector, args []*vec.Vector) error {
	clear(out.Bool)
	copy(out.Bool, args[0].Nulls)
	return nil
}

func constantValues(constants []*Expr) []vec.Value {
	values := make([]vec.Value, len(constants))
	for i, e := range constants {
		values[i] = e.Value
	}
	return values
}
