// Package sql turns SQL text into a syntax tree with positions.
package sql

// Parse returns the statements of text, which semicolons separate. Its error
// is always an *Error.
func Parse(text string) ([]Statement, error) {
	return nil, Errorf(0, "this build has the syntax tree but no parser")
}
