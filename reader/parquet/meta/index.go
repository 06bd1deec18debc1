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
func ParseColumnIndex(buf []Statistics, data []byte, pages []PageLocation) ([]Statistics, error) {
	stats := buf[:0]
	for _, page := range pages {
		stats = append(stats, Statistics{Values: page.To - page.From, Nulls: -1, NaNs: -1, Distinct: -1})
	}
	allNull := make([]bool, len(pages))
	t := structAt(data, 0)
	each := func(read func(page int)) {
		n := 0
		for page := range t.elements() {
			if n++; page < len(pages) {
				read(page)
			}
		}
		if n != len(pages) && n != 0 {
			t.fail()
		}
	}
	for id := range t.fields() {
		switch id {
		case 1:
			each(func(page int) { allNull[page] = t.bool() })
		case 2:
			each(func(page int) { stats[page].Min = t.binary() })
		case 3:
			each(func(page int) { stats[page].Max = t.binary() })
		case 5:
			each(func(page int) { stats[page].Nulls = t.int() })
		case 8:
			each(func(page int) { stats[page].NaNs = t.int() })
		}
	}
	if t.failed {
		return nil, Damaged("a column index cannot be parsed")
	}
	for page := range stats {
		// Writers that keep no statistics have marked pages as all NULL, so only a count is believed.
		if s := &stats[page]; allNull[page] {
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
