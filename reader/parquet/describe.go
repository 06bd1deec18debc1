package parquet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rfq/exec"
	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// pruningAids are what lets a scan skip rows.
var pruningAids = [...]struct {
	name string
	in   func(*meta.Chunk) bool
}{
	{"statistics", func(c *meta.Chunk) bool { return c.Min != nil && c.Max != nil || c.Nulls == c.Values }},
	{"page index", func(c *meta.Chunk) bool { return c.ColumnIndex.Length > 0 }},
	{"Bloom filters", func(c *meta.Chunk) bool { return c.Bloom > 0 }},
	{"dictionaries", func(c *meta.Chunk) bool { return c.AllCoded }},
}

func (t *table) Describe(ctx *exec.Context) ([]string, error) {
	writers, codecs := map[string]bool{}, map[string]bool{}
	aided := make([][len(pruningAids)]int, len(t.columns)) // row groups
	groups := 0
	for group := range t.groups() {
		groups++
		writers[vec.Printable(group.file.CreatedBy)] = true
		for col := range t.columns {
			if chunk, ok := group.flatChunk(col); ok {
				codecs[chunk.Codec.String()] = true
				for i, aid := range pruningAids {
					aided[col][i] += vec.Bit(aid.in(&chunk))
				}
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	facts := []string{fmt.Sprintf("rows: %d", t.rows), fmt.Sprintf("row groups: %d", groups)}
	delete(writers, "")
	facts = appendList(facts, "written by", slices.Sorted(maps.Keys(writers)))
	facts = appendList(facts, "compression", slices.Sorted(maps.Keys(codecs)))
	for i, aid := range pruningAids {
		var names []string
		complete := 0
		for col, column := range t.columns {
			if n := aided[col][i]; n == groups && n > 0 {
				names, complete = append(names, column.Name), complete+1
			} else if n > 0 {
				names = append(names, fmt.Sprintf("%s (%d of %d row groups)", column.Name, n, groups))
			}
		}
		if complete == len(t.columns) {
			names = []string{"all columns"}
		} else if len(names) == 0 {
			names = []string{"none"}
		}
		facts = appendList(facts, aid.name, names)
	}
	return facts, nil
}

func appendList(facts []string, label string, items []string) []string {
	if len(items) == 0 {
		return facts
	}
	return append(facts, label+": "+strings.Join(items, ", "))
}
