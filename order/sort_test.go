package order

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"rfq/exec"
	"rfq/expr"
	"rfq/vec"
)

func TestSortAgreesWithAStableSort(t *testing.T) {
	var spills, bounds int
	eachSeed(t, 100, func(t *testing.T, r *rand.Rand) {
		input, id := newTable(oneOf(r, 0, 1, 30, 300, 1500, 1500, r.IntN(12000)))
		spec := SortSpec{Output: []*expr.Expr{id, input.addAny(r)}, Top: oneOf[int64](r, 0, 0, 0, 1, 10, 400, math.MaxInt64)}
		for range 1 + r.IntN(4) {
			col := input.addAny(r)
			spec.Keys, spec.Output = append(spec.Keys, randomKey(r, col)), append(spec.Output, col)
		}
		spec.Layout = input.layout()
		if r.IntN(6) == 0 {
			slices.SortStableFunc(input.rows, byKeys([]expr.SortKey{randomKey(r, spec.Keys[0].Expr)}))
		}
		want := slices.SortedStableFunc(slices.Values(input.rows), byKeys(spec.Keys))
		var mu sync.Mutex
		spec.OnBound = func(bound vec.Value) {
			mu.Lock()
			defer mu.Unlock()
			bounds++
			if last := want[spec.Top-1].value(spec.Keys[0].Expr); bound.Null || compareBy(spec.Keys[0], last, bound) > 0 {
				t.Errorf("the bound %v rejects %v, which is among the top", bound, last)
			}
		}
		ctx := randomContext(t, r)
		got := collect(t, ctx, NewSort(ctx, spec, new(exec.Counters)), input.batches(r, ctx.BatchRows))
		if spills += vec.Bit(ctx.Memory.Spilled() > 0); spec.Top > 0 {
			got, want = got[:min(int64(len(got)), spec.Top)], want[:min(int64(len(want)), spec.Top)]
		}
		if len(got) != len(want) {
			t.Fatalf("got %d rows, want %d", len(got), len(want))
		}
		for i := range want {
			if !slices.EqualFunc(got[i], want[i], sameValue) {
				t.Fatalf("row %d is %v, want %v", i, got[i], want[i])
			}
		}
	})
	if !t.Failed() && (spills == 0 || bounds == 0) {
		t.Errorf("%d sorts spilled and %d bounds were told", spills, bounds)
	}
}

func TestRadixSort(t *testing.T) {
	eachSeed(t, 40, func(t *testing.T, r *rand.Rand) {
		const indexBits = 17
		words, mask := make([]uint64, 1+r.IntN(1<<(1+r.IntN(indexBits)))), oneOf(r, r.Uint64(), r.Uint64()&r.Uint64()&r.Uint64(), 0xff<<40)
		for i := range words {
			words[i] = r.Uint64()>>r.IntN(30)&mask>>indexBits<<indexBits | uint64(i)
		}
		want := slices.Sorted(slices.Values(words))
		(&radix{spare: make([]uint64, len(words))}).sort(words, ^uint64(1<<indexBits-1))
		if !slices.Equal(words, want) {
			t.Errorf("%d words under the mask %x are out of order", len(words), mask)
		}
	})
}

// numbers returns batches of one BIGINT column, with the ID 0.
func numbers(rows int, value func(row int) int64) ([]*vec.Batch, *expr.Expr) {
	col := new(vec.Vector)
	col.Reset(vec.BigInt.Type(), rows)
	for i := range col.I64 {
		col.I64[i] = value(i)
	}
	return []*vec.Batch{{Cols: []*vec.Vector{col}, N: rows}}, expr.Column(0, col.Type)
}

func scrambled(row int) int64 { return int64(vec.HashWord(0, uint64(row))) }

func discard(*exec.Worker, *vec.Batch) error { return nil }

// breakers returns a sort, a top-N of many rows and a running sum over one partition.
func breakers(t *testing.T, x *expr.Expr) map[string]func(*exec.Context) exec.Breaker {
	layout, keys, output := []expr.ColumnID{0}, []expr.SortKey{{Expr: x}}, []*expr.Expr{x}
	return map[string]func(*exec.Context) exec.Breaker{
		"sort": func(ctx *exec.Context) exec.Breaker {
			return NewSort(ctx, SortSpec{Layout: layout, Keys: keys, Output: output}, new(exec.Counters))
		},
		"top": func(ctx *exec.Context) exec.Breaker {
			return NewSort(ctx, SortSpec{Layout: layout, Keys: keys, Output: output, Top: 100_000}, new(exec.Counters))
		},
		"window": func(ctx *exec.Context) exec.Breaker {
			return NewWindow(ctx, WindowSpec{Layout: layout, Order: keys, Calls: []*expr.Window{newCall(t, "sum", x)}}, new(exec.Counters))
		},
	}
}

func TestMemoryStaysWithinTheLimit(t *testing.T) {
	batches, x := numbers(400_000, scrambled)
	for name, start := range breakers(t, x) {
		ctx := &exec.Context{Context: t.Context(), Threads: 2, BatchRows: 512, Memory: &exec.Budget{Limit: 3 << 20}, TempDir: t.TempDir()}
		if err := drive(ctx, start(ctx), batches, discard); err != nil {
			t.Fatal(err)
		}
		if m := ctx.Memory; m.Spilled() == 0 || m.Peak() == 0 || m.Peak() > m.Limit {
			t.Errorf("%s: spilled %d bytes and reserved %d of %d", name, m.Spilled(), m.Peak(), m.Limit)
		}
	}
}

func TestFaultsAndInterruptsEndCleanly(t *testing.T) {
	batches, x := numbers(20_000, scrambled)
	errFull := errors.New("the disk is full")
	for name, start := range breakers(t, x) {
		var total atomic.Int64
		clean := &exec.Context{Context: t.Context(), Threads: 3, BatchRows: 64, Memory: &exec.Budget{Limit: 1}, TempDir: t.TempDir()}
		clean.WriteFault = func() error { total.Add(1); return nil }
		if err := drive(clean, start(clean), batches, discard); err != nil {
			t.Fatal(err)
		}
		// The later writes are those of merges.
		for _, writes := range []int64{1, total.Load() / 4, total.Load() * 3 / 4} {
			for _, want := range []error{errFull, context.Canceled} {
				cancellable, cancel := context.WithCancel(t.Context())
				var written atomic.Int64
				ctx := &exec.Context{Context: cancellable, Threads: 3, BatchRows: 64, Memory: &exec.Budget{Limit: 1}, TempDir: t.TempDir()}
				ctx.WriteFault = func() error {
					if written.Add(1) != writes {
						return nil
					}
					if errors.Is(want, errFull) {
						return errFull
					}
					cancel()
					return nil
				}
				if err := drive(ctx, start(ctx), batches, discard); !errors.Is(err, want) || ctx.Memory.Used() != 0 {
					t.Errorf("%s, write %d: got %v with %d bytes reserved, want %v", name, writes, err, ctx.Memory.Used(), want)
				}
				cancel()
			}
		}
	}
}
