package expr

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"rfq/expr/kernel"
	"rfq/vec"
)

func textFunctions() []Function {
	const text, integer = vec.Varchar, vec.BigInt
	return []Function{
		{
			Name: "length", Aliases: []string{"len", "char_length", "character_length"}, Signature: "length(text)", Doc: "The number of characters.",
			bind: returns(integer, text), kernel: stateless(kernel.Map(kernel.Length)), cost: 8,
		},
		{
			Name: "strlen", Aliases: []string{"octet_length"}, Signature: "strlen(text)", Doc: "The number of bytes in a text or BLOB.",
			bind: ofBytes(integer), kernel: stateless(kernel.Map(func(s string) int64 { return int64(len(s)) })),
		},
		rewriting(Function{Name: "lower", Aliases: []string{"lcase"}, Doc: "The text in lower case."}, kernel.AppendLower),
		rewriting(Function{Name: "upper", Aliases: []string{"ucase"}, Doc: "The text in upper case."}, kernel.AppendUpper),
		rewriting(Function{Name: "reverse", Doc: "The characters in reverse order."}, appendReversed),
		rewriting(Function{Name: "strip_accents", Doc: "The text without accents."}, appendUnaccented),
		rewriting(Function{Name: "nfc_normalize", Doc: "The text in Unicode's composed form."}, norm.NFC.AppendString),
		{
			Name: "substring", Aliases: []string{"substr"}, Signature: "substring(text, start[, length])",
			Doc:  "The characters from start, which counts from 1, or from the end if negative.",
			bind: either(returns(text, text, integer), returns(text, text, integer, integer)), kernel: stateless(kernel.Substring), cost: 6,
		},
		{
			Name: "left", Signature: "left(text, n)", Doc: "The first n characters, or all but the last -n.",
			bind: returns(text, text, integer), kernel: stateless(kernel.Map2(left)), cost: 6,
		},
		{
			Name: "right", Signature: "right(text, n)", Doc: "The last n characters, or all but the first -n.",
			bind: returns(text, text, integer), kernel: stateless(kernel.Map2(right)), cost: 10,
		},
		{
			Name: "concat", Signature: "concat(x, ...)", Doc: "Joins values as text, skipping NULLs.",
			bind: ofTexts(1), kernel: stateless(kernel.Concat), takesNull: true, cost: 15,
		},
		{
			Name: "concat_ws", Signature: "concat_ws(separator, x, ...)", Doc: "concat with a separator between the values.",
			bind: ofTexts(2), kernel: joinSeparated, takesNull: true, cost: 20,
		},
		trimming("trim", "both ends", strings.Trim),
		trimming("ltrim", "the start", strings.TrimLeft),
		trimming("rtrim", "the end", strings.TrimRight),
		padding("lpad", "start"),
		padding("rpad", "end"),
		searching(Function{Name: "contains", Doc: "Whether part occurs in the text."}, strings.Contains),
		searching(Function{Name: "starts_with", Aliases: []string{"prefix", "^@"}, Doc: "Whether the text starts with part."}, strings.HasPrefix),
		searching(Function{Name: "ends_with", Aliases: []string{"suffix"}, Doc: "Whether the text ends with part."}, strings.HasSuffix),
		{
			Name: "strpos", Aliases: []string{"instr", "position"}, Signature: "strpos(text, part), position(part IN text)", Doc: "Where part first occurs, from 1, or 0.",
			bind: returns(integer, text, text), kernel: stateless(kernel.Map2(position)), cost: 15,
		},
		{
			Name: "replace", Signature: "replace(text, old, new)", Doc: "Replaces every occurrence of old.",
			bind: returns(text, text, text, text), kernel: textKernel(appendReplaced), cost: 30,
		},
		{
			Name: "translate", Signature: "translate(text, from, to)", Doc: "Replaces each character of from by the one at its place in to, or by nothing.",
			bind: returns(text, text, text, text), kernel: textKernel(appendTranslated), cost: 80,
		},
		{
			Name: "split_part", Signature: "split_part(text, separator, n)", Doc: "The nth field, from 1, or from the end if negative. It is empty if there is none.",
			bind: returns(text, text, text, integer), cost: 20,
			kernel: stateless(kernel.Rows(func(out *vec.Vector, args []*vec.Vector, i int) error {
				out.Str[i] = field(args[0].Str[i], args[1].Str[i], args[2].I64[i])
				return nil
			})),
		},
		{
			Name: "repeat", Signature: "repeat(text, n)", Doc: "The text or BLOB n times.",
			bind: exactly(2, bindRepeat), kernel: textKernel(appendRepeated), mayFail: always, cost: 30,
		},
		{
			Name: "ascii", Signature: "ascii(text)", Doc: "The code point of the first character, or 0.",
			bind: returns(vec.Integer, text), kernel: stateless(kernel.Map(func(s string) int64 { return max(firstCodePoint(s), 0) })), cost: 3,
		},
		{
			Name: "unicode", Aliases: []string{"ord"}, Signature: "unicode(text)", Doc: "The code point of the first character, or -1.",
			bind: returns(vec.Integer, text), kernel: stateless(kernel.Map(firstCodePoint)), cost: 3,
		},
		{
			Name: "chr", Signature: "chr(code)", Doc: "The character with that code point.",
			bind: returns(text, integer), kernel: textKernel(appendCharacter), mayFail: always, cost: 10,
		},
		{
			Name: "levenshtein", Aliases: []string{"editdist3"}, Signature: "levenshtein(a, b)", Doc: "The fewest insertions, deletions and changes of characters that turn a into b.",
			bind: returns(integer, text, text), cost: 500,
			kernel: stateless(kernel.Map2(func(a, b string) int64 { return int64(levenshtein.ComputeDistance(a, b)) })),
		},
		{
			Name: "jaro_similarity", Signature: "jaro_similarity(a, b)", Doc: "How alike two texts are, from 0 to 1, by the bytes that they share at near places.",
			bind: returns(vec.Double, text, text), kernel: similarity(0), cost: 200,
		},
		{
			Name: "jaro_winkler_similarity", Signature: "jaro_winkler_similarity(a, b)", Doc: "jaro_similarity with a bonus for a common start.",
			bind: returns(vec.Double, text, text), kernel: similarity(0.1), cost: 200,
		},
		{
			Name: "parse_filename", Signature: "parse_filename(path)", Doc: "What follows the last slash or backslash.",
			bind: returns(text, text), cost: 15,
			kernel: stateless(kernel.Map(func(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] })),
		},
		{
			Name: "shortest_text", Signature: "shortest_text(number)", Doc: "The number without trailing zeros, which is what a text column is compared with.",
			bind: ofNumber(func(x *Expr) (*Expr, error) { return called(text.Type(), x), nil }), kernel: textKernel(appendShortest), cost: 30,
		},
	}
}

