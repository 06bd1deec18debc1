package vec

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Int128 is a two's-complement integer, laid out as little-endian machines store one.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Widen converts a 64-bit integer.
func Widen(x int64) Int128 { return Int128{uint64(x), x >> 63} }

// Narrow returns a as a 64-bit integer, and whether it fits one.
func (a Int128) Narrow() (int64, bool) { return int64(a.Lo), a.Hi == int64(a.Lo)>>63 }

// Add returns a+b, wrapping around.
func (a Int128) Add(b Int128) Int128 {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi, _ := bits.Add64(uint64(a.Hi), uint64(b.Hi), carry)
	return Int128{lo, int64(hi)}
}

// Sub returns a-b, wrapping around.
func (a Int128) Sub(b Int128) Int128 {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	hi, _ := bits.Sub64(uint64(a.Hi), uint64(b.Hi), borrow)
	return Int128{lo, int64(hi)}
}

// AddChecked returns a+b, and whether it fits.
func (a Int128) AddChecked(b Int128) (Int128, bool) {
	sum := a.Add(b)
	return sum, (a.Hi^sum.Hi)&(b.Hi^sum.Hi) >= 0
}

// SubChecked returns a-b, and whether it fits.
func (a Int128) SubChecked(b Int128) (Int128, bool) {
	diff := a.Sub(b)
	return diff, (a.Hi^b.Hi)&(a.Hi^diff.Hi) >= 0
}

// Neg returns -a, wrapping around.
func (a Int128) Neg() Int128 { return Int128{}.Sub(a) }

// Abs returns the magnitude of a, which for the least integer is right only when read as unsigned.
func (a Int128) Abs() Int128 {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// Less reports whether a < b.
func (a Int128) Less(b Int128) bool { return a.Hi < b.Hi || a.Hi == b.Hi && a.Lo < b.Lo }

// Compare returns -1, 0 or 1 as a is less than, equal to or greater than b.
func (a Int128) Compare(b Int128) int {
	if a.Hi != b.Hi {
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// Mul64 returns the full product of two 64-bit integers.
func Mul64(a, b int64) Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return Int128{lo, int64(hi) - a>>63&b - b>>63&a}
}

// MulChecked returns a*b, and whether its magnitude fits 127 bits.
func (a Int128) MulChecked(b Int128) (Int128, bool) {
	x, y := a.Abs(), b.Abs()
	if x.Hi == 0 {
		x, y = y, x
	}
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	over, cross := bits.Mul64(uint64(x.Hi), y.Lo)
	hi, carry := bits.Add64(hi, cross, 0)
	product := Int128{lo, int64(hi)}
	fits := y.Hi == 0 && over|carry == 0 && product.Hi >= 0
	if a.Hi^b.Hi < 0 {
		product = product.Neg()
	}
	return product, fits
}

// QuoRem divides a by b, which is not zero, truncating as Go does.
func (a Int128) QuoRem(b Int128) (quo, rem Int128) {
	x, y := a.Abs(), b.Abs()
	if y.Hi != 0 {
		q, r := new(big.Int).QuoRem(a.Big(), b.Big(), new(big.Int))
		return FromBig(q), FromBig(r)
	}
	quo.Hi = int64(uint64(x.Hi) / y.Lo)
	quo.Lo, rem.Lo = bits.Div64(uint64(x.Hi)%y.Lo, x.Lo, y.Lo)
	if a.Hi^b.Hi < 0 {
		quo = quo.Neg()
	}
	if a.Hi < 0 {
		rem = rem.Neg()
	}
	return quo, rem
}

// Float returns a as a float64.
func (a Int128) Float() float64 {
	if x, ok := a.Narrow(); ok {
		return float64(x)
	}
	m := a.Abs()
	return math.Copysign(float64(uint64(m.Hi))*(1<<64)+float64(m.Lo), float64(a.Hi))
}

// Big returns a as a big integer.
func (a Int128) Big() *big.Int {
	x := big.NewInt(a.Hi)
	return x.Lsh(x, 64).Add(x, new(big.Int).SetUint64(a.Lo))
}

// FromBig converts a big integer that fits 128 bits.
func FromBig(x *big.Int) Int128 {
	lo := new(big.Int).And(x, new(big.Int).SetUint64(math.MaxUint64))
	return Int128{lo.Uint64(), new(big.Int).Rsh(x, 64).Int64()}
}

// Pow10 holds the powers of ten up to MaxPrecision.
var Pow10 = func() (powers [MaxPrecision + 1]Int128) {
	powers[0] = Widen(1)
	for i := 1; i < len(powers); i++ {
		powers[i], _ = powers[i-1].MulChecked(Widen(10))
	}
	return powers
}()
