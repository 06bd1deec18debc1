package order

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

// The columns of the benchmarks' input.
var (
	unique   = expr.Column(0, vec.BigInt.Type())
	day      = expr.Column(1, vec.BigInt.Type())
	customer = expr.Column(2, vec.BigInt.Type())
	price    = expr.Column(3, vec.Double.Type())
	remark   = expr.Column(4, vec.Varchar.Type())
	colour   = expr.Column(5, vec.Varchar.Type())
	all      = []*expr.Expr{unique, day, customer, price, remark, colour}
)

func benchInput(rows int) []*vec.Batch {
	b := &vec.Batch{N: rows}
	for _, e := range all {
		b.Cols = append(b.Cols, new(vec.Vector))
		b.Cols[e.Column].Reset(e.Type, rows)
	}
	var colours []vec.Value
	for _, name := range []string{"red", "green", "midnight blue", "midnight black", "white"} {
		colours = append(colours, vec.TextValue(name))
	}
	b.Cols[5].ResetCoded(vec.NewDictionary(flatVector(colour.Type, colours)), rows)
	for i := range rows {
		x := uint64(scrambled(i))
		b.Cols[0].I64[i], b.Cols[1].I64[i], b.Cols[2].I64[i] = int64(x), int64(x>>8%2500), int64(x>>20%50_000)
		b.Cols[3].F64[i], b.Cols[5].Codes[i] = float64(x>>40)/100, uint32(x%5)
		b.Cols[4].Str[i] = fmt.Sprint(colours[x>>3%5].Str, " ", x>>33, " of it")
	}
	return []*vec.Batch{b}
}

func benchmark(b *testing.B, name string, input []*vec.Batch, limit int64, start func(*exec.Context) exec.Breaker) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			ctx := &exec.Context{Context: b.Context(), Threads: runtime.GOMAXPROCS(0), BatchRows: exec.DefaultBatchRows, Memory: &exec.Budget{Limit: limit}}
			if err := drive(ctx, start(ctx), input, discard); err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*input[0].N), "ns/row")
	})
}

func ascending(exprs ...*expr.Expr) (keys []expr.SortKey) {
	for _, e := range exprs {
		keys = append(keys, expr.SortKey{Expr: e})
	}
	return keys
}

func BenchmarkSort(b *testing.B) {
	long := benchInput(1 << 21)
	for _, c := range []struct {
		name       string
		input      []*vec.Batch
		limit, top int64
		keys       []*expr.Expr
		output     []*expr.Expr
	}{
		{"tiny", benchInput(100), math.MaxInt64, 0, []*expr.Expr{colour, price}, all},
		{"integer", long, math.MaxInt64, 0, all[:1], all[:1]},
		{"float", long, math.MaxInt64, 0, all[3:4], all[:1]},
		{"text", long, math.MaxInt64, 0, all[4:5], all[:1]},
		{"coded", long, math.MaxInt64, 0, []*expr.Expr{colour, day}, all[:1]},
		{"wide", long, math.MaxInt64, 0, all[1:3], all},
		{"spilled", long, 32 << 20, 0, all[1:3], all},
		{"top", long, math.MaxInt64, 100, all[3:5], all},
	} {
		benchmark(b, c.name, c.input, c.limit, func(ctx *exec.Context) exec.Breaker {
			return NewSort(ctx, SortSpec{Layout: expr.Columns(all...), Keys: ascending(c.keys...), Output: c.output, Top: c.top}, new(exec.Counters))
		})
	}
}

func BenchmarkWindow(b *testing.B) {
	input, sliding := benchInput(1<<21), newCall(b, "max", price)
	sliding.Frame.Unit, sliding.Frame.Start = expr.Rows, expr.FrameBound{Kind: expr.Preceding, Offset: integer(100)}
	for name, call := range map[string]*expr.Window{
		"rank": newCall(b, "rank"), "lag": newCall(b, "lag", price), "exact": newCall(b, "sum", day), "float": newCall(b, "sum", price), "sliding": sliding,
	} {
		for partitions, partition := range map[string][]*expr.Expr{"one": nil, "many": {customer}} {
			benchmark(b, name+"/"+partitions, input, math.MaxInt64, func(ctx *exec.Context) exec.Breaker {
				return NewWindow(ctx, WindowSpec{Layout: expr.Columns(all...), Partition: partition, Order: ascending(unique), Calls: []*expr.Window{call}}, new(exec.Counters))
			})
		}
	}
}
