package vec

import (
	"math"
	"runtime"

	"github.com/zeebo/xxh3"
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

const nullWord = 0x6a09e667f3bcc909

// HashWord folds one word into hash h. Every bit of the result depends on all of
// both, and for one h, different words give different results.
func HashWord(h, word uint64) uint64 {
	x := h ^ word ^ 0x3c6ef372fe94f82b
	x = (x ^ x>>32) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xd6e8feb86659fd93
	return x ^ x>>32
}

// Hash fills hashes with a hash of each row of keys, which are in key form.
// It may change between releases, so it is never stored.
func Hash(hashes []uint64, keys []*Vector) {
	clear(hashes)
	for _, key := range keys {
		if key.Nulls != nil {
			hashNullable(hashes, key)
			continue
		}
		switch key.Type.Physical() {
		case I64:
			for i, x := range key.I64[:len(hashes)] {
				hashes[i] = HashWord(hashes[i], uint64(x))
			}
		case I128:
			for i, x := range key.I128[:len(hashes)] {
				hashes[i] = HashWord(hashes[i], wideWord(x))
			}
		default:
			for i, s := range key.Str[:len(hashes)] {
				hashes[i] = HashWord(hashes[i], xxh3.HashString(s))
			}
		}
	}
}

func wideWord(x Int128) uint64 { return HashWord(0, uint64(x.Hi)) ^ x.Lo }

func hashNullable(hashes []uint64, key *Vector) {
	physical := key.Type.Physical()
	for i, null := range key.Nulls[:len(hashes)] {
		var word uint64
		switch physical {
		case I64:
			word = uint64(key.I64[i])
		case I128:
			word = wideWord(key.I128[i])
		default:
			word = xxh3.HashString(key.Str[i])
		}
		if null {
			word = nullWord
		}
		hashes[i] = HashWord(hashes[i], word)
	}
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
