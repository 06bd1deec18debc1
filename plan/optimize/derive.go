package optimize

import (
	"slices"

	"rfq/expr"
)

// derive adds to conditions what they imply for each side of a join alone: a test
// against constants holds for every column equal to the tested one, and an OR
// implies the OR of what its branches say about that side.
func derive(conditions []*expr.Expr, left, right []expr.ColumnID) []*expr.Expr {
	equalities, _ := partition(conditions, equatesColumns)
	all := slices.Clone(conditions)
	for _, condition := range conditions {
		if !usesOnly(condition, left) && !usesOnly(condition, right) {
			all = addNew(addNew(all, impliedOn(condition, left)...), impliedOn(condition, right)...)
		}
	}
	for i := 0; i < len(all); i++ {
		test := all[i]
		if !testsAgainstConstants(test) {
			continue
		}
		for _, equality := range equalities {
			for side, column := range equality.Args {
				if column.Column == test.Args[0].Column {
					all = addNew(all, test.WithArgs(append([]*expr.Expr{equality.Args[1-side]}, test.Args[1:]...)...))
				}
			}
		}
	}
	return all
}

// equatesColumns reports whether e is an equality of two plain columns. Text equals
// a number only through a cast, so these equalities are transitive.
func equatesColumns(e *expr.Expr) bool {
	return e.Op == expr.OpEq && e.Args[0].Op == expr.OpColumn && e.Args[1].Op == expr.OpColumn
}

// testsAgainstConstants reports whether e compares a plain column, which comes first, with constants.
func testsAgainstConstants(e *expr.Expr) bool {
	return (e.Op.IsComparison() || e.Op == expr.OpIn) && e.Args[0].Op == expr.OpColumn &&
		!slices.ContainsFunc(e.Args[1:], func(arg *expr.Expr) bool { return arg.Op != expr.OpConst })
}

// impliedOn returns conditions on the given columns alone that hold whenever e does.
func impliedOn(e *expr.Expr, columns []expr.ColumnID) (implied []*expr.Expr) {
	switch {
	case usesOnly(e, columns) && !isUnsafeToRepeat(e):
		if len(expr.Columns(e)) > 0 {
			implied = append(implied, e)
		}
	case e.Op == expr.OpAnd:
		for _, term := range e.Args {
			implied = append(implied, impliedOn(term, columns)...)
		}
	case e.Op == expr.OpOr:
		var branches []*expr.Expr
		for _, branch := range e.Args {
			terms := impliedOn(branch, columns)
			if len(terms) == 0 {
				return nil
			}
			branches = addNew(branches, expr.And(terms...))
		}
		return simplified([]*expr.Expr{expr.Or(branches...)})
	}
	return implied
}
