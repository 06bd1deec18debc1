package join

import (
	"slices"

	"rfq/vec"
)

// A build column of few texts is held as numbers. It then takes less memory, and goes out
// with a dictionary of those texts, in place of one with an entry for each build row.

// codableColumns returns the columns of a first batch that are to be held so.
func (s *Spec) codableColumns(b *vec.Batch) (cols []int) {
	const rowsPerText = 16
	for _, col := range s.BuildOutput {
		v := b.Cols[col]
		if v.Form == vec.Coded && v.Type.Physical() == vec.Str && v.Dict.Values.N*rowsPerText <= b.N && !slices.Contains(cols, col) {
			cols = append(cols, col)
		}
	}
	return cols
}

// coder numbers one worker's texts of a column, by their places in a copy of all their dictionaries.
type coder struct {
	col        int
	texts      *vec.Column
	dictionary uint64 // the latest to be copied
	first      int    // its place in texts
	numbers    vec.Vector
}

// number takes a column in any form. Without a small dictionary, each row becomes a text of its own.
func (c *coder) number(v *vec.Vector) *vec.Vector {
	c.numbers.Reset(vec.BigInt.Type(), v.N)
	if v.Form != vec.Coded || v.Dict.ID != c.dictionary && v.Dict.Values.N > v.N {
		c.numbers.Count(int64(c.texts.N), 1)
		c.texts.Append(v)
		return &c.numbers
	}
	if v.Dict.ID != c.dictionary {
		c.dictionary, c.first = v.Dict.ID, c.texts.N
		c.texts.Append(v.Dict.Values)
	}
	for i, code := range v.Codes[:v.N] {
		c.numbers.I64[i] = int64(c.first) + int64(code)
	}
	return &c.numbers
}

// recode makes a chunk's numbers codes into dict, in which this worker's texts lie from first on.
func (c *coder) recode(chunk *vec.Batch, dict *vec.Dictionary, first int) {
	coded := new(vec.Vector)
	coded.ResetCoded(dict, chunk.N)
	for i, number := range chunk.Cols[c.col].I64[:chunk.N] {
		coded.Codes[i] = uint32(int64(first) + number)
	}
	chunk.Cols[c.col] = coded
}

// takeChunks empties the builders, and returns their rows. A numbered column is Coded
// in all of them, with one dictionary. If padded, the last entry of that is NULL.
func takeChunks(builders []builder, padded bool) (chunks []*vec.Batch) {
	texts, dicts := map[int]*vec.Column{}, map[int]*vec.Dictionary{}
	for i := range builders {
		own := &builders[i]
		for _, c := range own.coders {
			if texts[c.col] == nil {
				texts[c.col] = vec.NewColumn(c.texts.Type, 0)
				dicts[c.col] = vec.NewDictionary(&texts[c.col].Vector)
			}
			for _, chunk := range own.rows.Chunks {
				c.recode(chunk, dicts[c.col], texts[c.col].N)
			}
			texts[c.col].Adopt(&c.texts.Vector)
		}
		chunks, own.rows, own.coders = append(chunks, own.rows.Chunks...), vec.Table{}, nil
	}
	if padded {
		for _, all := range texts {
			appendNull(all)
		}
	}
	return chunks
}

func appendNull(to *vec.Column) {
	var null vec.Vector
	null.Fill(vec.NullValue(to.Type), 1)
	to.Append(&null)
}
