package vec

import (
	"bytes"
	"sync/atomic"

	"rfq/vec/simd"
)

// Form is how a vector lays out its rows. Code with no fast path for a form calls Flat.
type Form uint8

// The forms.
const (
	// Flat has row i at element i of its type's slice and of Nulls.
	Flat Form = iota
	// Constant has every row at element 0.
	Constant
	// Coded has row i at row Codes[i] of Dict.Values, which holds any NULL too.
	Coded
	// Narrow is Flat for an I128 number whose values all fit, and lie, in I64.
	Narrow
)

// Vector is a column of N rows. The element under a NULL is arbitrary but safe
// to read, and must never cause an error.
//
// A vector is either scratch space, whose owner refills it through Reset and its
// kin, or a view of memory that belongs to someone else, which is never refilled.
type Vector struct {
	Type  Type
	Form  Form
	N     int
	Nulls []bool // nil if no row is NULL; may be all false

	Bool []bool
	I64  []int64
	I128 []Int128
	F64  []float64
	Str  []string

	Codes []uint32
	Dict  *Dictionary

	nulls []bool // the memory behind Nulls
	heap  *Arena
}

// Element is a Go type that vectors store.
type Element interface {
	bool | int64 | Int128 | float64 | string
}

// Elements returns v's slice of type T.
func Elements[T Element](v *Vector) []T {
	var out []T
	switch p := any(&out).(type) {
	case *[]bool:
		*p = v.Bool
	case *[]int64:
		*p = v.I64
	case *[]Int128:
		*p = v.I128
	case *[]float64:
		*p = v.F64
	case *[]string:
		*p = v.Str
	}
	return out
}

// Dictionary is the values that Coded vectors refer to.
type Dictionary struct {
	Values *Vector // Flat; its rows need not be distinct, nor all be in use
	ID     uint64  // equal IDs mean equal values
}

var lastDictionaryID atomic.Uint64

// NewDictionary gives values an identity. They must not change while it is in use.
func NewDictionary(values *Vector) *Dictionary {
	return &Dictionary{values, lastDictionaryID.Add(1)}
}

// Stored returns the slice in which v, unless Coded, has its elements.
func (v *Vector) Stored() Physical {
	if v.Form == Narrow {
		return I64
	}
	return v.Type.Physical()
}

func (v *Vector) reset(t Type, form Form, n, elements int) {
	v.Type, v.Form, v.N, v.Nulls, v.Dict = t, form, n, nil, nil
	if v.heap != nil {
		v.heap.Reset()
	}
	switch v.Stored() {
	case Bool:
		v.Bool = Resize(v.Bool, elements)
	case I64:
		v.I64 = Resize(v.I64, elements)
	case I128:
		v.I128 = Resize(v.I128, elements)
	case F64:
		v.F64 = Resize(v.F64, elements)
	case Str:
		v.Str = Resize(v.Str, elements)
	}
}

// Reset makes v Flat with n rows, none NULL, for the caller to fill.
func (v *Vector) Reset(t Type, n int) { v.reset(t, Flat, n, n) }

// ResetNarrow is Reset for a caller that fills I64, whether t is I64 or an I128 number.
func (v *Vector) ResetNarrow(t Type, n int) {
	if t.Physical() == I128 {
		v.reset(t, Narrow, n, n)
	} else {
		v.Reset(t, n)
	}
}

// ResetCoded makes v Coded with n rows, for the caller to fill Codes.
func (v *Vector) ResetCoded(dict *Dictionary, n int) {
	v.Type, v.Form, v.N, v.Nulls, v.Dict = dict.Values.Type, Coded, n, nil, dict
	v.Codes = Resize(v.Codes, n)
}

// ResetConstant makes v n rows of one value, whose text it borrows.
func (v *Vector) ResetConstant(value Value, n int) {
	v.Reset(value.Type, 1)
	v.Set(0, value)
	v.Form, v.N = Constant, n
}

// EnsureNulls returns Nulls to be written, all false if there was none.
func (v *Vector) EnsureNulls() []bool {
	if v.Nulls == nil {
		v.resizeNulls()
		clear(v.Nulls)
	}
	return v.Nulls
}

func (v *Vector) resizeNulls() {
	v.nulls = Resize(v.nulls, max(v.N, 1))
	v.Nulls = v.nulls[:v.N]
}

// AddNulls makes NULL the rows of v that nulls, which may be nil, marks.
func (v *Vector) AddNulls(nulls []bool) {
	switch {
	case nulls == nil:
	case v.Nulls == nil:
		v.resizeNulls()
		copy(v.Nulls, nulls)
	default:
		simd.Or(v.Nulls, v.Nulls, nulls)
	}
}

// AnyTrue reports whether any element is true.
func AnyTrue(flags []bool) bool { return bytes.IndexByte(RawBytes(flags), 1) >= 0 }

// Heap returns the arena for text that v's rows own. Reset frees it.
func (v *Vector) Heap() *Arena {
	if v.heap == nil {
		v.heap = new(Arena)
	}
	return v.heap
}

// Value returns row i, whose text is borrowed from v.
func (v *Vector) Value(i int) Value {
	switch v.Form {
	case Coded:
		return v.Dict.Values.Value(int(v.Codes[i]))
	case Constant:
		i = 0
	}
	value := Value{Type: v.Type, Null: v.Nulls != nil && v.Nulls[i]}
	switch p := v.Type.Physical(); {
	case value.Null:
	case v.Form == Narrow:
		value.I128 = Widen(v.I64[i])
	case p == Bool:
		value.Bool = v.Bool[i]
	case p == I64:
		value.I64 = v.I64[i]
	case p == I128:
		value.I128 = v.I128[i]
	case p == F64:
		value.F64 = v.F64[i]
	default:
		value.Str = v.Str[i]
	}
	return value
}

// Set writes row i of a Flat vector, borrowing the value's text.
func (v *Vector) Set(i int, value Value) {
	if value.Null || v.Nulls != nil {
		v.EnsureNulls()[i] = value.Null
	}
	switch v.Type.Physical() {
	case Bool:
		v.Bool[i] = value.Bool
	case I64:
		v.I64[i] = value.I64
	case I128:
		v.I128[i] = value.I128
	case F64:
		v.F64[i] = value.F64
	case Str:
		v.Str[i] = value.Str
	}
}

// Slice returns a view of rows from up to to.
func (v *Vector) Slice(from, to int) Vector {
	view := *v
	view.N = to - from
	switch v.Form {
	case Constant:
		return view
	case Coded:
		view.Codes = v.Codes[from:to]
		return view
	}
	if v.Nulls != nil {
		view.Nulls = v.Nulls[from:to]
	}
	switch v.Stored() {
	case Bool:
		view.Bool = v.Bool[from:to]
	case I64:
		view.I64 = v.I64[from:to]
	case I128:
		view.I128 = v.I128[from:to]
	case F64:
		view.F64 = v.F64[from:to]
	case Str:
		view.Str = v.Str[from:to]
	}
	return view
}
