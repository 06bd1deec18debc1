package sql

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	quotedToken
	stringToken
	numberToken
	paramToken
	symbolToken
	badToken
)

type token struct {
	kind     tokenKind
	pos, end int
	// value is the name, number or string meant, or a badToken's message.
	value string
	// key is what the grammar matches: a symbol, or a word in lower case. It is
	// empty for other tokens and for a word after a dot, which is never a keyword.
	key string
	// closer is, for an opening bracket, the index of the token that closes it.
	closer int
}

// symbols lists longer spellings before their prefixes.
var symbols = [...]string{
	",", "(", ")", ";", "!~~*", "!~~", "!~*", "~~*", "~~~", "->>",
	"::", ":=", "=>", "==", "<>", "!=", "<=", ">=", "<<", ">>", "||", "//", "**", "^@", "~~", "~*", "!~", "->",
	".", "=", "<", ">", "+", "-", "*", "/", "%", "^", "&", "|", "~", "@", ":", "[", "]", "{", "}", "?", "#", "!",
}

// lex splits text into tokens and a final endToken. A fault becomes a
// badToken, so that it is reported only if nothing before it is wrong.
func lex(text string) []token {
	tokens := make([]token, 0, len(text)/5+2)
	for pos := 0; pos < len(text); {
		if n := blankLength(text[pos:]); n > 0 {
			pos += n
			continue
		}
		tok := scan(text[pos:])
		tok.pos, tok.end = pos, pos+tok.end
		afterDot := len(tokens) > 0 && tokens[len(tokens)-1].key == "."
		if tok.kind == wordToken && !afterDot {
			tok.key = strings.ToLower(tok.value)
		}
		tokens = append(tokens, tok)
		pos = tok.end
	}
	return append(tokens, token{kind: endToken, pos: len(text), end: len(text)})
}

// blankLength measures the space or the closed comment that s starts with.
func blankLength(s string) int {
	switch {
	case strings.HasPrefix(s, "--"):
		if n := strings.IndexAny(s, "\r\n"); n >= 0 {
			return n
		}
		return len(s)
	case strings.HasPrefix(s, "/*"):
		for i, depth := 2, 1; i+1 < len(s); i++ {
			switch s[i : i+2] {
			case "/*":
				i, depth = i+1, depth+1
			case "*/":
				if i, depth = i+1, depth-1; depth == 0 {
					return i + 1
				}
			}
		}
	}
	if r, size := utf8.DecodeRuneInString(s); isBlank(r) {
		return size
	}
	return 0
}

// isBlank includes the invisible characters that pasted text brings along.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' }

func isCurlyQuote(r rune) bool { return r == '‘' || r == '’' || r == '“' || r == '”' }

func isDigit(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }

// wordLength measures the letters, digits and underscores that s starts with.
func wordLength(s string) int {
	for i, r := range s {
		foreign := r >= utf8.RuneSelf && !isBlank(r) && !isCurlyQuote(r)
		if !foreign && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return i
		}
	}
	return len(s)
}

func bad(length int, message string) token {
	return token{kind: badToken, end: length, value: message}
}

// scan reads the token that s starts with. Its end counts from there.
func scan(s string) token {
	switch {
	case s[0] == '\'':
		return scanQuoted(s, stringToken)
	case s[0] == '"':
		return scanQuoted(s, quotedToken)
	case s[0] == '$':
		return scanDollar(s)
	case isDigit(s, 0), s[0] == '.' && isDigit(s, 1):
		return scanNumber(s)
	case strings.HasPrefix(s, "/*"):
		return bad(len(s), "this comment is never closed with */")
	case strings.HasPrefix(s, "e'"), strings.HasPrefix(s, "E'"):
		return scanEscaped(s)
	case len(s) > 1 && s[1] == '\'' && strings.IndexByte("xXbB", s[0]) >= 0:
		return bad(1, "hexadecimal and bit string literals are not supported")
	}
	if n := wordLength(s); n > 0 {
		for n < len(s) && s[n] == '$' {
			n += 1 + wordLength(s[n+1:])
		}
		return token{kind: wordToken, end: n, value: s[:n]}
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(s, symbol) {
			return token{kind: symbolToken, end: len(symbol), key: symbol}
		}
	}
	r, size := utf8.DecodeRuneInString(s)
	message := "unexpected character " + strconv.QuoteRune(r)
	if r == '`' || isCurlyQuote(r) {
		message += `; write names in "double quotes" and strings in 'single quotes'`
	}
	return bad(size, message)
}

