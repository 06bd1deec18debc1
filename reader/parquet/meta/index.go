package meta

// PageLocation is where a data page is, and which rows of its row group it holds.
type PageLocation struct {
	Offset   int64
	From, To int64
}

// ParseOffsetIndex returns the data pages of a chunk of that many rows, in buf's memory if possible.
func ParseOffsetIndex(buf []PageLocation, data []byte, rows int64) ([]PageLocation, error) {
	pages := buf[:0]
	t := structAt(data, 0)
	for id := range t.fields() {
		if id != 1 {
			continue
		}
		for range t.elements() {
			page := PageLocation{From: -1, To: rows}
			for id := range t.fields() {
				switch id {
				case 1:
					page.Offset = t.int()
				case 3:
					page.From = t.int()
				}
			}
			var before PageLocation
			if len(pages) > 0 {
				pages[len(pages)-1].To = page.From
				before = pages[len(pages)-1]
			}
			if page.Offset <= before.Offset || page.From < before.From || page.From > rows {
				t.fail()
			}
			pages = append(pages, page)
		}
	}
	if t.failed || len(pages) == 0 || pages[0].From != 0 {
		return nil, Damaged("an offset index cannot be parsed")
	}
	return pages, nil
}

// ParseColumnIndex returns the statistics of the given pages of a flat column. They refer to data.
// An index whose lists do not line up with the pages says nothing of any.
func ParseColumnIndex(buf []Statistics, data []byte, pages []PageLocation) ([]Statistics, error) {
	stats := buf[:0]
	for _, page := range pages {
		stats = append(stats, Statistics{Values: page.To - page.From, Nulls: -1, NaNs: -1, Distinct: -1})
	}
	allNull := make([]bool, len(pages))
	t := structAt(data, 0)
	// each reads a list, and reports whether it has an element for each page, or none.
	each := func(read func(page int)) bool {
		n := 0
		for page := range t.elements() {
			if n++; page < len(pages) {
				read(page)
			}
		}
		return n == len(pages) || n == 0
	}
	// parquet-go leaves the pages of only NULLs out of the bounds of fixed-length columns.
	aligned := true
	for id := range t.fields() {
		switch id {
		case 1:
			aligned = each(func(page int) { allNull[page] = t.bool() }) && aligned
		case 2:
			aligned = each(func(page int) { stats[page].Min = t.binary() }) && aligned
		case 3:
			aligned = each(func(page int) { stats[page].Max = t.binary() }) && aligned
		case 5:
			aligned = each(func(page int) { stats[page].Nulls = t.int() }) && aligned
		case 8:
			aligned = each(func(page int) { stats[page].NaNs = t.int() }) && aligned
		}
	}
	if t.failed {
		return nil, Damaged("a column index cannot be parsed")
	}
	for page := range stats {
		// Writers that keep no statistics have marked pages as all NULL, so only a count is believed.
		if s := &stats[page]; !aligned {
			s.Min, s.Max, s.Nulls, s.NaNs = nil, nil, -1, -1
		} else if allNull[page] {
			if s.Min, s.Max = nil, nil; s.Nulls != s.Values {
				s.Nulls = -1
			}
		} else if s.Nulls == s.Values {
			s.Nulls = -1
		}
	}
	return stats, nil
}

// BloomHeaderBytes is enough to hold a Bloom filter's header.
const BloomHeaderBytes = 64

// ParseBloomHeader returns the place of a filter's bits, given the bytes at its offset.
// It is absent unless they are an uncompressed split-block filter of XXH64 hashes.
func (f *Footer) ParseBloomHeader(data []byte, offset int64) Extent {
	const blockBytes, standard = 32, 1
	var bits Extent
	known := 0
	t := structAt(data, 0)
	for id := range t.fields() {
		switch id {
		case 1:
			bits.Length = t.int()
		case 2, 3, 4:
			if t.member() == standard {
				known++
			}
		}
	}
	bits.Offset = offset + int64(t.pos)
	if t.failed || known != 3 || bits.Length%blockBytes != 0 || !f.holds(bits) {
		return Extent{}
	}
	return bits
}
