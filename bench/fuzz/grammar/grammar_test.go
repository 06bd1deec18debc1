package grammar

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSameSeedSameQuery(t *testing.T) {
	for seed := range uint64(500) {
		first, second := Query(rand.New(rand.NewPCG(seed, 0))).String(), Query(rand.New(rand.NewPCG(seed, 0))).String()
		if first != second || strings.ContainsAny(first, "{}[];") {
			t.Fatalf("seed %d gave\n%s\n%s", seed, first, second)
		}
	}
}

func TestShrink(t *testing.T) {
	number := func(text string) *Node { return fixed(text).as(integer) }
	culprit := phrase("abs(%)", number("x.i")).as(integer)
	items := list([]*Node{number("x.j"), phrase("(% + %)", number("250"), culprit).as(integer)})
	sql := phrase("select % from t x%", items, optional(fixed(" limit 3")))
	sql.Shrink(func(sql string) bool { return strings.Contains(sql, "abs") })
	if want := "select abs(1) from t x"; sql.String() != want {
		t.Errorf("got %s, want %s", sql, want)
	}
}
