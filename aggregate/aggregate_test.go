package aggregate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

// testRow is an integer key, a text key, a floating-point key and an operand.
type testRow [4]vec.Value

func randomRows(random *rand.Rand, n, keys int) []testRow {
	bases := []int64{0, math.MinInt64, math.MaxInt64 - int64(keys)}
	floats := []float64{0, math.Copysign(0, -1), math.NaN(), math.Copysign(math.NaN(), -1), math.Inf(1), math.Inf(-1), 1.5}
	rows := make([]testRow, n)
	for i := range rows {
		k := random.IntN(keys)
		rows[i] = testRow{
			vec.IntValue(bases[k%(1+i*len(bases)/n)] + int64(k)), // ever wider, so that packed keys are laid out anew
			{Type: vec.Varchar.Type(), Str: fmt.Sprint("näme ", k%37)},
			{Type: vec.Double.Type(), F64: floats[random.IntN(len(floats))]},
			vec.IntValue(random.Int64N(50) - 25),
		}
		if col := random.IntN(60); col < len(rows[i]) {
			rows[i][col] = vec.NullValue(rows[i][col].Type)
		}
	}
	return rows
}

// batchOf returns the rows with their text Coded.
func batchOf(rows []testRow) *vec.Batch {
	b := &vec.Batch{N: len(rows)}
	for col, first := range rows[0] {
		v := new(vec.Vector)
		v.Reset(first.Type, len(rows))
		for i, row := range rows {
			v.Set(i, row[col])
		}
		b.Cols = append(b.Cols, v)
	}
	text, first := new(vec.Vector), map[vec.Value]uint32{}
	text.ResetCoded(vec.NewDictionary(b.Cols[1]), b.N)
	for i, row := range rows {
		if _, seen := first[row[1]]; !seen {
			first[row[1]] = uint32(i)
		}
		text.Codes[i] = first[row[1]]
	}
	b.Cols[1] = text
	return b
}

// spell is the same for equal values, whatever their numeric type.
func spell(v vec.Value) string {
	switch {
	case v.Null:
		return "NULL "
	case v.Type.Physical() == vec.Str:
		return v.Str + " "
	case v.Type.Physical() == vec.I128:
		return fmt.Sprint(int64(v.I128.Lo), " ")
	case v.F64 != 0:
		return fmt.Sprint(v.F64, " ")
	}
	return fmt.Sprint(v.I64, " ")
}

var naiveFunctions = map[string]func(sorted []int64) float64{
	"count": func(xs []int64) float64 { return float64(len(xs)) },
	"min":   func(xs []int64) float64 { return float64(xs[0]) },
	"sum": func(xs []int64) (sum float64) {
		for _, x := range xs {
			sum += float64(x)
		}
		return sum
	},
	"median": func(xs []int64) float64 { return float64(xs[(len(xs)-1)/2]+xs[len(xs)/2]) / 2 },
}

func naiveGroups(spec Spec, rows []testRow) map[string]int {
	want := map[string]int{}
	for number, set := range spec.Sets {
		groups := map[string][]int64{}
		for _, row := range rows {
			key := ""
			for i := range spec.Keys {
				key += spell(vec.Value{Type: row[i].Type, Null: row[i].Null || !slices.Contains(set, i), I64: row[i].I64, F64: row[i].F64, Str: row[i].Str})
			}
			groups[key] = append(groups[key], []int64{row[3].I64}[vec.Bit(row[3].Null):]...)
		}
		for line, xs := range groups {
			slices.Sort(xs)
			for _, call := range spec.Calls {
				xs, result := xs, vec.NullValue(vec.Double.Type())
				if call.Distinct {
					xs = slices.Compact(slices.Clone(xs))
				}
				if len(xs) > 0 || call.Name == "count" {
					result.Null, result.F64 = false, naiveFunctions[call.Name](xs)
				}
				line += spell(result)
			}
			want[line+fmt.Sprint(number, " ")]++
		}
	}
	return want
}

// tally is a sink that counts equal rows.
type tally struct {
	mu    sync.Mutex
	lines map[string]int
}

func (*tally) Finish() error { return nil }
func (*tally) Close()        {}
func (t *tally) NewStream(*exec.Worker) exec.Stream {
	return exec.StreamFunc(func(b *vec.Batch) error {
		t.mu.Lock()
		defer t.mu.Unlock()
		for row := range b.N {
			line := ""
			for _, col := range b.Cols {
				line += spell(col.Value(row))
			}
			t.lines[line]++
		}
		return nil
	})
}

