package vec

// MarkChanges sets changed[i] where row i of v differs from the row before.
// Coded rows differ if their codes do. For SQL's equality, pass the key form.
func (v *Vector) MarkChanges(changed []bool) {
	switch p := v.Stored(); {
	case v.Form == Constant, v.N == 0:
	case v.Form == Coded:
		markChanges(changed, v.Codes[:v.N], nil)
	case p == Bool:
		markChanges(changed, v.Bool[:v.N], v.Nulls)
	case p == I64:
		markChanges(changed, v.I64[:v.N], v.Nulls)
	case p == I128:
		markChanges(changed, v.I128[:v.N], v.Nulls)
	case p == F64:
		markChanges(changed, v.F64[:v.N], v.Nulls)
	default:
		markChanges(changed, v.Str[:v.N], v.Nulls)
	}
}

func markChanges[T Element | uint32](changed []bool, values []T, nulls []bool) {
	flags, previous := RawBytes(changed)[:len(values)], values[0]
	if nulls == nil {
		for i, x := range values {
			flags[i] |= uint8(Bit(x != previous))
			previous = x
		}
		return
	}
	for i := 1; i < len(values); i++ {
		flags[i] |= uint8(Bit(nulls[i] != nulls[i-1] || !nulls[i] && values[i] != values[i-1]))
	}
}

// Distribute fills order with the row numbers, sorted stably by their parts, which
// are below n. Part p then lies from starts[p] up to starts[p+1].
func Distribute(order, parts []uint32, n int) (starts []uint32) {
	starts = make([]uint32, n+2)
	for _, part := range parts {
		starts[part+2]++
	}
	for p := 2; p < len(starts); p++ {
		starts[p] += starts[p-1]
	}
	next := starts[1:]
	for row, part := range parts {
		order[next[part]] = uint32(row)
		next[part]++
	}
	return starts[:n+1]
}
