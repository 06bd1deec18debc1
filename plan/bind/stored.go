package bind

import (
	"fmt"

	"rfq/expr"
	"rfq/rf/stored"
	"rfq/sql"
	"rfq/vec"
)

// mightContain binds a test of keys against a filter file.
func (s *scope) mightContain(call *sql.Call) (*expr.Expr, error) {
	args, err := each(call.Args, s.expr)
	if err != nil {
		return nil, err
	}
	plain := call.Named == nil && call.Over == nil && call.Filter == nil && call.OrderBy == nil && !call.Distinct && !call.IgnoreNulls
	if !plain || len(args) < 2 || args[0].Op != expr.OpConst || !isText(args[0]) || args[0].Value.Null {
		return nil, sql.Errorf(call.Pos, "%s takes the path of a filter file in single quotes, then the keys", call.Name)
	}
	path, keys := args[0].Value.Str, args[1:]
	filter, err := s.env.OpenFilter(path)
	if err != nil {
		return nil, err
	}
	types := filter.Types()
	if len(keys) != len(types) {
		return nil, sql.Errorf(call.Pos, "%s has keys of the types %v; give %s one value for each", path, types, call.Name)
	}
	for i, key := range keys {
		if keys[i] = fitKey(key, types[i]); keys[i] == nil {
			return nil, s.typeError(call.Pos, fmt.Errorf("key %d of %s is %s, which cannot be looked up by a %s; "+
				"CAST this key to %[3]s, or build the filter from CAST(key AS %[4]s)", i+1, path, types[i], key.Type), key)
		}
		types[i] = keys[i].Type
	}
	return expr.MightContain(args[0], filter.Probe(types), keys), nil
}

// fitKey converts key as a join with a column of the filter's type would. It
// returns nil if the join would convert that column, whose values are gone.
func fitKey(key *expr.Expr, filterType vec.Type) *expr.Expr {
	if stored.Comparable(key.Type, filterType) {
		return key
	}
	equality, err := expr.Compare(expr.OpEq, key, expr.Column(0, filterType))
	if err != nil || equality.Args[1].Op != expr.OpColumn {
		return nil
	}
	return equality.Args[0]
}
