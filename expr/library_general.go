package expr

import (
	"crypto/rand"
	"errors"

	"rfq/expr/kernel"
	"rfq/vec"
)

func generalFunctions() []Function {
	return []Function{
		{Name: "coalesce", Signature: "coalesce(x, ...)", Doc: "The first value that is not NULL.", bind: Coalesce},
		{Name: "ifnull", Aliases: []string{"nvl"}, Signature: "ifnull(x, otherwise)", Doc: "coalesce of two values.", bind: exactly(2, Coalesce)},
		{Name: "nullif", Signature: "nullif(x, y)", Doc: "NULL if x equals y, else x.", bind: exactly(2, bindNullIf)},
		{Name: "if", Aliases: []string{"iif"}, Signature: "if(condition, then, otherwise)", Doc: "A CASE with one WHEN.", bind: exactly(3, Case)},
		extreme("greatest", "The greatest of the values that are not NULL.", true),
		extreme("least", "The least of the values that are not NULL.", false),
		mightContain(),
		{
			Name: "typeof", Signature: "typeof(x)", Doc: "The name of x's type.",
			bind: exactly(1, func(args []*Expr) (*Expr, error) { return Const(vec.TextValue(args[0].Type.String())), nil }),
		},
		{
			Name: "uuid", Aliases: []string{"gen_random_uuid", "uuidv4"}, Signature: "uuid()", Doc: "A random UUID.",
			bind: returns(vec.UUID), volatile: true, cost: 100,
			kernel: textKernel(func(dst []byte, _ []*vec.Vector, _ int) ([]byte, error) {
				var id [16]byte
				_, err := rand.Read(id[:])
				id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // version 4, of the standard variant
				return vec.AppendUUID(dst, id[:]), err
			}),
		},
		{
			Name: "error", Signature: "error(message)", Doc: "Stops the query with that message, if a row reaches it.",
			bind: returns(vec.Null, vec.Varchar), mayFail: always, volatile: true,
			kernel: stateless(kernel.Rows(func(_ *vec.Vector, args []*vec.Vector, i int) error {
				return errors.New(args[0].Value(i).Owned().Str)
			})),
		},
	}
}

func bindNullIf(args []*Expr) (*Expr, error) {
	equal, err := Compare(OpEq, args[0], args[1])
	if err != nil {
		return nil, err
	}
	return Case([]*Expr{equal, Const(vec.NullValue(args[0].Type)), args[0]})
}

func extreme(name, doc string, greatest bool) Function {
	bind := func(args []*Expr) (*Expr, error) {
		if len(args) == 0 {
			return nil, errMismatch
		}
		typed, err := Unify(args...)
		if err != nil {
			return nil, err
		}
		return called(typed[0].Type, typed...), nil
	}
	return Function{
		Name: name, Signature: name + "(x, ...)", Doc: doc, bind: bind,
		kernel: func(*Expr) kernel.Func { return kernel.Extreme(greatest) }, takesNull: true, narrow: true, cost: 2,
	}
}
