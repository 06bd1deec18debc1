package cli

import (
	"math"
	"sync"

	"rfq/exec"
	"rfq/vec"
)

// floatTolerance allows for sums whose terms were added in another order.
const floatTolerance = 1e-9

// digest is an output that keeps a summary of the rows, whatever their order.
// Floating-point values are not hashed but summed, each weighted by the hash of the rest of its row.
type digest struct {
	mu     sync.Mutex
	hashes uint64
	floats []floatSum // by column
}

type floatSum struct{ weighted, magnitude float64 }

func (d *digest) agrees(other *digest) bool {
	for i, a := range d.floats {
		if b := other.floats[i]; math.Abs(a.weighted-b.weighted) > floatTolerance*a.magnitude {
			return false
		}
	}
	return d.hashes == other.hashes
}

func (d *digest) Open(_ *exec.Context, _ []string, types []vec.Type, _ func() error) (exec.Sink, error) {
	d.hashes, d.floats = 0, make([]floatSum, len(types))
	return d, nil
}

func (d *digest) NewStream(*exec.Worker) exec.Stream {
	var (
		hashes []uint64
		exact  []*vec.Vector
		keys   vec.Keys
		flat   vec.Vector
	)
	return exec.StreamFunc(func(b *vec.Batch) error {
		exact = exact[:0]
		for _, col := range b.Cols {
			if !col.Type.IsFloat() {
				exact = append(exact, col)
			}
		}
		hashes = vec.Resize(hashes, b.N)
		if vec.Repeat(hashes, math.MaxUint64); len(exact) > 0 {
			vec.Hash(hashes, keys.Of(exact))
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		for i, col := range b.Cols {
			if col.Type.IsFloat() {
				d.floats[i].add(col.Flat(&flat), hashes)
			}
		}
		for _, h := range hashes {
			d.hashes += vec.HashWord(h, 1)
		}
		return nil
	})
}

// add folds what cannot be summed, a NULL, NaN or infinity, into its row's hash.
func (s *floatSum) add(col *vec.Vector, hashes []uint64) {
	for row, x := range col.F64[:len(hashes)] {
		switch {
		case col.Nulls != nil && col.Nulls[row]:
			hashes[row] = vec.HashWord(hashes[row], 0)
		case math.IsNaN(x) || math.IsInf(x, 0):
			hashes[row] = vec.HashWord(hashes[row], uint64(vec.FloatKey(x)))
		default:
			s.weighted += x * (float64(hashes[row]>>11) / (1 << 53))
			s.magnitude += math.Abs(x)
		}
	}
}

func (d *digest) Finish() error { return nil }
func (d *digest) Close()        {}
