package csv

import (
	"bytes"
	"errors"
	"unicode/utf8"

	simdutf8 "github.com/segmentio/asm/utf8"
)

const replacement = "\ufffd"

var (
	errEncoding    = errors.New("the text is not valid UTF-8; give its encoding, such as encoding='windows-1252'")
	errUndecodable = errors.New("the text is not valid in the encoding that was given; try another")
)

// checkEncoding returns a fault if the indexed rows are not text.
func (c *chunk) checkEncoding() error {
	if c.rows == 0 {
		return nil
	}
	end := min(c.next, len(c.buffer))
	for _, s := range c.foreign {
		if err := c.checkEncodingOf(min(s.from, end), min(s.to, end)); err != nil {
			return err
		}
	}
	return nil
}

func (c *chunk) checkEncodingOf(from, to int) error {
	text := c.buffer[from:to]
	if c.source.encoding != nil {
		// A decoder writes U+FFFD for what it cannot read, but in UTF-16 the file may hold that character too.
		if at := bytes.Index(text, []byte(replacement)); at >= 0 {
			if _, err := c.source.encoding.NewEncoder().String(replacement); err != nil {
				return c.faultAt(from+at, errUndecodable)
			}
		}
		return nil
	}
	if simdutf8.Valid(text) {
		return nil
	}
	for {
		r, size := utf8.DecodeRune(c.buffer[from:to])
		if r == utf8.RuneError && size == 1 {
			return c.faultAt(from, errEncoding)
		}
		from += size
	}
}
