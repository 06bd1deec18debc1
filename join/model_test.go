package join

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"rfq/exec"
	"rfq/plan"
	"rfq/vec"
)

// testSide is the keys of each row.
type testSide [][]vec.Value

func newSide(random *rand.Rand, key func(int64) []vec.Value, rows, keys int, nulls bool) (s testSide) {
	for _, n := range random.Perm(rows) {
		row := key(int64(n % keys))
		if col := random.IntN(len(row)); nulls && random.IntN(20) == 0 {
			row[col] = vec.NullValue(row[col].Type)
		}
		s = append(s, row)
	}
	return s
}

// batch returns the keys and then the row numbers, some times over. If coded, all columns share their codes.
func (s testSide) batch(times int, coded bool) *vec.Batch {
	b := &vec.Batch{N: times * len(s)}
	codes := slices.Repeat(vec.Sequence(len(s)), times)
	for col := range len(s[0]) + 1 {
		var values, out vec.Vector
		for row := range s {
			value := append(slices.Clip(s[row]), vec.IntValue(int64(row)))[col]
			if row == 0 {
				values.Reset(value.Type, len(s))
			}
			values.Set(row, value)
		}
		if coded {
			out = vec.Vector{Type: values.Type, Form: vec.Coded, N: b.N, Codes: codes, Dict: vec.NewDictionary(&values)}
		} else {
			out.Gather(&values, codes)
		}
		b.Cols = append(b.Cols, &out)
	}
	return b
}

// spelling is the same for equal keys, and empty for one that equals nothing.
func spelling(key []vec.Value, nullSafe bool) (text string) {
	for _, v := range key {
		if v.Null && !nullSafe {
			return ""
		}
		if v.F64 == 0 {
			v.F64 = 0
		}
		text += fmt.Sprintln(v.Null, v.I64, v.F64, v.Str)
	}
	return text
}

// someThirds is a residual condition on two row numbers.
type someThirds struct{ vec.Predicate }

func (someThirds) passes(probe, build int64) bool { return (probe+build)%3 != 0 }
func (p someThirds) NewMatcher() vec.Matcher      { return p }
func (p someThirds) Match(b *vec.Batch) (rows []uint32, _ error) {
	for row := range b.N {
		if p.passes(b.Cols[0].Value(row).I64, b.Cols[1].Value(row).I64) {
			rows = append(rows, uint32(row))
		}
	}
	return rows, nil
}

// resultRow is up to two row numbers, marks or lengths of text, with absent for NULL.
type resultRow [2]int64

const absent = -1

// naiveJoin returns how often each row is in the result, and whether any rows match.
func naiveJoin(spec *Spec, probe, build testSide, times int) (want map[resultRow]int, anyMatch bool, err error) {
	kind, nullSafe, byKey := spec.Kind, spec.Keys[0].NullSafe, map[string][]int64{}
	for row, key := range build {
		byKey[spelling(key, nullSafe)] = append(byKey[spelling(key, nullSafe)], int64(row))
	}
	delete(byKey, "")
	want = map[resultRow]int{}
	hits := make([]int, len(build))
	settle := func(row int64, matches, times int, semi, anti, mark, single plan.JoinKind) {
		switch {
		case kind == mark:
			want[resultRow{row, int64(min(matches, 1))}] += times
		case kind == semi && matches > 0, kind == anti && matches == 0:
			want[resultRow{row}] += times
		case kind == single && matches > 1:
			err = errManyRows
		}
	}
	pairs := kind.YieldsLeft() && kind.YieldsRight()
	for row, key := range probe {
		matches := 0
		for _, other := range byKey[spelling(key, nullSafe)] {
			if spec.Residual == nil || (someThirds{}).passes(int64(row), other) {
				if matches, hits[other], anyMatch = matches+1, hits[other]+times, true; pairs {
					want[resultRow{int64(row), other}] += times
				}
			}
		}
		if settle(int64(row), matches, times, plan.Semi, plan.Anti, plan.Mark, plan.Single); pairs && matches == 0 && kind.KeepsLeft() {
			want[resultRow{int64(row), absent}] += times
		}
	}
	for row, matches := range hits {
		if settle(int64(row), matches, 1, plan.RightSemi, plan.RightAnti, plan.RightMark, plan.RightSingle); pairs && matches == 0 && kind.KeepsRight() {
			want[resultRow{absent, int64(row)}]++
		}
	}
	return want, anyMatch, err
}

