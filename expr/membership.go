package expr

import (
	"errors"

	"rfq/expr/kernel"
	"rfq/vec"
)

// MightContainName is the function that tests keys against a filter file.
const MightContainName = "might_contain"

// MightContain returns the test of keys against set, the filter in the file that the constant path names.
func MightContain(path *Expr, set vec.Predicate, keys []*Expr) *Expr {
	return &Expr{Op: OpCall, Name: MightContainName, Type: vec.Boolean.Type(), Args: append([]*Expr{path}, keys...), Set: set}
}

// ErrMightContainMisplaced refuses a use in which a false positive could remove a row or change a value.
var ErrMightContainMisplaced = errors.New(MightContainName + " can only be a condition of WHERE, alone or joined to others by AND")

func mightContain() Function {
	return Function{
		Name: MightContainName, Signature: "might_contain(file, key, ...)", cost: 8,
		Doc:  "Whether the key may be in a [filter file](global-filters.md). Only as a condition of WHERE.",
		bind: func([]*Expr) (*Expr, error) { return nil, ErrMightContainMisplaced },
		kernel: func(call *Expr) kernel.Func {
			matcher := call.Set.NewMatcher()
			return func(out *vec.Vector, args []*vec.Vector) error {
				rows, err := matcher.Match(&vec.Batch{Cols: args[1:], N: out.N})
				clear(out.Bool)
				for _, row := range rows {
					out.Bool[row] = true
				}
				return err
			}
		},
	}
}
