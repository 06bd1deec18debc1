package answer

import (
	"math"
	"strconv"
	"strings"
)

// tolerance is the relative error allowed in a type. Only floating point has any,
// because its sums depend on the order of addition.
func tolerance(columnType string) float64 {
	switch columnType {
	case "DOUBLE":
		return 1e-9
	case "FLOAT":
		return 1e-6
	}
	return 0
}

// residue is what may be left of a floating-point sum that cancels to zero.
const residue = 1e-10

func near(a, b, tolerance float64) bool {
	if math.IsInf(a, 0) || math.IsInf(b, 0) || math.IsNaN(a) || math.IsNaN(b) {
		return a == b || math.IsNaN(a) && math.IsNaN(b)
	}
	return math.Abs(a-b) <= max(residue, tolerance*max(math.Abs(a), math.Abs(b)))
}

// sameCell compares two cells that the oracle printed.
func sameCell(a, b string, tolerance float64) bool {
	if a == b || tolerance == 0 {
		return a == b
	}
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && near(x, y, tolerance)
}

// isExactNumber reports whether a type's values are equal whatever scale they are printed at.
func isExactNumber(columnType string) bool {
	return strings.HasPrefix(columnType, "DECIMAL") || strings.HasSuffix(columnType, "INT") || strings.HasSuffix(columnType, "INTEGER")
}

func withoutTrailingZeros(number string) string {
	if !strings.Contains(number, ".") || strings.ContainsAny(number, "eE") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}
