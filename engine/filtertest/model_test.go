package filtertest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// The model makes random queries, and works out their rows by nested loops. In it
// a key is a small number, which each key type spells in an order-keeping way.

const (
	keyColumns = 3
	missing    = math.MinInt // a NULL key
	idModulus  = 1_000_003
	mostRows   = 1500
)

// row has the columns id, k0, k1 and k2.
type row struct {
	id   int
	keys [keyColumns]int
}

var paddedRow = row{0, [keyColumns]int{missing, missing, missing}}

// relation is a table expression and its rows.
type relation struct {
	sql  string
	rows []row
}

type model struct {
	*rand.Rand
	keys   [keyColumns]keyType
	tables []relation // files, and then WITH queries
	with   []string
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (m *model) relation(depth int) relation {
	if depth == 0 {
		return m.thinned(pick(m.Rand, m.tables...))
	}
	for {
		left, right := m.relation(depth-1), m.relation(m.IntN(depth))
		if m.IntN(2) == 0 {
			left, right = right, left
		}
		result := pick(m.Rand, m.join, m.join, m.join, m.subquery, m.subquery, m.union)(left, right)
		if len(result.rows) <= mostRows && (len(result.rows) > 0 || m.IntN(8) == 0) {
			return pick(m.Rand, same, same, same, same, same, m.grouped, m.windowed, m.top, m.shared)(result)
		}
	}
}

func same(r relation) relation { return r }

func (m *model) thinned(r relation) relation {
	n := pick(m.Rand, 1, 1, 2, 5, 17)
	if n == 1 {
		return r
	}
	kept := slices.DeleteFunc(slices.Clone(r.rows), func(x row) bool { return x.id%n != 0 })
	return relation{fmt.Sprintf("(from %s where id %% %d = 0)", r.sql, n), kept}
}

// truth is SQL's: the AND of two is the lesser.
type truth int

const (
	no truth = iota
	unknown
	yes
)

type condition struct {
	sql   string
	holds func(l, r row) truth
}

// operand returns a key column, or an expression on it.
func (m *model) operand(alias string, col int) (string, func(row) int) {
	name, key, constant := fmt.Sprintf("%s.k%d", alias, col), m.keys[col], m.IntN(m.keys[col].domain)
	replacing := func(old, replacement int) func(row) int {
		return func(x row) int {
			if x.keys[col] == old {
				return replacement
			}
			return x.keys[col]
		}
	}
	switch m.IntN(12) {
	case 0:
		return fmt.Sprintf("coalesce(%s, %s)", name, key.literal(constant)), replacing(missing, constant)
	case 1:
		return fmt.Sprintf("nullif(%s, %s)", name, key.literal(constant)), replacing(constant, missing)
	case 2, 3:
		if key.step != "" {
			return fmt.Sprintf("(%s + %s)", name, key.step), func(x row) int {
				if x.keys[col] == missing {
					return missing
				}
				return x.keys[col] + 1
			}
		}
	}
	return name, replacing(missing, missing)
}

const notDistinct = "is not distinct from"

func compare(op string, a, b int) truth {
	if op != notDistinct && (a == missing || b == missing) {
		return unknown
	}
	if a < b && op[0] == '<' || a > b && (op[0] == '>' || op == "<>") || a == b && (op[len(op)-1] == '=' || op == notDistinct) {
		return yes
	}
	return no
}

func (m *model) condition() condition {
	var terms []string
	var tests []func(l, r row) truth
	for range pick(m.Rand, 1, 1, 1, 2, 2, 3) {
		col, op := pick(m.Rand, 0, 0, 1, 2), pick(m.Rand, "=", "=", "=", "=", "=", "=", "=", notDistinct, notDistinct, "<", "<=", ">", ">=", "<>")
		leftSQL, left := m.operand("l", col)
		rightSQL, right := m.operand("r", col)
		terms = append(terms, fmt.Sprintf("(%s %s %s)", leftSQL, op, rightSQL))
		tests = append(tests, func(l, r row) truth { return compare(op, left(l), right(r)) })
	}
	return condition{strings.Join(terms, " and "), func(l, r row) truth {
		all := yes
		for i := 0; i < len(tests) && all != no; i++ {
			all = min(all, tests[i](l, r))
		}
		return all
	}}
}

func (m *model) join(left, right relation) relation {
	kind, on := pick(m.Rand, "inner", "inner", "inner", "left", "right", "full"), m.condition()
	// Some joins yield nothing of their right side, which lets a filter replace them.
	weight, sides := pick(m.Rand, 0, 31, 31), [keyColumns]int{}
	list := fmt.Sprintf("(coalesce(l.id, 0) + %d * coalesce(r.id, 0)) %% %d id", weight, idModulus)
	if weight == 0 {
		list = "coalesce(l.id, 0) id"
	}
	for col := range sides {
		sides[col] = min(weight, pick(m.Rand, 0, 0, 1, 1, 2))
		list += fmt.Sprintf(", "+[]string{"l.k%d", "r.k%d", "coalesce(l.k%d, r.k%[1]d)"}[sides[col]]+" k%[1]d", col)
	}
	result := relation{sql: fmt.Sprintf("(select %s from %s l %s join %s r on %s)", list, left.sql, kind, right.sql, on.sql)}
	emit := func(l, r row) {
		l.id = (l.id + weight*r.id) % idModulus
		for col, side := range sides {
			if side == 1 || side == 2 && l.keys[col] == missing {
				l.keys[col] = r.keys[col]
			}
		}
		result.rows = append(result.rows, l)
	}
	matched := make([]bool, len(right.rows))
	for _, l := range left.rows {
		before := len(result.rows)
		for i, r := range right.rows {
			if on.holds(l, r) == yes {
				emit(l, r)
				matched[i] = true
			}
		}
		if before == len(result.rows) && (kind == "left" || kind == "full") {
			emit(l, paddedRow)
		}
		if len(result.rows) > mostRows {
			return result // to be thrown away
		}
	}
	for i, r := range right.rows {
		if !matched[i] && (kind == "right" || kind == "full") {
			emit(paddedRow, r)
		}
	}
	return result
}

// subquery tests each left row by EXISTS, IN or a count, and keeps it or adds the outcome to its id.
func (m *model) subquery(left, right relation) relation {
	on := m.condition()
	test := pick(m.Rand, "exists (from %s r where %s)", "exists (from %s r where %s)", "((select count(*) from %s r where %s) > 0)")
	test = fmt.Sprintf(test, right.sql, on.sql)
	member := func(_, _ row) truth { return yes }
	if col := m.IntN(keyColumns); m.IntN(2) == 0 {
		if m.IntN(3) > 0 {
			on = condition{"true", member}
		}
		leftSQL, l := m.operand("l", col)
		rightSQL, r := m.operand("r", col)
		test = fmt.Sprintf("(%s in (select %s from %s r where %s))", leftSQL, rightSQL, right.sql, on.sql)
		member = func(x, y row) truth { return compare("=", l(x), r(y)) }
	}
	wanted := pick(m.Rand, yes, yes, no, unknown) // unknown stands for any
	result := relation{sql: fmt.Sprintf([]string{
		no:      "(from %s l where not %s)",
		unknown: "(select id + coalesce(2 * %[2]s::bigint, 1) id, k0, k1, k2 from %[1]s l)",
		yes:     "(from %s l where %s)",
	}[wanted], left.sql, test)}
	for _, l := range left.rows {
		outcome := no
		for i := 0; i < len(right.rows) && outcome != yes; i++ {
			if on.holds(l, right.rows[i]) == yes {
				outcome = max(outcome, member(l, right.rows[i]))
			}
		}
		if wanted == unknown {
			l.id += int(outcome)
		}
		if wanted == unknown || wanted == outcome {
			result.rows = append(result.rows, l)
		}
	}
	return result
}

func (m *model) union(left, right relation) relation {
	const columns = "select id, k0, k1, k2 from "
	return relation{"(" + columns + left.sql + " union all " + columns + right.sql + ")", slices.Concat(left.rows, right.rows)}
}

func (m *model) grouped(input relation) relation {
	col := m.IntN(keyColumns)
	list := []string{"max(k0) k0", "max(k1) k1", "max(k2) k2"}
	list[col] = fmt.Sprint("k", col)
	result := relation{sql: fmt.Sprintf("(select count(*) id, %s from %s g group by g.k%d)", strings.Join(list, ", "), input.sql, col)}
	for _, x := range input.rows {
		at := slices.IndexFunc(result.rows, func(group row) bool { return group.keys[col] == x.keys[col] })
		if at < 0 {
			at, result.rows = len(result.rows), append(result.rows, paddedRow)
		}
		group := &result.rows[at]
		for i, key := range x.keys {
			group.keys[i] = max(group.keys[i], key)
		}
		group.id++
	}
	return result
}

func (m *model) windowed(input relation) relation {
	col, counts := m.IntN(keyColumns), map[int]int{}
	for _, x := range input.rows {
		counts[x.keys[col]]++
	}
	result := relation{sql: fmt.Sprintf("(select id + count(*) over (partition by k%d) id, k0, k1, k2 from %s)", col, input.sql)}
	for _, x := range input.rows {
		result.rows = append(result.rows, row{x.id + counts[x.keys[col]], x.keys})
	}
	return result
}

func compareRows(a, b row) int { return cmp.Or(slices.Compare(a.keys[:], b.keys[:]), a.id-b.id) }

func (m *model) top(input relation) relation {
	col, sign, nulls, limit := m.IntN(keyColumns), pick(m.Rand, 1, -1), pick(m.Rand, "first", "last"), 1+m.IntN(30)
	rank := func(x row) int {
		if x.keys[col] == missing {
			return map[string]int{"first": math.MinInt, "last": math.MaxInt}[nulls]
		}
		return sign * x.keys[col]
	}
	rows := slices.SortedFunc(slices.Values(input.rows), func(a, b row) int { return cmp.Or(cmp.Compare(rank(a), rank(b)), compareRows(a, b)) })
	return relation{
		fmt.Sprintf("(from %s order by k%d %s nulls %s, k0 nulls first, k1 nulls first, k2 nulls first, id limit %d)",
			input.sql, col, map[int]string{1: "asc", -1: "desc"}[sign], nulls, limit),
		rows[:min(limit, len(rows))],
	}
}

// shared makes the input a WITH query, which later parts may read too.
func (m *model) shared(input relation) relation {
	result := relation{fmt.Sprint("w", len(m.with)), input.rows}
	m.with, m.tables = append(m.with, result.sql+" as materialized "+input.sql), append(m.tables, result)
	return result
}
