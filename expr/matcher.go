package expr

import (
	"math"
	"slices"

	"rfq/expr/kernel"
	"rfq/vec"
	"rfq/vec/simd"
)

// planMatcher does the work that all matchers of a folded condition share, and returns their constructor.
func planMatcher(e *Expr, layout []ColumnID) func() vec.Matcher {
	if r, ok := asRange(e); ok {
		return planLeaf(r.match, layout, r.subject)
	}
	switch {
	case e.Op == OpAnd:
		return planChain(fuseRanges(e.Args), layout, func(terms []term) vec.Matcher { return &allMatcher{terms: terms} })
	case e.Op == OpOr:
		return planChain(e.Args, layout, func(terms []term) vec.Matcher { return &anyMatcher{terms: terms} })
	case e.Op.IsComparison() && e.Args[0].Type.Physical() == vec.I64:
		return planLeaf(comparison(e.Op).match, layout, e.Args...)
	case e.Op == OpNot:
		return planLeaf(truth(false).match, layout, e.Args...)
	}
	return planLeaf(truth(true).match, layout, e)
}

// leafMatcher computes some Flat operands, and selects rows by them.
type leafMatcher struct {
	evaluator *Evaluator
	match     func(sel []uint32, args []*vec.Vector) []uint32
	args      []*vec.Vector
	sel       []uint32
}

func planLeaf(match func(sel []uint32, args []*vec.Vector) []uint32, layout []ColumnID, operands ...*Expr) func() vec.Matcher {
	program := Compile(operands, layout)
	return func() vec.Matcher {
		return &leafMatcher{evaluator: program.NewEvaluator(), match: match, args: make([]*vec.Vector, len(operands))}
	}
}

func (m *leafMatcher) Match(b *vec.Batch) ([]uint32, error) {
	if _, err := m.evaluator.Eval(b); err != nil {
		return nil, err
	}
	for i, root := range m.evaluator.roots {
		m.args[i] = m.evaluator.slots[root].flattened()
	}
	m.sel = vec.Resize(m.sel, b.N)
	sel := m.match(m.sel, m.args)
	for _, arg := range m.args {
		sel = arg.DropNulls(sel)
	}
	return sel, nil
}

// truth selects the rows at which a BOOLEAN has that value.
type truth bool

func (t truth) match(sel []uint32, args []*vec.Vector) []uint32 {
	return vec.Where(sel, args[0].Bool[:len(sel)], bool(t))
}

// comparison selects rows by two operands that lie in I64.
type comparison Op

func (c comparison) match(sel []uint32, args []*vec.Vector) []uint32 {
	a, b := args[0].I64[:len(sel)], args[1].I64[:len(sel)]
	switch op := Op(c); op {
	case OpEq, OpNe:
		return simd.SelectEqual(sel, a, b, op == OpEq)
	case OpLt, OpGe:
		return simd.SelectLess(sel, a, b, op == OpLt)
	default:
		return simd.SelectLess(sel, b, a, op == OpGt)
	}
}

// valueRange is a condition that a subject lies within two constants, which are in key form.
type valueRange struct {
	subject         *Expr
	least, greatest int64
	outside         bool
}

// asRange recognises a comparison of a number or instant with a constant, or several on one subject.
func asRange(e *Expr) (valueRange, bool) {
	if e.Op == OpAnd {
		whole, ok := asRange(e.Args[0])
		for _, term := range e.Args[1:] {
			part, isRange := asRange(term)
			ok = ok && isRange && whole.fusesWith(part)
			whole.least, whole.greatest = max(whole.least, part.least), min(whole.greatest, part.greatest)
		}
		return whole, ok
	}
	if !e.Op.IsComparison() {
		return valueRange{}, false
	}
	op, subject, limit := e.Op, e.Args[0], e.Args[1]
	if subject.Op == OpConst {
		op, subject, limit = op.Mirror(), limit, subject
	}
	key := limit.Value.Key().I64
	plain := limit.Type.Physical() == vec.I64 || limit.Type.IsFloat() && op != OpNe && !math.IsInf(limit.Value.F64, 0)
	if limit.Op != OpConst || limit.Value.Null || !plain || key == math.MinInt64 || key == math.MaxInt64 {
		return valueRange{}, false
	}
	r := valueRange{subject, key, key, op == OpNe}
	switch op {
	case OpLt, OpLe:
		r.least, r.greatest = math.MinInt64, key-int64(vec.Bit(op == OpLt))
	case OpGt, OpGe:
		r.least, r.greatest = key+int64(vec.Bit(op == OpGt)), math.MaxInt64
	}
	return r, true
}

