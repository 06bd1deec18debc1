package bind

import (
	"slices"
	"strings"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
)

func joinKind(kind sql.JoinKind) plan.JoinKind {
	switch kind {
	case sql.LeftJoin:
		return plan.Left
	case sql.RightJoin:
		return plan.Right
	case sql.FullJoin:
		return plan.Full
	case sql.SemiJoin:
		return plan.Semi
	case sql.AntiJoin:
		return plan.Anti
	}
	return plan.Inner
}

func (s *scope) join(j *sql.Join) (*relation, error) {
	left, err := s.table(j.Left)
	if err != nil {
		return nil, err
	}
	lateral := s.child(left.columns, "FROM")
	right, err := lateral.table(j.Right)
	if err != nil {
		return nil, err
	}
	join := &plan.Join{Kind: joinKind(j.Kind), Left: left.node, Right: right.node, Dependent: lateral.reads > 0}
	if join.Dependent && join.Kind.KeepsRight() {
		return nil, sql.Errorf(j.Pos, "the right side of a %s JOIN cannot use columns of its left side", j.Kind)
	}
	result := &relation{node: join, columns: slices.Concat(left.columns, right.columns)}
	switch {
	case j.On != nil:
		var on *expr.Expr
		if on, err = s.child(result.columns, "a join condition").condition(j.On); err == nil {
			result.node, err = s.joinOn(join, on.Terms(expr.OpAnd))
		}
	case j.Natural || j.Using != nil:
		result.columns, err = s.joinUsing(join, j, left, right)
	}
	if !join.Kind.YieldsRight() {
		result.columns = left.columns
	}
	return result, err
}

// joinOn gives a join its conditions. A subquery in them goes to the side whose
// columns it uses. One that uses both makes the right side depend on the left.
func (s *scope) joinOn(join *plan.Join, conditions []*expr.Expr) (plan.Node, error) {
	var twoSided []*expr.Expr
	for _, condition := range conditions {
		for _, sub := range s.subqueriesIn(condition) {
			switch uses := s.reach(sub.uses()...); {
			case !overlaps(uses, join.Right.Outputs()):
				join.Left = s.place(join.Left, sub)
			case !overlaps(uses, join.Left.Outputs()):
				join.Right = s.place(join.Right, sub)
			}
		}
		if s.subqueriesIn(condition) == nil {
			join.Conditions = append(join.Conditions, condition)
		} else {
			twoSided = append(twoSided, condition)
		}
	}
	switch {
	case twoSided == nil || join.Kind == plan.Inner:
		return s.filter(join, twoSided...), nil
	case join.Kind == plan.Full:
		return s.fullJoinOn(join, twoSided)
	case join.Kind == plan.Right:
		join.Kind, join.Left, join.Right = plan.Left, join.Right, join.Left
	}
	join.Right = s.filter(s.filter(join.Right, join.Conditions...), twoSided...)
	join.Conditions, join.Dependent = nil, true
	return join, nil
}

// joinUsing sets the conditions of USING or NATURAL, and returns the join's columns.
func (s *scope) joinUsing(join *plan.Join, j *sql.Join, left, right *relation) ([]*column, error) {
	names, onLeft, onRight := j.Using, indexed(left.columns), indexed(right.columns)
	if j.Natural {
		if names = commonNames(left, right, j.Pos); names == nil {
			return nil, sql.Errorf(j.Pos, "the sides of this NATURAL JOIN have no column name in common; use JOIN ... ON, or CROSS JOIN")
		}
	}
	seen, mergedBefore := map[string]bool{}, map[*column]*column{}
	for _, name := range names {
		if seen[foldCase(name.Name)] {
			continue
		}
		seen[foldCase(name.Name)] = true
		l, err := usingColumn(onLeft, name, "left")
		if err != nil {
			return nil, err
		}
		r, err := usingColumn(onRight, name, "right")
		if err != nil {
			return nil, err
		}
		equal, err := s.compare(expr.OpEq, s.qualified(l, name.Pos), s.qualified(r, name.Pos), name.Pos)
		if err != nil {
			return nil, err
		}
		join.Conditions = append(join.Conditions, equal)
		if !join.Kind.YieldsRight() {
			continue
		}
		merged := &column{name: l.name, merged: s.value(l)}
		switch join.Kind {
		case plan.Right:
			merged.merged = s.value(r)
		case plan.Full:
			sides, err := s.unifyColumn([]*expr.Expr{s.value(l), s.value(r)}, name.Pos)
			if err != nil {
				return nil, err
			}
			merged.merged = coalesce(sides...)
		}
		l.mergedInto, r.mergedInto, mergedBefore[l] = merged, merged, merged
	}
	var columns []*column
	for _, c := range left.columns {
		if merged := mergedBefore[c]; merged != nil {
			columns = append(columns, merged)
		}
		columns = append(columns, c)
	}
	return append(columns, right.columns...), nil
}

// qualified returns a column's value, which notes will call table.name.
func (b *binder) qualified(c *column, pos int) *expr.Expr {
	value := b.value(c)
	b.spellings[value] = reference(pos, strings.TrimPrefix(c.table+"."+c.name, "."))
	return value
}

func commonNames(left, right *relation, pos int) (names []sql.Ident) {
	onRight := indexed(right.visible())
	for _, name := range columnNames(left.visible()) {
		if onRight.named(name) != nil {
			names = append(names, sql.Ident{Node: sql.Node{Pos: pos}, Name: name})
		}
	}
	return names
}

func usingColumn(columns *columnSet, name sql.Ident, side string) (*column, error) {
	c, err := columns.find(reference(name.Pos, name.Name))
	if c == nil && err == nil {
		err = sql.Errorf(name.Pos, "the %s side of the join has no column %q%s", side, name.Name, suggest(name.Name, columnNames(columns.list), "it has"))
	}
	return c, err
}
