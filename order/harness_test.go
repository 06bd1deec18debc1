package order

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

type row []vec.Value

// table is a test's input. Column i has the ID i.
type table struct {
	types []vec.Type
	rows  []row
}

var everyType = []vec.Type{
	vec.Boolean.Type(), vec.BigInt.Type(), vec.Date.Type(), vec.HugeInt.Type(), vec.Double.Type(),
	vec.Interval.Type(), vec.Varchar.Type(), vec.Blob.Type(), vec.Null.Type(),
}

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomValue(r *rand.Rand, t vec.Type, style int) vec.Value {
	v := vec.Value{Type: t, Null: t.Kind == vec.Null}
	x := [...]int64{r.Int64N(100) - 50, int64(r.Uint64()), r.Int64N(1000) << 20, int64(r.Uint64()) >> r.IntN(64)}[style]
	if style == 3 && r.IntN(10) == 0 {
		x = oneOf[int64](r, math.MinInt64, math.MaxInt64, 0, -1)
	}
	switch t.Physical() {
	case vec.Bool:
		v.Bool = !v.Null && r.IntN(2) == 0
	case vec.I64:
		v.I64 = x
	case vec.F64:
		v.F64 = oneOf(r, float64(x), 1/float64(x), r.NormFloat64(), oneOf(r, math.NaN(), -math.NaN(), math.Inf(-1), math.Inf(1), 0, math.Copysign(0, -1)))
	case vec.I128:
		if v.I128 = vec.Widen(x); t.Kind == vec.Interval {
			v.I128, _ = vec.MakeInterval(r.Int32N(3)-1, 30*r.Int32N(3), x>>8)
		} else if style%2 == 1 && r.IntN(3) == 0 {
			v.I128.Hi = oneOf[int64](r, -1, 0, 1, int64(r.Uint64()))
		}
	case vec.Str:
		v.Str = strings.Repeat("x", [...]int{0, 0, 7, 90}[style])
		for range r.IntN(4 + 6*style) {
			v.Str += oneOf(r, "a", "b", "\x00", "é")
		}
	}
	return v
}

// add adds a column of few or many values from next, with no, some or mostly NULLs.
func (t *table) add(r *rand.Rand, typ vec.Type, next func() vec.Value) *expr.Expr {
	pool := make([]vec.Value, oneOf(r, 1, 2, 5, 40, len(t.rows)+1))
	for i := range pool {
		pool[i] = next()
	}
	nulls, skew := oneOf(r, 0, 0, 0.1, 0.9), oneOf(r, 0, 0, 0.7)
	return t.fill(typ, func(int) vec.Value {
		switch {
		case r.Float64() < nulls:
			return vec.NullValue(typ)
		case r.Float64() < skew:
			return pool[0]
		}
		return oneOf(r, pool...)
	})
}

func (t *table) addAny(r *rand.Rand) *expr.Expr {
	typ, style := oneOf(r, everyType...), r.IntN(4)
	return t.add(r, typ, func() vec.Value { return randomValue(r, typ, style) })
}

func (t *table) fill(typ vec.Type, value func(row int) vec.Value) *expr.Expr {
	for i := range t.rows {
		t.rows[i] = append(t.rows[i], value(i))
	}
	t.types = append(t.types, typ)
	return expr.Column(expr.ColumnID(len(t.types)-1), typ)
}

// newTable returns a table whose only column numbers its rows.
func newTable(rows int) (*table, *expr.Expr) {
	t := &table{rows: make([]row, rows)}
	return t, t.fill(vec.BigInt.Type(), func(i int) vec.Value { return vec.IntValue(int64(i)) })
}

func (t *table) layout() (ids []expr.ColumnID) {
	for i := range t.types {
		ids = append(ids, expr.ColumnID(i))
	}
	return ids
}

// value evaluates a column or a constant.
func (r row) value(e *expr.Expr) vec.Value {
	if e.Op == expr.OpConst {
		return e.Value
	}
	return r[e.Column]
}

func flatVector(t vec.Type, values []vec.Value) *vec.Vector {
	v := new(vec.Vector)
	v.Reset(t, len(values))
	for i, value := range values {
		v.Set(i, value)
	}
	return v
}

