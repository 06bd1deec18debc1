package csv

import (
	"errors"
	"fmt"

	"rfq/exec"
	"rfq/reader"
	"rfq/vec"
)

// scan is a pass that offers its rows as blocks.
type scan struct {
	*pass
	request *reader.Request
	schema  *schema // as the statement was planned
}

// errContradicted ends a scan that met a value which its column's reading refuses.
var errContradicted = errors.New("a value contradicts its column's type")

// Scan implements reader.Format.
func (f *format) Scan(ctx *exec.Context, request *reader.Request) (reader.Splits, error) {
	for _, s := range f.sources {
		request.Counters.TotalBytes.Add(s.Size())
	}
	return &scan{f.newPass(ctx, request.Files, request.Counters), request, f.current()}, nil
}

func (s *scan) Count() int { return s.splits }

func (s *scan) NewReader(w *exec.Worker) func(split int, visit func(reader.Block) error) error {
	b := &block{scan: s, chunk: s.newChunk(), readers: make(map[int]*columnReader, len(s.request.Columns))}
	for _, col := range s.request.Columns {
		b.addReader(col)
	}
	return func(split int, visit func(reader.Block) error) error {
		return s.read(split, b.chunk, func() error {
			// Blocks are of even size, so that none is a remnant.
			blocks := (b.chunk.rows + w.BatchRows - 1) / w.BatchRows
			for i := range blocks {
				b.first = b.chunk.rows * i / blocks
				b.n = b.chunk.rows*(i+1)/blocks - b.first
				if err := b.check(); err != nil {
					return err
				}
				if err := visit(b); err != nil {
					return err
				}
			}
			return nil
		})
	}
}

func (s *scan) Close(result error) error {
	f := s.format
	result = s.close(result)
	if errors.Is(result, errContradicted) {
		if err := f.Confirm(s.ctx, s.request.Columns); err != nil {
			return err
		}
		return reader.ErrRetyped // another scan has learnt the types first
	}
	if s.complete() && len(s.request.Files) == len(f.sources) {
		f.update(func(now *schema) {
			for _, col := range s.request.Columns {
				now.columns[col].confirmed = true
			}
		})
	}
	return result
}

// block is the rows that one goroutine has on offer.
type block struct {
	*scan
	chunk    *chunk
	first, n int
	scratch  scratch
	readers  map[int]*columnReader
	checked  []*columnReader // those whose every row must be looked at
	begun    []*columnReader // those of them that convert the block
}

// columnReader is the state of one goroutine for one column.
type columnReader struct {
	converter
	col      int
	whole    bool      // check leaves all the block's rows in out
	watch    *surveyor // of a column that is text until a value decides otherwise
	coder    coder
	selected vec.Vector
}

func (b *block) addReader(col int) {
	known := b.schema.columns[col]
	r := &columnReader{converter: newConverter(known.reading, b.format.options, &b.scratch), col: col}
	b.readers[col] = r
	switch {
	case known.Kind == vec.Varchar && !known.confirmed:
		r.watch = &b.format.newSurveyors(b.schema.columns, []int{col})[0]
	case known.Kind != vec.Varchar && (!known.confirmed || known.declared):
		r.whole = true
	default:
		return
	}
	b.checked = append(b.checked, r)
}

// check makes sure that every row has the types of the plan, whether or not anyone asks for it.
func (b *block) check() error {
	b.begun = b.begun[:0]
	for _, r := range b.checked {
		if r.watch != nil {
			if r.watch.survey(b.chunk, b.first, b.n); r.watch.verdict(r.options).reading != r.reading {
				return errContradicted
			}
		} else if f, ok := b.chunk.column(r.col, b.first, b.n); ok {
			r.begin(f)
			b.begun = append(b.begun, r)
		}
	}
	// All columns of a few rows are read while those are in the nearest cache.
	const tileBytes, leastTileRows = 12 << 10, 32
	tile := max(tileBytes*b.chunk.rows/(b.chunk.next-b.chunk.from), leastTileRows) &^ 3
	for first := 0; first < b.n; first += tile {
		for _, r := range b.begun {
			r.sweep(first, min(first+tile, b.n))
		}
	}
	for _, r := range b.begun {
		if row := r.finish(); row >= 0 {
			return b.refuse(r, row)
		}
	}
	return nil
}

// convert leaves the rows sel of f in r.out.
func (b *block) convert(r *columnReader, f fields, sel []uint32) error {
	if refused := r.convert(f.pick(sel, &b.scratch.picked)); refused >= 0 {
		return b.refuse(r, int(sel[refused]))
	}
	return nil
}

// refuse returns the error for a row that r's reading does not accept.
func (b *block) refuse(r *columnReader, row int) error {
	if !b.schema.columns[r.col].confirmed {
		return errContradicted
	}
	f, _ := b.chunk.column(r.col, b.first, b.n)
	text, _ := f.value(row, nil, &b.scratch.heap)
	err := fmt.Errorf("%s in column %q is not a %s", excerpt(text), b.schema.public[r.col].Name, r.Type)
	if r.declared {
		err = fmt.Errorf("%w; give it another type, or say how to read it with nullstr, dateformat or decimal_separator", err)
	}
	return &fault{b.chunk.placeOf(b.first + row), err}
}

func (b *block) Rows() int { return b.n }

func (b *block) File() int { return b.chunk.source.position }

func (b *block) Column(col int, sel []uint32) (*vec.Vector, error) {
	r := b.readers[col]
	f, ok := b.chunk.column(col, b.first, b.n)
	switch {
	case !ok:
		r.selected.ResetConstant(vec.NullValue(r.Type), len(sel))
	case r.Kind == vec.Varchar && r.coder.code(&r.selected, f, sel, r.options.nullTexts):
	case !r.whole:
		return &r.out, b.convert(r, f, sel)
	case len(sel) == b.n:
		return &r.out, nil
	default:
		r.selected.Gather(&r.out, sel)
	}
	return &r.selected, nil
}
