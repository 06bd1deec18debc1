package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func passing(n int, test func(i int) bool) []uint32 {
	rows := []uint32{}
	for i := range n {
		if test(i) {
			rows = append(rows, uint32(i))
		}
	}
	return rows
}

// Lengths that are no multiple of 8 run the vector code and the Go loops alike.
func TestKernelsAgreeWithTheirDefinitions(t *testing.T) {
	word := rapid.OneOf(rapid.Int64Range(-200, 500), rapid.Int64(), rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64, 1 << 32}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 70).Draw(t, "n")
		a, b := rapid.SliceOfN(word, n, n).Draw(t, "a"), rapid.SliceOfN(word, n, n).Draw(t, "b")
		flags, want := rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "flags"), rapid.Bool().Draw(t, "want")
		set := rapid.SliceOfN(rapid.Uint64(), 1, 8).Draw(t, "set")
		codes := rapid.SliceOfN(rapid.Uint32Range(0, uint32(64*len(set)-1)), n, n).Draw(t, "codes")
		least, span, sel := word.Draw(t, "least"), uint64(word.Draw(t, "span")), make([]uint32, n)
		has := func(at uint64) bool { return at < uint64(64*len(set)) && set[at/64]>>(at%64)&1 != 0 }
		check := func(name string, got []uint32, test func(i int) bool) {
			if want := passing(n, test); !slices.Equal(got, want) {
				t.Fatalf("%s = %v, want %v", name, got, want)
			}
		}
		check("SelectSpan", SelectSpan(sel, a, least, span), func(i int) bool { return uint64(a[i]-least) <= span })
		check("SelectEqual", SelectEqual(sel, a, b, want), func(i int) bool { return (a[i] == b[i]) == want })
		check("SelectLess", SelectLess(sel, a, b, want), func(i int) bool { return (a[i] < b[i]) == want })
		check("SelectFlags", SelectFlags(sel, flags, want), func(i int) bool { return flags[i] == want })
		check("SelectMembers", SelectMembers(sel, a, least, set), func(i int) bool { return has(uint64(a[i] - least)) })
		check("SelectCodes", SelectCodes(sel, codes, set), func(i int) bool { return has(uint64(codes[i])) })
		either, others := make([]bool, n), rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "others")
		Not(either, flags)
		Or(either, either, others)
		check("Not and Or", SelectFlags(sel, either, true), func(i int) bool { return !flags[i] || others[i] })
		if lo, hi := Extremes(a); lo != slices.Min(a) || hi != slices.Max(a) {
			t.Fatalf("Extremes = %d, %d", lo, hi)
		}
	})
}

func TestByteSetFindsEachByteAtEachPlace(t *testing.T) {
	for _, has := range []func(byte) bool{
		func(c byte) bool { return c < ' ' || c == '"' || c == 0x7f },
		func(c byte) bool { return c == ',' || c == 0xc2 },
	} {
		set := NewByteSet(has)
		for _, n := range []int{1, 7, 16, 17, 32, 45} {
			for at := range n {
				for c := range 256 {
					text := slices.Repeat([]byte{'a'}, n)
					if text[at] = byte(c); set.AnyIn(string(text)) != has(byte(c)) {
						t.Fatalf("AnyIn(%q) is wrong", text)
					}
				}
			}
		}
	}
}

// The texts are cut from one of several pages, so that some end where a page does.
func TestSelectHoldersKeepsEveryHolderAndFewOthers(t *testing.T) {
	random, whole := rand.New(rand.NewPCG(1, 0)), make([]byte, 5*4096)
	for i := range whole {
		whole[i] = 'a' + byte(random.IntN(16))
	}
	all, texts := string(whole), make([]string, 4000)
	for i := range texts {
		at := random.IntN(len(all))
		texts[i] = all[at:min(at+random.IntN(100), len(all))]
	}
	for _, length := range []int{0, 1, 2, 3, 5, 33, 70} {
		part := all[4090 : 4090+length]
		kept := SelectHolders(make([]uint32, len(texts)), texts, part)
		holders := passing(len(texts), func(i int) bool { return strings.Contains(texts[i], part) })
		if len(kept) > len(holders)+len(texts)/20 {
			t.Errorf("%d texts are kept for %q, which %d hold", len(kept), part, len(holders))
		}
		if kept = slices.DeleteFunc(kept, func(row uint32) bool { return !strings.Contains(texts[row], part) }); !slices.Equal(kept, holders) {
			t.Errorf("%d of the %d texts that hold %q are kept", len(kept), len(holders), part)
		}
	}
}

func BenchmarkSelect(b *testing.B) {
	const n = 4096
	values, codes, sel, set := make([]int64, n), make([]uint32, n), make([]uint32, n), make([]uint64, 64)
	for i := range n {
		codes[i] = uint32(i) * 2654435761 >> 20
		values[i], set[i%len(set)] = int64(codes[i]), uint64(i)*0x9e3779b97f4a7c15
	}
	for name, f := range map[string]func() []uint32{
		"span":    func() []uint32 { return SelectSpan(sel, values, 100, 2000) },
		"members": func() []uint32 { return SelectMembers(sel, values, 100, set) },
		"codes":   func() []uint32 { return SelectCodes(sel, codes, set) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.SetBytes(n); b.Loop(); {
				f()
			}
		})
	}
}
