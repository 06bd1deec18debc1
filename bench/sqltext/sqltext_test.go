package sqltext

import (
	"reflect"
	"slices"
	"testing"
)

func TestStatements(t *testing.T) {
	got := Statements("-- a;\nselect 'x;''y' /* ; */ a;; select \"b;\" -- end")
	if want := []string{"select 'x;''y' /* ; */ a", `select "b;"`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBindTables(t *testing.T) {
	const bound = `"t" as not materialized (from 't.csv')`
	for statement, want := range map[string]string{
		"select 't'":                      "select 't'",
		"from T":                          "with " + bound + " from T",
		"(from t) union (from t)":         "with " + bound + " (from t) union (from t)",
		"with recursive r as (from t) x":  "with recursive " + bound + ", r as (from t) x",
		"with t as (select 1) from t":     "with t as (select 1) from t",
		"copy (select a from t) to 'out'": "copy (with " + bound + " select a from t) to 'out'",
		"copy t from 'in'":                "copy t from 'in'",
	} {
		if got := BindTables(statement, map[string]string{"t": "t.csv"}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestParseOrdering(t *testing.T) {
	const (
		list   = "select a is distinct from b, rank() over (order by c)"
		sorted = list + " from (from t limit 2) order by f(a, b) desc nulls first, 2"
		union  = "select 1 union select 2"
	)
	for query, want := range map[string]Ordering{
		sorted + " LIMIT 5 offset 1": {Unlimited: sorted, Keys: []string{"f(a, b)", "2"}, Limit: 5, Offset: 1, ListEnd: len(list)},
		union:                        {Unlimited: union, Limit: -1},
	} {
		if got := ParseOrdering(query); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
