package exec

import "rfq/vec"

// Batches returns a Source of rows in memory, in order. The batches may have any length.
func Batches(ctx *Context, batches ...*vec.Batch) Source {
	type rowRange struct {
		batch    *vec.Batch
		from, to int
	}
	const batchesPerSplit = 4
	var splits []rowRange
	for _, b := range batches {
		for from := 0; from < b.N; from += batchesPerSplit * ctx.BatchRows {
			splits = append(splits, rowRange{b, from, min(from+batchesPerSplit*ctx.BatchRows, b.N)})
		}
	}
	return NewSource(len(splits), func(*Worker) SplitReader {
		var part, view vec.Scratch
		return func(split int, out Stream) error {
			r := splits[split]
			return ctx.PushSliced(part.Slice(r.batch, r.from, r.to), &view, out)
		}
	})
}

// PushSliced pushes a batch of any length to out, BatchRows at a time.
func (c *Context) PushSliced(b *vec.Batch, view *vec.Scratch, out Stream) error {
	for from := 0; from < b.N; from += c.BatchRows {
		if err := out.Push(view.Slice(b, from, min(from+c.BatchRows, b.N))); err != nil {
			return err
		}
	}
	return nil
}

// NewSource makes a Source of a split count and its NewReader.
func NewSource(splits int, newReader func(w *Worker) SplitReader) Source {
	return funcSource{splits, newReader}
}

type funcSource struct {
	splits    int
	newReader func(w *Worker) SplitReader
}

func (s funcSource) Splits() int                     { return s.splits }
func (s funcSource) NewReader(w *Worker) SplitReader { return s.newReader(w) }

// Breaker is a Sink whose result feeds the next pipeline.
type Breaker interface {
	Sink
	// Result returns the rows, once, after Finish. They last until Close.
	Result() Source
}
