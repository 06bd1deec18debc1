package join

import (
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"rfq/exec"
	"rfq/plan"
	"rfq/rf"
	"rfq/vec"
)

// table is a build side, or a piece of one, in memory and indexed.
type table struct {
	spec    *Spec
	rows    int
	columns []*vec.Dictionary // whole; a join that pads has a NULL after the last row
	codes   [][]uint32        // by column: nil, or the entry of each row and of the padding, if columns has only its different texts

	lookup []Key         // what the index is asked by
	keys   []*vec.Vector // their build columns, in key form
	fixed  *fixedTexts   // the same, if they suit
	index  index         // nil if there is no key
	order  []uint32      // the rows that the index's runs refer to
	set    *rf.Bitmap    // of an integer key, if it has one
	// single says that the index names one row per probe row; unique, that no key repeats.
	single, unique bool
	verify         verification

	untestable []uint32        // rows with a NULL in a tested key
	matched    []atomic.Uint32 // a bit per row, if the kind tracks them
}

// verification says which of an index's candidates need their keys compared.
type verification uint8

const (
	verifyNone verification = iota
	verifyFirstOfRun
	verifyAll // different keys share a hash
)

var errTooManyRows = errors.New("a join's build side has over 4 billion rows in memory; try a lower --memory-limit")