// deal gives each worker one of the batches, so that the path taken does not depend on scheduling.
func deal(ctx *exec.Context, sink exec.Sink, batches ...*vec.Batch) error {
	return ctx.Parallel(len(batches), func(_, i int) error {
		return ctx.PushSliced(batches[i], new(vec.Scratch), sink.NewStream(&exec.Worker{Context: ctx, ID: i}))
	})
}

func TestAgainstNaiveGrouping(t *testing.T) {
	plain, rollup := []string{"count", "sum", "min"}, [][]int{{0, 1, 2}, {0, 1}, {1}, {2}, {}}
	for name, c := range map[string]struct {
		rows, keys      int
		sets            [][]int
		calls, distinct []string
		numbered        []int
		memory          int64
		divided         bool
	}{
		"few groups":        {rows: 3000, keys: 9, sets: [][]int{{0}}, calls: plain},
		"odd floats":        {rows: 3000, keys: 9, sets: [][]int{{2}}, calls: plain},
		"many groups":       {rows: 20_000, keys: 15_000, sets: [][]int{{0}}, calls: plain, divided: true},
		"returning groups":  {rows: 20_000, keys: 1500, sets: [][]int{{0, 1}}, calls: plain, divided: true},
		"numbered":          {rows: 8000, keys: 3000, sets: [][]int{{0, 1}}, calls: plain, numbered: []int{1}, divided: true},
		"numbered sets":     {rows: 6000, keys: 3000, sets: rollup, calls: plain, numbered: []int{1}, divided: true},
		"distinct":          {rows: 6000, keys: 3000, sets: rollup, calls: plain, distinct: plain, divided: true},
		"numbered distinct": {rows: 6000, keys: 3000, sets: [][]int{{1}}, distinct: plain, numbered: []int{1}},
		"heavy states":      {rows: 200_000, keys: 5, sets: [][]int{{1}}, calls: []string{"median"}, divided: true},
		"spilled":           {rows: 8000, keys: 6000, sets: rollup, calls: []string{"sum", "median"}, memory: 32 << 10, divided: true},
		"spilled distinct":  {rows: 8000, keys: 6000, sets: [][]int{{0, 1}}, distinct: plain, numbered: []int{1}, memory: 32 << 10, divided: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rows := randomRows(rand.New(rand.NewPCG(1, uint64(c.keys))), c.rows, c.keys)
			spec := Spec{Layout: []expr.ColumnID{0, 1, 2, 3}, Sets: c.sets, Numbered: c.numbered}
			for _, id := range spec.Layout[:3] {
				spec.Keys = append(spec.Keys, expr.Column(id, rows[0][id].Type))
			}
			for i, function := range slices.Concat(c.calls, c.distinct) {
				call, err := expr.NewAggregate(function, []*expr.Expr{expr.Column(3, vec.BigInt.Type())})
				if err != nil {
					t.Fatal(err)
				}
				call.Distinct, spec.Calls = i >= len(c.calls), append(spec.Calls, call)
			}
			ctx := &exec.Context{
				Context: context.Background(), Threads: 2, BatchRows: 64, Memory: &exec.Budget{Limit: cmp.Or(c.memory, math.MaxInt64)}, TempDir: t.TempDir(),
			}
			counters, got := new(exec.Counters), &tally{lines: map[string]int{}}
			a := New(ctx, spec, counters).(*aggregation)
			defer a.Close()
			if err := cmp.Or(deal(ctx, a, batchOf(rows[:c.rows/2]), batchOf(rows[c.rows/2:])), a.Finish()); err != nil {
				t.Fatal(err)
			}
			if divided, spilled := len(a.sets[0].chunks) > 0, ctx.Memory.Spilled() > 0; divided != c.divided || spilled != (c.memory > 0) {
				t.Errorf("took another path: divided %v, spilled %v", divided, spilled)
			}
			if err := (&exec.Pipeline{Source: a.Result(), Counters: counters}).Run(ctx, got, counters); err != nil {
				t.Fatal(err)
			}
			if want := naiveGroups(spec, rows); !maps.Equal(got.lines, want) {
				maps.DeleteFunc(got.lines, func(line string, n int) bool { return want[line] == n })
				t.Errorf("the groups differ; unexpected: %.300s", fmt.Sprint(got.lines))
			}
		})
	}
}

func TestListPiecesKeepLengthsPast32Bits(t *testing.T) {
	var block listBlock
	for range 3 {
		block.assign(7, math.MaxInt32)
	}
	var total int64
	for _, piece := range block.pieces {
		total += int64(piece.length)
	}
	if total != 3*math.MaxInt32 {
		t.Errorf("the pieces hold %d bytes", total)
	}
}
