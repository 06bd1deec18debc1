package bind

import (
	"maps"
	"slices"

	"rfq/expr"
	"rfq/plan"
	"rfq/sql"
	"rfq/vec"
)

// groupBy finds the keys, and the grouping sets if there are several.
func (s *scope) groupBy(sel *sql.Select) error {
	k := s.block
	k.grouped = len(sel.GroupBy) > 0 || sel.Having != nil
	keyOf := map[sql.Expr]int{}
	term := func(e sql.Expr) (key int, err error) {
		key, known := keyOf[e]
		if !known {
			key, err = s.groupTerm(e)
			keyOf[e] = key
		}
		return key, err
	}
	sets := [][]int{{}}
	for _, entry := range sel.GroupBy {
		choices := [][]sql.Expr{{entry}}
		if grouping, ok := entry.(*sql.Grouping); ok {
			choices = grouping.Sets
		}
		keys, err := each(choices, func(choice []sql.Expr) ([]int, error) { return each(choice, term) })
		if err != nil {
			return err
		}
		var product [][]int
		for _, set := range sets {
			for _, more := range keys {
				if len(keys) > 1 {
					set = slices.Clip(set)
					s.parts += len(set)
				}
				product = append(product, append(set, more...))
				if err := s.reachParts(s.parts+len(more), entry.Position()); err != nil {
					return err
				}
			}
		}
		sets = product
	}
	for i, set := range sets {
		sets[i] = slices.Compact(slices.Sorted(slices.Values(set)))
	}
	if len(sets) > 1 {
		k.aggregate.Sets, k.aggregate.SetColumn = sets, s.NewColumn("grouping set", vec.BigInt.Type())
		if slices.ContainsFunc(k.aggregate.Keys, isConstant) {
			k.written = keyOf
		}
	}
	return nil
}

// keyWrittenAs returns the column of the key that GROUP BY spells as e, or nil. A key that folds to a
// constant is NULL in the grouping sets that lack it, and by its value alone would pass for any literal.
func (s *scope) keyWrittenAs(e sql.Expr) *expr.Expr {
	switch e.(type) {
	case *sql.Literal, *sql.Column:
		return nil
	}
	if s.block == nil || !s.clause.aggregates {
		return nil
	}
	for syntax, at := range s.block.written {
		if sql.Same(e, syntax) {
			return s.Ref(s.block.aggregate.KeyColumns[at])
		}
	}
	return nil
}

// groupTerm returns the position of the key that an ordinal, alias or expression stands for.
func (s *scope) groupTerm(e sql.Expr) (int, error) {
	it, err := s.ordinal(e)
	if err != nil {
		return 0, err
	}
	if ref, ok := e.(*sql.Column); ok && len(s.columns.matching(ref.Parts)) != 1 {
		it = s.block.alias(ref)
	}
	if it == nil {
		key, err := s.key(e)
		if err != nil {
			return 0, err
		}
		return s.addKey(s.label(key), key), nil
	}
	key, err := s.itemValue(it)
	if err != nil {
		return 0, err
	}
	return s.groupByItem(it, key), nil
}

func (s *scope) groupByItem(it *item, key *expr.Expr) int {
	at := s.addKey(it.name, key)
	it.key = s.Ref(s.block.aggregate.KeyColumns[at])
	return at
}

func (s *scope) addKey(name string, key *expr.Expr) int {
	a := &s.block.aggregate
	if at := s.block.keys.find(key); at >= 0 {
		return at
	}
	s.block.grouped = true
	s.block.keys.add(key)
	a.Keys, a.KeyColumns = append(a.Keys, key), append(a.KeyColumns, s.columnFor(name, key))
	return len(a.Keys) - 1
}

// groupByAll makes a key of each item that uses columns but no aggregate or window.
func (s *scope) groupByAll() {
	computed := setOf(s.block.aggregate.CallColumns)
	for _, window := range s.block.windows {
		maps.Copy(computed, setOf(window.Columns))
	}
	for _, it := range s.block.items {
		if uses := s.reach(it.value); (it.perRow || s.owned.hasAny(uses)) && !computed.hasAny(uses) {
			s.groupByItem(it, it.value)
			it.value = it.key
		}
	}
}

