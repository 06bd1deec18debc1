package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"rfq/expr/kernel"
	"rfq/vec"
)

// FunctionKind says where a function may be called.
type FunctionKind uint8

// The kinds of function.
const (
	ScalarFunction FunctionKind = iota
	AggregateFunction
	WindowFunction
)

// Function is an entry of the library: all that rfq knows of one function or operator.
type Function struct {
	Name      string
	Aliases   []string
	Signature string // as the reference prints it
	Doc       string // one line
	Category  string
	Kind      FunctionKind

	bind binder
	// kernel returns one goroutine's code for a call that bind returned. A function
	// that bind spells out in terms of others has none.
	kernel func(call *Expr) kernel.Func

	cost      float64               // rough nanoseconds per row; 0 means about one
	mayFail   func(call *Expr) bool // on some data, by more than an overflow; nil means never
	monotone  func(call *Expr) bool // never falls as its one varying operand rises; nil means never
	takesNull bool                  // a NULL operand need not make the result NULL
	narrow    bool                  // the kernel reads and writes vec.Narrow
	volatile  bool                  // equal operands can give different results
}

// sections lists the library in the order of the reference.
func sections() [][]Function {
	return [][]Function{
		section("Operators", operators()),
		section("General", generalFunctions()),
		section("Numbers", numberFunctions()),
		section("Text", textFunctions()),
		section("Regular expressions", patternFunctions()),
		section("Formats, digests and encodings", encodingFunctions()),
		section("Parts of dates and times", dateFunctions()),
		section("Making and converting dates and times", timeFunctions()),
		section("Aggregates", aggregateFunctions()),
		section("Window functions", windowFunctions()),
	}
}

func section(category string, functions []Function) []Function {
	for i := range functions {
		functions[i].Category = category
	}
	return functions
}

var library struct {
	once   sync.Once
	all    []Function
	byName map[string]*Function
}

// Functions returns the whole library, which the caller must not change.
func Functions() []Function {
	library.once.Do(func() {
		library.all = slices.Concat(sections()...)
		library.byName = make(map[string]*Function, 2*len(library.all))
		for i := range library.all {
			f := &library.all[i]
			library.byName[f.Name] = f
			for _, alias := range f.Aliases {
				library.byName[alias] = f
			}
		}
	})
	return library.all
}

// Lookup returns the function with that name or alias, in any letter case, or nil.
func Lookup(name string) *Function {
	Functions()
	return library.byName[strings.ToLower(name)]
}

// Call applies a scalar function or an operator.
func Call(name string, args ...*Expr) (*Expr, error) {
	f := Lookup(name)
	switch {
	case f == nil:
		return nil, fmt.Errorf("unknown function %s", name)
	case f.Kind != ScalarFunction:
		return nil, fmt.Errorf("%s works on many rows and is not allowed here", name)
	}
	call, err := f.apply(args)
	if err != nil {
		return nil, err
	}
	return foldConstant(call), nil
}

// apply types a call of f.
func (f *Function) apply(args []*Expr) (*Expr, error) {
	call, err := f.bind(slices.Clone(args))
	if errors.Is(err, errMismatch) {
		return nil, fmt.Errorf("%s does not take (%s); write %s", f.Name, typeList(args), f.Signature)
	}
	if err == nil && call.Op == OpCall && call.Name == "" {
		call.Name = f.Name
	}
	return call, err
}

func typeList(args []*Expr) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Type.String()
	}
	return strings.Join(names, ", ")
}

// function returns the library's entry for an OpCall.
func (e *Expr) function() *Function { return Lookup(e.Name) }

// called is a binder's result: a call of the function being bound.
func called(result vec.Type, args ...*Expr) *Expr {
	return &Expr{Op: OpCall, Type: result, Args: args}
}

// always is a property that holds for every call of a function.
func always(*Expr) bool { return true }

// stateless is the kernel of a function whose code is the same for every call.
func stateless(k kernel.Func) func(*Expr) kernel.Func {
	return func(*Expr) kernel.Func { return k }
}

// named returns a binder's result as a call of another function.
func (e *Expr) named(name string) *Expr {
	e.Name = name
	return e
}

// textKernel is the kernel of a function that appends each row's text.
func textKernel(appendRow func(dst []byte, args []*vec.Vector, i int) ([]byte, error)) func(*Expr) kernel.Func {
	return func(*Expr) kernel.Func { return kernel.Text(appendRow) }
}
