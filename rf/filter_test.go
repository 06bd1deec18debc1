package rf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rfq/rf"
	"rfq/vec"
)

// keyKind gives each small number a value, in the same order.
type keyKind struct {
	name  string
	value func(key int) vec.Value
}

const null = math.MinInt

var (
	dense  = keyKind{"dense", func(k int) vec.Value { return vec.IntValue(int64(k) - 50) }}
	sparse = keyKind{"sparse", func(k int) vec.Value { return vec.IntValue(int64(k-50) << 40) }}
	text   = keyKind{"text", func(k int) vec.Value { return vec.TextValue(fmt.Sprintf("key %08d", k)) }}

	keyKinds = []keyKind{
		dense, sparse, text,
		{"least", func(k int) vec.Value { return vec.IntValue(math.MinInt64 + int64(k)) }},
		{"greatest", func(k int) vec.Value { return vec.IntValue(math.MaxInt64 - (domain - 1) + int64(k)) }},
		{"widest", func(k int) vec.Value { return vec.IntValue(int64(k-domain/2) * (math.MaxInt64 / (domain / 2))) }},
		{"double", func(k int) vec.Value { return vec.Value{Type: vec.Double.Type(), F64: float64(k-50) / 3} }},
		{"huge", func(k int) vec.Value { return vec.Value{Type: vec.HugeInt.Type(), I128: vec.Mul64(int64(k-50), 1<<62)} }},
	}
)

// domain is the number of keys that random tests draw from.
const domain = 400

func (kind keyKind) column(keys []int) *vec.Vector {
	col := new(vec.Vector)
	col.Reset(kind.value(0).Type, len(keys))
	for i, key := range keys {
		value := kind.value(max(key, 0))
		value.Null = key == null
		col.Set(i, value)
	}
	return col
}

func sequence(n, first, step int) []int {
	keys := make([]int, n)
	for i := range keys {
		keys[i] = first + i*step
	}
	return keys
}

const batchRows = 97

func eachBatch(cols []*vec.Vector, visit func(from int, b *vec.Batch)) {
	var view vec.Scratch
	for from, n := 0, cols[0].N; from < n; from += batchRows {
		visit(from, view.Slice(&vec.Batch{Cols: cols, N: n}, from, min(from+batchRows, n)))
	}
}

func keysOf(nullSafe bool, cols ...*vec.Vector) *rf.Keys {
	return &rf.Keys{
		Types: (&vec.Batch{Cols: cols}).Types(), NullSafe: slices.Repeat([]bool{nullSafe}, len(cols)), Rows: cols[0].N,
		Each: func(visit func([]*vec.Vector)) error {
			eachBatch(cols, func(_ int, b *vec.Batch) { visit(b.Cols) })
			return nil
		},
	}
}

func build(t *testing.T, settings rf.Settings, keys *rf.Keys) *rf.Use {
	t.Helper()
	f, err := rf.Build(keys, rf.Request{Settings: settings, WantBloom: func(int) bool { return true }, MaxBytes: 1 << 30, Measure: true})
	if err != nil {
		t.Fatal(err)
	}
	return &rf.Use{Filter: f}
}

// passing returns the rows that pass.
func passing(t *testing.T, p vec.Predicate, cols ...*vec.Vector) (rows []int) {
	t.Helper()
	matcher := p.NewMatcher()
	eachBatch(cols, func(from int, b *vec.Batch) {
		sel, err := matcher.Match(b)
		if err != nil || !slices.IsSorted(sel) {
			t.Fatalf("selected %v, %v", sel, err)
		}
		for _, row := range sel {
			rows = append(rows, from+int(row))
		}
	})
	return rows
}

func (kind keyKind) between(lo, hi int) []vec.Bounds {
	return []vec.Bounds{{Min: kind.value(lo), Max: kind.value(hi), MayBeValue: true}}
}

func (kind keyKind) onlyNulls() []vec.Bounds {
	return []vec.Bounds{vec.NullValue(kind.value(0).Type).Bounds()}
}

