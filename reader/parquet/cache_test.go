package parquet

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/parquet-go/parquet-go"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// sharedRow is all in one page for each column, beside its dictionary.
type sharedRow struct {
	Number int64
	Text   string `parquet:",dict"`
}

// scanAtOnce reads sharedRows on several threads and checks them. It returns the bytes read.
func scanAtOnce(t *testing.T, tab *table, again []int) int64 {
	ctx := testContext(64)
	ctx.Threads = 4
	counters := new(reader.ScanCounters)
	splits, err := tab.Scan(ctx, &reader.Request{Files: []int{0}, Columns: []int{0, 1}, Again: again, Counters: counters})
	if must(t, err); splits.Count() < ctx.Threads {
		t.Fatalf("the row group has only %d splits", splits.Count())
	}
	must(t, splits.Close(ctx.Parallel(splits.Count(), func(id, split int) error {
		return splits.NewReader(&exec.Worker{Context: ctx, ID: id})(split, func(b reader.Block) error {
			for col := range tab.columns {
				v, err := b.Column(col, vec.Sequence(b.Rows()))
				if err != nil {
					return err
				}
				for i, got := range spell(v) {
					if want := fmt.Sprint(b.(*groupReader).first + int64(i)); got != want {
						return fmt.Errorf("column %d: got %s, want %s", col, got, want)
					}
				}
			}
			return nil
		})
	})))
	return counters.Bytes.Load()
}

func TestPagesAreReadOnceForAllSplitsAndScans(t *testing.T) {
	rows := make([]sharedRow, 60_000)
	for i := range rows {
		rows[i] = sharedRow{int64(i), fmt.Sprint(i)}
	}
	var out bytes.Buffer
	must(t, parquet.Write(&out, rows, parquet.Compression(&parquet.Snappy), parquet.PageBufferSize(1<<24)))
	tab, size := open(t, save(t, out.Bytes())), int64(out.Len())
	if read := scanAtOnce(t, tab, nil); read > 3*size { // each split also reads ahead of the headers
		t.Errorf("the splits read %d bytes of %d", read, size)
	}
	if first, second := scanAtOnce(t, tab, []int{0, 1}), scanAtOnce(t, tab, nil); second > first-size/2 {
		t.Errorf("one scan read %d bytes of %d, and the next %d", first, size, second)
	}
}
