package aggregate

import (
	"encoding/binary"
	"math"
	"strings"

	"rfq/vec"
)

// operand is one of a fold's operands: an input column in some form, or a rank.
type operand struct {
	input int
	form  form
	rank  []rankKey // if any, the operand is a BLOB that sorts as the rows do by these
}

// rankKey is a sort key over an input column.
type rankKey struct {
	input                  int
	descending, nullsFirst bool
}

// form is a way to read a column as 64-bit integers.
type form uint8

const (
	asIs      form = iota
	asOrdered      // for a BOOLEAN or a float: integers in the same order, from which the values can be had back
	asLowHalf
	asHighHalf
	asMonths
	asDays
	asMicros
)

// orderedForm returns the form in which values of t compare as what stores them.
func orderedForm(t vec.Type) form {
	if p := t.Physical(); p == vec.Bool || p == vec.F64 {
		return asOrdered
	}
	return asIs
}

// convert fills out with a Flat column in form f.
func (f form) convert(col, out *vec.Vector) {
	out.Reset(vec.BigInt.Type(), col.N)
	switch col.Stored() {
	case vec.Bool:
		for i := range out.I64 {
			out.I64[i] = int64(vec.Bit(col.Bool[i]))
		}
	case vec.F64:
		for i, x := range col.F64[:col.N] {
			if out.I64[i] = vec.FloatKey(x); x == 0 && math.Signbit(x) {
				out.I64[i] = -1 // the key that -0 would have, were it not 0
			}
		}
	default:
		for i, x := range col.I128[:col.N] {
			months, days, micros := x.Interval()
			out.I64[i] = [...]int64{int64(x.Lo), x.Hi, int64(months), int64(days), micros}[f-asLowHalf]
		}
	}
}

func orderedFloat(x int64) float64 { return math.Float64frombits(uint64(x) ^ uint64(x>>63)>>1) }

// orderedVector returns a vector for values of out's type in ordered form.
func orderedVector(out *vec.Vector) *vec.Vector {
	t, ordered := out.Type, new(vec.Vector)
	if orderedForm(t) == asOrdered {
		t = vec.BigInt.Type()
	}
	ordered.Reset(t, out.N)
	return ordered
}

// fromOrdered sets out's elements from their ordered form.
func fromOrdered(ordered, out *vec.Vector) {
	switch out.Stored() {
	case vec.Bool:
		for i := range out.Bool {
			out.Bool[i] = ordered.I64[i] != 0
		}
	case vec.F64:
		for i := range out.F64 {
			out.F64[i] = orderedFloat(ordered.I64[i])
		}
	case vec.I64:
		copy(out.I64, ordered.I64)
	case vec.I128:
		copy(out.I128, ordered.I128)
	case vec.Str:
		copy(out.Str, ordered.Str)
	}
}

// encodeRanks fills out with the ranks of n rows, given their keys in key form.
func encodeRanks(rank []rankKey, keys []*vec.Vector, out *vec.Vector) {
	out.Reset(vec.Blob.Type(), keys[0].N)
	var encoded []byte
	for row := range out.Str {
		encoded = encoded[:0]
		for i, key := range keys {
			null := key.Nulls != nil && key.Nulls[row]
			if encoded = append(encoded, byte(vec.Bit(null != rank[i].nullsFirst))); null {
				continue
			}
			start := len(encoded)
			if encoded = appendSortable(encoded, key, row); rank[i].descending {
				for at := start; at < len(encoded); at++ {
					encoded[at] ^= 0xff
				}
			}
		}
		out.Str[row] = out.Heap().Copy(vec.AsString(encoded))
	}
}

// appendSortable appends bytes that sort as the value does, and are no prefix of another value's.
func appendSortable(to []byte, key *vec.Vector, row int) []byte {
	const signBit = 1 << 63
	switch key.Stored() {
	case vec.I64:
		return binary.BigEndian.AppendUint64(to, uint64(key.I64[row])^signBit)
	case vec.I128:
		return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(to, uint64(key.I128[row].Hi)^signBit), key.I128[row].Lo)
	}
	return append(append(to, strings.ReplaceAll(key.Str[row], "\x00", "\x00\x01")...), 0, 0)
}
