package cli

import (
	"context"
	"math"
	"testing"
	"time"

	"rfq/vec"
)

func TestVerdict(t *testing.T) {
	for want, milliseconds := range map[string][3][2]time.Duration{
		"Best: the default, 2.00 times as fast as off.":       {{190, 200}, {90, 100}, {85, 95}},
		"Best: tuned, 2.00 times as fast as the default.":     {{190, 200}, {90, 100}, {45, 50}},
		"Best: off, 1.25 times as fast as the default.":       {{70, 80}, {90, 100}, {90, 100}},
		"The differences are within noise: keep the default.": {{99, 200}, {90, 100}, {50, 91}},
	} {
		var trials []*trial
		for i, flags := range []string{"off", defaultFlags, "tuned"} {
			trials = append(trials, &trial{flags: flags, times: []time.Duration{milliseconds[i][0] * time.Millisecond, milliseconds[i][1] * time.Millisecond}})
		}
		if got := verdict(trials); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDigestIgnoresOnlyOrderAndRounding(t *testing.T) {
	row := func(name string, x float64) []vec.Value {
		return []vec.Value{vec.TextValue(name), {Type: vec.Double.Type(), F64: x}}
	}
	summarize := func(rows [][]vec.Value) *digest {
		d := new(digest)
		if err := writeRows(context.Background(), d, []string{"name", "x"}, rows); err != nil {
			t.Fatal(err)
		}
		return d
	}
	base := summarize([][]vec.Value{row("a", 0.3), row("b", 2)})
	for name, c := range map[string]struct {
		rows   [][]vec.Value
		agrees bool
	}{
		"reordered and rounded": {[][]vec.Value{row("b", 2), row("a", math.Nextafter(0.3, 1))}, true},
		"a row lost":            {[][]vec.Value{row("b", 2)}, false},
		"a row repeated":        {[][]vec.Value{row("a", 0.3), row("b", 2), row("b", 0)}, false},
		"values swapped":        {[][]vec.Value{row("a", 2), row("b", 0.3)}, false},
		"a NaN":                 {[][]vec.Value{row("a", math.NaN()), row("b", 2)}, false},
	} {
		if got := base.agrees(summarize(c.rows)); got != c.agrees {
			t.Errorf("%s: agrees is %v", name, got)
		}
	}
}
