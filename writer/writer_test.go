package writer

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"

	"rfq/exec"
	"rfq/vec"
)

func newContext() *exec.Context {
	return &exec.Context{Context: context.Background(), Threads: 3, BatchRows: 64, Memory: &exec.Budget{Limit: 1 << 30}}
}

func column(values ...vec.Value) *vec.Vector {
	v := new(vec.Vector)
	v.Reset(values[0].Type, len(values))
	for i, value := range values {
		v.Set(i, value)
	}
	return v
}

func texts(values ...string) *vec.Vector {
	return &vec.Vector{Type: vec.Varchar.Type(), N: len(values), Str: values}
}

// fill opens out and pushes the columns, but leaves the sink unfinished.
func fill(ctx *exec.Context, out Output, confirm func() error, names []string, cols ...*vec.Vector) (exec.Sink, error) {
	b := &vec.Batch{Cols: cols, N: cols[0].N}
	sink, err := out.Open(ctx, names, b.Types(), confirm)
	if err != nil {
		return nil, err
	}
	pipeline := exec.Pipeline{Source: exec.Batches(ctx, b), Counters: new(exec.Counters)}
	return sink, pipeline.Run(ctx, sink, new(exec.Counters))
}

func write(ctx *exec.Context, out Output, names []string, cols ...*vec.Vector) error {
	sink, err := fill(ctx, out, nil, names, cols...)
	if sink != nil {
		defer sink.Close()
	}
	if err != nil {
		return err
	}
	return sink.Finish()
}

func render(t rapid.TB, options Options, names []string, cols ...*vec.Vector) string {
	t.Helper()
	var out strings.Builder
	if err := write(newContext(), Stream(&out, "out", options), names, cols...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	price, double := vec.DecimalType(30, 2), vec.Double.Type()
	names := []string{"a|b", "n", "N", "day"}
	cols := []*vec.Vector{
		column(vec.TextValue("<b>\"x\",\n\x1b[2J"), vec.TextValue(""), vec.NullValue(vec.Varchar.Type()), vec.TextValue("日本_a_b")),
		{Type: price, Form: vec.Narrow, N: 4, I64: []int64{-5, 100, 0, 123456}, Nulls: []bool{false, false, true, false}},
		{Type: double, N: 4, F64: []float64{1, math.NaN(), math.Inf(-1), 1e20}},
		{Type: vec.Date.Type(), Form: vec.Constant, N: 4, I64: []int64{1}},
	}
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{}, "a|b,n,N,day\n\"<b>\"\"x\"\",\n\x1b[2J\",-0.05,1.0,1970-01-02\n\"\",1.00,nan,1970-01-02\n,,-inf,1970-01-02\n日本_a_b,1234.56,1e+20,1970-01-02\n"},
		{Options{Delimiter: "-", NoHeader: true, Null: "NA"}, "\"<b>\"\"x\"\",\n\x1b[2J\"-\"-0.05\"-1.0-\"1970-01-02\"\n\"\"-1.00-nan-\"1970-01-02\"\nNA-NA-\"-inf\"-\"1970-01-02\"\n日本_a_b-1234.56-1e+20-\"1970-01-02\"\n"},
		{Options{Format: JSON}, `[
{"a|b":"<b>\"x\",\n\u001b[2J","n":-0.05,"N_1":1.0,"day":"1970-01-02"},
{"a|b":"","n":1.00,"N_1":"nan","day":"1970-01-02"},
{"a|b":null,"n":null,"N_1":"-inf","day":"1970-01-02"},
{"a|b":"日本_a_b","n":1234.56,"N_1":1e+20,"day":"1970-01-02"}
]
`},
		{Options{Format: Markdown}, `| a\|b | n | N | day |
| --- | ---: | ---: | --- |
| \<b\>"x",<br>\x1b\[2J | -0.05 | 1.0 | 1970-01-02 |
|  | 1.00 | nan | 1970-01-02 |
| NULL | NULL | -inf | 1970-01-02 |
| 日本\_a_b | 1234.56 | 1e+20 | 1970-01-02 |
`},
		{Options{Format: Table}, `┌──────────────────┬─────────┬───────┬────────────┐
│ a|b              │       n │     N │ day        │
├──────────────────┼─────────┼───────┼────────────┤
│ <b>"x",\n\x1b[2J │   -0.05 │   1.0 │ 1970-01-02 │
│                  │    1.00 │   nan │ 1970-01-02 │
│ NULL             │    NULL │  -inf │ 1970-01-02 │
│ 日本_a_b         │ 1234.56 │ 1e+20 │ 1970-01-02 │
└──────────────────┴─────────┴───────┴────────────┘
4 rows
`},
		{Options{Format: Table, Width: 26, MaxRows: 1}, `┌────────────────┬───────┐
│ a|b            │     n │
├────────────────┼───────┤
│ <b>"x",\n\x1b… │ -0.05 │
└────────────────┴───────┘
4 rows, the last 3 not shown; 2 more columns not shown
(--format csv has everything)
`},
	} {
		if got := render(t, c.options, names, cols...); got != c.want {
			t.Errorf("%+v: got\n%s\nwant\n%s", c.options, got, c.want)
		}
	}
}

