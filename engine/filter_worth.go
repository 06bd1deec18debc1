package engine

import (
	"slices"

	"rfq/plan"
	"rfq/vec"
)

// A filter of so few keys costs next to nothing to build.
const fewKeys = 2048

// isCheapToSummarise reports whether a filter on keys of these types costs little beside the join's own build.
func isCheapToSummarise(types []vec.Type) bool {
	return len(types) == 1 && types[0].KeyType().Physical() == vec.I64
}

// couldPay reports whether a Bloom filter of that many keys is likely to remove a good part of some target's rows.
func (r *runner) couldPay(j *joinState, f *filterState, keys int) bool {
	const mostPassing, trifle = 0.7, 1.0 / 32
	return slices.ContainsFunc(f.Targets, func(t plan.FilterTarget) bool {
		if useless := t.HasWhole || t.Rows == 0; useless || keys <= fewKeys {
			return !useless
		}
		if passing, known := r.sampledShare(j, f, t); known {
			return passing < mostPassing
		}
		return float64(keys) <= trifle*t.Rows || float64(keys) < mostPassing*t.Distinct
	})
}

// whyNoBloom explains to the user a no from couldPay.
func whyNoBloom(f *filterState) string {
	if slices.ContainsFunc(f.Targets, func(t plan.FilterTarget) bool { return !t.HasWhole }) {
		return "it would remove too few rows to repay its cost"
	}
	return "the filter on all of the join's keys covers it"
}

// sampledShare looks a sample of a target's rows up in the join, if its keys are the join's and come straight from a file.
func (r *runner) sampledShare(j *joinState, f *filterState, t plan.FilterTarget) (share float64, known bool) {
	scan, isScan := t.Node.(*plan.Scan)
	columns, plain := plainColumns(t.Keys)
	if !isScan || !plain || len(f.Keys) != len(j.spec.Keys) {
		return 0, false
	}
	var sample []*vec.Vector
	for _, position := range positionsIn(scan.Columns, columns) {
		col, err := scan.Table.Sample(r.ctx, scan.Fields[position])
		if err != nil || col == nil || col.N == 0 { // the scan reports what is wrong with the file
			return 0, false
		}
		sample = append(sample, col)
	}
	return j.running.ShareFound(sample)
}