// newTable gathers chunks, which it empties, and indexes them.
func newTable(ctx *exec.Context, spec *Spec, chunks []*vec.Batch) (*table, error) {
	t := &table{spec: spec, columns: make([]*vec.Dictionary, len(spec.BuildTypes)), codes: make([][]uint32, len(spec.BuildTypes))}
	for _, chunk := range chunks {
		t.rows += chunk.N
	}
	if t.rows >= math.MaxUint32 {
		return nil, errTooManyRows
	}
	err := ctx.ParallelIf(t.rows > hashChunkRows, len(t.columns), func(_, col int) error {
		t.gather(chunks, col)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if spec.tracksBuild() {
		t.matched = make([]atomic.Uint32, t.rows/32+1)
	}
	return t, t.buildIndex(ctx)
}

// gather makes one of the chunks' columns whole.
func (t *table) gather(chunks []*vec.Batch, col int) {
	if len(chunks) > 0 && chunks[0].Cols[col].Form == vec.Coded {
		dict, codes := chunks[0].Cols[col].Dict, make([]uint32, 0, t.rows+1)
		for _, chunk := range chunks {
			codes = append(codes, chunk.Cols[col].Codes...)
		}
		t.columns[col], t.codes[col] = dict, append(codes, uint32(dict.Values.N-1))
	} else {
		whole := vec.Concat(t.spec.BuildTypes[col], chunks, col, vec.Bit(t.spec.padsBuild()))
		if t.spec.padsBuild() {
			appendNull(whole)
		}
		t.columns[col] = vec.NewDictionary(&whole.Vector)
	}
	for _, chunk := range chunks {
		chunk.Cols[col] = nil
	}
}

// view returns some columns without the padding.
func (t *table) view(cols []int) *vec.Batch {
	b := &vec.Batch{N: t.rows}
	for _, col := range cols {
		var v vec.Vector
		if t.codes[col] == nil {
			v = t.columns[col].Values.Slice(0, t.rows)
		} else {
			v.Gather(t.columns[col].Values, t.codes[col][:t.rows])
		}
		if !vec.AnyTrue(v.Nulls) {
			v.Nulls = nil
		}
		b.Cols = append(b.Cols, &v)
	}
	return b
}

func (t *table) buildIndex(ctx *exec.Context) error {
	const fewRows = 8 // not worth a search
	spec := t.spec
	if t.lookup = spec.Keys; len(t.lookup) == 0 && t.rows > fewRows {
		for _, bound := range []*Key{spec.Lower, spec.Upper} {
			if bound != nil {
				t.lookup = append(t.lookup, *bound)
			}
		}
	}
	t.keys = new(vec.Keys).Of(t.view(buildColumns(t.lookup)).Cols)
	rows := t.matchableRows()
	switch {
	case len(t.lookup) == 0 || len(rows) == 0:
		t.order, t.single = rows, len(rows) <= 1
	case len(spec.Keys) == 0:
		var lower, upper *vec.Vector
		if spec.Lower != nil {
			lower = t.keys[0]
		}
		if spec.Upper != nil {
			upper = t.keys[len(t.keys)-1]
		}
		t.order = slices.Clone(rows)
		t.index = newSortedIndex(lower, upper, t.order)
	default:
		return t.indexEqualities(ctx, rows)
	}
	return nil
}

func (t *table) indexEqualities(ctx *exec.Context, rows []uint32) error {
	integers := true
	for i, key := range t.keys {
		integers = integers && key.Type.Physical() == vec.I64 && (key.Nulls == nil || !t.lookup[i].NullSafe)
	}
	switch {
	case !integers:
	case len(t.keys) == 1:
		return t.indexInteger(ctx, t.keys[0], rows)
	default:
		if p := newPacking(t.keys); p != nil {
			packed := p.pack(t.keys, new(vec.Vector))
			for _, key := range t.keys {
				packed.AddNulls(key.Nulls)
			}
			err := t.indexInteger(ctx, packed, rows)
			t.index, t.set = packedIndex{p, t.index}, nil
			return err
		}
	}
	x, err := t.indexHashes(ctx, t.keys, rows)
	if err == nil && !t.lookup[0].NullSafe {
		t.fixed, err = newFixedTexts(ctx, t.keys, rows)
	}
	if t.verify = verifyFirstOfRun; err != nil || t.unique {
		return err
	}
	pure, err := x.runsArePure(ctx, t.keys, t.order)
	if !pure {
		t.verify = verifyAll
	}
	return err
}

// matchableRows returns the rows whose keys can equal something, and notes the untestable ones.
func (t *table) matchableRows() []uint32 {
	rows, owned := vec.Sequence(t.rows), false
	var untestable vec.Vector
	untestable.N = t.rows
	for i, key := range t.keys {
		if key.Nulls == nil || t.lookup[i].NullSafe {
			continue
		}
		if !owned {
			rows, owned = slices.Clone(rows), true
		}
		if rows = key.DropNulls(rows); t.lookup[i].Tested {
			untestable.AddNulls(key.Nulls)
		}
	}
	t.untestable = vec.Where(nil, untestable.Nulls, true)
	t.spec.Found.NullKey.RaiseIf(len(t.untestable) > 0)
	return rows
}

// indexInteger indexes one integer key by its bitmap if it fits one, else by its hash, which no other integer has.
func (t *table) indexInteger(ctx *exec.Context, key *vec.Vector, rows []uint32) error {
	const smallArray, slotsPerKey = 1 << 16, 4
	least, greatest, _ := key.Extremes()
	if !rf.FitsBitmap(key.I64[least], key.I64[greatest], len(rows)) {
		_, err := t.indexHashes(ctx, []*vec.Vector{key}, rows)
		return err
	}
	t.set = rf.NewBitmap(key.I64[least], key.I64[greatest])
	t.set.Add(key)
	distinct := t.set.Count()
	t.unique = distinct == len(rows)
	t.single = t.unique
	switch spec := t.spec; {
	case spec.Residual == nil && (spec.asksExistence() || t.unique && len(spec.BuildOutput) == 0 && !spec.tracksBuild()):
		t.index, t.single = &rankIndex{set: t.set}, true
	case t.unique && t.set.Span <= uint64(max(smallArray, slotsPerKey*distinct)):
		t.index = newArrayIndex(t.set, key, rows)
	default:
		t.index, t.order = newRankIndex(t.set, distinct, key, rows)
	}
	return nil
}

func (t *table) indexHashes(ctx *exec.Context, keys []*vec.Vector, rows []uint32) (*hashIndex, error) {
	x, err := newHashIndex(ctx, keys, rows)
	if err != nil {
		return nil, err
	}
	if t.index, t.single, t.unique = x, x.unique, x.unique; !x.unique {
		t.order = x.order()
	}
	return x, nil
}

// column fills out with some rows of a build column. It may borrow rows.
func (t *table) column(col int, rows []uint32, out *vec.Vector, view *vec.Vector) *vec.Vector {
	const largeTable = 1 << 18 // too large for anyone to work per dictionary entry
	dict := t.columns[col]
	if codes := t.codes[col]; codes != nil {
		out.ResetCoded(dict, len(rows))
		vec.Take(out.Codes, codes, rows)
		return out
	}
	if t.rows > largeTable && dict.Values.Type.Physical() != vec.Str {
		out.Gather(dict.Values, rows)
		return out
	}
	view.Type, view.Form, view.N, view.Codes, view.Dict = dict.Values.Type, vec.Coded, len(rows), rows, dict
	return view
}

func (t *table) isMatched(row uint32) bool { return t.matched[row/32].Load()>>(row%32)&1 != 0 }

func (t *table) markMatched(rows []uint32) error {
	if t.matched == nil {
		return nil
	}
	again := false
	for _, row := range rows {
		if t.isMatched(row) || t.matched[row/32].Or(1<<(row%32))>>(row%32)&1 != 0 {
			again = true
		}
	}
	if again && t.spec.Kind == plan.RightSingle {
		return errManyRows
	}
	return nil
}

// rest returns the build rows that the join yields after its last probe row.
func (t *table) rest(ctx *exec.Context) exec.Source {
	wanted, marks := !t.spec.Kind.KeepsRight(), t.spec.Kind.Marks()
	return exec.NewSource((t.rows+ctx.BatchRows-1)/ctx.BatchRows, func(*exec.Worker) exec.SplitReader {
		var rows []uint32
		var out pairs
		var mark vec.Vector
		nulls := &vec.Batch{Cols: make([]*vec.Vector, len(t.spec.ProbeTypes))}
		for _, col := range t.spec.ProbeOutput {
			nulls.Cols[col] = new(vec.Vector)
		}
		return func(split int, next exec.Stream) error {
			rows = rows[:0]
			for row := split * ctx.BatchRows; row < min((split+1)*ctx.BatchRows, t.rows); row++ {
				if marks || t.isMatched(uint32(row)) == wanted {
					rows = append(rows, uint32(row))
				}
			}
			nulls.N = len(rows)
			for _, col := range t.spec.ProbeOutput {
				nulls.Cols[col].ResetConstant(vec.NullValue(t.spec.ProbeTypes[col]), len(rows))
			}
			b := out.of(nulls, t.spec.ProbeOutput, nil, t, t.spec.BuildOutput, rows)
			if marks {
				mark.Reset(vec.Boolean.Type(), len(rows))
				for i, row := range rows {
					mark.Bool[i] = t.isMatched(row)
				}
				b.Cols = append(b.Cols, &mark)
			}
			return next.Push(b)
		}
	})
}
