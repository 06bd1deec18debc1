package writer

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"rfq/vec"
)

// The reader's tests read every type back. These check a file's structure, with the library's reader.

func written(t rapid.TB, options Options, names []string, cols ...*vec.Vector) *parquet.File {
	t.Helper()
	options.Format = Parquet
	data := render(t, options, names, cols...)
	file, err := parquet.OpenFile(strings.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestParquetCutsRowsAsAsked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(0, 900).Draw(t, "rows")
		options := Options{GroupRows: rapid.IntRange(20, 400).Draw(t, "group"), PageRows: rapid.IntRange(10, 200).Draw(t, "page")}
		numbers := new(vec.Vector)
		numbers.Reset(vec.BigInt.Type(), rows)
		numbers.Count(0, 1)
		first := 0
		for _, group := range written(t, options, []string{"n"}, numbers).RowGroups() {
			end := min(first+options.GroupRows, rows)
			index, err := group.ColumnChunks()[0].ColumnIndex()
			if err != nil || int(group.NumRows()) != end-first {
				t.Fatalf("a row group of %d rows from %d: %v", group.NumRows(), first, err)
			}
			for page := range index.NumPages() {
				last := min(first+options.PageRows, end) - 1
				if least, greatest := index.MinValue(page).Int64(), index.MaxValue(page).Int64(); least != int64(first) || greatest != int64(last) {
					t.Fatalf("a page holds %d to %d, want %d to %d", least, greatest, first, last)
				}
				first = last + 1
			}
		}
		if first != rows {
			t.Fatalf("got %d rows", first)
		}
	})
}

func TestParquetKeepsColumnOrderAndCodesWhatRepeats(t *testing.T) {
	distinct := texts(make([]string, 100)...)
	for i := range distinct.Str {
		distinct.Str[i] = fmt.Sprint(i)
	}
	file := written(t, Options{}, []string{"z", "a", "Z"}, distinct, texts(slices.Repeat([]string{"x", "y"}, 50)...), distinct)
	var got []string
	for _, chunk := range file.Metadata().RowGroups[0].Columns {
		got = append(got, fmt.Sprint(chunk.MetaData.PathInSchema, chunk.MetaData.DictionaryPageOffset > 0))
	}
	if want := []string{"[z] false", "[a] true", "[Z_1] false"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParquetCutsPagesOfLongValues(t *testing.T) {
	long := texts(make([]string, 8)...)
	for i := range long.Str {
		long.Str[i] = strings.Repeat(fmt.Sprint(i), pageBytes)
	}
	index, err := written(t, Options{}, []string{"a"}, long).RowGroups()[0].ColumnChunks()[0].OffsetIndex()
	if err != nil || index.NumPages() != long.N {
		t.Errorf("got %+v, %v", index, err)
	}
}

func TestParquetRefusesWhatItCannotHold(t *testing.T) {
	backwards, _ := vec.MakeInterval(0, -1, 0)
	for _, value := range []vec.Value{{Type: vec.Interval.Type(), I128: backwards}, {Type: vec.HugeInt.Type(), I128: vec.Pow10[vec.MaxPrecision]}} {
		err := write(newContext(), Stream(io.Discard, "out", Options{Format: Parquet}), []string{"a"}, column(value))
		if err == nil || !strings.Contains(err.Error(), `column "a"`) || !strings.Contains(err.Error(), "cast it to") {
			t.Errorf("%v: got %v", value, err)
		}
	}
}

func TestParquetPassesOnARefusedConfirmation(t *testing.T) {
	refused, ctx := errors.New("refused"), newContext()
	out := Stream(io.Discard, "out", Options{Format: Parquet, Compression: Uncompressed})
	sink, err := fill(ctx, out, func() error { return refused }, []string{"a"}, texts(strings.Repeat("x", holdBackBytes)))
	if err == nil {
		err = sink.Finish()
	}
	if sink.Close(); !errors.Is(err, refused) || ctx.Memory.Used() != 0 {
		t.Errorf("got %v, with %d bytes reserved", err, ctx.Memory.Used())
	}
}
