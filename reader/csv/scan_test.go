package csv

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

func mustOpen(t *testing.T, s setup, contents ...string) (*exec.Context, *format) {
	t.Helper()
	ctx, f, err := s.open(t.TempDir(), new(result), contents...)
	if err != nil {
		t.Fatal(err)
	}
	return ctx, f
}

func ignoreBlock(int, reader.Block) error { return nil }

func TestOddValueIsFoundThoughNoRowIsAskedFor(t *testing.T) {
	ctx, f := mustOpen(t, setup{threads: 2}, "a,b,c\n"+strings.Repeat("1,2,3\n", 100_000)+"12B,2.5,x\n")
	if err := scanWith(ctx, f, []int{0, 1}, ignoreBlock); !errors.Is(err, reader.ErrRetyped) {
		t.Fatalf("got %v, want ErrRetyped", err)
	}
	columns := f.Columns()
	if got := fmt.Sprint(columns[0].Type, columns[1].Type, columns[2].Type); got != "VARCHAR DECIMAL(18,1) BIGINT" {
		t.Errorf("the types are %s", got)
	}
	if because := columns[0].TextBecause; !strings.Contains(because, `0.csv, line 100002, has "12B"`) {
		t.Errorf("text because %s", because)
	}
	if err := f.Confirm(ctx, []int{0, 1}); err != nil {
		t.Errorf("confirming final types: %v", err)
	}
	if err := f.Confirm(ctx, []int{2}); !errors.Is(err, reader.ErrRetyped) {
		t.Errorf("confirming a wrong guess: %v", err)
	}
}

func TestOnlyACompleteScanConfirms(t *testing.T) {
	ctx, f := mustOpen(t, setup{splitBytes: 1000}, "a\n"+strings.Repeat("1\n", 50_000))
	stop := func(split int, _ reader.Block) error {
		if split == 99 {
			return exec.ErrEnough
		}
		return nil
	}
	if err := scanWith(ctx, f, []int{0}, stop); !errors.Is(err, exec.ErrEnough) || f.current().columns[0].confirmed {
		t.Errorf("a scan that ended in its last split gave %v and confirmed the type", err)
	}
	if err := scanWith(ctx, f, []int{0}, ignoreBlock); err != nil || !f.current().columns[0].confirmed {
		t.Errorf("a whole scan gave %v and did not confirm the type", err)
	}
}

func TestSelectedRows(t *testing.T) {
	ctx, f := mustOpen(t, setup{headBytes: 1}, "a,b,c\n"+strings.Repeat("1,x,p\n,\"y\"\"\",q\n-3,,r\n", 9))
	for range 2 { // unconfirmed, then confirmed
		var got []string
		err := scanWith(ctx, f, []int{0, 1, 2}, func(_ int, b reader.Block) error {
			for col := range 3 {
				v, err := b.Column(col, []uint32{1, 2, 24})
				if err != nil {
					return err
				}
				got = append(got, cellText(v.Value(0)), cellText(v.Value(1)), cellText(v.Value(2)))
			}
			return nil
		})
		if want := `[NULL -3 1 <y"> NULL <x> <q> <r> <p>]`; err != nil || fmt.Sprint(got) != want {
			t.Errorf("got %v, %v; want %s", got, err, want)
		}
	}
}

func TestAmbiguityNamesItsOption(t *testing.T) {
	_, f := mustOpen(t, setup{}, "a;b;c\n02/03/2031;1,234;word\n")
	for col, option := range []string{"dateformat", "decimal_separator"} {
		if c := f.Columns()[col]; !c.Ambiguous || !strings.Contains(c.TextBecause, "ambiguous") || !strings.Contains(c.TextBecause, option) {
			t.Errorf("column %+v should name %s", c, option)
		}
	}
	if c := f.Columns()[2]; c.Ambiguous || c.TextBecause != "" {
		t.Errorf("plain text needs no reason: %+v", c)
	}
}

func TestFilesMergeByName(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	files := []string{"a,b\n1,x\n", "", string(encoder.EncodeAll([]byte("B;c;a\ny;true;2.5\n"), nil))}
	want := "a DECIMAL(18,2)|b VARCHAR|c BOOLEAN\n1.00|<x>|NULL\n2.50|<y>|true"
	for range 4 * headFiles {
		files, want = append(files, "a,b\n3,z\n"), want+"\n3.00|<z>|NULL"
	}
	files, want = append(files, gzipped("a,b\n0.25,w\n")), want+"\n0.25|<w>|NULL"
	for _, s := range setups {
		if r, err := s.read(t.TempDir(), files...); err != nil || r.String() != want {
			t.Errorf("with %+v got %v, %v", s, r, err)
		}
	}
}

func TestRepeatedNames(t *testing.T) {
	_, f := mustOpen(t, setup{}, "id,n\n1,2\n", "id,n,N\n1,2,3\n")
	var got []string
	for _, c := range f.Columns() {
		got = append(got, fmt.Sprint(c.Name, " ", strings.HasSuffix(c.RepeatedIn, "1.csv")))
	}
	if want := "[id false n true N true]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestChangedFileIsAnError(t *testing.T) {
	for _, size := range []int64{10, 1 << 20} {
		ctx, f := mustOpen(t, setup{threads: 2, splitBytes: 100}, "a,b\n"+strings.Repeat("1,2\n", 1000))
		if err := os.Truncate(f.sources[0].Path, size); err != nil {
			t.Fatal(err)
		}
		if err := scanWith(ctx, f, []int{0}, ignoreBlock); err == nil || !strings.Contains(err.Error(), "changed") {
			t.Errorf("at size %d: got %v", size, err)
		}
	}
}

func TestCancellationWakesWaitingSplits(t *testing.T) {
	ctx, f := mustOpen(t, setup{splitBytes: 100}, "a,b\n"+strings.Repeat("1,2\n", 1000))
	var cancel context.CancelFunc
	ctx.Context, cancel = context.WithCancel(ctx.Context)
	p := f.newPass(ctx, f.allFiles(), new(reader.ScanCounters))
	go cancel()
	if err := p.close(p.read(1, p.newChunk(), nil)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRowSizeLimit(t *testing.T) {
	ctx, f := mustOpen(t, setup{threads: 2}, "a,b\n"+strings.Repeat("1,2\n", 10_000)+"3,\""+strings.Repeat("x", maxRowBytes+leastSplitBytes))
	if err := scanWith(ctx, f, nil, ignoreBlock); err == nil || !strings.Contains(err.Error(), "line 10002: the row that starts here is over the limit") {
		t.Errorf("got %v", err)
	}
}

func TestEstimates(t *testing.T) {
	const rows = 100_000
	var file strings.Builder
	file.WriteString("key,order,kind,scattered\n")
	for i := range rows {
		fmt.Fprintf(&file, "%d,%d,k%d,%d\n", 100_000+i, 100_000+i/4*10, i%7, 10*(vec.HashWord(0, uint64(i))>>32%5000))
	}
	_, f := mustOpen(t, setup{}, file.String())
	near := func(what string, got, want float64) {
		if math.Abs(got/want-1) > 0.2 {
			t.Errorf("%s: estimated %.0f, really %.0f", what, got, want)
		}
	}
	near("rows", f.Rows(), rows)
	for col, distinct := range []float64{rows, rows / 4, 7, 5000} {
		near(f.Columns()[col].Name, f.Profile(col).Distinct, distinct)
	}
	if p := f.Profile(0); p.Min.I64 != 100_000 || p.Max.I64 != 100_000+rows-1 {
		t.Errorf("a sorted key goes from %s to %s", p.Min, p.Max)
	}
}
