package parquet

import (
	"rfq/reader"
	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// pruner finds the rows of a row group that a scan's conditions may accept.
type pruner struct {
	*groupReader
	conditions []*reader.Condition
	batchRows  int

	stats     boundsReader
	bounds    []vec.Bounds
	pageStats []meta.Statistics
	matchers  map[*reader.Condition]vec.Matcher
	entries   vec.Scratch
}

// prune returns the wanted rows in ascending ranges, and counts the others. Cheap tests come first.
func (p *pruner) prune(group rowGroup) ([]rowRange, error) {
	wanted := []rowRange{{0, group.rows()}}
	skip := func(c *reader.Condition) ([]rowRange, error) {
		c.Counters.RowGroups.Add(1)
		c.Counters.Skipped.Add(countRows(wanted))
		return nil, nil
	}
	for _, c := range p.conditions {
		if !c.MayMatch(p.groupBounds(group, c)) {
			return skip(c)
		}
	}
	if err := p.enter(group); err != nil {
		return nil, err
	}
	for _, test := range [...]func(c *reader.Condition, position int, wanted []rowRange) ([]rowRange, error){
		p.byBloomFilter, p.byPageIndex, p.byDictionary,
	} {
		for _, c := range p.conditions {
			for position, col := range c.Columns {
				left, err := test(c, position, wanted)
				if err != nil {
					return nil, group.fault(col, err)
				}
				if len(left) == 0 {
					return skip(c)
				}
				c.Counters.Skipped.Add(countRows(wanted) - countRows(left))
				wanted = left
			}
		}
	}
	return wanted, nil
}

func countRows(ranges []rowRange) (rows int64) {
	for _, r := range ranges {
		rows += r.to - r.from
	}
	return rows
}

// groupBounds returns the bounds of a condition's columns, valid until the next call.
func (p *pruner) groupBounds(group rowGroup, c *reader.Condition) []vec.Bounds {
	p.bounds = p.bounds[:0]
	for _, col := range c.Columns {
		p.bounds = append(p.bounds, p.stats.ofGroup(group, col, p.table.columns[col].Type))
	}
	return p.bounds
}

// byPageIndex drops the rows of the pages that cannot match, in the condition's column at a position.
func (p *pruner) byPageIndex(c *reader.Condition, position int, wanted []rowRange) ([]rowRange, error) {
	col := c.Columns[position]
	chunk, ok := p.group.flatChunk(col)
	if !ok || chunk.ColumnIndex.Length == 0 || chunk.DataPages == 1 {
		return wanted, nil
	}
	pages, err := p.readPageIndex(col)
	if len(pages) <= 1 || err != nil {
		return wanted, err
	}
	bounds := p.groupBounds(p.group, c)
	var left []rowRange
	for i, page := range pages {
		for len(wanted) > 0 && wanted[0].to <= page.From {
			wanted = wanted[1:]
		}
		if len(wanted) == 0 || wanted[0].from >= page.To || page.From == page.To {
			continue
		}
		if chunk.NaNs == 0 {
			p.pageStats[i].NaNs = 0
		}
		if bounds[position] = p.stats.of(chunk.Leaf, &p.pageStats[i], p.table.columns[col].Type); c.MayMatch(bounds) {
			left = appendOverlap(left, wanted, rowRange{page.From, page.To})
		} else {
			c.Counters.Pages.Add(1)
		}
	}
	return left, nil
}

// readPageIndex returns a column's pages, and if there are several, puts their statistics in pageStats.
func (p *pruner) readPageIndex(col int) ([]meta.PageLocation, error) {
	column, err := p.flat(col)
	if err != nil {
		return nil, err
	}
	pages, err := column.locate()
	if len(pages) <= 1 || err != nil {
		return pages, err
	}
	data, err := p.in.readIndex(column.chunk.ColumnIndex)
	if err == nil {
		p.pageStats, err = meta.ParseColumnIndex(p.pageStats, data, pages)
	}
	return pages, err
}

// appendOverlap appends the parts of ranges that lie in page, which the first of them reaches.
func appendOverlap(dst, ranges []rowRange, page rowRange) []rowRange {
	for ; len(ranges) > 0 && ranges[0].from < page.to; ranges = ranges[1:] {
		part := rowRange{max(ranges[0].from, page.from), min(ranges[0].to, page.to)}
		if last := len(dst) - 1; last >= 0 && dst[last].to == part.from {
			dst[last].to = part.to
		} else {
			dst = append(dst, part)
		}
	}
	return dst
}

// byDictionary drops every row if all are coded and no entry matches. The scan goes on
// with the dictionary that is decoded here, and the search ends at the first match.
func (p *pruner) byDictionary(c *reader.Condition, _ int, wanted []rowRange) ([]rowRange, error) {
	const rowsPerEntry = 4 // with fewer, testing the entries costs about as much as testing the rows
	chunk, ok := p.group.flatChunk(c.Columns[0])
	most := countRows(wanted) / rowsPerEntry
	if !ok || len(c.Columns) != 1 || !chunk.AllCoded || chunk.Distinct > most {
		return wanted, nil
	}
	column, err := p.flat(c.Columns[0])
	if err == nil {
		err = column.start()
	}
	if err != nil || column.dictionary.body == 0 || int64(column.dictionary.Values) > most {
		return wanted, err
	}
	if err := column.loadDictionary(); err != nil {
		return nil, err
	}
	if chunk.Leaf.Definition > 0 && chunk.Nulls != 0 {
		column.nullCode()
	}
	if p.anyMatches(c, &column.entries) {
		return wanted, nil
	}
	return nil, nil
}

func (p *pruner) anyMatches(c *reader.Condition, values *vec.Vector) bool {
	if p.matchers == nil {
		p.matchers = map[*reader.Condition]vec.Matcher{}
	}
	if p.matchers[c] == nil {
		p.matchers[c] = c.NewMatcher()
	}
	all := vec.Batch{Cols: []*vec.Vector{values}, N: values.N}
	for from, step := 0, 64; from < all.N; from, step = from+step, 2*step {
		step = min(step, p.batchRows, all.N-from)
		// An error is left to the scan, which meets it only if a row does.
		if sel, err := p.matchers[c].Match(p.entries.Slice(&all, from, from+step)); len(sel) > 0 || err != nil {
			return true
		}
	}
	return false
}
