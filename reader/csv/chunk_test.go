package csv

import (
	"context"
	"strings"
	"testing"

	"rfq/exec"
)

// Rewriting gives the same rows several times slower, so no test of results would notice it.
func TestUsualDialectsAreIndexedInPlace(t *testing.T) {
	for _, row := range []string{"1,a\n", "1,a\r\n", "1;a\r\n", "1\ta\n", `"1","a ""b"""` + "\r\n", "1,\r\n"} {
		header := strings.NewReplacer("1", "id", "a", "name").Replace(row)
		files, err := writeFiles(t.TempDir(), header+strings.Repeat(row, 1000))
		if err != nil {
			t.Fatal(err)
		}
		for _, headBytes := range []int64{headBytes, 1000} {
			f, err := open(&exec.Context{Context: context.Background(), Threads: 1, Note: func(string) {}}, files, nil, headBytes)
			if err != nil {
				t.Fatal(err)
			}
			if c := f.heads[0]; c.rows == 0 || c.wasRewritten() {
				t.Errorf("of %d rows like %q, %d were rewritten", c.rows, row, len(c.rowStarts))
			}
		}
	}
}

// The blank line has the rows near it rewritten, which spells two quotes as the other rows spell one.
func TestQuotesKeepTheirNumberInRewrittenRows(t *testing.T) {
	one, two := `1,"x""y"`+"\n", `2,"x""""y"`+"\n"
	r, err := setup{splitBytes: 100}.read(t.TempDir(), "a,b\n"+strings.Repeat(one, 50)+two+"\n"+strings.Repeat(one, 50))
	if err != nil {
		t.Fatal(err)
	}
	if want := "a BIGINT|b VARCHAR" + strings.Repeat("\n"+`1|<x"y>`, 50) + "\n" + `2|<x""y>` + strings.Repeat("\n"+`1|<x"y>`, 50); r.String() != want {
		t.Errorf("got\n%s", r)
	}
}