// lacksKey reports whether the block is grouped, but not by e.
func (k *block) lacksKey(e *expr.Expr) bool {
	return k.grouped && k.keys.find(e) < 0
}

// group adds the Aggregate, and rewrites all that is computed above it to use its keys.
func (s *scope) group(input plan.Node, c *clauses, pos int) (plan.Node, error) {
	a := &s.block.aggregate
	a.Input = s.attach(input, plan.Uses(a)...)
	var above []**expr.Expr
	for _, it := range s.block.items {
		above = append(above, &it.value)
	}
	for _, list := range [][]*expr.Expr{c.having, c.qualify, c.distinctOn} {
		for i := range list {
			above = append(above, &list[i])
		}
	}
	for i := range c.order {
		above = append(above, &c.order[i].Expr)
	}
	for _, window := range s.block.windows {
		above = append(above, window.Expressions()...)
	}
	for i := 0; i < len(above); i++ {
		*above[i] = s.overKeys(&s.block.keys, a.KeyColumns, *above[i])
		if err := s.checkGrouped(*above[i], nil, pos); err != nil {
			return nil, err
		}
		for _, sub := range s.subqueriesIn(*above[i]) {
			above = append(above, sub.slots()...)
		}
	}
	return a, nil
}

// overKeys replaces the parts of e that equal a key by the key's column.
func (b *binder) overKeys(keys *exprList, columns []expr.ColumnID, e *expr.Expr) *expr.Expr {
	if at := keys.find(e); at >= 0 && (!isConstant(e) || e.Volatile()) {
		return b.Ref(columns[at])
	}
	return e.MapArgs(func(arg *expr.Expr) *expr.Expr { return b.overKeys(keys, columns, arg) })
}

// checkGrouped refuses a column of FROM above the grouping. spelling is the nearest reference around e.
func (s *scope) checkGrouped(e *expr.Expr, spelling *sql.Column, pos int) error {
	if own := s.spellings[e]; own != nil {
		spelling = own
	}
	if e.Op == expr.OpColumn && s.owned[e.Column] {
		name := s.Columns[e.Column].Name
		if spelling != nil {
			name, pos = dotted(spelling.Parts), spelling.Pos
		}
		return sql.Errorf(pos, "column %q must be in GROUP BY or inside an aggregate; use any_value(...) if any row's will do", name)
	}
	for _, arg := range e.Args {
		if err := s.checkGrouped(arg, spelling, pos); err != nil {
			return err
		}
	}
	return nil
}

// grouping binds GROUPING(keys): a bit per key, set in the rows of the sets that lack it.
func (s *scope) grouping(call *sql.Call) (*expr.Expr, error) {
	const maxKeys = 63
	if !s.clause.aggregates {
		return nil, sql.Errorf(call.Pos, "%s is not allowed in %s", call.Name, s.clause.name)
	}
	if len(call.Args) == 0 || len(call.Args) > maxKeys {
		return nil, sql.Errorf(call.Pos, "%s takes from 1 to %d keys of GROUP BY", call.Name, maxKeys)
	}
	a := &s.block.aggregate
	masks := make([]int64, max(len(a.Sets), 1))
	for _, arg := range call.Args {
		value, err := s.expr(arg)
		if err != nil {
			return nil, err
		}
		key := s.block.keys.find(value)
		if key < 0 && value.Op == expr.OpColumn {
			key = slices.Index(a.KeyColumns, value.Column)
		}
		if key < 0 {
			return nil, sql.Errorf(arg.Position(), "the arguments of %s must be keys of GROUP BY", call.Name)
		}
		for i, set := range a.Sets {
			masks[i] <<= 1
			if !slices.Contains(set, key) {
				masks[i]++
			}
		}
	}
	last := len(masks) - 1
	if last == 0 {
		return integer(0), nil
	}
	var branches []*expr.Expr
	for i, mask := range masks[:last] {
		branches = append(branches, expr.Test(expr.OpEq, s.Ref(a.SetColumn), integer(int64(i))), integer(mask))
	}
	return choose(append(branches, integer(masks[last]))...), nil
}
