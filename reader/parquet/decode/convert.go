package decode

import (
	"encoding/binary"
	"errors"
	"math"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/format"

	"rfq/reader/parquet/meta"
	"rfq/vec"
)

var (
	errTimeRange = errors.New("a time or interval is too large to count in microseconds")
	errTimeNanos = errors.New("a time of day has nanoseconds, which TIME cannot hold; write the column in microseconds")
)

// Converter makes vectors of a leaf's stored values. Each is valid until the next, and may refer to its input.
type Converter struct {
	Leaf      *meta.Node
	own, view vec.Vector
	cut       []string
}

// Bound returns the value of a minimum or maximum, or NULL if there is none to be had.
func (c *Converter) Bound(stored []byte) vec.Value {
	leaf := c.Leaf
	var v *vec.Vector
	var err error
	switch {
	case stored == nil:
	case leaf.Layout == meta.Native && leaf.Type.Physical() == vec.Str: // perhaps cut short, within a character too
		return vec.Value{Type: leaf.Type, Str: vec.AsString(stored)}
	case leaf.Width == 0:
		v, err = c.variable([]string{vec.AsString(stored)}, false)
	case leaf.Physical == format.Boolean && len(stored) == 1:
		return vec.BoolValue(stored[0] != 0)
	case leaf.Width == len(stored):
		v, err = c.fixed(stored)
	}
	if v == nil || err != nil {
		return vec.NullValue(leaf.Type)
	}
	return v.Value(0).Owned()
}

// fixed converts values of the leaf's width.
func (c *Converter) fixed(data []byte) (*vec.Vector, error) {
	leaf, out := c.Leaf, &c.own
	n := len(data) / leaf.Width
	switch leaf.Physical {
	case format.Boolean:
		c.view = vec.Vector{Type: leaf.Type, N: n, Bool: view[bool](data)}
		return &c.view, nil
	case format.Double:
		c.view = vec.Vector{Type: leaf.Type, N: n, F64: view[float64](data)}
		return &c.view, nil
	case format.Float:
		out.Reset(leaf.Type, n)
		for i, x := range view[float32](data) {
			out.F64[i] = float64(x)
		}
		return out, nil
	case format.Int32:
		return c.int32s(view[int32](data))
	case format.Int64:
		return c.int64s(view[int64](data))
	}
	switch leaf.Layout {
	case meta.Int96:
		c.int96s(data, n)
		return out, nil
	case meta.Float16:
		out.Reset(leaf.Type, n)
		for i := range out.F64 {
			out.F64[i] = halfFloat(binary.LittleEndian.Uint16(data[2*i:]))
		}
		return out, nil
	case meta.UUID:
		c.uuids(data, n)
		return out, nil
	case meta.Interval:
		return out, c.intervals(data, n)
	case meta.BigEndian:
		if c.shortDecimals(data, n) {
			return out, nil
		}
	}
	c.cut = vec.Resize(c.cut, n)
	for i := range c.cut {
		c.cut[i] = vec.AsString(data[i*leaf.Width : (i+1)*leaf.Width])
	}
	return c.variable(c.cut, false)
}

// variable converts byte arrays, which checked says are UTF-8.
func (c *Converter) variable(arrays []string, checked bool) (*vec.Vector, error) {
	switch c.Leaf.Layout {
	case meta.BigEndian:
		return &c.own, c.decimals(arrays)
	case meta.LongDecimal:
		return &c.own, c.longDecimals(arrays)
	}
	if c.Leaf.Type.Kind == vec.Varchar && !checked {
		for _, text := range arrays {
			if !utf8.ValidString(text) {
				return nil, errNotUTF8
			}
		}
	}
	c.view = vec.Vector{Type: c.Leaf.Type, N: len(arrays), Str: arrays}
	return &c.view, nil
}

func (c *Converter) int32s(stored []int32) (*vec.Vector, error) {
	out := &c.own
	out.ResetNarrow(c.Leaf.Type, len(stored))
	if c.Leaf.Layout == meta.Unsigned {
		for i, x := range stored {
			out.I64[i] = int64(uint32(x))
		}
		return out, nil
	}
	widen(out.I64, stored)
	return out, toMicros(out.I64, out.I64, c.Leaf.Layout)
}

func (c *Converter) int64s(stored []int64) (*vec.Vector, error) {
	t, out := c.Leaf.Type, &c.own
	switch c.Leaf.Layout {
	case meta.Millis, meta.Nanos:
		out.Reset(t, len(stored))
		return out, toMicros(out.I64, stored, c.Leaf.Layout)
	case meta.Unsigned:
		var all int64
		for _, x := range stored {
			all |= x
		}
		if all < 0 {
			out.Reset(t, len(stored))
			for i, x := range stored {
				out.I128[i] = vec.Int128{Lo: uint64(x)}
			}
			return out, nil
		}
	}
	c.view = vec.Vector{Type: t, N: len(stored), I64: stored}
	if t.Physical() == vec.I128 {
		c.view.Form = vec.Narrow
	}
	return &c.view, nil
}

// toMicros converts from the layouts Millis and Nanos, and does nothing for another.
func toMicros(dst, src []int64, unit meta.Layout) error {
	switch unit {
	case meta.Millis:
		for i, x := range src {
			if x > math.MaxInt64/1000 || x < math.MinInt64/1000 {
				return errTimeRange
			}
			dst[i] = x * 1000
		}
	case meta.Nanos:
		for i, x := range src {
			if x%1000 != 0 {
				return errTimeNanos
			}
			dst[i] = x / 1000
		}
	}
	return nil
}

func (c *Converter) int96s(data []byte, n int) {
	const julianEpoch = 2_440_588
	c.own.Reset(c.Leaf.Type, n)
	for i := range c.own.I64 {
		nanos, day := int64(binary.LittleEndian.Uint64(data[12*i:])), int32(binary.LittleEndian.Uint32(data[12*i+8:]))
		// Spark lets the microseconds since the first Julian day wrap around, and this undoes that.
		c.own.I64[i] = (int64(day)-julianEpoch)*vec.MicrosPerDay + nanos/1000
	}
}

func halfFloat(half uint16) float64 {
	exponent, fraction := int(half>>10&31), float64(half&1023)
	var x float64
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent < 31:
		x = math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		x = math.Inf(1)
	default:
		return math.NaN()
	}
	return math.Copysign(x, float64(int16(half)))
}

func (c *Converter) uuids(data []byte, n int) {
	const length = 36
	c.own.Reset(c.Leaf.Type, n)
	all := c.own.Heap().Alloc(length * n)
	for i := range c.own.Str {
		c.own.Str[i] = vec.AsString(vec.AppendUUID(all[length*i:][:0], data[16*i:]))
	}
}

func (c *Converter) intervals(data []byte, n int) error {
	c.own.Reset(c.Leaf.Type, n)
	parts := view[int32](data)
	for i := range c.own.I128 {
		var ok bool
		if c.own.I128[i], ok = vec.MakeInterval(parts[3*i], parts[3*i+1], 1000*int64(uint32(parts[3*i+2]))); !ok {
			return errTimeRange
		}
	}
	return nil
}