func TestNoRows(t *testing.T) {
	for format, want := range map[Format]string{CSV: "a\n", JSON: "[\n]\n", JSONL: "", Markdown: "| a |\n| --- |\n"} {
		if got := render(t, Options{Format: format}, []string{"a"}, texts()); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestUniqueNames(t *testing.T) {
	got, want := uniqueNames([]string{"a", "A", "a_1", "a"}), []string{"a", "A_2", "a_1", "a_3"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextReadsBackInOrder(t *testing.T) {
	word := rapid.StringOf(rapid.RuneFrom([]rune("ab ,\"\n\\\t\x01é日")))
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(word, 1, 20).Draw(t, "words")
		coded := new(vec.Vector)
		coded.ResetCoded(vec.NewDictionary(texts(words...)), rapid.IntRange(1, 900).Draw(t, "rows"))
		want := make([][]string, coded.N)
		flat := texts(make([]string, coded.N)...)
		for i := range want {
			coded.Codes[i] = uint32(i * 7 % len(words))
			flat.Str[i] = fmt.Sprint(words[i%len(words)], i)
			want[i] = []string{words[coded.Codes[i]], flat.Str[i]}
		}
		names := []string{"A", "B"}
		got, err := csv.NewReader(strings.NewReader(render(t, Options{NoHeader: true}, names, coded, flat))).ReadAll()
		if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("CSV: got %q, %v", got, err)
		}
		var objects []struct{ A, B string }
		err = json.Unmarshal([]byte(render(t, Options{Format: JSON}, names, coded, flat)), &objects)
		if err != nil || !slices.EqualFunc(objects, want, func(o struct{ A, B string }, w []string) bool { return o.A == w[0] && o.B == w[1] }) {
			t.Fatalf("JSON: got %q, %v", objects, err)
		}
	})
}

func TestStreamHoldsBackUntilConfirmed(t *testing.T) {
	refused := errors.New("refused")
	line := strings.Repeat("x", 1023)
	for _, c := range []struct {
		rows, confirms int
		answer         error
		visible        bool
	}{{100, 0, nil, false}, {10_000, 1, refused, false}, {10_000, 1, nil, true}} {
		var out bytes.Buffer
		confirms := 0
		confirm := func() error { confirms++; return c.answer }
		sink, err := fill(newContext(), Stream(&out, "out", Options{}), confirm, []string{"a"}, texts(slices.Repeat([]string{line}, c.rows)...))
		sink.Close()
		if !errors.Is(err, c.answer) || confirms != c.confirms || (out.Len() > 0) != c.visible {
			t.Errorf("%+v: got %v, %d confirmations, %d bytes", c, err, confirms, out.Len())
		}
	}
}

func TestCompressionByExtension(t *testing.T) {
	for name, open := range map[string]func(io.Reader) (io.Reader, error){
		"a.JSONL.GZ":  func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		"a.jsonl.zst": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := write(newContext(), File(path, Options{}), []string{"a"}, texts("x")); err != nil {
			t.Fatal(err)
		}
		r, err := open(strings.NewReader(contents(t, path)))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := io.ReadAll(r); string(got) != "{\"a\":\"x\"}\n" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if err := write(newContext(), File(filepath.Join(t.TempDir(), "a.csv.xz"), Options{}), []string{"a"}, texts("x")); err == nil {
		t.Error("wrote plain text to an .xz file")
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFaultAtEachStepLeavesTheOldFile(t *testing.T) {
	for _, name := range []string{"a.csv", "a.csv.gz", "a.csv.zst", "a.parquet"} {
		dir := t.TempDir()
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		for step := 0; ; step++ {
			ctx, left := newContext(), step
			ctx.WriteFault = func() error {
				if left--; left < 0 {
					return errors.New("no room")
				}
				return nil
			}
			err := write(ctx, File(path, Options{}), []string{"a"}, texts(slices.Repeat([]string{"x"}, 600)...))
			if err == nil && step > 0 {
				break
			}
			entries, _ := os.ReadDir(dir)
			if _, ok := errors.AsType[*exec.FileError](err); !ok || len(entries) != 1 || contents(t, path) != "old" || ctx.Memory.Used() != 0 {
				t.Fatalf("%s, step %d: got %v, files %v, %d bytes reserved", name, step, err, entries, ctx.Memory.Used())
			}
		}
	}
}

func TestReplacingKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	path, link := filepath.Join(dir, "a.csv"), filepath.Join(dir, "link.csv")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o662), os.Symlink("a.csv", link)); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(path)
	if err := write(newContext(), File(link, Options{}), []string{"a"}, texts("x")); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(path)
	if got := contents(t, path); got != "a\nx\n" || after.Mode() != before.Mode() {
		t.Errorf("got %q with mode %v", got, after.Mode())
	}
}
