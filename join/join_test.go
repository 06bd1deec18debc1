package join

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rfq/exec"
	"rfq/plan"
	"rfq/vec"
)

// keyShapes make the nth of a side's different keys, and name the index that they call for.
var keyShapes = []struct {
	name, index string
	key         func(n int64) []vec.Value
}{
	{"dense", "arrayIndex", func(n int64) []vec.Value { return integers(n - 50) }},
	{"greatest", "arrayIndex", func(n int64) []vec.Value { return integers(math.MaxInt64 - n) }},
	{"least", "arrayIndex", func(n int64) []vec.Value { return integers(math.MinInt64 + n) }},
	{"gaps", "rankIndex", func(n int64) []vec.Value { return integers(n * 300) }},
	{"both limits", "hashIndex", func(n int64) []vec.Value { return integers(math.MaxInt64 - 20 + n) }},
	{"high bits", "hashIndex", func(n int64) []vec.Value { return integers(n << 44) }},
	{"small pair", "packedIndex", func(n int64) []vec.Value { return integers(math.MaxInt64-n%7, math.MinInt64+n/7) }},
	{"sparse triple", "packedIndex", func(n int64) []vec.Value { return integers(n%5<<30, -n/5, n%3) }},
	{"wide pair", "hashIndex", func(n int64) []vec.Value { return integers(n%7<<40, n/7<<40) }},
	{"text", "hashIndex", func(n int64) []vec.Value {
		return []vec.Value{{Type: vec.Varchar.Type(), Str: strings.Repeat("é", int(n%11)) + fmt.Sprint(n)}}
	}},
	{"text of one length", "hashIndex", func(n int64) []vec.Value { return []vec.Value{vec.TextValue(fmt.Sprintf("key-%013d", n))} }},
	{"floats", "hashIndex", func(n int64) []vec.Value {
		odd := []float64{0, math.Copysign(0, -1), math.NaN(), math.Copysign(math.NaN(), -1), math.Inf(1), math.Inf(-1)}
		return []vec.Value{{Type: vec.Double.Type(), F64: append(odd, float64(n)/4)[min(n, 6)]}}
	}},
}

func integers(xs ...int64) (values []vec.Value) {
	for _, x := range xs {
		values = append(values, vec.IntValue(x))
	}
	return values
}

func TestEveryKindAndIndex(t *testing.T) {
	for seed, shape := range keyShapes {
		t.Run(shape.name, func(t *testing.T) {
			random, paths := rand.New(rand.NewPCG(1, uint64(seed))), ""
			for kind := plan.Inner; kind <= plan.RightMark; kind++ {
				for variant := range 8 {
					const rows = 300
					repeats, nulls := variant&1 != 0, random.IntN(2) == 0
					paths += joinCase{
						kind: kind, residual: variant&2 != 0, coded: variant&4 != 0, nullSafe: random.IntN(3) == 0, memory: math.MaxInt64,
						probe: newSide(random, shape.key, 400, 400, true), build: newSide(random, shape.key, rows, rows/(1+3*vec.Bit(repeats)), nulls),
					}.check(t) + "\n"
				}
			}
			if !strings.Contains(paths, shape.index+"\n") || !strings.Contains(paths, shape.index+" by entry") {
				t.Errorf("%s was not probed both by row and by entry", shape.index)
			}
		})
	}
}

func TestIndexBuiltInPartitions(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for i, shape := range keyShapes {
		if shape.index == "hashIndex" {
			const rows = 2*partitionRows + 3000
			joinCase{
				kind: plan.Full, memory: math.MaxInt64,
				probe: newSide(random, shape.key, 2000, 2000, true), build: newSide(random, shape.key, rows, rows/(1+i%2*49), true),
			}.check(t)
		}
	}
}

// With two keys, a partition does not fit in memory and is joined in pieces.
func TestSpill(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for kind := plan.Inner; kind <= plan.RightMark; kind++ {
		for _, keys := range []int{2, 700, 700} {
			shape := keyShapes[random.IntN(len(keyShapes))]
			path := joinCase{
				kind: kind, memory: 16 << 10, residual: random.IntN(2) == 0, nullSafe: random.IntN(3) == 0,
				probe: newSide(random, shape.key, keys+20, keys+20, true), build: newSide(random, shape.key, 700, keys, true),
			}.check(t)
			if path != "spilled" {
				t.Errorf("%v join on %s keys did not spill", kind, shape.name)
			}
		}
	}
}

func TestFixedTextsCompareEveryByte(t *testing.T) {
	ctx := &exec.Context{Context: t.Context(), Threads: 2, Memory: &exec.Budget{Limit: 1 << 30}}
	for length := wordBytes; length <= 33; length++ {
		var key vec.Vector
		text := strings.Repeat("a", length)
		key.Fill(vec.TextValue(text), hashChunkRows)
		fixed, err := newFixedTexts(ctx, []*vec.Vector{&key}, vec.Sequence(key.N))
		if fixed == nil || err != nil {
			t.Fatalf("texts of %d bytes are not copied: %v", length, err)
		}
		others := []string{text[1:], text + "a"}
		for at := range length {
			others = append(others, text[:at]+"b"+text[at+1:])
		}
		others = append(others, text)
		left, right := slices.Clone(vec.Sequence(len(others))), slices.Repeat([]uint32{hashChunkRows - 1}, len(others))
		if n := fixed.keepEqual(others, left, right); n != 1 || int(left[0]) != len(others)-1 {
			t.Errorf("of texts like %q, %d are equal to it, the first being %q", text, n, others[left[0]])
		}
	}
}
