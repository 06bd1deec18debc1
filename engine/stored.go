package engine

import (
	"rfq/explain"
	"rfq/expr"
	"rfq/reader"
	"rfq/rf/stored"
)

// storedFilter is a might_contain that a scan applies.
type storedFilter struct {
	call      *expr.Expr
	condition *reader.Condition
}

// splitConditions tells a scan's calls of might_contain from its other conditions.
func splitConditions(conditions []*expr.Expr) (ordinary, calls []*expr.Expr) {
	for _, e := range conditions {
		if e.Set == nil {
			ordinary = append(ordinary, e)
		} else {
			calls = append(calls, e)
		}
	}
	return ordinary, calls
}

// storedConditions returns the scan's filter files. They are part of the query,
// so unlike a join's filters they apply in every mode and never pause.
func (s *scanState) storedConditions(calls []*expr.Expr, fields func(layout) []int) (conditions []rankedCondition) {
	for _, call := range calls {
		c := &reader.Condition{Predicate: call.Set, Runtime: true}
		columns, plain := plainColumns(call.Args[1:])
		if !plain {
			columns = expr.Columns(call)
			c.Predicate = expr.NewPredicate(call, columns)
		}
		c.Columns = fields(columns)
		s.stored = append(s.stored, storedFilter{call, c})
		conditions = append(conditions, rankedCondition{c, call.Cost()})
	}
	return conditions
}

func (p *reporter) storedFilters() (filters []*explain.Filter) {
	for _, scan := range p.scans {
		for _, use := range scan.stored {
			file := use.call.Set.(*stored.Probe).Filter
			load := file.Load()
			filters = append(filters, &explain.Filter{
				Key: use.call.Args[0].Value.Str, Kind: "bloom", Range: spellRanges(file.Ranges),
				Keys: load.Keys, Bytes: file.Bytes(), Hashes: file.Hashes, TargetFPR: file.PlannedRate(),
				Targets: []*explain.Target{newTarget(p.ids[scan.node], p.sql(use.call.Args[1:]...), &use.condition.Counters)},
			})
		}
	}
	return filters
}
