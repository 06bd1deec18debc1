package expr

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rfq/vec"
)

// A line of a cases file is an expression over testdata/table.txt, "=>", and its
// value in each row, or one value for all rows, or "error:" and part of the message.
// The values are DuckDB 2.0's, except in differences.cases.
func TestCases(t *testing.T) {
	tab := readTable(t)
	for _, line := range readCases(t) {
		text, want, _ := strings.Cut(line, " =>")
		want = strings.TrimPrefix(want, " ")
		e, err := tab.parse(text)
		if err != nil {
			checkResult(t, text, "typing", nil, err, want)
			continue
		}
		for name, batch := range tab.forms() {
			evaluator := Compile([]*Expr{e}, tab.layout).NewEvaluator()
			for range 2 {
				got, err := evaluateAll(evaluator, batch)
				checkResult(t, text, name, got, err, want)
			}
		}
		got, err := tab.evaluateByRow(e)
		checkResult(t, text, "constants", got, err, want)
		got, err = evaluateAll(Compile([]*Expr{Fold(e)}, tab.layout).NewEvaluator(), tab.Batch)
		checkResult(t, text, "folded", got, err, want)
		if e.Type.Kind == vec.Boolean && err == nil {
			tab.checkPredicate(t, e, got)
		}
	}
}

func TestEveryFunctionHasACase(t *testing.T) {
	cases := strings.Join(readCases(t), "\n")
	for _, f := range Functions() {
		if f.Kind == ScalarFunction && !strings.Contains(cases, f.Name) {
			t.Errorf("no case calls %s", f.Name)
		}
	}
}

func readCases(t *testing.T) (lines []string) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.cases")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		lines = append(lines, readLines(t, path)...)
	}
	return lines
}

func checkResult(t *testing.T, text, how string, values []string, err error, want string) {
	t.Helper()
	if message, fails := strings.CutPrefix(want, "error: "); fails || err != nil {
		if !fails || err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s (%s): got %q, %v; want %s", text, how, values, err, want)
		}
		return
	}
	got := strings.Join(values, " | ")
	if len(slices.Compact(slices.Clone(values))) == 1 {
		got = values[0]
	}
	if strings.TrimRight(got, " ") != strings.TrimRight(want, " ") {
		t.Errorf("%s (%s):\n got %s\nwant %s", text, how, got, want)
	}
}

func evaluateAll(evaluator *Evaluator, b *vec.Batch) (values []string, err error) {
	result, err := evaluator.Eval(b)
	if err != nil {
		return nil, err
	}
	for i := range result.Cols[0].N {
		values = append(values, result.Cols[0].Value(i).String())
	}
	return values, nil
}

// evaluateByRow gives one evaluator each row in turn, as a batch of Constant columns.
func (tab table) evaluateByRow(e *Expr) (values []string, err error) {
	evaluator := Compile([]*Expr{e}, tab.layout).NewEvaluator()
	for row := range tab.N {
		size := 1 + row%3
		got, err := evaluateAll(evaluator, tab.mapColumns(size, func(dst, src *vec.Vector) { dst.ResetConstant(src.Value(row), size) }))
		if err != nil {
			return nil, err
		}
		values = append(values, got[size-1])
	}
	return values, nil
}

func (tab table) mapColumns(rows int, fill func(dst, src *vec.Vector)) *vec.Batch {
	b := &vec.Batch{N: rows}
	for _, src := range tab.Cols {
		dst := new(vec.Vector)
		fill(dst, src)
		b.Cols = append(b.Cols, dst)
	}
	return b
}

// forms returns the table's rows laid out in several ways.
func (tab table) forms() map[string]*vec.Batch {
	return map[string]*vec.Batch{
		"flat": tab.Batch,
		"coded": tab.mapColumns(tab.N, func(dst, src *vec.Vector) {
			reversed := slices.Clone(vec.Sequence(tab.N))
			slices.Reverse(reversed)
			entries := new(vec.Vector)
			entries.Gather(src, reversed)
			dst.ResetCoded(vec.NewDictionary(entries), tab.N)
			copy(dst.Codes, reversed)
		}),
		"narrow": tab.mapColumns(tab.N, func(dst, src *vec.Vector) {
			if wide := src.Type.IsNumber() && src.Type.Physical() == vec.I128; !wide || !narrowFlat(dst, src) {
				*dst = *src
			}
		}),
		"extremes under NULLs": tab.mapColumns(tab.N, func(dst, src *vec.Vector) {
			dst.Gather(src, vec.Sequence(tab.N))
			for i, null := range dst.Nulls {
				if null {
					dst.Set(i, vec.Value{Null: true, Bool: true, I64: -1 << 63, I128: vec.Int128{Hi: -1 << 63}, F64: 1e308, Str: "\xff("})
				}
			}
		}),
	}
}

// checkPredicate checks that a condition's predicate passes the rows whose value is true, and prunes none of them.
func (tab table) checkPredicate(t *testing.T, e *Expr, values []string) {
	t.Helper()
	var want []uint32
	for row, value := range values {
		if value == "true" {
			want = append(want, uint32(row))
		}
	}
	predicate := NewPredicate(e, tab.layout)
	matcher := predicate.NewMatcher()
	for name, batch := range tab.forms() {
		if got, err := matcher.Match(batch); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s (%s): matched %v, %v; want %v", e.Format(tab.name), name, got, err, want)
		}
	}
	for _, row := range want {
		for other := range tab.N {
			if !predicate.MayMatch(tab.bounds(int(row), other)) {
				t.Errorf("%s: the bounds of rows %d and %d are pruned", e.Format(tab.name), row, other)
			}
		}
		for col, column := range tab.Cols {
			value := column.Value(int(row))
			if points := predicate.Points(col); points != nil && !slices.Contains(points, value) {
				t.Errorf("%s: the points %v lack %v", e.Format(tab.name), points, value)
			}
		}
	}
}

// bounds returns the tightest bounds of some rows.
func (tab table) bounds(rows ...int) []vec.Bounds {
	bounds := make([]vec.Bounds, len(tab.Cols))
	for col, column := range tab.Cols {
		b := vec.Bounds{Min: vec.NullValue(column.Type), Max: vec.NullValue(column.Type)}
		for _, row := range rows {
			value := column.Value(row)
			if !value.Null && (b.Min.Null || value.Compare(b.Min) < 0) {
				b.Min = value
			}
			if !value.Null && (b.Max.Null || value.Compare(b.Max) > 0) {
				b.Max = value
			}
			b.MayBeNull, b.MayBeValue = b.MayBeNull || value.Null, b.MayBeValue || !value.Null
		}
		bounds[col] = b
	}
	return bounds
}
