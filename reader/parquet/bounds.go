package parquet

import (
	"math"

	"rfq/reader/parquet/decode"
	"rfq/reader/parquet/meta"
	"rfq/vec"
)

// boundsReader makes bounds of statistics. The zero value is ready.
type boundsReader struct {
	converter decode.Converter
	widener   widener
	one       vec.Vector
}

// ofGroup returns the bounds of a table's column, whose type is as, in a row group.
func (b *boundsReader) ofGroup(group rowGroup, col int, as vec.Type) vec.Bounds {
	if chunk, ok := group.flatChunk(col); ok {
		return b.of(chunk.Leaf, &chunk.Statistics, as)
	}
	if node := group.file.fields[col]; node == nil || typeOf(node).Kind == vec.Null {
		return vec.NullValue(as).Bounds()
	}
	return vec.Unbounded(as)
}

func (b *boundsReader) of(leaf *meta.Node, stats *meta.Statistics, as vec.Type) vec.Bounds {
	bounds := vec.Unbounded(as)
	if leaf.Definition == 0 {
		bounds.MayBeNull = false
	} else if stats.Nulls >= 0 && stats.Nulls <= stats.Values {
		bounds.MayBeNull, bounds.MayBeValue = stats.Nulls > 0, stats.Nulls < stats.Values
	}
	bounds.Min, bounds.Max = b.extremes(leaf, stats, as)
	if leaf.Type.IsFloat() && stats.NaNs != 0 { // NaN is the greatest value, and writers leave it out
		bounds.Max = vec.NullValue(as)
	}
	return bounds
}

// extremes returns bounds of the values that are neither NULL nor NaN.
func (b *boundsReader) extremes(leaf *meta.Node, stats *meta.Statistics, as vec.Type) (least, greatest vec.Value) {
	b.converter.Leaf = leaf
	least, greatest = b.converter.Bound(stats.Min), b.converter.Bound(stats.Max)
	respelled := as.Physical() == vec.Str && leaf.Type != as && (leaf.Type.Physical() != vec.Str || as.Kind != vec.Blob)
	if least.Null || greatest.Null || respelled || math.IsNaN(least.F64) || math.IsNaN(greatest.F64) || least.Compare(greatest) > 0 {
		return vec.NullValue(as), vec.NullValue(as)
	}
	return b.widen(least, as), b.widen(greatest, as)
}

func (b *boundsReader) widen(value vec.Value, as vec.Type) vec.Value {
	if value.Type == as {
		return value
	}
	b.one.Fill(value, 1)
	wider, err := b.widener.widen(&b.one, as)
	if err != nil {
		return vec.NullValue(as)
	}
	return wider.Value(0)
}
