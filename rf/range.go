package rf

import (
	"math"

	"rfq/vec"
	"rfq/vec/simd"
)

// Range is the values of one key column that may pass.
type Range struct {
	// Min and Max are inclusive and of the key's own type. A NULL one is no bound.
	Min, Max vec.Value
	// Values says whether any value but NULL passes, and Null whether NULL does.
	Values, Null bool
}

// EmptyRange returns the range that nothing passes.
func EmptyRange(t vec.Type) Range { return Range{Min: vec.NullValue(t), Max: vec.NullValue(t)} }

// Extend widens the range to the rows of col, which key holds in key form.
func (r *Range) Extend(col, key *vec.Vector) {
	lo, hi, ok := key.Extremes()
	r.Null = r.Null || vec.AnyTrue(key.Nulls)
	if !ok {
		return
	}
	if least := col.Value(lo); !r.Values || least.Compare(r.Min) < 0 {
		r.Min = least.Owned()
	}
	if greatest := col.Value(hi); !r.Values || greatest.Compare(r.Max) > 0 {
		r.Max = greatest.Owned()
	}
	r.Values = true
}

func (r *Range) String() string {
	if !r.Values {
		return "[]"
	}
	lo, hi := "(-inf", "+inf)"
	if !r.Min.Null {
		lo = "[" + r.Min.String()
	}
	if !r.Max.Null {
		hi = r.Max.String() + "]"
	}
	return lo + ", " + hi
}

// clip returns the part of the range, without NULL, that rows within b can have.
func (r *Range) clip(b vec.Bounds) (lo, hi vec.Value, ok bool) {
	lo, hi = r.Min, r.Max
	if !b.Min.Null && (lo.Null || b.Min.Compare(lo) > 0) {
		lo = b.Min
	}
	if !b.Max.Null && (hi.Null || b.Max.Compare(hi) < 0) {
		hi = b.Max
	}
	return lo, hi, r.Values && b.MayBeValue && (lo.Null || hi.Null || lo.Compare(hi) <= 0)
}

// MayMatch reports whether a row within b can be in the range.
func (r *Range) MayMatch(b vec.Bounds) bool {
	_, _, ok := r.clip(b)
	return ok || r.Null && b.MayBeNull
}

// selectValues writes to sel the rows of key, in key form, whose elements are in the range, NULL or not.
func (r *Range) selectValues(sel []uint32, key *vec.Vector) []uint32 {
	if !r.Values {
		return sel[:0]
	}
	lo, hi, n := r.Min.Key(), r.Max.Key(), 0
	switch key.Type.Physical() {
	case vec.I64:
		if lo.Null {
			lo.I64 = math.MinInt64
		}
		if hi.Null {
			hi.I64 = math.MaxInt64
		}
		return simd.SelectSpan(sel, key.I64[:key.N], lo.I64, uint64(hi.I64-lo.I64))
	case vec.I128:
		for i, x := range key.I128[:key.N] {
			sel[n] = uint32(i)
			n += vec.Bit((lo.Null || !x.Less(lo.I128)) && (hi.Null || !hi.I128.Less(x)))
		}
	default:
		for i, s := range key.Str[:key.N] {
			sel[n] = uint32(i)
			n += vec.Bit((lo.Null || s >= lo.Str) && (hi.Null || s <= hi.Str))
		}
	}
	return sel[:n]
}

// settleNulls corrects a selection made without regard to key's NULLs.
func (r *Range) settleNulls(sel []uint32, key *vec.Vector) []uint32 {
	if key.Nulls == nil {
		return sel
	}
	if !r.Null {
		return key.DropNulls(sel)
	}
	// Merge from the back, so that sel can grow in place.
	all, at, next := sel[:key.N], key.N, len(sel)-1
	for row := key.N - 1; row >= 0; row-- {
		selected := next >= 0 && sel[next] == uint32(row)
		next -= vec.Bit(selected)
		if selected || key.Nulls[row] {
			at--
			all[at] = uint32(row)
		}
	}
	return all[:copy(all, all[at:])]
}