// tally is a sink that counts equal rows, and notes whether a prober looked keys up by dictionary entry.
type tally struct {
	mu      sync.Mutex
	rows    map[resultRow]int
	probers []*prober
}

func (*tally) Finish() error { return nil }
func (*tally) Close()        {}
func (t *tally) NewStream(*exec.Worker) exec.Stream {
	return exec.StreamFunc(func(b *vec.Batch) error {
		t.mu.Lock()
		defer t.mu.Unlock()
		for row := range b.N {
			var r resultRow
			for i, col := range b.Cols {
				v := col.Value(row)
				if r[i] = v.I64 + int64(vec.Bit(v.Bool)+len(v.Str)); v.Null {
					r[i] = absent
				}
			}
			t.rows[r]++
		}
		return nil
	})
}

// watched is a table whose probers are kept.
type watched struct {
	exec.Operator
	*tally
}

func (o watched) NewStream(w *exec.Worker, next exec.Stream) exec.Stream {
	stream := o.Operator.NewStream(w, next)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.probers = append(o.probers, stream.(*prober))
	return stream
}

func runJoin(t *testing.T, ctx *exec.Context, spec *Spec, build exec.Source, probe *vec.Batch) (*Join, *tally, error) {
	t.Helper()
	counters, got := new(exec.Counters), &tally{rows: map[resultRow]int{}}
	run := func(source exec.Source, sink exec.Sink, stages ...exec.Stage) error {
		if err := (&exec.Pipeline{Source: source, Counters: counters, Stages: stages}).Run(ctx, sink, counters); err != nil {
			return err
		}
		return sink.Finish()
	}
	j := New(ctx, spec, counters)
	t.Cleanup(j.Close)
	if err := run(build, j); err != nil {
		t.Fatal(err)
	}
	err := j.Probe(Flow{
		Through: func(op exec.Operator) error {
			return run(exec.Batches(ctx, probe), got, exec.Stage{Operator: watched{op, got}, Counters: counters})
		},
		Into: func(sink exec.Sink) error { return run(exec.Batches(ctx, probe), sink) },
		From: func(source exec.Source) error { return run(source, got) },
	})
	return j, got, err
}

type joinCase struct {
	kind                      plan.JoinKind
	probe, build              testSide
	nullSafe, residual, coded bool
	memory                    int64
}

// check compares a join with naiveJoin, and returns the path that it took.
func (c joinCase) check(t *testing.T) (path string) {
	t.Helper()
	ctx := &exec.Context{Context: context.Background(), Threads: 3, BatchRows: 128, Memory: &exec.Budget{Limit: c.memory}, TempDir: t.TempDir()}
	times, number := 1+7*vec.Bit(c.coded), []int{len(c.build[0])}
	probe, build := c.probe.batch(times, c.coded), c.build.batch(1, false)
	spec := &Spec{Kind: c.kind, ProbeTypes: probe.Types(), BuildTypes: build.Types()}
	for col := range c.build[0] {
		spec.Keys = append(spec.Keys, Key{Probe: col, Build: col, NullSafe: c.nullSafe})
	}
	spec.ProbeOutput, spec.BuildOutput = number[:vec.Bit(c.kind.YieldsLeft())], number[:vec.Bit(c.kind.YieldsRight())]
	if c.residual {
		spec.Residual = &Condition{someThirds{}, number, number}
	}
	j, got, err := runJoin(t, ctx, spec, exec.Batches(ctx, build), probe)
	if path = "spilled"; j.table != nil {
		path = fmt.Sprintf("%T", j.table.index)
	}
	if slices.ContainsFunc(got.probers, func(p *prober) bool { return p.entries.ids != nil }) {
		path += " by entry"
	}
	name := fmt.Sprintf("%v join, %s, null-safe %v, residual %v", c.kind, path, c.nullSafe, c.residual)
	want, anyMatch, wantErr := naiveJoin(spec, c.probe, c.build, times)
	switch {
	case !errors.Is(err, wantErr):
		t.Errorf("%s: got error %v, want %v", name, err, wantErr)
	case err != nil:
	case !maps.Equal(got.rows, want):
		t.Errorf("%s: the rows differ; got %d different ones, want %d", name, len(got.rows), len(want))
	case spec.Found.Match.Raised() != anyMatch:
		t.Errorf("%s: found a match: got %v", name, !anyMatch)
	}
	return path
}
