package aggregate

import (
	"math"

	"rfq/vec"
)

// comoment sums the products of two operands' distances from their means: by
// Welford's update for a row and Chan's for a merge, which do not cancel as a
// sum of squares does.
type comoment struct {
	n, meanY, meanX, sum []float64
	columns              [4]vec.Vector
}

func (c *comoment) fields() [4]*[]float64 { return [...]*[]float64{&c.n, &c.meanY, &c.meanX, &c.sum} }

func (c *comoment) resize(n int) {
	for _, field := range c.fields() {
		*field = extend(*field, n, 0)
	}
}

func (c *comoment) extraBytes() int64 { return 0 }

func (c *comoment) add(to *targets, operands []*vec.Vector) error {
	ys, xs := operands[0].F64, operands[1].F64
	for i, g := range to.groups {
		n, dy := c.n[g]+1, ys[i]-c.meanY[g]
		c.n[g] = n
		c.meanY[g] += dy / n
		c.meanX[g] += (xs[i] - c.meanX[g]) / n
		c.sum[g] += dy * (xs[i] - c.meanX[g])
	}
	return nil
}

func (c *comoment) merge(to *targets, states []*vec.Vector) error {
	ns, meanYs, meanXs, sums := states[0].F64, states[1].F64, states[2].F64, states[3].F64
	for i, g := range to.groups {
		switch {
		case ns[i] == 0:
		case c.n[g] == 0:
			c.n[g], c.meanY[g], c.meanX[g], c.sum[g] = ns[i], meanYs[i], meanXs[i], sums[i]
		default:
			dy, dx, share := meanYs[i]-c.meanY[g], meanXs[i]-c.meanX[g], ns[i]/(c.n[g]+ns[i])
			c.sum[g] += sums[i] + dy*dx*c.n[g]*share
			c.meanY[g] += dy * share
			c.meanX[g] += dx * share
			c.n[g] += ns[i]
		}
	}
	return nil
}

func (c *comoment) states(cols []*vec.Vector) ([]*vec.Vector, error) {
	for i, field := range c.fields() {
		c.columns[i] = vec.Vector{Type: vec.Double.Type(), N: len(*field), F64: *field}
		cols = append(cols, &c.columns[i])
	}
	return cols, nil
}

// covariance finishes a comoment whose means used up so many degrees of freedom.
func covariance(used float64, root bool) finisher {
	return func(states []*vec.Vector, out *vec.Vector) error {
		nulls, sums := out.EnsureNulls(), states[3].F64
		for i, n := range states[0].F64[:out.N] {
			nulls[i], out.F64[i] = n <= used, sums[i]/(n-used)
			switch {
			case n == 1:
				out.F64[i] = 0
			case root:
				out.F64[i] = math.Sqrt(out.F64[i])
			}
		}
		return nil
	}
}

// correlation finishes the comoments of (y, x), (y, y) and (x, x).
func correlation(states []*vec.Vector, out *vec.Vector) error {
	nulls, yx, yy, xx := out.EnsureNulls(), states[3].F64, states[7].F64, states[11].F64
	for i, n := range states[0].F64[:out.N] {
		nulls[i], out.F64[i] = n == 0, yx[i]/n/(math.Sqrt(yy[i]/n)*math.Sqrt(xx[i]/n))
	}
	return nil
}
