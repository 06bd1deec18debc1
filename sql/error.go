package sql

import "fmt"

// Error is a fault in a query, at a place in the user's own text.
type Error struct {
	Pos int // byte offset; the text's length for "at the end"
	Msg string
}

func (e *Error) Error() string { return e.Msg }

// Errorf returns an *Error at the byte offset pos.
func Errorf(pos int, format string, args ...any) error {
	return &Error{Pos: pos, Msg: fmt.Sprintf(format, args...)}
}
