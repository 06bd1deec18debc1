package main

import (
	"reflect"
	"strings"
	"testing"
)

func TestEachQueryBecomesADot(t *testing.T) {
	all := parse(`
### a <suite>

| query | format | rfq ms | rfq speed-up |
| --- | --- | ---: | ---: |
| q1 | csv | 3 | 8.00x |
| q2 | csv | 4 | 0.50x |
| geometric mean | | 3 | 2.00x |
| worst | | 4 | 0.50x |

- rfq: a note.
`)
	if want := []series{{"a <suite>", []string{"csv"}, []float64{8, 0.5}, 2}}; !reflect.DeepEqual(all, want) {
		t.Fatalf("got %v, want %v", all, want)
	}
	if svg := draw(all); strings.Count(svg, "<circle") != 2 || !strings.Contains(svg, "a &lt;suite&gt;") || strings.Contains(svg, "%!") {
		t.Errorf("got\n%s", svg)
	}
}
