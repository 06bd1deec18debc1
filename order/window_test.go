package order

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

func newCall(t testing.TB, name string, args ...*expr.Expr) *expr.Window {
	call, err := expr.NewWindow(name, args)
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func integer(x int64) *expr.Expr { return expr.Const(vec.IntValue(x)) }

// windowCase makes up calls, and the columns that they read.
type windowCase struct {
	*table
	t     *testing.T
	r     *rand.Rand
	order []expr.SortKey
	// ranged says that the only sort key is a small BIGINT.
	ranged bool
}

func (c *windowCase) integers(least, most int64) *expr.Expr {
	return c.add(c.r, vec.BigInt.Type(), func() vec.Value { return vec.IntValue(least + c.r.Int64N(most-least)) })
}

func (c *windowCase) bound(unit expr.FrameUnit, kinds ...expr.BoundKind) expr.FrameBound {
	b := expr.FrameBound{Kind: oneOf(c.r, kinds...)}
	if b.Kind != expr.Preceding && b.Kind != expr.Following {
		return b
	}
	most, varies := oneOf[int64](c.r, 0, 1, 3, 40, 250), c.r.IntN(4) == 0
	distance := func() int64 { return most - int64(vec.Bit(varies))*c.r.Int64N(most+1) }
	switch {
	case unit == expr.Range && !c.ranged:
		b.Kind = expr.CurrentRow
	case unit == expr.Range:
		sign := int64(1 - 2*vec.Bit((b.Kind == expr.Preceding) != c.order[0].Descending))
		b.Offset = c.fill(vec.BigInt.Type(), func(i int) vec.Value {
			v := c.rows[i].value(c.order[0].Expr)
			v.I64 += sign * distance()
			return v
		})
	case varies:
		b.Offset = c.fill(vec.BigInt.Type(), func(int) vec.Value { return vec.IntValue(distance()) })
	default:
		b.Offset = integer(oneOf(c.r, most, most, most, math.MaxInt64))
	}
	return b
}

func (c *windowCase) call() (call *expr.Window) {
	r := c.r
	amount := func(least int64) *expr.Expr {
		return oneOf(r, integer(1), integer(150), integer(math.MaxInt64), c.integers(least, 9), c.integers(least, 300))
	}
	switch r.IntN(13) {
	case 0, 1:
		return newCall(c.t, oneOf(r, "row_number", "rank", "dense_rank", "percent_rank", "cume_dist"))
	case 2:
		return newCall(c.t, "ntile", amount(1))
	case 3, 4:
		x := c.addAny(r)
		call = newCall(c.t, oneOf(r, "lag", "lead"), x, amount(-5), c.add(r, x.Type, func() vec.Value { return randomValue(r, x.Type, 0) }))
	case 5:
		call = newCall(c.t, oneOf(r, "first_value", "last_value"), c.addAny(r))
	case 6:
		call = newCall(c.t, "nth_value", c.addAny(r), amount(-1))
	case 7:
		call = newCall(c.t, oneOf(r, "min", "max", "first", "last", "any_value", "count"), c.add(r, vec.Varchar.Type(), func() vec.Value { return randomValue(r, vec.Varchar.Type(), 1) }))
	case 8:
		// These sums are exact in any order.
		call = newCall(c.t, oneOf(r, "sum", "avg", "min", "max", "median"), c.add(r, vec.Double.Type(), func() vec.Value { return vec.Value{Type: vec.Double.Type(), F64: float64(r.IntN(99)) / 4} }))
	case 9:
		call = oneOf(r, newCall(c.t, "count"), newCall(c.t, "arg_min", c.integers(0, 99), c.integers(0, 9)), newCall(c.t, "mode", c.integers(0, 9)))
	case 10:
		x := oneOf(r, c.integers(0, 500), c.add(r, vec.Varchar.Type(), func() vec.Value { return randomValue(r, vec.Varchar.Type(), 1) }))
		call = newCall(c.t, "quantile_disc", x, expr.Const(vec.Value{Type: vec.Double.Type(), F64: 2*r.Float64() - 1}))
	default:
		call = newCall(c.t, oneOf(r, "sum", "sum", "avg", "count", "min", "max", "bit_xor"), c.integers(-50, oneOf[int64](r, 50, 1<<62)))
	}
	if !expr.IsAggregate(call.Name) {
		call.IgnoreNulls = r.IntN(2) == 0
	} else if call.Distinct = len(call.Args) == 1 && r.IntN(8) == 0; r.IntN(4) == 0 {
		call.Filter = c.add(r, vec.Boolean.Type(), func() vec.Value { return vec.BoolValue(r.IntN(3) > 0) })
	}
	unit := oneOf(r, expr.Rows, expr.Range, expr.Groups)
	call.Frame = expr.Frame{
		Unit:  unit,
		Start: c.bound(unit, expr.UnboundedPreceding, expr.UnboundedPreceding, expr.Preceding, expr.Preceding, expr.CurrentRow, expr.Following),
		End:   c.bound(unit, expr.Preceding, expr.CurrentRow, expr.CurrentRow, expr.Following, expr.Following, expr.UnboundedFollowing),
	}
	return call
}

func TestWindowsAgreeWithTheirDefinitions(t *testing.T) {
	var chained int
	eachSeed(t, 200, func(t *testing.T, r *rand.Rand) {
		input, id := newTable(oneOf(r, 0, 1, 20, 200, 400, 400, 500))
		c := &windowCase{table: input, t: t, r: r, ranged: r.IntN(2) == 0}
		spec := WindowSpec{Output: []*expr.Expr{id}}
		var partition []expr.SortKey
		for range r.IntN(3) {
			col := input.addAny(r)
			spec.Partition, partition = append(spec.Partition, col), append(partition, expr.SortKey{Expr: col})
		}
		if c.ranged {
			c.order = append(c.order, randomKey(r, c.integers(-200, 200)))
		}
		for range r.IntN(3) * vec.Bit(!c.ranged) {
			c.order = append(c.order, randomKey(r, input.addAny(r)))
		}
		for range 1 + r.IntN(4) {
			spec.Calls = append(spec.Calls, c.call())
		}
		spec.Layout, spec.Order = input.layout(), c.order
		ctx := randomContext(t, r)
		sink := NewWindow(ctx, spec, new(exec.Counters))
		got := collect(t, ctx, sink, input.batches(r, ctx.BatchRows))
		chained += vec.Bit(slices.ContainsFunc(sink.(*windowSink).chains, func(c *chain) bool { return len(c.links) > 2 }))
		if len(got) != len(input.rows) {
			t.Fatalf("got %d rows, want %d", len(got), len(input.rows))
		}
		for rest := slices.SortedStableFunc(slices.Values(input.rows), byKeys(slices.Concat(partition, c.order))); len(rest) > 0; {
			n := 1
			for n < len(rest) && byKeys(partition)(rest[0], rest[n]) == 0 {
				n++
			}
			checkPartition(t, spec, newReference(rest[:n], c.order), got[:n])
			rest, got = rest[n:], got[n:]
		}
	})
	if !t.Failed() && chained == 0 {
		t.Error("no partition lay in several pages")
	}
}

func checkPartition(t *testing.T, spec WindowSpec, p *reference, got []row) {
	for j, call := range spec.Calls {
		for i := range p.rows {
			if want := p.value(t, call, i); got[i][0] != p.rows[i][0] || !sameValue(got[i][1+j], want) {
				t.Fatalf("%+v of row %d in %d: got %q for input row %v, want %q for %v", *call, i, len(p.rows), got[i][1+j], got[i][0], want, p.rows[i][0])
			}
		}
	}
}

func TestWindowsRefuseBadOperands(t *testing.T) {
	batches, x := numbers(10, func(row int) int64 { return int64(row) })
	framed := func(unit expr.FrameUnit, offset *expr.Expr) *expr.Window {
		call := newCall(t, "sum", x)
		call.Frame.Unit, call.Frame.Start = unit, expr.FrameBound{Kind: expr.Preceding, Offset: offset}
		return call
	}
	ignoring := newCall(t, "sum", x)
	ignoring.IgnoreNulls = true
	for call, want := range map[*expr.Window]string{
		framed(expr.Rows, integer(-1)):                         "negative",
		framed(expr.Groups, expr.Const(vec.NullValue(x.Type))): "NULL",
		framed(expr.Range, integer(5)):                         "negative",
		newCall(t, "ntile", x):                                 "greater than zero",
		ignoring:                                               "IGNORE NULLS",
	} {
		ctx := randomContext(t, rand.New(rand.NewPCG(1, 1)))
		sink := NewWindow(ctx, WindowSpec{Layout: []expr.ColumnID{0}, Order: []expr.SortKey{{Expr: x}}, Calls: []*expr.Window{call}}, new(exec.Counters))
		if err := drive(ctx, sink, batches, discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", *call, err, want)
		}
	}
}
