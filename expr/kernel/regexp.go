package kernel

import (
	"fmt"
	"regexp"
	"strings"

	"rfq/vec"
)

// RegexpOptions are the letters that a regular expression function takes last.
type RegexpOptions struct {
	flags   string
	literal bool
	global  bool // replace every match
	Whole   bool // match the whole text
	Fixed   bool // the pattern is a constant, and valid
}

// ParseRegexpOptions reads option letters.
func ParseRegexpOptions(letters string) (RegexpOptions, error) {
	var o RegexpOptions
	for _, letter := range letters {
		switch letter {
		case 'c':
			o.flags += "(?-i)"
		case 'i':
			o.flags += "(?i)"
		case 's':
			o.flags += "(?s)"
		case 'm', 'n', 'p':
			o.flags += "(?-s)"
		case 'l':
			o.literal = true
		case 'g':
			o.global = true
		default:
			return o, fmt.Errorf("unknown regular expression option %q; there are i (ignore case), s (. matches line breaks), l (literal) and g (replace all)", letter)
		}
	}
	return o, nil
}

// Compile reads a pattern in RE2's syntax.
func (o RegexpOptions) Compile(pattern string) (*regexp.Regexp, error) {
	if o.literal {
		pattern = regexp.QuoteMeta(pattern)
	}
	re, err := regexp.Compile(o.flags + pattern)
	if err == nil && o.Whole {
		re, err = regexp.Compile(o.flags + `\A(?:` + pattern + `)\z`)
	}
	if err != nil {
		return nil, fmt.Errorf("invalid regular expression '%s': %w", pattern, err)
	}
	return re, nil
}

func (o RegexpOptions) newPatterns() *Memo[*Regexp] {
	return &Memo[*Regexp]{Compile: func(pattern string) (*Regexp, error) {
		re, err := o.Compile(pattern)
		if err != nil {
			return nil, err
		}
		return newRegexp(re), nil
	}}
}

// withPattern makes a kernel of a function of a row and its second operand's pattern.
func (o RegexpOptions) withPattern(row func(re *Regexp, out *vec.Vector, args []*vec.Vector, i int) error) Func {
	patterns := o.newPatterns()
	return Rows(func(out *vec.Vector, args []*vec.Vector, i int) error {
		re, err := patterns.Of(args[1].Str[i])
		if err != nil {
			return err
		}
		return row(re, out, args, i)
	})
}

// Matches returns the kernel that tests a text against a pattern.
func (o RegexpOptions) Matches() Func {
	if !o.Fixed {
		return o.withPattern(func(re *Regexp, out *vec.Vector, args []*vec.Vector, i int) error {
			out.Bool[i] = re.Matches(args[0].Str[i])
			return nil
		})
	}
	patterns, sieve := o.newPatterns(), textSieve{}
	return func(out *vec.Vector, args []*vec.Vector) error {
		if out.N == 0 {
			return nil
		}
		re, err := patterns.Of(args[1].Str[0])
		if err != nil {
			return err
		}
		for _, row := range sieve.rows(out, args[0], re.needed) {
			out.Bool[row] = re.Matches(args[0].Str[row])
		}
		return nil
	}
}

// Extract returns the kernel that gives a numbered group of the first match, or the empty text.
func (o RegexpOptions) Extract() Func {
	return o.withPattern(func(re *Regexp, out *vec.Vector, args []*vec.Vector, i int) error {
		s, group := args[0].Str[i], args[2].I64[i]
		if group < 0 {
			return fmt.Errorf("regexp_extract: there is no group %d", group)
		}
		out.Str[i] = ""
		if !re.mayMatch(s) || group > int64(re.NumSubexp()) {
			return nil
		}
		if at := re.FindStringSubmatchIndex(s); at != nil && at[2*group] >= 0 {
			out.Str[i] = s[at[2*group]:at[2*group+1]]
		}
		return nil
	})
}

// Replace returns the kernel that replaces the first match, or all, by a text in which \1 stands for a group.
func (o RegexpOptions) Replace() Func {
	var buf []byte
	matches := 1
	if o.global {
		matches = -1
	}
	return o.withPattern(func(re *Regexp, out *vec.Vector, args []*vec.Vector, i int) (err error) {
		s, done := args[0].Str[i], 0
		if out.Str[i] = s; !re.mayMatch(s) {
			return nil
		}
		buf = buf[:0]
		for _, at := range re.FindAllStringSubmatchIndex(s, matches) {
			if buf, err = appendReplacement(append(buf, s[done:at[0]]...), args[2].Str[i], s, at); err != nil {
				return err
			}
			done = at[1]
		}
		buf = append(buf, s[done:]...)
		out.Str[i] = out.Heap().Copy(vec.AsString(buf))
		return nil
	})
}

func appendReplacement(dst []byte, replacement, s string, groups []int) ([]byte, error) {
	for rest := replacement; ; rest = rest[1:] {
		before, after, escaped := strings.Cut(rest, `\`)
		dst, rest = append(dst, before...), after
		switch {
		case !escaped:
			return dst, nil
		case strings.HasPrefix(rest, `\`):
			dst = append(dst, '\\')
		case rest == "" || rest[0]-'0' > 9 || 2*int(rest[0]-'0') >= len(groups):
			return nil, fmt.Errorf(`in the replacement '%s', a backslash must precede another or the number of a group`, replacement)
		default:
			if at := groups[2*(rest[0]-'0'):]; at[0] >= 0 {
				dst = append(dst, s[at[0]:at[1]]...)
			}
		}
	}
}
