package join

import "rfq/vec"

// pairs is a reusable batch of probe rows beside build rows.
type pairs struct {
	batch        vec.Batch
	owned, views []vec.Vector
}

// of returns columns probeCols of b's rows left, or of all its rows for nil, then
// columns buildCols of t's rows right.
func (p *pairs) of(b *vec.Batch, probeCols []int, left []uint32, t *table, buildCols []int, right []uint32) *vec.Batch {
	width := len(probeCols) + len(buildCols)
	p.owned, p.views = vec.Resize(p.owned, width), vec.Resize(p.views, width)
	p.batch = vec.Batch{Cols: vec.Resize(p.batch.Cols, width), N: b.N}
	if left != nil {
		p.batch.N = len(left)
	}
	for i, col := range probeCols {
		src := b.Cols[col]
		switch {
		case left == nil:
			p.batch.Cols[i] = src
		case i > 0 && sameCodes(src, b.Cols[probeCols[i-1]]):
			p.views[i] = vec.Vector{Type: src.Type, Form: vec.Coded, N: len(left), Codes: p.batch.Cols[i-1].Codes, Dict: src.Dict}
			p.batch.Cols[i] = &p.views[i]
		default:
			p.owned[i].Gather(src, left)
			p.batch.Cols[i] = &p.owned[i]
		}
	}
	for i, col := range buildCols {
		i += len(probeCols)
		p.batch.Cols[i] = t.column(col, right, &p.owned[i], &p.views[i])
	}
	return &p.batch
}

// sameCodes reports whether two columns came from one row of an earlier join's build side.
func sameCodes(a, b *vec.Vector) bool {
	return a.Form == vec.Coded && b.Form == vec.Coded && &a.Codes[0] == &b.Codes[0]
}

// rowPairs pairs probe row left[i] with build row right[i].
type rowPairs struct{ left, right []uint32 }