func TestNoKeyIsRejected(t *testing.T) {
	random, kinds := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	probes := append(sequence(domain, 0, 1), null)
	for round := range 1000 {
		kind, nullSafe := keyKinds[round%len(keyKinds)], random.IntN(3) == 0
		settings := []rf.Settings{{}, {}, {FPR: 0.3}, {FPR: 1e-6}, {Size: 8}}[random.IntN(5)]
		first := random.IntN(2) * random.IntN(domain)
		keys, span := make([]int, []int{0, 1, 3, 60, 200, 2500}[random.IntN(6)]), domain-first-random.IntN(2)*random.IntN(domain-first)
		for i := range keys {
			if keys[i] = first + random.IntN(span); round%3 == 0 && random.IntN(3) == 0 {
				keys[i] = null
			}
		}
		f := build(t, settings, keysOf(nullSafe, kind.column(keys)))
		kinds[f.Kind()] = true
		what := fmt.Sprintf("round %d, %s keys, %+v, %s", round, kind.name, settings, f.Kind())

		passed, points := passing(t, f, kind.column(probes)), f.Points(0)
		for row, key := range probes {
			_, passes := slices.BinarySearch(passed, row)
			isKey := slices.Contains(keys, key) && (key != null || nullSafe)
			if isKey && !passes || !isKey && passes && (f.Exact() || key == null && !nullSafe) {
				t.Fatalf("%s: %d is a key: %t; it passes: %t", what, key, isKey, passes)
			}
			if !isKey {
				continue
			}
			bounds := kind.onlyNulls()
			if key != null {
				bounds = kind.between(key-random.IntN(min(key, 2)+1), min(key+random.IntN(3), domain-1))
			}
			if !f.MayMatch(bounds) || !f.MayMatch([]vec.Bounds{vec.Unbounded(bounds[0].Min.Type)}) {
				t.Fatalf("%s: the rows around %d are skipped", what, key)
			}
			if points != nil && (key == null || !slices.Contains(points, kind.value(key))) {
				t.Fatalf("%s: %d is not among the points", what, key)
			}
		}
	}
	if len(kinds) < 5 {
		t.Errorf("only these kinds were built: %v", kinds)
	}
}

func TestKeysOfTwoColumns(t *testing.T) {
	left, right := []int{1, 2, null, 3}, []int{2, 1, 5, null}
	probeLeft, probeRight := []int{1, 1, 2, 2, null, 3, null}, []int{1, 2, 1, 2, 5, null, null}
	for nullSafe, want := range map[bool][]int{false: {1, 2}, true: {1, 2, 4, 5}} {
		f := build(t, rf.Settings{FPR: 1e-9}, keysOf(nullSafe, dense.column(left), text.column(right)))
		if got := passing(t, f, dense.column(probeLeft), text.column(probeRight)); !slices.Equal(got, want) {
			t.Errorf("null-safe %t: rows %v pass, want %v", nullSafe, got, want)
		}
		if f.MayMatch(append(dense.between(1, 2), text.between(6, 9)...)) || !f.MayMatch(append(dense.between(1, 2), text.between(0, 1)...)) {
			t.Error("the second column's range is wrong")
		}
	}
}

func TestIntervals(t *testing.T) {
	for _, kind := range keyKinds {
		f := build(t, rf.Settings{}, keysOf(false, kind.column([]int{200, 10, 75, null, 200})))
		for interval, want := range map[[2]int]bool{
			{0, 9}: false, {0, 10}: true, {11, 74}: false, {75, 75}: true, {11, 199}: true, {76, 199}: false, {200, 300}: true, {201, 399}: false,
		} {
			if f.MayMatch(kind.between(interval[0], interval[1])) != want {
				t.Errorf("%s keys: want %t for %v", kind.name, want, interval)
			}
		}
		if f.MayMatch(kind.onlyNulls()) {
			t.Errorf("%s keys: rows of NULLs are read", kind.name)
		}
	}
}