// spaces is Unicode's space separators, which trim removes by default.
const spaces = " \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"

// ofTexts binds a function of any number of texts.
func ofTexts(atLeast int) binder {
	return printingBlobs(func(args []*Expr) (*Expr, error) {
		return returns(vec.Varchar, slices.Repeat([]vec.Kind{vec.Varchar}, max(len(args), atLeast))...)(args)
	})
}

func bindRepeat(args []*Expr) (*Expr, error) {
	if args[0].Type.Kind == vec.Blob {
		return returns(vec.Blob, vec.Blob, vec.BigInt)(args)
	}
	return returns(vec.Varchar, vec.Varchar, vec.BigInt)(args)
}

// ofBytes binds a function of the bytes of a text or BLOB.
func ofBytes(result vec.Kind) binder {
	return exactly(1, func(args []*Expr) (*Expr, error) {
		if args[0].Type.Kind == vec.Blob {
			return called(result.Type(), args...), nil
		}
		return returns(result, vec.Varchar)(args)
	})
}

// rewriting completes a function from one text to another.
func rewriting(f Function, appendText func(dst []byte, s string) []byte) Function {
	f.Signature, f.cost = f.Name+"(text)", 25
	if f.bind == nil {
		f.bind = returns(vec.Varchar, vec.Varchar)
	}
	f.kernel = textKernel(func(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
		return appendText(dst, args[0].Str[i]), nil
	})
	return f
}

func searching(f Function, test func(text, part string) bool) Function {
	f.Signature, f.cost = f.Name+"(text, part)", 8
	f.bind, f.kernel = returns(vec.Boolean, vec.Varchar, vec.Varchar), stateless(kernel.Map2(test))
	return f
}

func trimming(name, where string, trim func(s, characters string) string) Function {
	withCharacters, trimSpaces := kernel.Map2(trim), kernel.Map(func(s string) string {
		if s = trim(s, " "); s == "" || s[0]|s[len(s)-1] < utf8.RuneSelf {
			return s
		}
		return trim(s, spaces)
	})
	return Function{
		Name: name, Signature: name + "(text[, characters])", Doc: "Removes spaces, or any of those characters, from " + where + ".", cost: 8,
		bind: either(returns(vec.Varchar, vec.Varchar), returns(vec.Varchar, vec.Varchar, vec.Varchar)),
		kernel: func(call *Expr) kernel.Func {
			if len(call.Args) == 1 {
				return trimSpaces
			}
			return withCharacters
		},
	}
}

func padding(name, end string) Function {
	appendPadded := func(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
		s, length, fill := args[0].Str[i], args[1].I64[i], args[2].Str[i]
		s = s[:kernel.Skip(s, length)]
		missing := max(length, 0) - kernel.Length(s)
		switch {
		case length > longestText:
			return nil, errTooLong
		case missing > 0 && fill == "":
			return nil, errors.New(name + " cannot pad with empty text")
		case end == "end":
			dst, s = append(dst, s...), ""
		}
		for each := kernel.Length(fill); missing > 0; missing -= each {
			dst = append(dst, fill[:kernel.Skip(fill, missing)]...)
		}
		return append(dst, s...), nil
	}
	return Function{
		Name: name, Signature: name + "(text, length[, fill])", Doc: "Fills the text up to length at its " + end + ", or cuts it to length.",
		bind:   optional(returns(vec.Varchar, vec.Varchar, vec.BigInt, vec.Varchar), 2, vec.TextValue(" ")),
		kernel: textKernel(appendPadded), cost: 30, mayFail: func(call *Expr) bool { return !all(call.Args[1:], isConstant) },
	}
}
