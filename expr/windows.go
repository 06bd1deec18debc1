package expr

import (
	"fmt"

	"rfq/vec"
)

// IsWindow reports whether name is a function that only a window can call.
func IsWindow(name string) bool { return hasKind(name, WindowFunction) }

// NewWindow types a call of a window or aggregate function. Its frame is SQL's
// default: from the start of the partition to the row's last peer.
func NewWindow(name string, args []*Expr) (*Window, error) {
	if !IsWindow(name) && !IsAggregate(name) {
		return nil, fmt.Errorf("%s is not a window or aggregate function, so it takes no OVER", name)
	}
	call, err := Lookup(name).overRows(args)
	if err != nil {
		return nil, err
	}
	return &Window{Aggregate: *call, Frame: Frame{Unit: Range, End: FrameBound{Kind: CurrentRow}}}, nil
}

// windowFunctions holds the signatures. Package order computes them.
func windowFunctions() []Function {
	shifted := optional(exactly(3, bindLag), 1, vec.IntValue(1), vec.NullValue(vec.Null.Type()))
	return ofKind(WindowFunction, []Function{
		{Name: "row_number", Signature: "row_number()", Doc: "The row's number in its partition, from 1.", bind: returns(vec.BigInt)},
		{Name: "rank", Signature: "rank()", Doc: "The row_number of the row's first peer.", bind: returns(vec.BigInt)},
		{Name: "dense_rank", Aliases: []string{"rank_dense"}, Signature: "dense_rank()", Doc: "The rank without gaps.", bind: returns(vec.BigInt)},
		{Name: "percent_rank", Signature: "percent_rank()", Doc: "(rank - 1) / (rows in the partition - 1).", bind: returns(vec.Double)},
		{Name: "cume_dist", Signature: "cume_dist()", Doc: "The share of the partition up to the row's last peer.", bind: returns(vec.Double)},
		{Name: "ntile", Signature: "ntile(n)", Doc: "Which of n nearly equal parts of the partition holds the row.", bind: returns(vec.BigInt, vec.BigInt)},
		{Name: "lag", Signature: "lag(x [, offset [, default]])", Doc: "x of an earlier row, by default the previous one.", bind: shifted},
		{Name: "lead", Signature: "lead(x [, offset [, default]])", Doc: "x of a later row, by default the next one.", bind: shifted},
		{Name: "first_value", Signature: "first_value(x)", Doc: "x of the frame's first row.", bind: exactly(1, likeFirst)},
		{Name: "last_value", Signature: "last_value(x)", Doc: "x of the frame's last row.", bind: exactly(1, likeFirst)},
		{Name: "nth_value", Signature: "nth_value(x, n)", Doc: "x of the frame's row n, from 1.", bind: exactly(2, bindNthValue)},
	})
}

func bindLag(args []*Expr) (call *Expr, err error) {
	if args[0].Type.Kind == vec.Null {
		args[0] = Const(vec.NullValue(args[2].Type))
	}
	if args[2], err = Cast(args[2], args[0].Type); err != nil {
		return nil, err
	}
	return bindNthValue(args)
}

func bindNthValue(args []*Expr) (call *Expr, err error) {
	if args[1], err = pass(args[1], vec.BigInt); err != nil {
		return nil, err
	}
	return likeFirst(args)
}
