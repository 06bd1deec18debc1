package aggregate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"rfq/exec"
	"rfq/vec"
)

// The texts come in every form by turns, and are enough to have a numberer start its own dictionary again.
func TestATextKeepsItsNumberInEveryForm(t *testing.T) {
	const batchRows, batches, texts = 1000, 100, 40_000
	random, text := rand.New(rand.NewPCG(1, 2)), vec.Varchar.Type()
	n := newNumbering(&exec.Context{Memory: &exec.Budget{Limit: math.MaxInt64}}, text)
	var numberers [2]numberer
	known := map[vec.Value]int64{}
	for batch := range batches {
		key := new(vec.Vector)
		key.Reset(text, batchRows)
		for row := range batchRows {
			key.Set(row, vec.TextValue(fmt.Sprint(random.IntN(texts))))
		}
		key.Set(random.IntN(batchRows), vec.NullValue(text))
		switch batch % 7 {
		case 3:
			key = &vec.Vector{Type: text, Form: vec.Coded, N: batchRows, Codes: vec.Sequence(batchRows), Dict: vec.NewDictionary(key)}
		case 5:
			key.ResetConstant(vec.TextValue("7"), batchRows)
		}
		for row, number := range numberers[batch%2].numbers(n, key).I64[:batchRows] {
			value := key.Value(row).Owned()
			if earlier, seen := known[value]; seen && earlier != number {
				t.Fatalf("batch %d: %v has the numbers %d and %d", batch, value, earlier, number)
			}
			known[value] = number
		}
	}
	for want, number := range known {
		numbers := &vec.Vector{Type: vec.BigInt.Type(), N: 1, I64: []int64{number}}
		if got := n.restore(numbers, new(vec.Vector)).Value(0); got != want {
			t.Fatalf("%v comes back as %v", want, got)
		}
	}
}
