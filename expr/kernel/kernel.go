// Package kernel holds the loops that compute expressions, each over the plain
// slices of whole vectors. It knows values and types, but no expression trees.
//
// A kernel computes every row, NULL or not, so that its loop has no branch, and
// only notes whether anything went out of range. If something did, a careful
// loop redoes the batch row by row, skips the NULLs and names the culprit. Wide
// numbers run in 64 bits the same way, and in 128 only in the careful loop.
package kernel

import (
	"strings"

	"rfq/vec"
)

// Func computes out from args, all of N rows. The caller has reset out to the
// result's type and, unless the function takes NULLs, marked the rows where an
// operand is NULL. All are Flat, except that a kernel which accepts vec.Narrow
// gets it, in args and out alike, when every wide operand fits.
type Func func(out *vec.Vector, args []*vec.Vector) error

// IsNull reports whether row i of a Flat or Narrow vector is NULL.
func IsNull(v *vec.Vector, i int) bool { return v.Nulls != nil && v.Nulls[i] }

// Rows makes a kernel that calls row for each row that is not NULL. It and the
// Maps suit functions whose own work outweighs a call per row.
func Rows(row func(out *vec.Vector, args []*vec.Vector, i int) error) Func {
	return func(out *vec.Vector, args []*vec.Vector) error {
		for i := range out.N {
			if IsNull(out, i) {
				continue
			}
			if err := row(out, args, i); err != nil {
				return err
			}
		}
		return nil
	}
}

// Map makes a kernel of a function of one value, which must bear the arbitrary one under a NULL.
func Map[A, R vec.Element](f func(A) R) Func {
	return func(out *vec.Vector, args []*vec.Vector) error {
		results := vec.Elements[R](out)
		for i, a := range vec.Elements[A](args[0])[:len(results)] {
			results[i] = f(a)
		}
		return nil
	}
}

// Map2 is Map for two operands.
func Map2[A, B, R vec.Element](f func(A, B) R) Func {
	return func(out *vec.Vector, args []*vec.Vector) error {
		results, b := vec.Elements[R](out), vec.Elements[B](args[1])
		for i, a := range vec.Elements[A](args[0])[:len(results)] {
			results[i] = f(a, b[i])
		}
		return nil
	}
}

// Text makes a kernel of a function that appends row i's text to dst. It is for one goroutine.
func Text(appendRow func(dst []byte, args []*vec.Vector, i int) ([]byte, error)) Func {
	var buf []byte
	return func(out *vec.Vector, args []*vec.Vector) (err error) {
		heap := out.Heap()
		for i := range out.Str {
			if IsNull(out, i) {
				out.Str[i] = ""
				continue
			}
			if buf, err = appendRow(buf[:0], args, i); err != nil {
				return err
			}
			out.Str[i] = heap.Copy(vec.AsString(buf))
		}
		return nil
	}
}

// Memo keeps what a pattern or format compiles to, for as long as the rows repeat it.
type Memo[T any] struct {
	Compile func(text string) (T, error)

	text     string
	compiled T
	known    bool
}

// Of returns text compiled.
func (m *Memo[T]) Of(text string) (T, error) {
	if m.known && m.text == text {
		return m.compiled, nil
	}
	var err error
	m.text = strings.Clone(text)
	m.compiled, err = m.Compile(m.text)
	m.known = err == nil
	return m.compiled, err
}
