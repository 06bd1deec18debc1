package parquet

import (
	"errors"
	"math/rand/v2"
	"os"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// readWhole does all that a query may do with a file, up to a number of rows that a few bytes can soundly claim.
func readWhole(path string) error {
	const mostBlocks = 64
	tab, err := tryOpen(nil, path)
	if err != nil {
		return err
	}
	ctx := testContext(256)
	_, err = tab.Describe(ctx)
	var conditions []*reader.Condition
	for col := range tab.columns {
		if least := tab.Profile(col).Min; !least.Null && col%4 == 0 {
			conditions = append(conditions, equals{least}.condition(col))
		}
	}
	var text []byte
	for _, conditions := range [...][]*reader.Condition{nil, conditions} {
		blocks := 0
		scanErr := visitAll(tab, ctx, conditions, func(b reader.Block) error {
			sel := vec.Sequence(b.Rows())
			if conditions != nil {
				sel = spreadRows(b.Rows(), 1+b.Rows()/20)
			}
			for col := range tab.columns {
				v, err := b.Column(col, sel)
				if err != nil {
					return err
				}
				for i, flat := 0, v.Flat(new(vec.Vector)); i < v.N; i += 8 {
					text = vec.AppendText(text[:0], flat, i)
				}
			}
			if blocks++; blocks == mostBlocks {
				return exec.ErrEnough
			}
			return nil
		})
		if err == nil && !errors.Is(scanErr, exec.ErrEnough) {
			err = scanErr
		}
	}
	return err
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// checkSurvives reads any bytes as the file at path, and reports whether they were refused.
func checkSurvives(t *testing.T, path string, data []byte) bool {
	const mostBytes = 256 << 20
	must(t, os.WriteFile(path, data, 0o600))
	before := allocated()
	err := readWhole(path)
	if named, ok := errors.AsType[*exec.FileError](err); err != nil && (!ok || named.Path != path) {
		t.Fatalf("the error does not name the file: %v", err)
	}
	if used := allocated() - before; used > mostBytes {
		t.Fatalf("%d bytes took %d of memory (%v)", len(data), used, err)
	}
	return err != nil
}

func soundFiles(t testing.TB) [][]byte {
	files := [][]byte{aidedFile(t, parquet.BloomFilters(parquet.SplitBlockFilter(4, "Sorted")))}
	for _, path := range glob(t, "testdata") {
		files = append(files, contents(t, path))
	}
	return files
}

func TestDamagedFiles(t *testing.T) {
	const rounds = 300
	random, path, refused := rand.New(rand.NewPCG(1, 2)), save(t, nil), 0
	files := soundFiles(t)
	for _, sound := range files {
		for round := range rounds {
			data := slices.Clone(sound)
			switch at := random.IntN(len(data)); round % 10 {
			case 0:
				if !checkSurvives(t, path, data[:at]) {
					t.Fatalf("read a file that is cut to %d of %d bytes", at, len(data))
				}
				continue
			case 1:
				data = slices.Delete(data, at, at+random.IntN(len(data)-at))
			case 2:
				vec.Repeat(data[at:min(at+1+random.IntN(8), len(data))], 0xff)
			default:
				for range 1 + random.IntN(4) {
					data[random.IntN(len(data))] = byte(random.Uint32())
				}
			}
			refused += vec.Bit(checkSurvives(t, path, data))
		}
	}
	if refused < len(files)*rounds/4 {
		t.Errorf("only %d files were refused", refused)
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range append(soundFiles(f), soundColumns(f)...) {
		f.Add(data)
	}
	path := save(f, nil)
	f.Fuzz(func(t *testing.T, data []byte) { checkSurvives(t, path, data) })
}

// soundColumns returns small files, uncompressed and without checksums, so that a changed byte reaches a decoder.
func soundColumns(t testing.TB) [][]byte {
	codes := []byte{1, 4 << 1, 1, 3, 0b1001}
	deltas := []byte{128, 1, 4, 2, 2, 2, 1, 0, 0, 0, 0, 0, 0, 0}
	var files [][]byte
	for _, c := range []crafted{
		{physical: format.Int32, optional: true, rows: 16, dictionary: oneTwo, encoding: format.RLEDictionary, body: little(int32(4), []byte{8 << 1, 1, 3, 0x55}, codes)},
		{physical: format.Int64, rows: 2, encoding: format.DeltaBinaryPacked, body: deltas},
		{physical: format.ByteArray, rows: 2, encoding: format.DeltaLengthByteArray, body: little(deltas, []byte("abc")), footer: asText},
		{physical: format.Float, rows: 2, encoding: format.ByteStreamSplit, body: oneTwo},
		{physical: format.Boolean, rows: 12, encoding: format.RLE, body: little(int32(4), codes[1:])},
	} {
		files = append(files, c.file(t))
	}
	return files
}

func TestChangeDuringAScan(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"shrunk":    func(path string) error { return os.Truncate(path, 100) },
		"rewritten": func(path string) error { return os.Chtimes(path, time.Time{}, time.Unix(1, 0)) },
	} {
		path := save(t, aidedFile(t))
		once := sync.OnceValue(func() error { return change(path) })
		err := visitAll(open(t, path), testContext(100), nil, func(b reader.Block) error {
			must(t, once())
			_, err := b.Column(0, vec.Sequence(b.Rows()))
			return err
		})
		if err == nil || !strings.Contains(err.Error(), "changed while it was being read") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
