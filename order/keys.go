package order

import (
	"cmp"
	"slices"
	"strings"

	"rfq/expr"
	"rfq/vec"
)

// key is a sort key over a stored column.
type key struct {
	col                    int
	descending, nullsFirst bool
	// lowBits of an integer need no sorting, as rows that differ only in them already lie in order.
	lowBits uint
}

// Column 0 of stored rows is their position in the input: the number of their
// split above splitShift, and their number in it below. As the last key it makes
// the order total, so that ties keep their order and a cut can fall between any two rows.
const (
	positionColumn = 0
	splitShift     = 36
)

// shape says which columns a sort stores: the position, the keys, then the rest.
type shape struct {
	exprs   []*expr.Expr
	types   []vec.Type
	keys    []key // the last is the position
	keyCols int
}

func newShape(keys []expr.SortKey) *shape {
	position := expr.Const(vec.IntValue(0))
	s := &shape{exprs: []*expr.Expr{position}, types: []vec.Type{position.Type}}
	for _, k := range keys {
		s.keys = append(s.keys, key{col: s.column(k.Expr), descending: k.Descending, nullsFirst: k.NullsFirst})
	}
	s.keys, s.keyCols = append(s.keys, key{col: positionColumn, lowBits: splitShift}), len(s.exprs)
	return s
}

// column returns where e is stored, and adds it if it is not yet.
func (s *shape) column(e *expr.Expr) int {
	if at := slices.IndexFunc(s.exprs[1:], e.Equal); at >= 0 {
		return 1 + at
	}
	s.exprs, s.types = append(s.exprs, e), append(s.types, e.Type)
	return len(s.exprs) - 1
}

func (s *shape) columns(exprs []*expr.Expr) []int {
	cols := make([]int, len(exprs))
	for i, e := range exprs {
		cols[i] = s.column(e)
	}
	return cols
}

// valueKeys returns the keys without the position.
func (s *shape) valueKeys() []key { return s.keys[:len(s.keys)-1] }

// compareRows orders row i of a and row j of b, both Flat. It serves searches, never a loop over rows.
func compareRows(keys []key, a *vec.Batch, i int, b *vec.Batch, j int) int {
	for _, k := range keys {
		x, y := a.Cols[k.col], b.Cols[k.col]
		var sign int
		reversed := k.descending
		switch xNull, yNull := isNull(x, i), isNull(y, j); {
		case xNull || yNull:
			sign, reversed = vec.Bit(xNull)-vec.Bit(yNull), k.nullsFirst
		case x.Stored() == vec.I64:
			sign = cmp.Compare(x.I64[i], y.I64[j])
		case x.Stored() == vec.Str:
			sign = strings.Compare(x.Str[i], y.Str[j])
		default:
			sign = x.Value(i).Compare(y.Value(j))
		}
		if sign != 0 {
			return sign * (1 - 2*vec.Bit(reversed))
		}
	}
	return 0
}

func isNull(flat *vec.Vector, row int) bool { return flat.Nulls != nil && flat.Nulls[row] }