// randomVector gives values any form that they can have, and rubbish under their NULLs.
func randomVector(r *rand.Rand, t vec.Type, values []vec.Value) *vec.Vector {
	constant, narrow := true, t.Kind == vec.HugeInt
	for i, value := range values {
		if constant = constant && sameValue(value, values[0]); value.Null {
			values[i] = randomValue(r, t, 1)
			values[i].Null = true
		}
		_, fits := value.I128.Narrow()
		narrow = narrow && fits
	}
	flat, v := flatVector(t, values), new(vec.Vector)
	switch form := r.IntN(3); {
	case form == 0 && constant:
		v.ResetConstant(values[0], len(values))
	case form == 0 && narrow:
		v.ResetNarrow(t, len(values))
		v.AddNulls(flat.Nulls)
		for i, x := range flat.I128 {
			v.I64[i] = int64(x.Lo)
		}
	case form == 1:
		var entries []vec.Value
		codes := make([]uint32, len(values))
		for i, value := range values {
			at := slices.IndexFunc(entries[:min(len(entries), 50)], func(entry vec.Value) bool { return sameValue(entry, value) || entry.Null && value.Null })
			if at < 0 {
				at, entries = len(entries), append(entries, value)
			}
			codes[i] = uint32(at)
		}
		v.ResetCoded(vec.NewDictionary(flatVector(t, entries)), len(values))
		copy(v.Codes, codes)
	default:
		return flat
	}
	return v
}

func (t *table) batches(r *rand.Rand, batchRows int) (batches []*vec.Batch) {
	for rows := range slices.Chunk(t.rows, 1+r.IntN(5*batchRows)) {
		b := &vec.Batch{N: len(rows)}
		for col, typ := range t.types {
			values := make([]vec.Value, len(rows))
			for i, row := range rows {
				values[i] = row[col]
			}
			b.Cols = append(b.Cols, randomVector(r, typ, values))
		}
		batches = append(batches, b)
	}
	return batches
}

func randomContext(t *testing.T, r *rand.Rand) *exec.Context {
	limit := oneOf[int64](r, 1, 1, 400<<10, math.MaxInt64)
	return &exec.Context{Context: t.Context(), Threads: oneOf(r, 1, 2, 5), BatchRows: oneOf(r, 3, 17, 100, 4096), Memory: &exec.Budget{Limit: limit}, TempDir: t.TempDir()}
}

// streamSink is a Sink that only has streams.
type streamSink func(w *exec.Worker, b *vec.Batch) error

func (f streamSink) NewStream(w *exec.Worker) exec.Stream {
	return exec.StreamFunc(func(b *vec.Batch) error { return f(w, b) })
}
func (streamSink) Finish() error { return nil }
func (streamSink) Close()        {}

// drive feeds batches to sink through two pipelines, sends its result to out, and closes it.
func drive(ctx *exec.Context, sink exec.Breaker, batches []*vec.Batch, out streamSink) error {
	defer sink.Close()
	pipe := func(source exec.Source, to exec.Sink) error {
		return (&exec.Pipeline{Source: source, Counters: new(exec.Counters)}).Run(ctx, to, new(exec.Counters))
	}
	for _, part := range [][]*vec.Batch{batches[:len(batches)/3], batches[len(batches)/3:]} {
		if err := pipe(exec.Batches(ctx, part...), sink); err != nil {
			return err
		}
	}
	if err := sink.Finish(); err != nil {
		return err
	}
	return pipe(sink.Result(), out)
}

func collect(t *testing.T, ctx *exec.Context, sink exec.Breaker, batches []*vec.Batch) (rows []row) {
	t.Helper()
	err := drive(ctx, sink, batches, func(w *exec.Worker, b *vec.Batch) error {
		if b.N > ctx.BatchRows {
			return fmt.Errorf("a batch has %d rows", b.N)
		}
		if err := w.AwaitTurn(); err != nil {
			return err
		}
		for i := range b.N {
			values := make(row, len(b.Cols))
			for j, col := range b.Cols {
				values[j] = col.Value(i).Owned()
			}
			rows = append(rows, values)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if used := ctx.Memory.Used(); used != 0 {
		t.Errorf("%d bytes are still reserved", used)
	}
	return rows
}

func sameValue(a, b vec.Value) bool {
	bitsA, bitsB := math.Float64bits(a.F64), math.Float64bits(b.F64)
	a.F64, b.F64 = 0, 0
	return a == b && bitsA == bitsB
}

func compareBy(k expr.SortKey, x, y vec.Value) int {
	switch {
	case (x.Null || y.Null) && k.NullsFirst:
		return cmp.Compare(vec.Bit(y.Null), vec.Bit(x.Null))
	case x.Null || y.Null:
		return cmp.Compare(vec.Bit(x.Null), vec.Bit(y.Null))
	case k.Descending:
		return y.Compare(x)
	}
	return x.Compare(y)
}

func byKeys(keys []expr.SortKey) func(a, b row) int {
	return func(a, b row) int {
		for _, k := range keys {
			if sign := compareBy(k, a.value(k.Expr), b.value(k.Expr)); sign != 0 {
				return sign
			}
		}
		return 0
	}
}

func randomKey(r *rand.Rand, e *expr.Expr) expr.SortKey {
	return expr.SortKey{Expr: e, Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0}
}

func eachSeed(t *testing.T, seeds int, f func(*testing.T, *rand.Rand)) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { f(t, rand.New(rand.NewPCG(seed, 1))) })
	}
}
