package parquet

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

const null = "∅"

func testContext(batchRows int) *exec.Context {
	return &exec.Context{Context: context.Background(), Threads: 1, BatchRows: batchRows, Memory: &exec.Budget{Limit: 1 << 30}}
}

func save(t testing.TB, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.parquet")
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tryOpen(options map[string]reader.Option, paths ...string) (*table, error) {
	var files []*reader.File
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		files = append(files, reader.NewFile(path, info))
	}
	format, err := Open(testContext(1), files, options)
	if err != nil {
		return nil, err
	}
	return format.(*table), nil
}

func open(t testing.TB, paths ...string) *table {
	t.Helper()
	tab, err := tryOpen(nil, paths...)
	must(t, err)
	return tab
}

// visitAll scans a table, giving the splits in turn to two readers.
func visitAll(tab *table, ctx *exec.Context, conditions []*reader.Condition, visit func(reader.Block) error) error {
	request := &reader.Request{Conditions: conditions, Counters: new(reader.ScanCounters)}
	for i := range tab.files {
		request.Files = append(request.Files, i)
	}
	splits, err := tab.Scan(ctx, request)
	if err != nil {
		return err
	}
	readers := [...]func(int, func(reader.Block) error) error{
		splits.NewReader(&exec.Worker{Context: ctx}), splits.NewReader(&exec.Worker{Context: ctx, ID: 1}),
	}
	for i := 0; i < splits.Count() && err == nil; i++ {
		err = readers[i%2](i, visit)
	}
	return splits.Close(err)
}

func spell(v *vec.Vector) []string {
	texts := make([]string, v.N)
	for i := range texts {
		if texts[i] = null; !v.Value(i).Null {
			texts[i] = v.Value(i).String()
		}
	}
	return texts
}

// tryRead returns the text of every column, in the rows that the conditions do not prune.
func tryRead(tab *table, conditions ...*reader.Condition) ([][]string, error) {
	columns := make([][]string, len(tab.columns))
	err := visitAll(tab, testContext(exec.DefaultBatchRows), conditions, func(b reader.Block) error {
		for col := range columns {
			v, err := b.Column(col, vec.Sequence(b.Rows()))
			if err != nil {
				return err
			}
			columns[col] = append(columns[col], spell(v)...)
		}
		return nil
	})
	return columns, err
}

func read(t testing.TB, tab *table, conditions ...*reader.Condition) [][]string {
	t.Helper()
	columns, err := tryRead(tab, conditions...)
	must(t, err)
	return columns
}

// checkSelections reads random rows, from none to all of a block, and compares them with want.
func checkSelections(t *testing.T, tab *table, want [][]string, batchRows int) {
	t.Helper()
	random, first := rand.New(rand.NewPCG(1, uint64(batchRows))), 0
	ctx := testContext(batchRows)
	ctx.Threads = 2
	err := visitAll(tab, ctx, nil, func(b reader.Block) error {
		sels, vectors := make([][]uint32, len(want)), make([]*vec.Vector, len(want))
		for col := range want {
			share := [...]float64{0, 0, 0.02, 0.3, 0.9, 1}[random.IntN(6)]
			sels[col] = slices.DeleteFunc(slices.Clone(vec.Sequence(b.Rows())), func(uint32) bool { return random.Float64() >= share })
			if len(sels[col]) > 0 {
				var err error
				vectors[col], err = b.Column(col, sels[col])
				must(t, err)
			}
		}
		for col, v := range vectors { // only now, as one column must not disturb another
			if v == nil {
				continue
			}
			if v.N != len(sels[col]) || v.Type != tab.columns[col].Type {
				t.Fatalf("%s: %d rows of %v for a selection of %d", tab.columns[col].Name, v.N, v.Type, len(sels[col]))
			}
			for i, got := range spell(v) {
				if row := first + int(sels[col][i]); got != want[col][row] {
					t.Fatalf("%s, row %d: got %q, want %q", tab.columns[col].Name, row, got, want[col][row])
				}
			}
		}
		first += b.Rows()
		return nil
	})
	must(t, err)
	if first != len(want[0]) {
		t.Fatalf("got %d rows, want %d", first, len(want[0]))
	}
}
