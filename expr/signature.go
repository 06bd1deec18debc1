package expr

import (
	"errors"
	"fmt"

	"rfq/vec"
)

// A binder types a call. It may overwrite args, which are its own copy.
type binder func(args []*Expr) (*Expr, error)

// errMismatch is a binder's way to say that the operands' number or types are wrong.
var errMismatch = errors.New("operands do not fit")

var errBlobAsText = errors.New("a BLOB is used as text; decode(x) reads it as UTF-8, CAST spells it with escapes, and octet_length(x) counts its bytes")

// printingBlobs lets a function that joins values of any type as text take BLOBs, as they print.
func printingBlobs(bind binder) binder {
	return func(args []*Expr) (_ *Expr, err error) {
		for i, arg := range args {
			if arg.Type.Kind != vec.Blob {
				continue
			}
			if args[i], err = Cast(arg, vec.Varchar.Type()); err != nil {
				return nil, err
			}
		}
		return bind(args)
	}
}

// returns binds a function with fixed parameter types.
func returns(result vec.Kind, params ...vec.Kind) binder {
	return func(args []*Expr) (*Expr, error) {
		if len(args) != len(params) {
			return nil, errMismatch
		}
		typed := make([]*Expr, len(args))
		for i, arg := range args {
			var err error
			if typed[i], err = pass(arg, params[i]); err != nil {
				return nil, err
			}
		}
		return called(result.Type(), typed...), nil
	}
}

// either binds by the first binder that succeeds, and else gives the most telling error.
func either(binders ...binder) binder {
	return func(args []*Expr) (*Expr, error) {
		failure := errMismatch
		for _, bind := range binders {
			call, err := bind(args)
			if err == nil {
				return call, nil
			}
			if errors.Is(failure, errMismatch) {
				failure = err
			}
		}
		return nil, failure
	}
}

// optional lets a call with the required operands leave out those that follow.
func optional(bind binder, required int, defaults ...vec.Value) binder {
	return func(args []*Expr) (*Expr, error) {
		if len(args) < required {
			return nil, errMismatch
		}
		for len(args) < required+len(defaults) {
			args = append(args, Const(defaults[len(args)-required]))
		}
		return bind(args)
	}
}

// exactly guards a binder that needs n operands.
func exactly(n int, bind binder) binder {
	return func(args []*Expr) (*Expr, error) {
		if len(args) != n {
			return nil, errMismatch
		}
		return bind(args)
	}
}

// pass converts an operand for a parameter of the given kind, if that needs no explicit cast.
func pass(arg *Expr, param vec.Kind) (*Expr, error) {
	from, to := arg.Type, param.Type()
	var fits bool
	switch {
	case from == to, param == vec.BigInt && from.IsInteger() && from.Physical() == vec.I64:
		return arg, nil
	case from.Kind == vec.Blob && param == vec.Varchar:
		return nil, errBlobAsText
	case from.Kind == vec.Null, arg.isLiteral(), param == vec.Varchar:
		fits = true
	case from.Kind == vec.Varchar && (to.IsNumber() || isTemporal(to)):
		return nil, &TextAsNumberError{Text: arg, As: to}
	case param == vec.BigInt:
		fits = isExact(from) && from.Scale == 0
	case param == vec.Double, param == vec.Boolean:
		fits = from.IsNumber()
	case param == vec.Timestamp, param == vec.Date:
		fits = isInstant(from)
	case param == vec.Blob:
		fits = from.Physical() == vec.Str
	}
	if !fits {
		return nil, errMismatch
	}
	return Cast(arg, to)
}

// asNumber returns an operand that must be a number of any type.
func asNumber(arg *Expr) (*Expr, error) {
	switch {
	case arg.Type.IsNumber():
		return arg, nil
	case arg.isLiteral():
		return numberLiteral(arg.Value.Str)
	}
	return pass(arg, vec.BigInt)
}

// constantText returns an operand that must be known when the query is planned.
func constantText(arg *Expr, what string) (string, error) {
	if arg = Fold(arg); !arg.isLiteral() {
		return "", fmt.Errorf("%s must be a string constant", what)
	}
	return arg.Value.Str, nil
}

// callOf binds a function that is another under a different name.
func callOf(name string) binder {
	return func(args []*Expr) (*Expr, error) { return Call(name, args...) }
}
