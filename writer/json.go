package writer

import (
	"rfq/exec"
	"rfq/vec"
)

// openJSON writes an array with one object on each line.
func openJSON(r *result) (exec.Sink, error) {
	return newTextSink(r, objectStyle(r.names, ",\n{", "}"),
		&frame{out: r.out, head: []byte("["), tail: []byte("\n]\n"), separator: len(",")})
}

func openJSONL(r *result) (exec.Sink, error) {
	return newTextSink(r, objectStyle(r.names, "{", "}\n"), &frame{out: r.out})
}

func objectStyle(names []string, start, end string) *style {
	before := separated(start, ",", len(names))
	for i, name := range uniqueNames(names) {
		before[i] += string(vec.AppendJSONString(nil, name)) + ":"
	}
	return &style{
		before:         before,
		after:          end,
		null:           "null",
		escape:         vec.AppendJSONString,
		bare:           func(t vec.Type) bool { return t.IsNumber() || t.Kind == vec.Boolean },
		quoteNonFinite: true,
	}
}
