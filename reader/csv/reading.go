package csv

import (
	"math"
	"slices"
	"strings"

	"rfq/vec"
)

// reading is how a column's text becomes values. An inferred reading accepts
// only values that leave the column's evidence pointing to that same reading,
// so a scan that meets no other has proved it.
type reading struct {
	vec.Type
	point     byte     // the decimal separator
	grouping  grouping // the marks allowed between thousands
	exponents bool     // a decimal may have one
	order     dateOrder
	zoned     bool

	declared  bool // by an option: values are cast to the type, and one that cannot be is an error
	undecided bool // text, but further values may yet make it something else
	ambiguous bool
}

// isNullWord reports whether text means NULL in a column of numbers or dates.
func isNullWord(text string) bool {
	switch text {
	case "NA", "N/A", "NULL", `\N`, "n/a", "null", "#N/A":
		return true
	}
	return false
}

func scanBoolean(text string) (value, ok bool) {
	value = strings.EqualFold(text, "true")
	return value, value || strings.EqualFold(text, "false")
}

// store writes text to a row of out, and reports whether the reading accepts it.
func (r *reading) store(out *vec.Vector, row int, text string, formats []string) bool {
	if r.Kind == vec.Blob {
		return r.cast(out, row, text)
	}
	text = strings.TrimSpace(text)
	var ok bool
	switch r.Kind {
	case vec.Null:
		return false
	case vec.Boolean:
		out.Bool[row], ok = scanBoolean(text)
	case vec.BigInt, vec.Decimal, vec.Double:
		ok = r.storeNumber(out, row, text)
	case vec.Time:
		out.I64[row], ok = scanTime(text)
	case vec.Date, vec.Timestamp, vec.TimestampNS, vec.TimestampTZ:
		out.I64[row], ok = r.moment(text, formats)
	}
	switch {
	case ok:
	case text == "" || isNullWord(text) && (r.Kind != vec.Boolean || r.declared):
		out.EnsureNulls()[row] = true
	default:
		return r.declared && r.cast(out, row, text)
	}
	return true
}

func (r *reading) storeNumber(out *vec.Vector, row int, text string) (ok bool) {
	var n number
	if !n.scan(text, r.point) || n.grouping&^r.grouping != 0 {
		if r.Kind == vec.Double {
			out.F64[row], ok = nonFinite(text)
		}
		return ok
	}
	switch r.Kind {
	case vec.BigInt:
		out.I64[row] = int64(n.mantissa) * int64(1-2*vec.Bit(n.negative))
		return !n.hasPoint && !n.hasExponent
	case vec.Double:
		out.F64[row], ok = n.float()
		return ok || r.declared && !math.IsInf(out.F64[row], 0)
	}
	x, ok := n.scaled(r.Type)
	if r.Physical() == vec.I128 {
		out.I128[row] = x
	} else {
		out.I64[row] = int64(x.Lo)
	}
	return ok && (r.exponents || !n.hasExponent)
}

func (r *reading) moment(text string, formats []string) (int64, bool) {
	m, _, ok := scanMoment(text, r.order, formats)
	if r.Kind == vec.Date {
		return m.Days, ok && (r.declared || !m.HasTime)
	}
	if m.Offset != 0 && r.declared && r.Kind != vec.TimestampTZ && !slices.ContainsFunc(formats, readsZone) {
		m.Offset = 0 // as in CAST
	}
	x, fits := m.Timestamp(r.Kind)
	return x, ok && fits && (r.declared || m.HasZone == r.zoned && (r.Kind == vec.TimestampNS || !hasNanos(m)))
}

// cast stores text as CAST reads it, after taking out any local spelling of a number.
func (r *reading) cast(out *vec.Vector, row int, text string) bool {
	var (
		n      number
		buffer [64]byte
	)
	switch {
	case r.Kind == vec.Date || r.IsTimestamp():
		if _, digits, _ := leadingNumber(text, len(yearDigits)); digits > 0 && digits < len(yearDigits) {
			return false // CAST would put 31/01/24 in the year 31
		}
	case !r.IsNumber():
	case n.scan(text, r.point) && n.grouping&^r.grouping == 0:
		text = vec.AsString(n.appendPlain(buffer[:0]))
	case r.point != '.' && strings.Contains(text, "."):
		return false
	}
	value, ok := vec.Parse(text, r.Type)
	out.Set(row, value)
	return ok
}