func TestBounds(t *testing.T) {
	for _, kind := range keyKinds {
		for below, want := range map[bool][]int{true: sequence(31, 0, 1), false: sequence(30, 20, 1)} {
			f, err := rf.BuildBound(keysOf(false, kind.column([]int{30, null, 20})), below)
			if err != nil {
				t.Fatal(err)
			}
			if got := passing(t, &rf.Use{Filter: f}, kind.column(append(sequence(50, 0, 1), null))); !slices.Equal(got, want) {
				t.Errorf("%s keys, below %t: %v pass", kind.name, below, got)
			}
			if f.MayMatch(kind.between(0, 19)) != below || f.MayMatch(kind.between(31, 99)) == below {
				t.Errorf("%s keys, below %t: the wrong end is open", kind.name, below)
			}
		}
	}
}

func TestMovingBoundOnlyTightens(t *testing.T) {
	for _, kind := range keyKinds {
		for _, c := range []struct {
			descending, nullsFirst bool
			want                   []int
		}{{false, false, []int{0, 1}}, {false, true, []int{0, 1, 5}}, {true, false, []int{3, 4}}, {true, true, []int{3, 4, 5}}} {
			bound, probes := rf.NewMoving(kind.value(0).Type, c.descending, c.nullsFirst), kind.column([]int{0, 1, 2, 3, 4, null})
			if got := passing(t, bound, probes); len(got) != probes.N {
				t.Errorf("%s keys, %+v: at first only %v pass", kind.name, c, got)
			}
			for _, key := range []int{2, 1, 3, 2} {
				bound.Tighten(kind.value(key))
			}
			if got := passing(t, bound, probes); !slices.Equal(got, c.want) || bound.MayMatch(kind.onlyNulls()) != c.nullsFirst || bound.MayMatch(kind.between(2, 2)) {
				t.Errorf("%s keys, %+v: %v pass", kind.name, c, got)
			}
		}
	}
}

func TestBloomRate(t *testing.T) {
	const keys, absent = 20_000, 200_000
	for _, kind := range []keyKind{dense, sparse, text} {
		// Each key comes twice, and the absent ones lie between them.
		present, others := kind.column(slices.Repeat(sequence(keys, 0, 20), 2)), kind.column(sequence(absent, 1, 2))
		for _, target := range []float64{0.1, 0.01, 0.001} {
			f := build(t, rf.Settings{FPR: target}, keysOf(false, present))
			rate := float64(len(passing(t, f, others))) / absent
			if rate < 0.5*target || rate > 1.3*target || len(passing(t, f, present)) != present.N {
				t.Errorf("%s keys: the rate is %g for a target of %g, or keys are lost", kind.name, rate, target)
			}
			if reported, ok := f.MeasuredFPR(); !ok || math.Abs(reported-rate) > rate/100 {
				t.Errorf("%s keys: the rate is %g, and is reported as %g", kind.name, rate, reported)
			}
		}
	}
}

func TestBloomSizeAndCap(t *testing.T) {
	keys := sparse.column(sequence(10_000, 0, 1))
	for _, c := range []struct {
		settings    rf.Settings
		least, most int64
		capped      bool
	}{
		{rf.Settings{Size: 1 << 10}, 1 << 10, 1 << 10, false},
		{rf.Settings{Size: 1 << 20}, 1 << 20, 1 << 20, false},
		{rf.Settings{FPR: 0.01, Size: 4 << 10}, 4 << 10, 4 << 10, true},
		{rf.Settings{FPR: 0.01, Size: 1 << 20}, 11_000, 16_000, false}, // in theory 11,981
	} {
		f := build(t, c.settings, keysOf(false, keys))
		capped := strings.Contains(strings.Join(f.Notes, "\n"), "capped")
		if f.Kind() != "bloom" || f.Bytes() < c.least || f.Bytes() > c.most || capped != c.capped || len(passing(t, f, keys)) != keys.N {
			t.Errorf("%+v: a %s filter of %d bytes, with the notes %q", c.settings, f.Kind(), f.Bytes(), f.Notes)
		}
	}
}
