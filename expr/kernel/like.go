package kernel

import (
	"errors"
	"strings"
	"unicode/utf8"

	"rfq/vec"
)

// Pattern is a compiled LIKE pattern.
type Pattern struct {
	// segments is the pattern cut at each %. The first is anchored at the start, the last at the end.
	segments []string
	blanks   bool // some segment has an anyCharacter
}

// anyCharacter stands for _ in a segment. No valid text holds this byte.
const anyCharacter = 0xff

// CompilePattern reads a LIKE pattern with an escape character, or "" for none.
func CompilePattern(pattern, escape string) (Pattern, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return Pattern{}, errors.New("the ESCAPE of LIKE must be one character")
	}
	var p Pattern
	var segment []byte
	escaped := false
	for _, r := range pattern {
		switch {
		case escaped:
			segment, escaped = utf8.AppendRune(segment, r), false
		case string(r) == escape:
			escaped = true
		case r == '%':
			p.segments, segment = append(p.segments, string(segment)), segment[:0]
		case r == '_':
			segment, p.blanks = append(segment, anyCharacter), true
		default:
			segment = utf8.AppendRune(segment, r)
		}
	}
	if escaped {
		return Pattern{}, errors.New("a LIKE pattern must not end with its escape character")
	}
	p.segments = append(p.segments, string(segment))
	return p, nil
}

// Prefix returns the text that every match starts with.
func (p *Pattern) Prefix() string {
	prefix, _, _ := strings.Cut(p.segments[0], "\xff")
	return prefix
}

// needed returns the longest text that a match must be searched for, or "".
func (p *Pattern) needed() (longest string) {
	for i := 1; i < len(p.segments)-1; i++ {
		for part := range strings.SplitSeq(p.segments[i], "\xff") {
			longest = longer(longest, part)
		}
	}
	return longest
}

// Match reports whether the whole of s fits the pattern.
func (p *Pattern) Match(s string) bool {
	last := len(p.segments) - 1
	if p.blanks {
		return p.matchWithBlanks(s)
	}
	head, tail := p.segments[0], p.segments[last]
	if last == 0 {
		return s == head
	}
	if len(s) < len(head)+len(tail) || head != "" && s[:len(head)] != head || tail != "" && s[len(s)-len(tail):] != tail {
		return false
	}
	s = s[len(head) : len(s)-len(tail)]
	for _, segment := range p.segments[1:last] {
		at := strings.Index(s, segment)
		if at < 0 {
			return false
		}
		s = s[at+len(segment):]
	}
	return true
}

// matchWithBlanks takes each segment at its first place, which leaves the most for those after it.
func (p *Pattern) matchWithBlanks(s string) bool {
	last := len(p.segments) - 1
	for i, segment := range p.segments {
		for {
			rest, ok := cutSegment(s, segment)
			if ok && (i < last || rest == "") {
				s = rest
				break
			}
			if i == 0 || s == "" {
				return false
			}
			s = s[firstSize(s):]
		}
	}
	return true
}

// cutSegment returns s without the segment at its start, and whether it was there.
func cutSegment(s, segment string) (string, bool) {
	for i := range len(segment) {
		switch {
		case s == "":
			return "", false
		case segment[i] == anyCharacter:
			s = s[firstSize(s):]
		case segment[i] == s[0]:
			s = s[1:]
		default:
			return "", false
		}
	}
	return s, true
}

// firstSize returns the bytes in the first character of s.
func firstSize(s string) int {
	_, size := utf8.DecodeRuneInString(s)
	return size
}

// Like returns the kernel of text LIKE pattern [ESCAPE character]. Fixed says that all but the text are constants.
func Like(fixed, ignoreCase bool) Func {
	var compiled Pattern
	var source [2]string
	var lowered []byte
	var sieve textSieve
	compile := func(args []*vec.Vector, i int) (err error) {
		var current [2]string
		for j, arg := range args[1:] {
			current[j] = arg.Str[i]
		}
		if compiled.segments != nil && current == source {
			return nil
		}
		source = [2]string{strings.Clone(current[0]), strings.Clone(current[1])}
		if ignoreCase {
			current = [2]string{strings.ToLower(current[0]), strings.ToLower(current[1])}
		}
		compiled, err = CompilePattern(current[0], current[1])
		return err
	}
	return func(out *vec.Vector, args []*vec.Vector) error {
		needed := ""
		if fixed && !ignoreCase && out.N > 0 && compile(args, 0) == nil { // an error is for a row that is not NULL
			needed = compiled.needed()
		}
		for _, row := range sieve.rows(out, args[0], needed) {
			i, s := int(row), args[0].Str[row]
			if IsNull(out, i) {
				continue
			}
			if !fixed || compiled.segments == nil {
				if err := compile(args, i); err != nil {
					return err
				}
			}
			if ignoreCase {
				lowered = AppendLower(lowered[:0], s)
				s = vec.AsString(lowered)
			}
			out.Bool[i] = compiled.Match(s)
		}
		return nil
	}
}
