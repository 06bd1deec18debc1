package decode

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/parquet-go/bitpack"
	"pgregory.net/rapid"

	"rfq/vec"
)

// drawRuns returns values, and a Hybrid of them in runs of both kinds and many lengths.
func drawRuns(t *rapid.T, width uint) ([]uint32, Hybrid) {
	var values []uint32
	var data []byte
	value := rapid.Uint32Max(uint32(1<<width - 1))
	for range rapid.IntRange(1, 40).Draw(t, "runs") {
		count := rapid.IntRange(1, 150).Draw(t, "count")
		if rapid.Bool().Draw(t, "repeated") {
			x := value.Draw(t, "value")
			values = append(values, slices.Repeat([]uint32{x}, count)...)
			data = append(binary.AppendUvarint(data, uint64(count<<1)), binary.LittleEndian.AppendUint32(nil, x)[:(width+7)/8]...)
			continue
		}
		groups := 1 + count/16
		run := rapid.SliceOfN(value, 8*groups, 8*groups).Draw(t, "values")
		packed := make([]byte, groups*int(width)+Padding)
		bitpack.Pack(packed, view[int32](vec.RawBytes(run)), width)
		values, data = append(values, run...), append(binary.AppendUvarint(data, uint64(groups<<1|1)), packed[:groups*int(width)]...)
	}
	return values, NewHybrid(slices.Grow(data, Padding), width)
}

// drawSelection returns all or some of up to n rows.
func drawSelection(t *rapid.T, n int) []uint32 {
	sel := slices.Clone(vec.Sequence(rapid.IntRange(1, n).Draw(t, "rows")))
	step := rapid.Uint32Range(1, 4).Draw(t, "step")
	return slices.DeleteFunc(sel, func(row uint32) bool { return row*row/3%step != 0 })
}

func TestHybrid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values, runs := drawRuns(t, rapid.UintRange(0, 32).Draw(t, "width"))
		for base := 0; base < len(values); base += rapid.IntRange(0, 99).Draw(t, "skipped") {
			sel := drawSelection(t, len(values)-base)
			got, want := make([]uint32, len(sel)), make([]uint32, len(sel))
			vec.Take(want, values[base:], sel)
			var err error
			if Span(sel) == len(sel) {
				err = runs.Read(got, base)
			} else {
				err = runs.Pick(got, base, sel)
			}
			if err != nil || !slices.Equal(got, want) {
				t.Fatalf("at %d: got %v, %v; want %v", base, got, err, want)
			}
			base += Span(sel)
		}
	})
}

func TestPresence(t *testing.T) {
	const null = 1 << 31
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.UintRange(1, 2).Draw(t, "width")
		defined := uint32(1<<width - 1)
		levels, runs := drawRuns(t, width)
		levels = levels[:rapid.IntRange(1, len(levels)).Draw(t, "page")]
		ranks, count := make([]uint32, len(levels)), 0
		for row, level := range levels {
			if ranks[row] = null; level == defined {
				ranks[row], count = uint32(count), count+1
			}
		}
		var presence Presence
		if err := presence.Reset(runs, defined, len(levels)); err != nil || presence.Values != count || presence.HasNulls() != (count < len(levels)) {
			t.Fatalf("got %d values, %v; want %d", presence.Values, err, count)
		}
		if !presence.HasNulls() {
			return
		}
		base := rapid.IntRange(0, len(levels)-1).Draw(t, "base")
		sel := drawSelection(t, len(levels)-base)
		var present Present
		presence.Select(&present, base, sel)
		picked, got, nulls := make([]uint32, len(present.Sel)), make([]uint32, len(sel)), make([]bool, len(sel))
		for i, s := range present.Sel {
			picked[i] = uint32(present.Base) + s
		}
		present.Spread(got, picked, null)
		present.MarkNulls(nulls)
		for i, s := range sel {
			if want := ranks[base+int(s)]; got[i] != want || nulls[i] != (want == null) {
				t.Fatalf("row %d: got %d, %v; want %d", base+int(s), got[i], nulls[i], want)
			}
		}
	})
}

// The tests above take fill and spread through their vector twins and, at the ends, the portable loops.
func TestKernelsAgreeWithPlainLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 100).Draw(t, "n")
		numbers := rapid.SliceOfN(rapid.Int32(), n, n).Draw(t, "numbers")
		codes, wide := view[uint32](vec.RawBytes(numbers)), make([]int64, n)
		if got := Greatest(codes); got != slices.Max(codes) {
			t.Fatalf("got %d as the greatest", got)
		}
		if widen(wide, numbers); !slices.EqualFunc(wide, numbers, func(a int64, b int32) bool { return a == int64(b) }) {
			t.Fatalf("got %v widened", wide)
		}
	})
}
