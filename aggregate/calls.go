package aggregate

import (
	"reflect"
	"slices"

	"rfq/expr"
	"rfq/vec"
)

// calls is aggregate calls taken apart into folds. Calls share equal folds, as
// sum(x), avg(x) and count(x) do.
type calls struct {
	inputs []*expr.Expr // what the folds read; see positionInput
	folds  []foldSpec
	// distinct lists, for DISTINCT calls, the inputs whose combinations count only once.
	distinct [][]int
	results  []result

	stateTypes  []vec.Type
	stateStarts []int // by fold, and the end of the last
}

const (
	// positionInput is no expression: it is BIGINTs that ascend in the order of the rows.
	positionInput = 0
	noInput       = -1
	// allRows is the feed of the folds that take every row.
	allRows = -1
)

type foldSpec struct {
	op       op
	operands []operand
	notNull  []int // inputs that drop a row by being NULL
	filter   int
	feed     int // allRows, or a position in distinct
}

// result is how one call's values come from states.
type result struct {
	typ     vec.Type
	columns []int // of the states
	finish  finisher
}

func compileCalls(aggregates []*expr.Aggregate) *calls {
	c := &calls{inputs: []*expr.Expr{positionInput: expr.Const(vec.IntValue(0))}, stateStarts: []int{0}}
	for _, call := range aggregates {
		b := callBuilder{calls: c, call: call, filter: noInput, feed: allRows}
		for _, arg := range call.Args {
			if arg.Op != expr.OpConst || arg.Value.Null || len(b.notNull) == 0 {
				b.notNull = append(b.notNull, c.input(arg))
			}
		}
		if call.Filter != nil {
			b.filter = c.input(call.Filter)
		}
		if call.Distinct && !ignoresRepeats(call.Name) {
			b.feed = b.distinctFeed()
		}
		finish := b.define()
		c.results = append(c.results, result{call.Type, b.columns, finish})
	}
	return c
}

// place returns the position in the list of an element equal to x, which it appends if there is none.
func place[T any](list *[]T, x T, equal func(a, b T) bool) int {
	at := slices.IndexFunc(*list, func(y T) bool { return equal(x, y) })
	if at < 0 {
		at, *list = len(*list), append(*list, x)
	}
	return at
}

func (c *calls) input(e *expr.Expr) int {
	position := c.inputs[positionInput]
	return place(&c.inputs, e, func(a, b *expr.Expr) bool { return b != position && a.Equal(b) })
}

func (c *calls) operandTypes(spec foldSpec) []vec.Type {
	types := make([]vec.Type, len(spec.operands))
	for i, o := range spec.operands {
		switch {
		case o.rank != nil:
			types[i] = vec.Blob.Type()
		case o.form != asIs:
			types[i] = vec.BigInt.Type()
		default:
			types[i] = c.inputs[o.input].Type
		}
	}
	return types
}

// has reports whether any fold is such.
func (c *calls) has(such func(foldSpec) bool) bool { return slices.ContainsFunc(c.folds, such) }

func (s foldSpec) readsPosition() bool {
	return slices.ContainsFunc(s.operands, func(o operand) bool { return o.rank != nil || o.input == positionInput })
}

// callBuilder adds one call's folds.
type callBuilder struct {
	*calls
	call         *expr.Aggregate
	notNull      []int
	filter, feed int
	columns      []int
}

func (b *callBuilder) distinctFeed() int {
	var inputs []int
	for _, arg := range b.call.Args {
		inputs = append(inputs, b.input(arg))
	}
	for _, key := range b.call.OrderBy {
		inputs = append(inputs, b.input(key.Expr))
	}
	if b.filter != noInput {
		inputs = append(inputs, b.filter)
	}
	slices.Sort(inputs)
	return place(&b.distinct, slices.Compact(inputs), slices.Equal)
}

func (b *callBuilder) fold(o op, operands ...operand) {
	spec := foldSpec{o, operands, b.notNull, b.filter, b.feed}
	at := place(&b.folds, spec, func(x, y foldSpec) bool { return slices.Equal(x.notNull, y.notNull) && reflect.DeepEqual(x, y) })
	if at == len(b.stateStarts)-1 {
		empty, _ := o.newFold(b.operandTypes(spec)).states(nil) // only a sum of some rows can fail
		b.stateTypes = append(b.stateTypes, (&vec.Batch{Cols: empty}).Types()...)
		b.stateStarts = append(b.stateStarts, len(b.stateTypes))
	}
	for column := b.stateStarts[at]; column < b.stateStarts[at+1]; column++ {
		b.columns = append(b.columns, column)
	}
}

func (b *callBuilder) arg(i int, f form) operand {
	return operand{input: b.input(b.call.Args[i]), form: f}
}

func (b *callBuilder) ordered(i int) operand { return b.arg(i, orderedForm(b.call.Args[i].Type)) }

// rank orders the rows by the given keys, then by the call's ORDER BY, then as they came.
func (b *callBuilder) rank(first ...expr.SortKey) operand {
	var keys []rankKey
	for _, key := range append(first, b.call.OrderBy...) {
		keys = append(keys, rankKey{b.input(key.Expr), key.Descending, key.NullsFirst})
	}
	return operand{rank: append(keys, rankKey{input: positionInput})}
}

// position is rank, but as plain integers if the call has no ORDER BY.
func (b *callBuilder) position() operand {
	if len(b.call.OrderBy) > 0 {
		return b.rank()
	}
	return operand{input: positionInput}
}

// finishing is one goroutine's memory for turning states into results.
type finishing struct {
	vectors         []vec.Vector
	states, results []*vec.Vector
}

// finish returns each call's values for n rows of states, valid while those are and until f is used again.
func (c *calls) finish(states []*vec.Vector, n int, f *finishing) ([]*vec.Vector, error) {
	f.vectors, f.results = vec.Resize(f.vectors, len(c.results)), f.results[:0]
	for i, r := range c.results {
		f.states = f.states[:0]
		for _, column := range r.columns {
			f.states = append(f.states, states[column])
		}
		out := &f.vectors[i]
		out.Reset(r.typ, n)
		if err := r.finish(f.states, out); err != nil {
			return nil, err
		}
		f.results = append(f.results, out)
	}
	return f.results, nil
}
