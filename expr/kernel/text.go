package kernel

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"rfq/vec"
)

// AppendLower appends s in lower case.
func AppendLower(dst []byte, s string) []byte { return appendCased(dst, s, 'A', unicode.LowerCase) }

// AppendUpper appends s in upper case.
func AppendUpper(dst []byte, s string) []byte { return appendCased(dst, s, 'a', unicode.UpperCase) }

// appendCased changes the case of the 26 letters from first on, and of all others if s is not ASCII.
func appendCased(dst []byte, s string, first byte, to int) []byte {
	start := len(dst)
	dst = slices.Grow(dst, len(s))[:start+len(s)]
	var seen byte
	for i, cased := 0, dst[start:][:len(s)]; i < len(s); i++ {
		c := s[i]
		seen |= c
		cased[i] = c ^ byte(vec.Bit(c-first < 26))<<5
	}
	if seen < utf8.RuneSelf {
		return dst
	}
	dst = dst[:start]
	for _, r := range s {
		dst = utf8.AppendRune(dst, unicode.To(to, r))
	}
	return dst
}

// Concat is the kernel that joins texts, skipping NULLs.
func Concat(out *vec.Vector, args []*vec.Vector) error {
	heap := out.Heap()
	for i := range out.Str {
		size := 0
		for _, arg := range args {
			if !IsNull(arg, i) {
				size += len(arg.Str[i])
			}
		}
		joined := heap.Alloc(size)[:0]
		for _, arg := range args {
			if !IsNull(arg, i) {
				joined = append(joined, arg.Str[i]...)
			}
		}
		out.Str[i] = vec.AsString(joined)
	}
	return nil
}

// Skip returns the bytes in the first n characters of s, or in all of it.
func Skip(s string, n int64) int {
	at := 0
	for ; n > 0 && at < len(s); n-- {
		for at++; at < len(s) && !utf8.RuneStart(s[at]); {
			at++
		}
	}
	return at
}

// Length returns the characters in s.
func Length(s string) int64 { return int64(utf8.RuneCountInString(s)) }

// Substring is the kernel of substring(text, start[, length]). A negative start
// counts from the end, and a negative length takes the characters before it.
func Substring(out *vec.Vector, args []*vec.Vector) error {
	const longest = 1 << 40
	starts := args[1].I64[:out.N]
	for i, s := range args[0].Str[:out.N] {
		from, length := min(max(starts[i], -longest), longest)-1, int64(2*longest)
		if len(args) > 2 {
			length = min(max(args[2].I64[i], -length), length)
		}
		if from < -1 {
			from += Length(s) + 1
		}
		if length < 0 {
			from, length = from+length, -length
		}
		s = s[Skip(s, from):]
		if length += min(from, 0); length < int64(len(s)) {
			s = s[:Skip(s, length)]
		}
		out.Str[i] = s
	}
	return nil
}
