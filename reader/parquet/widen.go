package parquet

import (
	"fmt"

	"rfq/vec"
)

// commonType returns the type of a column that is a in some files and b in others.
func commonType(a, b vec.Type) vec.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b || a.Kind == vec.Null:
		return b
	case b.IsInteger() && a.IsInteger():
		return commonInteger(a.Kind, b.Kind).Type()
	case b.Kind == vec.Decimal && a.IsNumber():
		scale := int(max(a.Scale, b.Scale))
		return vec.DecimalType(min(max(wholeDigits(a), wholeDigits(b))+scale, vec.MaxPrecision), scale)
	case b.IsFloat() && a.IsNumber():
		return vec.Double.Type()
	case b.IsTimestamp() && (a.Kind == vec.Date || a.IsTimestamp()):
		if a.Kind == vec.TimestampNS {
			return a
		}
		return b
	case a.Kind == vec.Varchar && b.Kind == vec.Blob:
		return b
	}
	return vec.Varchar.Type()
}

// commonInteger takes kinds in their order, in which the signed ones come first.
func commonInteger(a, b vec.Kind) vec.Kind {
	if a < vec.UTinyInt && b >= vec.UTinyInt {
		return max(a, b-vec.UTinyInt+vec.SmallInt)
	}
	return b
}

func wholeDigits(t vec.Type) int {
	if t.Kind == vec.Decimal {
		return int(t.Precision - t.Scale)
	}
	return [...]int{
		vec.TinyInt: 3, vec.SmallInt: 5, vec.Integer: 10, vec.BigInt: 19, vec.HugeInt: 20,
		vec.UTinyInt: 3, vec.USmallInt: 5, vec.UInteger: 10, vec.UBigInt: 20,
	}[t.Kind]
}

// widener converts a file's values to the type that the table has for them.
type widener struct {
	own, view vec.Vector
	text      []byte
}

// widen returns src, which is Flat or Narrow and has no NULL, as type t, or an error
// if a value would change. Except to text, the order of values is kept.
func (w *widener) widen(src *vec.Vector, t vec.Type) (*vec.Vector, error) {
	from := src.Type
	switch {
	case from == t:
		return src, nil
	case t.Kind == vec.Varchar && from.Kind != vec.UUID, t.Kind == vec.Blob && from.Physical() != vec.Str:
		w.own.Reset(t, src.N)
		for i := range w.own.Str {
			w.text = vec.AppendText(w.text[:0], src, i)
			w.own.Str[i] = w.own.Heap().Copy(vec.AsString(w.text))
		}
		return &w.own, nil
	case t.Kind == vec.Double && !from.IsFloat():
		return &w.own, w.toDouble(src)
	}
	if factor := scaling(from, t); factor != vec.Pow10[0] {
		return &w.own, w.scale(src, t, factor)
	}
	w.view = *src
	if w.view.Type = t; src.Stored() == vec.I64 && t.Physical() == vec.I128 {
		w.view.Form = vec.Narrow
	}
	return &w.view, nil
}

// scaling returns how many of to's units make one of from's.
func scaling(from, to vec.Type) vec.Int128 {
	factor := vec.Pow10[to.Scale-from.Scale]
	if from.Kind == vec.Date {
		factor = vec.Widen(vec.MicrosPerDay)
	}
	if to.Kind == vec.TimestampNS {
		factor, _ = factor.MulChecked(vec.Pow10[3])
	}
	return factor
}

func integerAt(v *vec.Vector, i int) vec.Int128 {
	if v.Stored() == vec.I64 {
		return vec.Widen(v.I64[i])
	}
	return v.I128[i]
}

func (w *widener) scale(src *vec.Vector, t vec.Type, factor vec.Int128) error {
	w.own.Reset(t, src.N)
	wide := t.Physical() == vec.I128
	for i := range src.N {
		x, fits := integerAt(src, i).MulChecked(factor)
		if wide {
			w.own.I128[i], fits = x, fits && x.Abs().Less(vec.Pow10[t.Precision])
		} else if fits {
			w.own.I64[i], fits = x.Narrow()
		}
		if !fits {
			return errUnfit(src.Value(i), t)
		}
	}
	return nil
}

// toDouble converts integers and decimals whose digits a DOUBLE gives back.
func (w *widener) toDouble(src *vec.Vector) error {
	const exactPower = 22 // the greatest power of ten that is a DOUBLE
	scale, surelyExact := src.Type.Scale, vec.Pow10[15]
	unit := vec.Pow10[scale].Float()
	w.own.Reset(vec.Double.Type(), src.N)
	for i := range w.own.F64 {
		x := integerAt(src, i)
		if x.Abs().Less(surelyExact) && scale <= exactPower {
			w.own.F64[i] = x.Float() / unit
			continue
		}
		value := src.Value(i)
		w.own.F64[i], _ = vec.ParseFloat(value.String(), 64)
		w.text = vec.AppendFloat(w.text[:0], w.own.F64[i], 64)
		if back, ok := vec.ParseDecimal128(vec.AsString(w.text), vec.DecimalType(vec.MaxPrecision, int(scale))); !ok || back != x {
			return errUnfit(value, w.own.Type)
		}
	}
	return nil
}

func errUnfit(value vec.Value, t vec.Type) error {
	return fmt.Errorf("other files make the column %v, which cannot hold this file's %v; read the files apart and cast", t, value)
}
