package engine

import (
	"fmt"
	"math/bits"
	"testing"

	"rfq/vec"
)

func TestKeysWithOneHashStayApart(t *testing.T) {
	// (0, step) and (1, 0) have one hash, and so have the pairs that add as much to both second keys.
	step := int64(bits.RotateLeft64(0x9e3779b97f4a7c15, 32))
	hashes, integer := make([]uint64, 2), vec.BigInt.Type()
	vec.Hash(hashes, []*vec.Vector{{Type: integer, N: 2, I64: []int64{0, 1}}, {Type: integer, N: 2, I64: []int64{step, 0}}})
	if hashes[0] != hashes[1] {
		t.Fatal("the hash has changed, and this test needs other keys")
	}
	keys := func(rows int) string {
		return fmt.Sprintf("(select range %% 2 as a, range %% 600 // 2 + (1 - range %% 2) * %d as b, 'too long to pack' || range // 600 %% 1 as c from range(%d))", step, rows)
	}
	all, even := keys(1800), "(from "+keys(600)+" where a = 0)"
	for query, want := range map[string]string{
		"select count(*), min(n), max(n) from (select count(*) as n from " + all + " group by a, b, c)":    "600,3,3\n",
		"select count(*), sum(y.a) from " + all + " x join " + keys(1200) + " y using (a, b, c)":           "3600,1800\n",
		"select count(*), sum(a) from " + all + " join " + even + " using (a, b, c)":                       "900,0\n",
		"select count(*), sum(a) from " + all + " join (from " + even + ", range(2)) using (a, b, c)":      "1800,0\n",
		"select count(*), sum(a) from " + all + " anti join (from " + even + ", range(2)) using (a, b, c)": "900,900\n",
	} {
		for _, options := range []Options{{}, {BatchRows: 7}, {MemoryLimit: 32 << 10}} {
			if got, _ := sortedLines(t, options, query); len(got) != 1 || got[0] != want {
				t.Errorf("%s with %+v: got %q, want %q", query, options, got, want)
			}
		}
	}
}
