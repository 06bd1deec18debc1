// Package optimize rewrites a bound plan into one that runs fast. Each pass has
// a name and a file, and those that only gain speed can be switched off.
package optimize

import (
	"fmt"
	"slices"
	"strings"

	"rfq/exec"
	"rfq/plan"
	"rfq/rf"
)

// Options are what the passes need to know.
type Options struct {
	Context  *exec.Context // for sampling files
	Filters  rf.Settings
	Disabled []string // among OptionalPasses
	// Estimate asks for Query.Estimates of every node.
	Estimate bool
	// BeforeFolding, if set, sees the plan once it reads only what the query uses,
	// before any pass has drawn a conclusion from a column's type.
	BeforeFolding func(*plan.Query)
}

type optimizer struct {
	Options
	q *plan.Query
	*estimator
	readers map[*plan.Shared]int // counted once the plan has its final shape
	shapes  joinShapes           // likewise
}

var passes = []struct {
	name     string
	required bool
	run      func(*optimizer)
}{
	{"decorrelate", true, (*optimizer).decorrelate},
	{"inline-shared", true, (*optimizer).inlineShared},
	{"find-used-columns", true, (*optimizer).findUsedColumns},
	{"fold-constants", false, (*optimizer).foldConstants},
	{"outer-to-inner", false, (*optimizer).outerToInner},
	{"push-conditions", false, (*optimizer).pushConditions},
	{"prune-columns", false, (*optimizer).pruneColumns},
	{"case-to-filter", false, (*optimizer).caseToFilter},
	{"aggregate-early", false, (*optimizer).aggregateEarly},
	{"order-joins", false, (*optimizer).orderJoins},
	{"number-text-keys", false, (*optimizer).numberTextKeys},
	{"top-n", false, (*optimizer).findTopN},
	{"hoist-from-recursion", false, (*optimizer).hoistFromRecursion},
	{"runtime-filters", false, (*optimizer).placeRuntimeFilters},
}

// OptionalPasses returns the names of the passes that Options.Disabled may have.
func OptionalPasses() (names []string) {
	for _, pass := range passes {
		if !pass.required {
			names = append(names, pass.name)
		}
	}
	return names
}

// Optimize rewrites q in place.
func Optimize(q *plan.Query, options Options) error {
	for _, name := range options.Disabled {
		if !slices.Contains(OptionalPasses(), name) {
			return fmt.Errorf("no optimizer pass %q can be switched off; try one of %s", name, strings.Join(OptionalPasses(), ", "))
		}
	}
	o := &optimizer{Options: options, q: q, estimator: newEstimator(options.Context)}
	for _, pass := range passes {
		if !slices.Contains(options.Disabled, pass.name) {
			pass.run(o)
		}
		if err := options.Context.Err(); err != nil {
			return err
		}
	}
	if options.Estimate {
		q.Estimates = map[plan.Node]float64{}
		o.walk(func(n plan.Node) { q.Estimates[n] = o.estimate(n).rows })
	}
	return nil
}

// walk visits every node of the query, inputs first.
func (o *optimizer) walk(visit func(plan.Node)) {
	for _, root := range o.q.Roots() {
		plan.Walk(*root, visit)
	}
}

// rewrite replaces every node of the query by what f returns, inputs first.
func (o *optimizer) rewrite(f func(plan.Node) plan.Node) {
	for _, root := range o.q.Roots() {
		*root = plan.Rewrite(*root, f)
	}
}

func (o *optimizer) findUsedColumns() {
	if o.pruneColumns(); o.BeforeFolding != nil {
		o.BeforeFolding(o.q)
	}
}
