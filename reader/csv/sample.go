package csv

import (
	"math"
	"slices"
	"sync"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// The planner's sample is the heads, and a few stretches spread over the largest file.
const (
	spreadPlaces = 16
	spreadBytes  = 12 << 10
	sampleRows   = 4096
)

// sample is rows that guide the planner. The stretches start at a guess, so no type or result depends on them.
type sample struct {
	taking sync.Once
	parts  []samplePart // in the order of the files
	rows   float64      // of the table

	mu      sync.Mutex
	columns map[sampleKey]*sampledColumn
}

// samplePart is n rows of a chunk.
type samplePart struct {
	chunk    *chunk
	first, n int
}

type sampleKey struct {
	col int
	reading
}

type sampledColumn struct {
	values  *vec.Vector
	profile reader.Profile
}

func (f *format) takeSample() *sample {
	s := &f.sample
	s.taking.Do(func() {
		var chunks []*chunk
		for _, head := range f.heads {
			chunks = append(chunks, head)
			if !head.final && !head.source.sequential() {
				chunks = append(chunks, spread(head, max(spreadPlaces/len(f.heads), 1))...)
			}
		}
		var rows, bytes, tableBytes float64
		for _, c := range chunks {
			rows, bytes = rows+float64(c.rows), bytes+float64(c.next-c.from)
		}
		for _, c := range chunks {
			// A head gives no more rows than a stretch would, unless there is room for all.
			n := c.rows
			if rows > sampleRows {
				n = min(n, sampleRows/len(chunks))
			}
			if n > 0 {
				s.parts = append(s.parts, samplePart{c, (c.rows - n) * vec.Bit(c.final && c.origin > 0), n})
			}
		}
		for _, source := range f.sources {
			if source.layout != nil {
				tableBytes += float64(source.textBytes() - source.layout.dataStart)
			}
		}
		if s.rows = rows; len(f.heads) < len(f.sources) || slices.ContainsFunc(f.heads, func(c *chunk) bool { return !c.final }) {
			s.rows = max(rows, math.Round(tableBytes*max(rows, 1)/max(bytes, headBytes*float64(vec.Bit(rows == 0)), 1)))
		}
		s.columns = map[sampleKey]*sampledColumn{}
	})
	return s
}

// spread reads stretches of a file at even distances after its head, the last at
// its end. It leaves out any that it cannot read, for the scan to report.
func spread(head *chunk, places int) (chunks []*chunk) {
	s := head.source
	in, err := s.open(0)
	if err != nil {
		return nil
	}
	defer func() { _ = in.close(nil) }()
	size, rest := min(max(spreadBytes, 8*s.layout.rowBytes), leastSplitBytes), s.Size()-head.end()
	places = int(min(int64(places), (rest+size-1)/size))
	for i := range int64(places) {
		end := head.end() + rest*(i+1)/int64(places)
		c := new(chunk)
		c.reset(s, max(end-size, head.end()+rest*i/int64(places)))
		if in.extend(c, end) != nil {
			break
		}
		secondLine, err := skipLine(c.buffer, margin, c.final)
		if err == nil {
			_, err = c.index(c.guessRowStart(c.offsetOf(secondLine)))
		}
		if err == nil && c.from > margin && c.checkEncoding() == nil {
			chunks = append(chunks, c)
		}
	}
	return chunks
}

// Rows implements reader.Format.
func (f *format) Rows() float64 { return f.takeSample().rows }

// Sample implements reader.Format.
func (f *format) Sample(_ *exec.Context, col int) (*vec.Vector, error) {
	return f.sampled(col).values, nil
}

// Profile implements reader.Format.
func (f *format) Profile(col int) reader.Profile { return f.sampled(col).profile }

func (f *format) sampled(col int) *sampledColumn {
	s := f.takeSample()
	s.mu.Lock()
	defer s.mu.Unlock()
	key := sampleKey{col, f.current().columns[col].reading}
	if s.columns[key] != nil {
		return s.columns[key]
	}
	rows := 0
	for _, part := range s.parts {
		rows += part.n
	}
	values, c := vec.NewColumn(key.Type, rows), newConverter(key.reading, f.options, new(scratch))
	for _, part := range s.parts {
		// Rows that contradict the reading count as NULL, like those of a file without the column.
		fields, ok := part.chunk.column(col, part.first, part.n)
		if !ok || c.convert(fields) >= 0 {
			c.out.Fill(vec.NullValue(key.Type), part.n)
		}
		values.Append(&c.out)
	}
	s.columns[key] = &sampledColumn{&values.Vector, profileOf(&values.Vector, s.rows)}
	return s.columns[key]
}
