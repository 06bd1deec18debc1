package kernel

import (
	"encoding/binary"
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
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	cased, text := dst[start:], vec.AsBytes(s)
	var seen uint64
	if len(text) < 8 {
		for i, c := range text {
			seen |= uint64(c)
			cased[i] = c ^ byte(vec.Bit(c-first < 26))<<5
		}
	} else {
		// Adding these to a byte of ASCII sets its high bit if it is at least the first letter, or past the last.
		from, past := (0x80-uint64(first))*ones, (0x80-26-uint64(first))*ones
		for i := 0; i < len(text); i += 8 {
			at := min(i, len(text)-8)
			word := binary.LittleEndian.Uint64(text[at:])
			seen |= word
			binary.LittleEndian.PutUint64(cased[at:], word^((word+from)&^(word+past)&highs>>2))
		}
	}
	if seen&highs == 0 {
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
