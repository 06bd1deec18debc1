package decode

import (
	"encoding/binary"
	"math/big"

	"rfq/reader/parquet/meta"
	"rfq/vec"
)

func errDecimalRange() error { return meta.Damaged("a decimal has more digits than its type") }

// shortDecimals converts decimals of a fixed width, unless one needs more than 64 bits.
func (c *Converter) shortDecimals(data []byte, n int) bool {
	width := c.Leaf.Width
	if width > 16 {
		return false
	}
	c.own.ResetNarrow(c.Leaf.Type, n)
	values := c.own.I64
	if width <= 8 {
		for i := range values {
			if rest := data[i*width:]; len(rest) >= 8 {
				values[i] = int64(binary.BigEndian.Uint64(rest)) >> (64 - 8*width)
			} else {
				x, _ := bigEndian(vec.AsString(rest[:width]))
				values[i] = int64(x.Lo)
			}
		}
		return true
	}
	var excess int64
	for i := range values {
		stored := data[i*width : (i+1)*width]
		values[i] = int64(binary.BigEndian.Uint64(stored[width-8:]))
		excess |= int64(binary.BigEndian.Uint64(stored))>>(128-8*width) ^ values[i]>>63
	}
	return excess == 0
}

// bigEndian returns a two's-complement number, and whether there is one that fits.
func bigEndian(stored string) (x vec.Int128, ok bool) {
	if len(stored) == 0 {
		return x, false
	}
	x = vec.Widen(int64(int8(stored[0])))
	for _, b := range []byte(stored[1:]) {
		if x.Hi<<8>>8 != x.Hi {
			return x, false
		}
		x = vec.Int128{Lo: x.Lo<<8 | uint64(b), Hi: x.Hi<<8 | int64(x.Lo>>56)}
	}
	return x, true
}

func (c *Converter) decimals(arrays []string) error {
	out := &c.own
	out.Reset(c.Leaf.Type, len(arrays))
	wide := out.Stored() == vec.I128
	for i, stored := range arrays {
		x, ok := bigEndian(stored)
		if wide {
			out.I128[i] = x
		} else if ok {
			out.I64[i], ok = x.Narrow()
		}
		if !ok {
			return errDecimalRange()
		}
	}
	return nil
}

func (c *Converter) longDecimals(arrays []string) error {
	out := &c.own
	out.Reset(c.Leaf.Type, len(arrays))
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(c.Leaf.Scale)), nil)
	var x, wrap big.Int
	var exact big.Rat
	for i, stored := range arrays {
		if len(stored) == 0 || len(stored) > meta.MaxDecimalDigits {
			return errDecimalRange()
		}
		if x.SetBytes(vec.AsBytes(stored)); stored[0] >= 0x80 {
			x.Sub(&x, wrap.Lsh(wrap.SetInt64(1), uint(8*len(stored))))
		}
		out.Str[i] = exact.SetFrac(&x, unit).FloatString(c.Leaf.Scale)
	}
	return nil
}
