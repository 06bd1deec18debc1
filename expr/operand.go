package expr

import "rfq/vec"

// operand is a vector of any form, with the plain forms that kernels read, each made at most once.
type operand struct {
	vector       *vec.Vector
	flat, narrow *vec.Vector // nil until asked for
	fixed        bool        // a constant, so that its plain forms outlast the batch
	buffers      *operandBuffers
}

type operandBuffers struct {
	flat, narrow vec.Vector
	repeated     vec.Vector // a fixed operand's value, of which flat is a view
	// entries is the dictionary with this ID in Narrow form, if entriesFit.
	entries    vec.Vector
	dictionary uint64
	entriesFit bool
}

// hold makes v the operand's vector.
func (o *operand) hold(v *vec.Vector) { o.vector, o.flat, o.narrow = v, nil, nil }

func (o *operand) scratch() *operandBuffers {
	if o.buffers == nil {
		o.buffers = new(operandBuffers)
	}
	return o.buffers
}

// plainForms puts the operands in vectors: all Flat, or if narrow allows and
// their values do, with the wide ones Narrow, which it then reports.
func plainForms(vectors []*vec.Vector, operands []*operand, narrow bool) bool {
	for i := 0; narrow && i < len(operands); i++ {
		vectors[i] = operands[i].narrowed()
		narrow = vectors[i] != nil
	}
	for i := 0; !narrow && i < len(operands); i++ {
		vectors[i] = operands[i].flattened()
	}
	return narrow
}

// flattened returns the vector in Flat form.
func (o *operand) flattened() *vec.Vector {
	v := o.vector
	switch {
	case v.Form == vec.Flat:
		return v
	case o.flat != nil:
	case o.fixed:
		b := o.scratch()
		if b.repeated.N < max(v.N, 1) {
			b.repeated.Fill(v.Value(0), max(v.N, 1))
		}
		b.flat = b.repeated.Slice(0, v.N)
		o.flat = &b.flat
	default:
		o.flat = v.Flat(&o.scratch().flat)
	}
	return o.flat
}

// narrowed is flattened with a wide number in Narrow form. It returns nil if one does not fit.
func (o *operand) narrowed() *vec.Vector {
	v := o.vector
	switch {
	case v.Type.Physical() != vec.I128 || !v.Type.IsNumber():
		return o.flattened()
	case v.Form == vec.Narrow:
		return v
	case o.narrow == nil && o.scratch().makeNarrow(v):
		o.narrow = &o.buffers.narrow
	}
	return o.narrow
}

func (b *operandBuffers) makeNarrow(v *vec.Vector) bool {
	switch v.Form {
	case vec.Constant:
		value := v.Value(0)
		x, fits := value.I128.Narrow()
		b.narrow.ResetNarrow(v.Type, v.N)
		if vec.Repeat(b.narrow.I64, x); value.Null {
			vec.Repeat(b.narrow.EnsureNulls(), true)
		}
		return fits
	case vec.Coded:
		if v.Dict.ID != b.dictionary {
			b.dictionary, b.entriesFit = v.Dict.ID, narrowFlat(&b.entries, v.Dict.Values)
		}
		b.narrow.Gather(&b.entries, v.Codes)
		return b.entriesFit
	}
	return narrowFlat(&b.narrow, v)
}

// narrowFlat refills dst with src's low words, and reports whether they are all of it.
func narrowFlat(dst, src *vec.Vector) bool {
	dst.ResetNarrow(src.Type, src.N)
	dst.AddNulls(src.Nulls)
	var excess int64
	words := dst.I64
	for i, x := range src.I128[:len(words)] {
		words[i] = int64(x.Lo)
		excess |= x.Hi ^ int64(x.Lo)>>63
	}
	return excess == 0
}

// entryCache computes an expression of one column on that column's dictionary.
type entryCache struct {
	evaluator *Evaluator
	watch     vec.DictionaryWatch
	results   *vec.Dictionary // nil if some entry, which no row may use, failed
	flat      vec.Vector
	view      vec.Vector
}

func newEntryCache(e *Expr, column ColumnID) *entryCache {
	return &entryCache{evaluator: Compile([]*Expr{e}, []ColumnID{column}).NewEvaluator()}
}

// lookUp returns the expression's result for a Coded column, or nil if it is to be computed by row.
func (c *entryCache) lookUp(column *vec.Vector) *vec.Vector {
	use, fresh := c.watch.Use(column)
	if fresh {
		c.results = nil
		entries := column.Dict.Values
		if computed, err := c.evaluator.Eval(&vec.Batch{Cols: []*vec.Vector{entries}, N: entries.N}); err == nil {
			c.results = vec.NewDictionary(computed.Cols[0].Flat(&c.flat))
		}
	}
	if !use || c.results == nil {
		return nil
	}
	c.view = vec.Vector{Type: c.results.Values.Type, Form: vec.Coded, N: column.N, Codes: column.Codes, Dict: c.results}
	return &c.view
}