// scanQuoted reads a string or name in which a doubled quote stands for itself.
func scanQuoted(s string, kind tokenKind) token {
	quote := s[:1]
	for end := 1; ; end++ {
		n := strings.Index(s[end:], quote)
		if n < 0 {
			return bad(len(s), "this quote is never closed")
		}
		if end += n + 1; strings.HasPrefix(s[end:], quote) {
			continue
		}
		if kind == quotedToken && end == 2 {
			return bad(end, `a name cannot be empty; the empty string is written ''`)
		}
		return token{kind: kind, end: end, value: strings.ReplaceAll(s[1:end-1], quote+quote, quote)}
	}
}

// scanEscaped reads E'...', the only string in which a backslash is special.
func scanEscaped(s string) token {
	var value []byte
	for rest := s[2:]; rest != ""; {
		switch {
		case strings.HasPrefix(rest, "''"):
			value, rest = append(value, '\''), rest[2:]
		case rest[0] == '\'':
			end := len(s) - len(rest) + 1
			if !utf8.Valid(value) {
				return bad(end, "this string's escapes are not valid UTF-8")
			}
			return token{kind: stringToken, end: end, value: string(value)}
		case rest[0] == '\\' && len(rest) > 1:
			value, rest = appendEscape(value, rest[1:])
		default:
			value, rest = append(value, rest[0]), rest[1:]
		}
	}
	return bad(len(s), "this quote is never closed")
}

// neverInUTF8 stands for an escape that names no character, so that its string is refused.
const neverInUTF8 = 0xff

// appendEscape decodes the escape that s, the text after a backslash, starts with.
func appendEscape(value []byte, s string) (_ []byte, rest string) {
	if i := strings.IndexByte("bfnrt", s[0]); i >= 0 {
		return append(value, "\b\f\n\r\t"[i]), s[1:]
	}
	digits, base, most := s[1:], 16, 0
	switch {
	case s[0] == 'x':
		most = 2
	case s[0] == 'u':
		most = 4
	case s[0] == 'U':
		most = 8
	case isDigit(s, 0):
		digits, base, most = s, 8, 3
	}
	for n := min(most, len(digits)); n > 0; n-- {
		code, err := strconv.ParseUint(digits[:n], base, 32)
		if err != nil {
			continue
		}
		switch {
		case most <= 3:
			return append(value, byte(code)), digits[n:]
		case n < most: // \u and \U take all their digits
			return append(value, s[0]), s[1:]
		case !utf8.ValidRune(rune(code)):
			return append(value, neverInUTF8), digits[n:]
		}
		return utf8.AppendRune(value, rune(code)), digits[n:]
	}
	return append(value, s[0]), s[1:]
}

// scanDollar reads a parameter, $name, or a string, $tag$...$tag$.
func scanDollar(s string) token {
	n := 1 + wordLength(s[1:])
	if strings.HasPrefix(s[n:], "$") {
		tag := s[:n+1]
		value, _, closed := strings.Cut(s[len(tag):], tag)
		if !closed {
			return bad(len(s), "this string is never closed with "+tag)
		}
		return token{kind: stringToken, end: len(value) + 2*len(tag), value: value}
	}
	if n == 1 {
		return bad(1, "a parameter needs a name, as in $name")
	}
	return token{kind: paramToken, end: n, value: s[1:n]}
}

func scanNumber(s string) token {
	n := skipDigits(s, 0)
	if strings.HasPrefix(s[n:], ".") {
		n = skipDigits(s, n+1)
	}
	if n+1 < len(s) && (s[n] == 'e' || s[n] == 'E') {
		exponent := n + 1
		if s[exponent] == '+' || s[exponent] == '-' {
			exponent++
		}
		if isDigit(s, exponent) {
			n = skipDigits(s, exponent)
		}
	}
	// DuckDB reads 0x1F as 0 AS x1F, which nobody means.
	if end := n + wordLength(s[n:]); end > n {
		return bad(end, s[:end]+" is not a number; a name or file name that starts with a digit needs quotes")
	}
	return token{kind: numberToken, end: n, value: strings.ReplaceAll(s[:n], "_", "")}
}

// skipDigits passes digits, and single underscores between them.
func skipDigits(s string, i int) int {
	for isDigit(s, i) {
		if i++; strings.HasPrefix(s[i:], "_") && isDigit(s, i+1) {
			i++
		}
	}
	return i
}
