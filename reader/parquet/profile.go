package parquet

import (
	"cmp"
	"sync/atomic"

	"rfq/reader"
	"rfq/vec"
)

func (t *table) Profile(col int) reader.Profile {
	t.mu.Lock()
	defer t.mu.Unlock()
	profile, known := t.profiles[col]
	if !known {
		profile = t.profile(col)
		t.profiles[col] = profile
	}
	return profile
}

func (t *table) profile(col int) reader.Profile {
	as := t.columns[col].Type
	p := reader.Profile{Min: vec.NullValue(as), Max: vec.NullValue(as)}
	var (
		stats        boundsReader
		groups, rose int // row groups with bounds, and those that start no lower than all before them
		unbounded    bool
	)
	for group := range t.groups() {
		chunk, ok := group.flatChunk(col)
		if !ok {
			continue
		}
		least, greatest := stats.extremes(chunk.Leaf, &chunk.Statistics, as)
		if least.Null || greatest.Null {
			unbounded = unbounded || chunk.Nulls != chunk.Values
			continue
		}
		groups++
		rose += vec.Bit(p.Max.Null || least.Compare(p.Max) >= 0 && greatest.Compare(p.Max) > 0)
		if p.Min.Null || least.Compare(p.Min) < 0 {
			p.Min = least
		}
		if p.Max.Null || greatest.Compare(p.Max) > 0 {
			p.Max = greatest
		}
	}
	if unbounded {
		p.Min, p.Max = vec.NullValue(as), vec.NullValue(as)
	}
	if t.rows > 0 {
		p.Distinct = t.distinct(col, span(p.Min, p.Max), 2*rose > groups+1)
	}
	return p
}

// span returns how many values of a counted type lie within bounds, or 0 if that is unknown.
func span(least, greatest vec.Value) float64 {
	switch {
	case least.Type.Kind == vec.Boolean:
		return 2
	case least.Null || least.Type.Physical() != vec.I64:
		return 0
	}
	return float64(greatest.I64) - float64(least.I64) + 1
}

// distinct scales a typical row group's distinct values to the table, whose row groups may be in the column's order.
func (t *table) distinct(col int, span float64, sorted bool) float64 {
	const repeatsOfAll = 100 // a row group that repeats its values this often has seen all there are
	group := t.middleGroup()
	inGroup, rows := float64(t.dictionarySize(group, col)), float64(group.rows())
	estimate := inGroup * t.Rows() / rows
	switch {
	case inGroup == 0 && span == 0:
		return 0
	case inGroup == 0:
		estimate = t.Rows()
	case !sorted && inGroup*repeatsOfAll <= rows:
		estimate = inGroup
	}
	if span > 0 {
		return min(estimate, span)
	}
	return estimate
}

// dictionarySize returns the distinct values of a chunk, or 0 if that is not cheaply known.
func (t *table) dictionarySize(group rowGroup, col int) int64 {
	chunk, ok := group.flatChunk(col)
	if !ok || chunk.Distinct > 0 || !chunk.SomeCoded {
		return max(chunk.Distinct, 0)
	}
	in := input{counted: new(atomic.Int64)}
	var pages pageReader
	pages.reset(&in, chunk)
	// A fault in the file is left for the scan to report.
	if in.open(group.file) != nil || cmp.Or(pages.start(), in.close()) != nil {
		return 0
	}
	recycle(pages.window)
	if !chunk.AllCoded && chunk.DataPages > 0 { // the dictionary overflowed
		return chunk.Values
	}
	return int64(pages.dictionary.Values)
}

// middleGroup returns the row group of the middle row of a table that has rows.
func (t *table) middleGroup() (middle rowGroup) {
	var rows int64
	for middle = range t.groups() {
		if rows += middle.rows(); 2*rows >= t.rows {
			break
		}
	}
	return middle
}
