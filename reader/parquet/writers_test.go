package parquet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
	"rfq/writer"
)

func glob(t testing.TB, dir string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "*.parquet"))
	if len(paths) == 0 {
		t.Fatalf("no Parquet files in %s", dir)
	}
	return paths
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

// checkValues reads a file that testdata/generate.py wrote, or a copy of one, in every way.
func checkValues(t *testing.T, tab *table) {
	var values map[string][]string
	must(t, json.Unmarshal(contents(t, "testdata/values.json"), &values))
	var want [][]string
	for col, got := range read(t, tab) {
		name := tab.columns[col].Name
		if want = append(want, values[name]); !slices.Equal(got, values[name]) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, values[name])
		}
	}
	for _, batchRows := range []int{1, 7, 64, 4096} {
		checkSelections(t, tab, want, batchRows)
	}
	checkPruning(t, tab)
}

func TestFilesOfOtherWriters(t *testing.T) {
	for _, path := range glob(t, "testdata") {
		t.Run(filepath.Base(path), func(t *testing.T) { checkValues(t, open(t, path)) })
	}
}

// rewrite copies the columns of a table that are not hidden with rfq's writer.
func rewrite(t *testing.T, tab *table, options writer.Options) *table {
	ctx := testContext(9)
	ctx.Threads, ctx.Memory = 3, &exec.Budget{Limit: 1 << 30}
	var cols []int
	var names []string
	var types []vec.Type
	for col, column := range tab.columns {
		if !column.Hidden {
			cols, names, types = append(cols, col), append(names, column.Name), append(types, column.Type)
		}
	}
	source := &reader.Table{Format: tab, Files: []*reader.File{tab.files[0].File}}
	scan, err := source.Scan(ctx, cols, nil, nil, new(reader.ScanCounters))
	must(t, err)
	path := filepath.Join(t.TempDir(), "copy.parquet")
	sink, err := writer.File(path, options).Open(ctx, names, types, nil)
	must(t, err)
	defer sink.Close()
	pipeline := exec.Pipeline{Source: scan, Counters: new(exec.Counters)}
	must(t, scan.Close(pipeline.Run(ctx, sink, new(exec.Counters))))
	must(t, sink.Finish())
	return open(t, path)
}

func TestOwnFilesReadBack(t *testing.T) {
	source := open(t, "testdata/arrow-coded.parquet")
	for _, options := range []writer.Options{
		{}, {PageRows: 10, Compression: writer.Zstd}, {GroupRows: 50, PageRows: 7, Compression: writer.Gzip}, {GroupRows: 4, Compression: writer.Uncompressed},
	} {
		t.Run(fmt.Sprint(options.GroupRows, options.PageRows), func(t *testing.T) {
			copied := rewrite(t, source, options)
			checkValues(t, copied)
			if want := source.columns[:len(source.columns)-1]; !slices.Equal(copied.columns, want) {
				t.Errorf("got columns %v, want %v", copied.columns, want)
			}
			if rows := copied.files[0].Groups[0].Rows; rows != cmp.Or(int64(options.GroupRows), source.rows) {
				t.Errorf("the first row group has %d rows", rows)
			}
		})
	}
}

// The checksums in testdata/public.txt are of values that agree with pyarrow's, or where that fails, DuckDB's.
func TestPublicFiles(t *testing.T) {
	dir := os.Getenv("RFQ_PARQUET_TESTING")
	if dir == "" {
		t.Skip("RFQ_PARQUET_TESTING does not name the data folder of apache/parquet-testing")
	}
	for line := range strings.Lines(string(contents(t, "testdata/public.txt"))) {
		want, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		t.Run(name, func(t *testing.T) {
			tab := open(t, filepath.Join(dir, name))
			columns := read(t, tab)
			if got := fmt.Sprintf("%08x", crc32.ChecksumIEEE(fmt.Appendf(nil, "%q", columns))); got != want {
				t.Errorf("got %s %s", got, name)
			}
			checkSelections(t, tab, columns, 100)
			checkPruning(t, tab)
		})
	}
}
