package csv

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"rfq/reader"
	"rfq/vec"
)

// BenchmarkScan reads two columns of one kind, beside a remark that nobody asks for.
func BenchmarkScan(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	moment := func(layout string) func() string {
		return func() string { return time.Unix(r.Int64N(2e9), 0).UTC().Format(layout) }
	}
	for _, kind := range []struct {
		name  string
		value func() string
	}{
		{"integer", func() string { return fmt.Sprint(r.IntN(1e7)) }},
		{"id", func() string { return fmt.Sprint(r.Int64()) }},
		{"decimal", func() string { return fmt.Sprintf("%.2f", r.Float64()*1e4) }},
		{"signed", func() string { return fmt.Sprint(float64(r.IntN(2e5)-1e5) / 1000) }},
		{"double", func() string { return fmt.Sprint(r.NormFloat64()) }},
		{"date", moment(time.DateOnly)},
		{"timestamp", moment(time.RFC3339)},
		{"code", func() string { return []string{"air", "rail", "Tromsø"}[r.IntN(3)] }},
	} {
		for _, dialect := range [][2]string{{"plain", "%s,%s,%s\n"}, {"quoted", `"%s","%s","%s"` + "\n"}, {"CRLF", "%s;%s;%s\r\n"}} {
			b.Run(kind.name+"/"+dialect[0], func(b *testing.B) {
				file := fmt.Appendf(nil, dialect[1], "a", "remark", "b")
				for len(file) < 8<<20 {
					file = fmt.Appendf(file, dialect[1], kind.value(), strings.Repeat("x", r.IntN(60)), kind.value())
				}
				benchmarkScan(b, string(file), []int{0, 2})
			})
		}
	}
}

func benchmarkScan(b *testing.B, file string, cols []int) {
	ctx, f, err := setup{}.open(b.TempDir(), new(result), file)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(file)))
	for b.Loop() {
		err = scanWith(ctx, f, cols, func(_ int, block reader.Block) error {
			for _, col := range cols {
				if _, err := block.Column(col, vec.Sequence(block.Rows())); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			b.Fatal(err)
		}
	}
}
