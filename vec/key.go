package vec

import (
	"math"
	"runtime"
)

// KeyType returns the type of t's values in key form. In that form SQL's
// equality and order are those of the stored I64, I128 or Str: zero has one
// sign, NaN is one value above all others, and an interval is its length.
func (t Type) KeyType() Type {
	if p := t.Physical(); p == Bool || p == F64 || t.Kind == Interval {
		return BigInt.Type()
	}
	return t
}

// FloatKey returns the key form of a floating-point number.
func FloatKey(f float64) int64 {
	if math.IsNaN(f) {
		return math.MaxInt64
	}
	x := int64(math.Float64bits(f + 0)) // -0 + 0 is +0
	return x ^ int64(uint64(x>>63)>>1)
}

// Key returns v in key form.
func (v Value) Key() Value {
	key := Value{Type: v.Type.KeyType(), Null: v.Null}
	switch {
	case key.Type == v.Type:
		return v
	case v.Type.Kind == Interval:
		key.I64 = v.I128.Hi
	case v.Type.IsFloat():
		key.I64 = FloatKey(v.F64)
	default:
		key.I64 = int64(Bit(v.Bool))
	}
	return key
}

// KeyScratch is the memory that Key needs for one column.
type KeyScratch struct{ flat, key Vector }

// Key returns v Flat and in key form: v itself, or a vector in scratch.
func (v *Vector) Key(scratch *KeyScratch) *Vector {
	v = v.Flat(&scratch.flat)
	if v.Type.KeyType() == v.Type {
		return v
	}
	key := &scratch.key
	key.Reset(v.Type.KeyType(), v.N)
	key.AddNulls(v.Nulls)
	switch v.Type.Physical() {
	case I128:
		for i, x := range v.I128[:v.N] {
			key.I64[i] = x.Hi
		}
	case F64:
		for i, x := range v.F64[:v.N] {
			key.I64[i] = FloatKey(x)
		}
	default:
		for i, x := range v.Bool[:v.N] {
			key.I64[i] = int64(Bit(x))
		}
	}
	return key
}

// Keys puts several columns in key form. The zero Keys is ready.
type Keys struct {
	cols    []*Vector
	scratch []KeyScratch
}

// Of returns cols in key form, valid while they are and until the next call.
func (k *Keys) Of(cols []*Vector) []*Vector {
	k.cols, k.scratch = Resize(k.cols, len(cols)), Resize(k.scratch, len(cols))
	for i, col := range cols {
		k.cols[i] = col.Key(&k.scratch[i])
	}
	return k.cols
}

// KeepEqual keeps the pairs (left[i], right[i]) for which that row of a equals
// that row of b, moves them to the front and returns their number. Both vectors
// are in key form. NULL equals NULL.
func KeepEqual(a, b *Vector, left, right []uint32) int {
	switch a.Type.Physical() {
	case I64:
		return keepEqual(a.I64, b.I64, a.Nulls, b.Nulls, left, right)
	case I128:
		return keepEqual(a.I128, b.I128, a.Nulls, b.Nulls, left, right)
	default:
		const cachedTexts = 1 << 12
		if b.N > cachedTexts {
			Touch(b.Str, right[:len(left)])
		}
		return keepEqual(a.Str, b.Str, a.Nulls, b.Nulls, left, right)
	}
}

// Touch brings some texts into the cache. In so short a loop their misses overlap,
// which they do not in one that compares or copies them.
func Touch(texts []string, rows []uint32) {
	var sum byte
	for _, row := range rows {
		if text := texts[row]; text != "" {
			sum += text[0] + text[len(text)-1]
		}
	}
	runtime.KeepAlive(sum)
}

func keepEqual[T int64 | Int128 | string](a, b []T, aNulls, bNulls []bool, left, right []uint32) int {
	n := 0
	right = right[:len(left)]
	if aNulls == nil && bNulls == nil {
		for i, l := range left {
			r := right[i]
			left[n], right[n] = l, r
			n += Bit(a[l] == b[r])
		}
		return n
	}
	for i, l := range left {
		r := right[i]
		left[n], right[n] = l, r
		aNull, bNull := aNulls != nil && aNulls[l], bNulls != nil && bNulls[r]
		n += Bit(aNull == bNull && (aNull || a[l] == b[r]))
	}
	return n
}
