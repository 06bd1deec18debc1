package parquet

import (
	"bytes"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/parquet-go/parquet-go"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// equals is a predicate that one column has a value, or is NULL.
type equals struct{ vec.Value }

func (e equals) condition(col int) *reader.Condition {
	return &reader.Condition{Predicate: e, Columns: []int{col}}
}

func (e equals) MayMatch(bounds []vec.Bounds) bool {
	b := bounds[0]
	if e.Null {
		return b.MayBeNull
	}
	return b.MayBeValue && (b.Min.Null || b.Min.Compare(e.Value) <= 0) && (b.Max.Null || b.Max.Compare(e.Value) >= 0)
}

func (e equals) Points(int) []vec.Value {
	if e.Null {
		return nil
	}
	return []vec.Value{e.Value}
}

func (e equals) NewMatcher() vec.Matcher { return e }

func (e equals) Match(b *vec.Batch) (sel []uint32, _ error) {
	for i := range b.N {
		if v := b.Cols[0].Value(i); v.Null == e.Null && (v.Null || v.Compare(e.Value) == 0) {
			sel = append(sel, uint32(i))
		}
	}
	return sel, nil
}

// offered returns the rows of a column that the conditions do not prune.
func offered(t testing.TB, tab *table, col int, conditions ...*reader.Condition) *vec.Vector {
	t.Helper()
	all := vec.NewColumn(tab.columns[col].Type, 0)
	err := visitAll(tab, testContext(exec.DefaultBatchRows), conditions, func(b reader.Block) error {
		v, err := b.Column(col, vec.Sequence(b.Rows()))
		if err == nil {
			all.Append(v)
		}
		return err
	})
	must(t, err)
	return &all.Vector
}

// checkPruning looks up values of every column, and finds all their rows.
func checkPruning(t *testing.T, tab *table) {
	t.Helper()
	for col, column := range tab.columns {
		all := offered(t, tab, col)
		for row := 0; row < all.N && column.Type.Kind != vec.Null; row += 1 + all.N/16 {
			test := equals{all.Value(row)}
			c := test.condition(col)
			left := offered(t, tab, col, c)
			want, _ := test.Match(&vec.Batch{Cols: []*vec.Vector{all}, N: all.N})
			got, _ := test.Match(&vec.Batch{Cols: []*vec.Vector{left}, N: left.N})
			if skipped := int(c.Counters.Skipped.Load()); len(got) != len(want) || left.N+skipped != all.N {
				t.Fatalf("%s = %v: %d of %d matches in %d rows, with %d skipped", column.Name, test.Value, len(got), len(want), left.N, skipped)
			}
		}
	}
}

func bigInt(x int64) vec.Value { return vec.Value{Type: vec.BigInt.Type(), I64: x} }

type aidedRow struct {
	Sorted int64
	Hashed int32
	Coded  int64 `parquet:",dict"`
}

// aidedFile has 4 row groups of 10 pages of 100 rows. Sorted is the row's number, and the others are even.
func aidedFile(t testing.TB, options ...parquet.WriterOption) []byte {
	var out bytes.Buffer
	w := parquet.NewGenericWriter[aidedRow](&out, append(options, parquet.MaxRowsPerRowGroup(1000))...)
	for row := range int64(4000) {
		_, err := w.Write([]aidedRow{{row, int32(row * 7 % 100 * 2), row % 10 * 2}})
		must(t, err)
		for _, column := range w.ColumnWriters() {
			if row%100 == 99 {
				must(t, column.Flush())
			}
		}
	}
	must(t, w.Close())
	return out.Bytes()
}

func TestEachAidPrunes(t *testing.T) {
	tab := open(t, save(t, aidedFile(t, parquet.BloomFilters(parquet.SplitBlockFilter(32, "Hashed")))))
	for _, c := range []struct {
		aid           string
		col           int
		value         vec.Value
		groups, pages int64
		left          int
	}{
		{"statistics and page index", 0, bigInt(2345), 3, 9, 100},
		{"Bloom filter", 1, vec.Value{Type: vec.Integer.Type(), I64: 51}, 4, 0, 0},
		{"dictionary", 2, bigInt(7), 4, 0, 0},
	} {
		condition := equals{c.value}.condition(c.col)
		left := offered(t, tab, c.col, condition).N
		if groups, pages := condition.Counters.RowGroups.Load(), condition.Counters.Pages.Load(); left != c.left || groups != c.groups || pages != c.pages {
			t.Errorf("%s: skipped %d row groups and %d pages, and left %d rows", c.aid, groups, pages, left)
		}
	}
	checkPruning(t, tab)
	facts, err := tab.Describe(testContext(1))
	must(t, err)
	for _, want := range []string{"statistics: all columns", "page index: all columns", "Bloom filters: Hashed", "dictionaries: Coded"} {
		if !slices.Contains(facts, want) {
			t.Errorf("%q lacks %q", facts, want)
		}
	}
}

func TestSkippedPagesAreNotRead(t *testing.T) {
	data := aidedFile(t)
	tab := open(t, save(t, data))
	r := tab.newGroupReader(new(atomic.Int64))
	must(t, r.enter(rowGroup{tab.files[0], 2}))
	column, err := r.flat(0)
	must(t, err)
	pages, err := column.locate()
	must(t, err)
	clear(data[pages[1].Offset:pages[3].Offset])
	must(t, r.close())
	got := read(t, open(t, save(t, data)), equals{bigInt(2345)}.condition(0))
	if len(got[0]) != 100 || got[0][45] != "2345" {
		t.Errorf("got %q", got[0])
	}
}

func TestOverflowedDictionaryVoidsBloomFilter(t *testing.T) {
	type row struct {
		Key int64 `parquet:",dict"`
	}
	var out bytes.Buffer
	w := parquet.NewGenericWriter[row](&out, parquet.DictionaryMaxBytes(64), parquet.PageBufferSize(256), parquet.BloomFilters(parquet.SplitBlockFilter(10, "Key")))
	for key := range int64(1000) {
		_, err := w.Write([]row{{key}})
		must(t, err)
	}
	must(t, w.Close())
	checkPruning(t, open(t, save(t, out.Bytes())))
}

func TestBooleanBloomFilterIsNotUsed(t *testing.T) {
	type row struct{ Flag bool }
	var out bytes.Buffer
	must(t, parquet.Write(&out, []row{{true}, {false}, {true}}, parquet.BloomFilters(parquet.SplitBlockFilter(10, "Flag"))))
	checkPruning(t, open(t, save(t, out.Bytes())))
}
