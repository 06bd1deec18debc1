package csv

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// randomColumn returns a source of values of a random type, whose first value shows that type.
func randomColumn(r *rand.Rand) func(first bool) vec.Value {
	anyInt := func() int64 { return int64(r.Uint64()) >> r.IntN(64) }
	kind := []vec.Kind{vec.BigInt, vec.Decimal, vec.Double, vec.Date, vec.Timestamp, vec.Boolean, vec.Varchar, vec.Varchar}[r.IntN(8)]
	scale := []int{1, 2, 4, 6}[r.IntN(4)]
	pieces := []string{"a", "bc", "é", "日本", ",", ";", "\t", "|", `"`, `\`, "\n", "\r\n", "\r", " ", "1", "\n7,x,8\n"}[:1+r.IntN(16)]
	return func(first bool) vec.Value {
		v := vec.Value{Type: kind.Type(), Null: !first && r.IntN(8) == 0}
		switch kind {
		case vec.BigInt:
			v.I64 = anyInt()
		case vec.Decimal:
			v.Type, v.I64 = vec.DecimalType(vec.MaxNarrowPrecision, scale), anyInt()%1e18
		case vec.Double:
			if v.F64 = r.NormFloat64() * float64(anyInt()); first {
				v.F64 = 1e-7
			}
		case vec.Date:
			v.I64 = r.Int64N(100_000) - 40_000
		case vec.Timestamp:
			v.I64 = anyInt() >> 10
		case vec.Boolean:
			v.Bool = r.IntN(2) == 0
		default:
			for range r.IntN(6) {
				v.Str += pieces[r.IntN(len(pieces))]
			}
			if first {
				v.Str += "x"
			}
		}
		return v
	}
}

// randomWriter returns a way to spell rows, and the options that a reader then needs.
func randomWriter(r *rand.Rand) (func(row []vec.Value) string, given) {
	separator := []string{",", ";", "\t", "|", "~~"}[r.IntN(5)]
	lineEnd := []string{"\n", "\n", "\r\n", "\r"}[r.IntN(4)]
	quoteAll, bareInches, backslashes, decimalComma := r.IntN(4) == 0, r.IntN(3) == 0, r.IntN(8) == 0, r.IntN(4) == 0
	options, escaper := given{}, strings.NewReplacer(`"`, `""`)
	if separator == "~~" {
		options["delim"] = separator
	}
	if backslashes {
		options["escape"], escaper = `\`, strings.NewReplacer(`"`, `\"`, `\`, `\\`)
	}
	between := separator + strings.Repeat(" ", vec.Bit(r.IntN(8) == 0))
	after := strings.Repeat(separator, vec.Bit(r.IntN(8) == 0)) + strings.Repeat(lineEnd, 1+vec.Bit(r.IntN(8) == 0))
	return func(row []vec.Value) string {
		var fields []string
		for _, v := range row {
			text := v.String()
			if decimalComma && v.Type.Kind == vec.Decimal {
				text = strings.Replace(text, ".", ",", 1)
			}
			switch {
			case v.Null:
				text = ""
			case quoteAll || text == "" || text[0] == '"' || text[0] == ' ' || strings.ContainsAny(text, separator+"\r\n") ||
				!bareInches && strings.Contains(text, `"`):
				text = `"` + escaper.Replace(text) + `"`
			}
			fields = append(fields, text)
		}
		return strings.Join(fields, between) + after
	}, options
}

func TestRandomTablesReadBack(t *testing.T) {
	dir := t.TempDir()
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		write, options := randomWriter(r)
		header, columns := make([]vec.Value, 2+r.IntN(5)), []func(bool) vec.Value{}
		for i := range header {
			header[i], columns = vec.TextValue(fmt.Sprint("c", i)), append(columns, randomColumn(r))
		}
		file, want := write(header), [][]string{}
		// The rows that show the types come last, so that guesses are often wrong.
		for left := r.IntN(150); left >= 0; left-- {
			var row []vec.Value
			var cells []string
			for _, next := range columns {
				row = append(row, next(left == 0))
				cells = append(cells, cellText(row[len(row)-1]))
			}
			file, want = file+write(row), append(want, cells)
		}
		s := setup{options, 1 + r.IntN(4), 1 + r.IntN(100), 1 << r.IntN(14), 8 + r.Int64N(1<<r.IntN(13))}
		if seed%20 == 0 { // long enough for the kernels of large files
			body := strings.TrimPrefix(file, write(header))
			times := leastSplitBytes / len(body)
			file, want = file+strings.Repeat(body, times), slices.Repeat(want, times+1)
			s.batchRows, s.splitBytes = 0, 0
		}
		stored := file
		if r.IntN(5) == 0 {
			stored = gzipped(file)
		}
		got, err := s.read(dir, stored)
		if err != nil {
			t.Fatalf("seed %d, %+v: %v\n%q", seed, s, err, file)
		}
		for i := range max(len(want), len(got.rows)) {
			if i >= min(len(want), len(got.rows)) || !slices.Equal(got.rows[i], want[i]) {
				t.Fatalf("seed %d, %+v: row %d differs\n%.600q\n got %.300q\nwant %.300q", seed, s, i, file, got.rows[i:], want[i:])
			}
		}
	}
}

// FuzzRead checks that any bytes give rows or a file error, and the same in small splits, with types
// guessed from nothing, as in one piece.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2.5\n-3,\"x\"\"\n\"\n", "t,,\n,,\na;b\r\n1,5;2031-01-02\r\n;\r\n", "a, b\r5\" x, NA\r", "\xff\xfea\x00",
		"a\tb\n1/2/2031\t1 234\n13/2/2031 1:00\t1e-05\n", gzipped("a\n1\n"),
	} {
		f.Add([]byte(seed), uint8(5))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, file []byte, splitBytes uint8) {
		if len(file) > headBytes/2 {
			t.Skip()
		}
		whole, err := setup{}.read(dir, string(file))
		if err != nil {
			if !errors.As(err, new(*exec.FileError)) {
				t.Fatal(err)
			}
			return
		}
		ctx, format, err := setup{threads: 2, batchRows: 9, splitBytes: 1 + int64(splitBytes)}.open(dir, new(result), string(file))
		if err != nil {
			t.Fatal(err)
		}
		format.update(func(s *schema) {
			nothing := newEvidence(format.options)
			for col := range s.columns {
				s.columns[col] = column{evidence: &nothing}
			}
		})
		rows, err := scanAll(ctx, format)
		if errors.Is(err, reader.ErrRetyped) {
			rows, err = scanAll(ctx, format)
		}
		if parts := (&result{columns: format.Columns(), rows: rows}); err != nil || parts.String() != whole.String() {
			t.Fatalf("in splits: %v\n%s\nin one piece:\n%s", err, parts, whole)
		}
	})
}
