package answer

import (
	"slices"
	"strings"
	"testing"
)

// The oracle here has 2,000 rows that all tie, more than it is first asked for.
func TestAskFetchesKeysAndEveryTie(t *testing.T) {
	const described = "select column_name, column_type from (describe "
	first := "a,k\n" + strings.Repeat("x,1\n", 1+spareRows)
	replies := map[string]string{
		described + "select a from t order by b + 1, A limit 1)": "n,t\na,VARCHAR\n",
		described + "select a, b + 1 from t order by b + 1, A)":  "n,t\na,VARCHAR\nk,BIGINT\n",
		"select a, b + 1 from t order by b + 1, A limit 1001":    first,
		"select a, b + 1 from t order by b + 1, A":               first + strings.Repeat("x,1\n", 999),
	}
	a, err := Ask(func(query string) (string, error) {
		if replies[query] == "" {
			t.Fatalf("unexpected query %q", query)
		}
		return replies[query], nil
	}, "select a from t order by b + 1, A limit 1")
	if err != nil {
		t.Fatal(err)
	}
	if rows := len(records(a.CSV)) - 1; rows != 2000 || a.Width != 1 || !slices.Equal(a.Keys, []int{1, 0}) {
		t.Errorf("got %d rows, width %d and keys %v", rows, a.Width, a.Keys)
	}
}
