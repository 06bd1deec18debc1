package vec

import "rfq/vec/simd"

var jsonSpecial = simd.NewByteSet(func(c byte) bool { return c < ' ' || c == '"' || c == '\\' || c == 0x7f })

// AppendJSONString appends text in quotes, without the allocations of encoding/json.
func AppendJSONString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	if !jsonSpecial.AnyIn(text) {
		return append(append(dst, text...), '"')
	}
	done := 0
	for i := range len(text) {
		c := text[i]
		if !jsonSpecial.Has(c) {
			continue
		}
		dst, done = append(dst, text[done:i]...), i+1
		switch c {
		case '"', '\\':
			dst = append(dst, '\\', c)
		case '\n':
			dst = append(dst, `\n`...)
		case '\r':
			dst = append(dst, `\r`...)
		case '\t':
			dst = append(dst, `\t`...)
		default:
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return append(append(dst, text[done:]...), '"')
}
