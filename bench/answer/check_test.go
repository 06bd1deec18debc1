package answer

import (
	"errors"
	"testing"
)

func TestCheck(t *testing.T) {
	plain := func(csv string, types ...string) Answer {
		return Answer{Types: types, Width: len(types), Limit: -1, CSV: csv}
	}
	ranked := Answer{Types: []string{"VARCHAR", "BIGINT"}, Width: 1, Keys: []int{1}, Limit: 3, CSV: "n,k\na,1\nb,2\nc,2\nd,2\ne,3\n"}
	skipped := ranked
	skipped.Offset = 2
	byDouble := Answer{Types: []string{"DOUBLE", "VARCHAR"}, Width: 2, Keys: []int{0, 1}, Limit: -1,
		CSV: "x,s\n1.0,a\n1.0,b\n2.0,z\n2.0000000000001,y\n"}
	tests := []struct {
		name   string
		answer Answer
		result string
		want   error
	}{
		{"any order without ORDER BY", plain("a\n1\n2\n", "BIGINT"), "a\n2\n1\n", nil},
		{"repeats count", plain("a\n1\n1\n2\n", "BIGINT"), "a\n1\n2\n2\n", ErrValues},
		{"a lost row", plain("a\n1\n\n", "BIGINT"), "a\n1\n", ErrRows},
		{"a lost column", plain("a,b\n", "BIGINT", "BIGINT"), "a\n", ErrColumns},
		{"no output", plain("a\n", "BIGINT"), "", ErrColumns},
		{"NULL is not empty text", plain("a\n\"\"\n", "VARCHAR"), "a\n\n", ErrValues},
		{"quoting is free", plain("a\n\"x#\"\n\"y\n,\"\"\"\n", "VARCHAR"), "a\nx#\n\"y\n,\"\"\"\n", nil},
		{"text is exact", plain("a\n1.50\n", "VARCHAR"), "a\n1.5\n", ErrValues},
		{"cells do not run together", plain("a,b\nx,yz\n", "VARCHAR", "VARCHAR"), "a,b\nxy,z\n", ErrValues},
		{"a decimal's scale is free", plain("a\n10.50\n", "DECIMAL(9,2)"), "a\n10.5\n", nil},
		{"a decimal is exact", plain("a\n100000000000.01\n", "DECIMAL(18,2)"), "a\n100000000000.02\n", ErrValues},
		{"an integer keeps its zeros", plain("a\n10\n", "INTEGER"), "a\n1\n", ErrValues},
		{"a double may be rounded", plain("a\n532348211.6499983\nnan\n", "DOUBLE"), "a\nNaN\n532348211.65\n", nil},
		{"but not by much", plain("a\n1000.0\n", "DOUBLE"), "a\n1000.0001\n", ErrValues},
		{"infinity is near nothing", plain("a\ninf\n", "DOUBLE"), "a\n1e308\n", ErrValues},
		{"any ties at the limit", ranked, "n\na\nd\nb\n", nil},
		{"but each once", ranked, "n\na\nd\nd\n", ErrValues},
		{"and none from past them", ranked, "n\na\nb\ne\n", ErrOrder},
		{"order by a key outside the result", ranked, "n\nb\na\nc\n", ErrOrder},
		{"an offset inside ties", skipped, "n\nb\nc\ne\n", nil},
		{"rounding may reorder", byDouble, "x,s\n1,a\n1,b\n2,y\n2,z\n", nil},
		{"equal doubles leave it to the next key", byDouble, "x,s\n1,b\n1,a\n2,y\n2,z\n", ErrOrder},
	}
	for _, test := range tests {
		if err := test.answer.Check(test.result); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, err, test.want)
		}
	}
}