func (r valueRange) fusesWith(other valueRange) bool {
	return !r.outside && !other.outside && r.subject.Equal(other.subject) && !r.subject.Volatile()
}

func (r valueRange) match(sel []uint32, args []*vec.Vector) []uint32 {
	if r.subject.Type.IsFloat() {
		return kernel.SelectFloatRange(sel, args[0].F64[:len(sel)], floatOfKey(r.least), floatOfKey(r.greatest), r.greatest == math.MaxInt64)
	}
	return kernel.SelectRange(sel, args[0].I64[:len(sel)], r.least, r.greatest, !r.outside)
}

// floatOfKey undoes vec.FloatKey for an end of a range.
func floatOfKey(key int64) float64 {
	switch key {
	case math.MinInt64, math.MaxInt64:
		return math.Inf(int(key >> 62))
	case -1: // just below zero, where -0 would lie if it had a key
		return -math.SmallestNonzeroFloat64
	}
	return math.Float64frombits(uint64(key ^ int64(uint64(key>>63)>>1)))
}

// fuseRanges joins each range among the terms of an AND with the later ones on its subject.
func fuseRanges(terms []*Expr) []*Expr {
	var fused []*Expr
	for _, term := range terms {
		r, isRange := asRange(term)
		i := slices.IndexFunc(fused, func(earlier *Expr) bool {
			other, ok := asRange(earlier)
			return isRange && ok && r.fusesWith(other)
		})
		if i < 0 {
			fused = append(fused, term)
		} else {
			fused[i] = And(fused[i], term)
		}
	}
	return fused
}

// term is an operand of AND or OR, which sees only its own columns of the rows still undecided.
type term struct {
	matcher          vec.Matcher
	inputs           []int
	picked, gathered vec.Scratch
}

// match returns the positions in rows of those that pass.
func (t *term) match(b *vec.Batch, rows []uint32) ([]uint32, error) {
	return t.matcher.Match(t.gathered.Select(t.picked.Pick(b, t.inputs), rows))
}

func planChain(conditions []*Expr, layout []ColumnID, chain func([]term) vec.Matcher) func() vec.Matcher {
	plans := make([]func() term, len(conditions))
	for i, e := range conditions {
		columns := Columns(e)
		newMatcher, inputs := planMatcher(e, columns), positions(columns, layout)
		byEntry := len(columns) == 1 && !e.Volatile()
		plans[i] = func() term {
			if byEntry {
				return term{matcher: vec.ByDictionary(newMatcher()), inputs: inputs}
			}
			return term{matcher: newMatcher(), inputs: inputs}
		}
	}
	return func() vec.Matcher {
		terms := make([]term, len(plans))
		for i, plan := range plans {
			terms[i] = plan()
		}
		return chain(terms)
	}
}

type allMatcher struct {
	terms []term
	sel   []uint32
}

func (m *allMatcher) Match(b *vec.Batch) ([]uint32, error) {
	rows := vec.Sequence(b.N)
	m.sel = vec.Resize(m.sel, b.N)
	for i := 0; i < len(m.terms) && len(rows) > 0; i++ {
		passing, err := m.terms[i].match(b, rows)
		switch {
		case err != nil:
			return nil, err
		case len(rows) == b.N:
			rows = passing
		case len(passing) < len(rows):
			vec.Take(m.sel, rows, passing)
			rows = m.sel[:len(passing)]
		}
	}
	return rows, nil
}

type anyMatcher struct {
	terms  []term
	passed []bool
	sel    []uint32
}

func (m *anyMatcher) Match(b *vec.Batch) ([]uint32, error) {
	rows := vec.Sequence(b.N)
	m.passed = vec.Resize(m.passed, b.N)
	clear(m.passed)
	for i := 0; i < len(m.terms) && len(rows) > 0; i++ {
		passing, err := m.terms[i].match(b, rows)
		if err != nil {
			return nil, err
		}
		for _, at := range passing {
			m.passed[rows[at]] = true
		}
		if len(passing) > 0 && i+1 < len(m.terms) {
			m.sel = vec.Where(m.sel, m.passed, false)
			rows = m.sel
		}
	}
	m.sel = vec.Where(m.sel, m.passed, true)
	return m.sel, nil
}
