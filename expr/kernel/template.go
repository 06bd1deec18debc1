package kernel

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"rfq/vec"
)

// A template is the text and the fields of printf's or format's first operand.
type template []templateField

type templateField struct {
	before    string
	operand   int // from 1; 0 if there is only the text before
	fill      string
	align     byte // <, >, ^, or = for between sign and digits; 0 for the default
	sign      string
	width     int
	grouping  string
	precision int // -1 if none
	verb      byte
}

// The syntax of a field. An escaped delimiter comes first, and a stray one last.
var (
	printfField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`%%|%(?:(?P<operand>\d{1,3})\$)?(?P<flags>[-+ 0]*)(?P<grouping>[,_'])?(?P<width>\d{1,4})?(?P<grouping>[,_'])?(?:\.(?P<precision>\d{1,3}))?[lh]*(?P<verb>[sdiuxXobcfFeEgG])|%`)
	})
	formatField = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{|\}\}|\{(?P<index>\d{1,3})?(?::(?:(?P<fill>[^{}])?(?P<align>[<>^]))?(?P<flags>[+ ]?0?)(?P<width>\d{1,4})?(?P<grouping>[,_'])?(?:\.(?P<precision>\d{1,3}))?(?P<verb>[sdxXobcfFeEgG])?)?\}|[{}]`)
	})
)

func compileTemplate(source string, syntax *regexp.Regexp) (template, error) {
	var t template
	done, operand := 0, 0
	for _, at := range syntax.FindAllStringSubmatchIndex(source, -1) {
		field := templateField{before: source[done:at[0]], fill: " ", precision: -1}
		switch text := source[at[0]:at[1]]; text {
		case "%%", "{{", "}}":
			field.before += text[:1]
		case "%", "{", "}":
			return nil, fmt.Errorf("the format '%s' has a field that is invalid or not supported, at '%s'", source, source[at[0]:])
		default:
			operand++
			if field.operand = operand; text[0] == '%' {
				field.align = '>'
			}
			for group, name := range syntax.SubexpNames() {
				if at[2*group] < at[2*group+1] {
					field.set(name, source[at[2*group]:at[2*group+1]])
				}
			}
		}
		t, done = append(t, field), at[1]
	}
	return append(t, templateField{before: source[done:]}), nil
}

func (f *templateField) set(name, text string) {
	number, _ := strconv.Atoi(text) // the syntax gives digits wherever this is used
	switch name {
	case "operand":
		f.operand = max(number, 1)
	case "index":
		f.operand = number + 1
	case "fill":
		f.fill = text
	case "align":
		f.align = text[0]
	case "width":
		f.width = number
	case "grouping":
		f.grouping = text
	case "precision":
		f.precision = number
	case "verb":
		f.verb = text[0]
	case "flags":
		if f.sign = strings.Trim(text, "-0"); strings.Contains(text, "+") {
			f.sign = "+"
		}
		if strings.Contains(text, "-") {
			f.align = '<'
		} else if strings.Contains(text, "0") {
			f.fill, f.align = "0", '='
		}
	}
}

// Printf returns the kernel that fills in a template with fields such as %5.2f.
func Printf() Func { return fillTemplate(printfField) }

// Format returns the kernel that fills in a template with fields such as {:5.2f}.
func Format() Func { return fillTemplate(formatField) }

func fillTemplate(syntax func() *regexp.Regexp) Func {
	templates := Memo[template]{Compile: func(source string) (template, error) { return compileTemplate(source, syntax()) }}
	var text []byte
	return Text(func(dst []byte, args []*vec.Vector, i int) ([]byte, error) {
		fields, err := templates.Of(args[0].Str[i])
		for _, field := range fields {
			if dst = append(dst, field.before...); field.operand == 0 {
				continue
			}
			if field.operand >= len(args) {
				return nil, fmt.Errorf("the format '%s' has more fields than there are values", args[0].Str[i])
			}
			value := args[field.operand].Value(i)
			if text, err = field.appendValue(text[:0], value); err != nil {
				return nil, err
			}
			dst = field.appendAligned(dst, text, value.Type.IsNumber())
		}
		return dst, err
	})
}

func (f *templateField) appendValue(dst []byte, v vec.Value) ([]byte, error) {
	if v.Type.Kind == vec.Boolean && f.verb == 'd' {
		v = vec.IntValue(int64(vec.Bit(v.Bool)))
	}
	switch verb := f.verb | 0x20; {
	case verb == 's', f.verb == 0 && !v.Type.IsNumber():
		if dst = v.AppendText(dst); f.precision >= 0 {
			dst = dst[:Skip(vec.AsString(dst), int64(f.precision))]
		}
		return dst, nil
	case f.verb == 0 && f.precision < 0:
		dst = v.AppendText(dst)
	case v.Type.IsNumber() && (f.verb == 0 || verb >= 'e' && verb <= 'g'):
		dst = f.appendFloat(dst, v)
	case !v.Type.IsInteger():
		return nil, fmt.Errorf("the format letter %c does not suit a %s; use s, or cast the value", f.verb, v.Type)
	case verb == 'c':
		code, err := CastValue(v, vec.Integer.Type(), false)
		return utf8.AppendRune(dst, rune(code.I64)), err
	default:
		dst = f.appendInteger(dst, v)
	}
	if f.verb >= 'A' && f.verb <= 'Z' {
		dst = bytes.ToUpper(dst)
	}
	return dst, nil
}

// appendInteger takes the precision for the least number of digits.
func (f *templateField) appendInteger(dst []byte, v vec.Value) []byte {
	first := len(dst)
	if v.Type.Physical() == vec.I128 {
		dst = v.I128.Big().Append(dst, f.base())
	} else {
		dst = strconv.AppendInt(dst, v.I64, f.base())
	}
	first += vec.Bit(dst[first] == '-')
	for len(dst)-first < f.precision {
		dst = slices.Insert(dst, first, '0')
	}
	return dst
}

func (f *templateField) base() int {
	switch f.verb {
	case 'x', 'X':
		return 16
	case 'o':
		return 8
	case 'b':
		return 2
	}
	return 10
}

func (f *templateField) appendFloat(dst []byte, v vec.Value) []byte {
	if !v.Type.IsFloat() {
		v, _ = CastValue(v, vec.Double.Type(), false) // which every number converts to
	}
	verb, precision := f.verb|0x20, f.precision
	if f.verb == 0 {
		verb = 'g'
	}
	if precision < 0 {
		precision = 6
	}
	if math.IsNaN(v.F64) || math.IsInf(v.F64, 0) {
		return v.AppendText(dst)
	}
	return strconv.AppendFloat(dst, v.F64, verb, precision, 64)
}

// appendAligned appends text with the field's sign, grouping and padding.
func (f *templateField) appendAligned(dst, text []byte, isNumber bool) []byte {
	var sign string
	var whole, separators int
	if isNumber {
		if sign = f.sign; len(text) > 0 && text[0] == '-' {
			sign, text = "-", text[1:]
		}
		if whole = len(text) - len(bytes.TrimLeft(text, "0123456789")); f.grouping != "" {
			separators = max(whole-1, 0) / 3
		}
	}
	missing := max(f.width-len(sign)-separators-utf8.RuneCount(text), 0)
	var before, between int
	switch {
	case f.align == '=':
		between = missing
	case f.align == '^':
		before = missing / 2
	case f.align == '>', f.align == 0 && isNumber:
		before = missing
	}
	dst = append(f.appendFill(dst, before), sign...)
	dst = f.appendFill(dst, between)
	for i, c := range text {
		if separators > 0 && i > 0 && i < whole && (whole-i)%3 == 0 {
			dst = append(dst, f.grouping...)
		}
		dst = append(dst, c)
	}
	return f.appendFill(dst, missing-before-between)
}

func (f *templateField) appendFill(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, f.fill...)
	}
	return dst
}
