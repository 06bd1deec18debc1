package expr

import (
	"regexp"

	"rfq/expr/kernel"
	"rfq/vec"
)

func patternFunctions() []Function {
	const text = vec.Varchar
	none := vec.TextValue("")
	test := optional(returns(vec.Boolean, text, text, text), 2, none)
	return []Function{
		regular(Function{
			Name: "regexp_matches", Aliases: []string{"regexp_like"}, Signature: "regexp_matches(text, pattern[, options])",
			Doc:  "Whether the text holds a match. Patterns have RE2's syntax; the options are `i` (ignore case), `s` (`.` matches line breaks) and `l` (literal).",
			bind: test, cost: 40,
		}, kernel.RegexpOptions.Matches),
		regular(Function{
			Name: "regexp_full_match", Signature: "regexp_full_match(text, pattern[, options])", Doc: "Whether the whole text matches.",
			bind: test, cost: 40,
		}, func(o kernel.RegexpOptions) kernel.Func {
			o.Whole = true
			return o.Matches()
		}),
		regular(Function{
			Name: "regexp_extract", Signature: "regexp_extract(text, pattern[, group][, options])", Doc: "The first match, or that group of it. It is empty if there is none.",
			bind: either(optional(returns(text, text, text, vec.BigInt, text), 2, vec.IntValue(0), none), exactly(3, bindExtractWithOptions)), cost: 300,
		}, kernel.RegexpOptions.Extract),
		regular(Function{
			Name: "regexp_replace", Signature: "regexp_replace(text, pattern, replacement[, options])",
			Doc:  "Replaces the first match, or with the option `g` all. In the replacement, `\\1` is the first group.",
			bind: optional(returns(text, text, text, text, text), 3, none), cost: 400,
		}, kernel.RegexpOptions.Replace),
		rewriting(Function{Name: "regexp_escape", Doc: "The pattern that matches just this text."}, func(dst []byte, s string) []byte {
			return append(dst, regexp.QuoteMeta(s)...)
		}),
	}
}

// regular completes a function whose second operand is a pattern, and whose last is options.
func regular(f Function, newKernel func(kernel.RegexpOptions) kernel.Func) Function {
	bind := f.bind
	f.bind = func(args []*Expr) (*Expr, error) {
		call, err := bind(args)
		if err != nil {
			return nil, err
		}
		options, err := regexpOptions(call)
		if pattern := call.Args[1]; err == nil && pattern.isLiteral() {
			_, err = options.Compile(pattern.Value.Str)
		}
		return call, err
	}
	f.kernel = func(call *Expr) kernel.Func {
		options, _ := regexpOptions(call) // which bind has checked
		options.Fixed = call.Args[1].isLiteral()
		return newKernel(options)
	}
	f.mayFail = func(call *Expr) bool { return !all(call.Args[1:], isConstant) }
	return f
}

func regexpOptions(call *Expr) (kernel.RegexpOptions, error) {
	letters, err := constantText(call.Args[len(call.Args)-1], "the options of a regular expression")
	if err != nil {
		return kernel.RegexpOptions{}, err
	}
	return kernel.ParseRegexpOptions(letters)
}

func bindExtractWithOptions(args []*Expr) (*Expr, error) {
	return returns(vec.Varchar, vec.Varchar, vec.Varchar, vec.BigInt, vec.Varchar)([]*Expr{args[0], args[1], Const(vec.IntValue(0)), args[2]})
}
