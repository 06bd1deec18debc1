package vec

import (
	"math/big"
	"testing"
)

func TestDecimalsOfEveryLength(t *testing.T) {
	check := func(x int64, scale int) {
		want := "=" + new(big.Rat).SetFrac(big.NewInt(x), Pow10[scale].Big()).FloatString(scale)
		if got := string(AppendDecimal([]byte("="), x, scale)); got != want {
			t.Fatalf("%d at scale %d: got %s, want %s", x, scale, got, want)
		}
	}
	for half := range int64(10_000) {
		check(half*10_001, int(half%10))
	}
	for scale := range 12 {
		for power := int64(1); power < 1e18; power *= 10 {
			check(power, scale)
			check(1-power, scale)
		}
	}
}
