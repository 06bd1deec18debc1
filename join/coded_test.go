package join

import (
	"maps"
	"math"
	"slices"
	"testing"

	"rfq/exec"
	"rfq/plan"
	"rfq/vec"
)

func counting(first, n int) *vec.Vector {
	v := new(vec.Vector)
	v.Reset(vec.BigInt.Type(), n)
	v.Count(int64(first), 1)
	return v
}

func TestTextsHeldAsNumbersComeBack(t *testing.T) {
	const batchRows, batches, unmatched = 128, 40, 100
	labels := &vec.Vector{Type: vec.Varchar.Type(), N: 4, Str: []string{"", "a", "bb", ""}, Nulls: []bool{false, false, false, true}}
	want := map[resultRow]int{}
	for key := range int64(batches*batchRows + unmatched) {
		row := resultRow{key, key % 4}
		if key < unmatched {
			row[0] = absent
		}
		if key%4 == 3 || key >= batches*batchRows {
			row[1] = absent
		}
		want[row]++
	}
	// Each dictionary has the labels in another order, and every fifth batch has none.
	build := exec.NewSource(batches, func(*exec.Worker) exec.SplitReader {
		var dict *vec.Dictionary
		var turn uint32
		return func(split int, out exec.Stream) error {
			if dict == nil || split%3 == 0 {
				turn, dict = uint32(split%4), vec.NewDictionary(new(vec.Vector))
				dict.Values.Gather(labels, []uint32{turn, (turn + 1) % 4, (turn + 2) % 4, (turn + 3) % 4})
			}
			label := &vec.Vector{Type: labels.Type, Form: vec.Coded, N: batchRows, Dict: dict,
				Codes: slices.Repeat([]uint32{-turn % 4, (1 - turn) % 4, (2 - turn) % 4, (3 - turn) % 4}, batchRows/4)}
			if split%5 == 4 {
				label = label.Flat(new(vec.Vector))
			}
			return out.Push(&vec.Batch{Cols: []*vec.Vector{counting(split*batchRows, batchRows), label}, N: batchRows})
		}
	})
	probe := &vec.Batch{Cols: []*vec.Vector{counting(unmatched, batches*batchRows)}, N: batches * batchRows}
	for _, threads := range []int{1, 3} {
		for _, memory := range []int64{math.MaxInt64, 256 << 10} {
			ctx := &exec.Context{Context: t.Context(), Threads: threads, BatchRows: batchRows, Memory: &exec.Budget{Limit: memory}, TempDir: t.TempDir()}
			j, got, err := runJoin(t, ctx, &Spec{
				Kind: plan.Full, ProbeTypes: probe.Types(), BuildTypes: []vec.Type{vec.BigInt.Type(), labels.Type},
				Keys: []Key{{}}, ProbeOutput: []int{0}, BuildOutput: []int{1},
			}, build, probe)
			if err != nil || !maps.Equal(got.rows, want) {
				t.Errorf("%d threads, %d bytes: the rows differ, or %v", threads, memory, err)
			}
			if spilled := j.table == nil; spilled != (memory < math.MaxInt64) || threads == 1 && len(j.codable) != 1 {
				t.Errorf("%d threads, %d bytes: spilled is %t, with columns %v as numbers", threads, memory, spilled, j.codable)
			}
		}
	}
}

func TestKeyHeldAsNumbersIsLookedUp(t *testing.T) {
	const repeats = 32
	labels := &vec.Vector{Type: vec.Varchar.Type(), N: 3, Str: []string{"a", "bb", ""}, Nulls: []bool{false, false, true}}
	key := &vec.Vector{Type: labels.Type, Form: vec.Coded, N: 3 * repeats, Dict: vec.NewDictionary(labels), Codes: slices.Repeat([]uint32{2, 1, 0}, repeats)}
	probe := &vec.Batch{Cols: []*vec.Vector{{Type: labels.Type, N: 3, Str: []string{"", "bb", "ccc"}}}, N: 3}
	ctx := &exec.Context{Context: t.Context(), Threads: 1, BatchRows: 128, Memory: &exec.Budget{Limit: math.MaxInt64}}
	j, got, err := runJoin(t, ctx, &Spec{
		Kind: plan.Full, ProbeTypes: probe.Types(), BuildTypes: probe.Types(), Keys: []Key{{}}, ProbeOutput: []int{0}, BuildOutput: []int{0},
	}, exec.Batches(ctx, &vec.Batch{Cols: []*vec.Vector{key}, N: key.N}), probe)
	want := map[resultRow]int{{0, absent}: 1, {2, 2}: repeats, {3, absent}: 1, {absent, 1}: repeats, {absent, absent}: repeats}
	if err != nil || !maps.Equal(got.rows, want) || len(j.codable) != 1 {
		t.Errorf("got %v and %v, with columns %v as numbers", got.rows, err, j.codable)
	}
}
