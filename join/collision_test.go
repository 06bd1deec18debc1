package join

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"rfq/plan"
	"rfq/vec"
)

// With 20 hashes the build keys share them. With 100, only a probe key that is absent shares one.
func TestKeysWithOneHashAreToldApart(t *testing.T) {
	const buildKeys, probeKeys = 100, 200
	random := rand.New(rand.NewPCG(4, 0))
	for _, hashes := range []int64{20, buildKeys} {
		key := func(n int64) []vec.Value {
			return integers(n, n%hashes-int64(bits.RotateLeft64(uint64(n)*0x9e3779b97f4a7c15, 32)))
		}
		var twins [2]uint64
		if vec.Hash(twins[:], testSide{key(1), key(1 + hashes)}.batch(1, false).Cols[:2]); twins[0] != twins[1] {
			t.Fatal("the keys no longer undo vec.Hash's chaining")
		}
		for kind := plan.Inner; kind <= plan.RightMark; kind++ {
			for variant := range 4 {
				joinCase{
					kind: kind, residual: variant&1 != 0, memory: math.MaxInt64,
					probe: newSide(random, key, probeKeys, probeKeys, true), build: newSide(random, key, buildKeys*(1+variant/2), buildKeys, true),
				}.check(t)
			}
		}
	}
}
