package optimize

import (
	"testing"

	"rfq/exec"
	"rfq/expr"
	"rfq/plan"
	"rfq/vec"
)

func TestTextsAreNumberedOnlyIfMemoryHasRoom(t *testing.T) {
	series := func(column expr.ColumnID, rows int64) plan.Node {
		return &plan.Series{Column: column, Start: vec.IntValue(0), Stop: vec.IntValue(rows), Step: vec.IntValue(1)}
	}
	for limit, want := range map[int64]bool{64 << 20: false, 4 << 30: true} {
		grouping := &plan.Aggregate{
			Input: &plan.Join{Kind: plan.Inner, Left: series(0, 1000), Right: series(1, 400_000)},
			Keys:  []*expr.Expr{expr.Column(0, vec.BigInt.Type()), expr.Column(1, vec.Varchar.Type())},
		}
		ctx := &exec.Context{Context: t.Context(), Memory: &exec.Budget{Limit: limit}}
		o := &optimizer{Options: Options{Context: ctx}, q: &plan.Query{Root: grouping}, estimator: newEstimator(ctx)}
		if o.numberTextKeys(); (len(grouping.Numbered) > 0) != want {
			t.Errorf("with %d bytes, the keys %v are numbered", limit, grouping.Numbered)
		}
	}
}

func TestFewTextsAreNumberedOnlyIfAllRowsWouldFit(t *testing.T) {
	for limit, want := range map[int64]bool{64 << 20: false, 4 << 30: true} {
		ctx := &exec.Context{Context: t.Context(), Memory: &exec.Budget{Limit: limit}}
		grouping := &plan.Aggregate{
			Input: &plan.Series{Start: vec.IntValue(0), Stop: vec.IntValue(2_000_000), Step: vec.IntValue(1)},
			Keys:  []*expr.Expr{expr.Column(0, vec.BigInt.Type()), expr.Const(vec.TextValue("one"))},
		}
		o := &optimizer{Options: Options{Context: ctx}, q: &plan.Query{Root: grouping}, estimator: newEstimator(ctx)}
		if o.numberTextKeys(); (len(grouping.Numbered) > 0) != want {
			t.Errorf("with %d bytes, the keys %v are numbered", limit, grouping.Numbered)
		}
	}
}
