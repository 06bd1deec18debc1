package engine

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// corpusCase is one case in the format that corpus_test.go describes.
type corpusCase struct {
	line                 int
	preamble             []string // comments and options
	params               map[string]string
	sql                  string
	ordered, csvOnly     bool
	rows, failure, notes []string
}

func readCorpusFile(t *testing.T, path string) (cases []*corpusCase) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var c *corpusCase
	var section *[]string
	for i, line := range strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n") {
		if line == "" {
			c, section = nil, nil
			continue
		}
		if c == nil {
			c = &corpusCase{line: i + 1, params: map[string]string{}}
			cases = append(cases, c)
		}
		switch param, isParam := strings.CutPrefix(line, "@param "); {
		case line == "----" || line == "---- ordered":
			section, c.ordered = &c.rows, line != "----"
		case line == "---- error":
			section = &c.failure
		case line == "---- notes":
			section = &c.notes
		case section != nil:
			*section = append(*section, line)
		case c.sql != "":
			c.sql += "\n" + line
		case isParam:
			name, value, _ := strings.Cut(param, "=")
			c.params[name], c.preamble = value, append(c.preamble, line)
		case line == "@csv":
			c.csvOnly, c.preamble = true, append(c.preamble, line)
		case line[0] == '#':
			c.preamble = append(c.preamble, line)
		default:
			c.sql = line
		}
	}
	for _, c := range cases {
		if c.sql == "" || !*update && c.rows == nil && c.failure == nil {
			t.Fatalf("%s:%d: a case needs SQL, and rows or an error", path, c.line)
		}
	}
	return cases
}

func writeCorpusFile(t *testing.T, path string, cases []*corpusCase) {
	var blocks []string
	for _, c := range cases {
		lines := slices.Concat(c.preamble, []string{c.sql})
		section := func(heading string, content []string) {
			if content != nil {
				lines = append(append(lines, heading), content...)
			}
		}
		if c.ordered {
			section("---- ordered", c.rows)
		} else {
			section("----", c.rows)
		}
		section("---- error", c.failure)
		section("---- notes", c.notes)
		blocks = append(blocks, strings.Join(lines, "\n")+"\n")
	}
	if err := os.WriteFile(path, []byte(strings.Join(blocks, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
}
