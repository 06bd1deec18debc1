package kernel

import (
	"math"
	"slices"

	"rfq/vec"
)

// Equal sets out[i] to whether a[i] = b[i] is want. Both are stored alike, and NULLs are not looked at.
func Equal(out []bool, a, b *vec.Vector, want bool) {
	switch a.Stored() {
	case vec.Bool:
		equal(out, a.Bool, b.Bool, want)
	case vec.I64:
		equal(out, a.I64, b.I64, want)
	case vec.Str:
		equal(out, a.Str, b.Str, want)
	case vec.F64:
		right := b.F64[:len(out)]
		for i, x := range a.F64[:len(out)] {
			y := right[i]
			out[i] = vec.Bit(x == y)|vec.Bit(math.IsNaN(x))&vec.Bit(math.IsNaN(y)) == vec.Bit(want)
		}
	case vec.I128:
		mask := lowMask(a.Type)
		for i, x := range a.I128[:len(out)] {
			y := b.I128[i]
			out[i] = (uint64(x.Hi^y.Hi)|(x.Lo^y.Lo)&mask == 0) == want
		}
	}
}

// lowMask returns the bits of an Int128's low word that count in comparisons.
func lowMask(t vec.Type) uint64 {
	if t.Kind == vec.Interval {
		return 0
	}
	return math.MaxUint64
}

func equal[T bool | int64 | string](out []bool, a, b []T, want bool) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = (a[i] == b[i]) == want
	}
}

// Less is Equal for a[i] < b[i].
func Less(out []bool, a, b *vec.Vector, want bool) {
	switch a.Stored() {
	case vec.Bool:
		less(out, vec.RawBytes(a.Bool), vec.RawBytes(b.Bool), want)
	case vec.I64:
		less(out, a.I64, b.I64, want)
	case vec.Str:
		less(out, a.Str, b.Str, want)
	case vec.F64:
		right := b.F64[:len(out)]
		for i, x := range a.F64[:len(out)] {
			out[i] = vec.Bit(x >= right[i])|vec.Bit(math.IsNaN(x)) != vec.Bit(want)
		}
	case vec.I128:
		mask := lowMask(a.Type)
		for i, x := range a.I128[:len(out)] {
			y := b.I128[i]
			out[i] = (x.Hi < y.Hi || x.Hi == y.Hi && x.Lo&mask < y.Lo&mask) == want
		}
	}
}

func less[T byte | int64 | string](out []bool, a, b []T, want bool) {
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		out[i] = (a[i] < b[i]) == want
	}
}

// Same is the kernel of IS NOT DISTINCT FROM. It takes NULLs and accepts Narrow.
func Same(out *vec.Vector, args []*vec.Vector) error {
	a, b := args[0], args[1]
	if Equal(out.Bool, a, b, true); a.Nulls == nil && b.Nulls == nil {
		return nil
	}
	for i := range out.Bool {
		if aNull, bNull := IsNull(a, i), IsNull(b, i); aNull || bNull {
			out.Bool[i] = aNull && bNull
		}
	}
	return nil
}

// In returns the kernel that looks for its one operand among constants of the same type.
func In(list []vec.Value) Func {
	var words set[int64]
	var wides set[vec.Int128]
	var texts set[string]
	hasNull := false
	for _, value := range list {
		switch key := value.Key(); {
		case key.Null:
			hasNull = true
		case key.Type.Physical() == vec.I64:
			words.add(key.I64)
		case key.Type.Physical() == vec.I128:
			wides.add(key.I128)
		default:
			texts.add(key.Str)
		}
	}
	table := newWordTable(words.list)
	var scratch vec.KeyScratch
	return func(out *vec.Vector, args []*vec.Vector) error {
		switch keys := args[0].Key(&scratch); {
		case table.members != nil:
			table.find(out.Bool, keys.I64)
		case keys.Stored() == vec.I64:
			words.find(out.Bool, keys.I64)
		case keys.Stored() == vec.I128:
			wides.find(out.Bool, keys.I128)
		default:
			texts.find(out.Bool, keys.Str)
		}
		if hasNull {
			nulls := out.EnsureNulls()
			for i, found := range out.Bool {
				nulls[i] = nulls[i] || !found
			}
		}
		return nil
	}
}

// set searches a short list, and hashes a long one.
type set[T comparable] struct {
	list  []T
	index map[T]bool
}

func (s *set[T]) add(x T) { s.list = append(s.list, x) }

func (s *set[T]) find(out []bool, values []T) {
	const short = 8
	if len(s.list) <= short {
		for i, x := range values[:len(out)] {
			out[i] = slices.Contains(s.list, x)
		}
		return
	}
	if s.index == nil {
		s.index = make(map[T]bool, len(s.list))
		for _, x := range s.list {
			s.index[x] = true
		}
	}
	for i, x := range values[:len(out)] {
		out[i] = s.index[x]
	}
}

// wordTable has a flag for each integer from least on, and a last one, false, for all others.
type wordTable struct {
	least   int64
	members []bool // nil if the integers lie too far apart
}

func newWordTable(list []int64) wordTable {
	const widest = 1 << 16
	if len(list) == 0 {
		return wordTable{}
	}
	t := wordTable{least: slices.Min(list)}
	if span := uint64(slices.Max(list) - t.least); span < widest {
		t.members = make([]bool, span+2)
		for _, x := range list {
			t.members[x-t.least] = true
		}
	}
	return t
}

func (t wordTable) find(out []bool, values []int64) {
	outside := uint64(len(t.members) - 1)
	for i, x := range values[:len(out)] {
		at := uint64(x - t.least)
		out[i] = t.members[at^(at^outside)&-uint64(vec.Bit(at > outside))]
	}
}

// Extreme returns the kernel that picks the greatest or least operand, skipping NULLs. It accepts Narrow.
func Extreme(greatest bool) Func {
	var better []bool
	return func(out *vec.Vector, args []*vec.Vector) error {
		better = vec.Resize(better, out.N)
		Copy(out, args[0])
		for _, arg := range args[1:] {
			if greatest {
				Less(better, out, arg, true)
			} else {
				Less(better, arg, out, true)
			}
			for i, null := range out.Nulls {
				better[i] = better[i] || null
			}
			Clear(better, arg.Nulls)
			Blend(out, arg, better)
		}
		return nil
	}
}
