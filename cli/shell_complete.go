package cli

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"rfq/exec"
	"rfq/sql"
	"rfq/vec"
)

// lookupTimeout is how long a Tab may spend on finding columns.
const lookupTimeout = 500 * time.Millisecond

// complete returns what may replace the word that ends at the cursor, which counts runes.
func (s *shell) complete(line string, cursor int) (head string, words []string, tail string) {
	head, tail = string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
	var start int
	switch {
	case s.pending == "" && strings.HasPrefix(head, "."):
		start = strings.IndexByte(head, ' ') + 1
		words = dotWords(head[:start], head[start:])
	case strings.Count(s.pending+head, "'")%2 == 1:
		start = strings.LastIndexByte(head, '\'') + 1
		words = pathsLike(s.engine.Dir, head[start:], "'")
	default:
		start = len(strings.TrimRightFunc(head, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }))
		words = s.sqlWords(s.pending+line, head[start:])
	}
	// The editor writes a word to the terminal as it is.
	words = slices.DeleteFunc(words, func(word string) bool { return vec.Printable(word) != word })
	slices.Sort(words)
	return head[:start], slices.Compact(words), tail
}

func hasPrefixFold(word, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(word), strings.ToLower(prefix))
}

func dotWords(command, typed string) []string {
	if command == ".read " {
		return pathsLike(".", typed, "")
	}
	var words []string
	for _, c := range dotCommands() {
		switch command {
		case "":
			words = append(words, c.name)
		case c.name + " ":
			words = append(words, c.choices...)
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return !hasPrefixFold(word, typed) })
}

// pathsLike returns the paths that start as typed does: folders with a slash, files with the closing quote.
func pathsLike(dir, typed, quote string) []string {
	folder, prefix := filepath.Split(typed)
	if filepath.IsAbs(folder) {
		dir = ""
	}
	entries, _ := os.ReadDir(filepath.Join(dir, folder)) // no folder, no words
	var paths []string
	for _, e := range entries {
		name := e.Name()
		if !strings.HasPrefix(name, prefix) || prefix == "" && name[0] == '.' {
			continue
		}
		info, err := os.Stat(filepath.Join(dir, folder, name))
		name = folder + strings.ReplaceAll(name, quote, quote+quote)
		if err == nil && info.IsDir() {
			paths = append(paths, name+"/")
		} else {
			paths = append(paths, name+quote)
		}
	}
	return paths
}

// sqlWords returns the columns, tables and keywords that start as typed does.
func (s *shell) sqlWords(statement, typed string) []string {
	s.learnColumns(statement)
	names := slices.AppendSeq(s.session.TableNames(), maps.Keys(s.names))
	var words []string
	for _, name := range names {
		if !hasPrefixFold(name, typed) {
			continue
		}
		if sql.NeedsQuotes(name) {
			name = quotedName(name)
		}
		words = append(words, name)
	}
	for _, keyword := range sql.Keywords() {
		if typed == "" || !hasPrefixFold(keyword, typed) {
			continue
		}
		if keyword = strings.ToLower(keyword); typed == strings.ToUpper(typed) {
			keyword = strings.ToUpper(keyword)
		}
		words = append(words, keyword)
	}
	return words
}

// learnColumns adds the columns of the tables in a statement, which need not parse yet.
func (s *shell) learnColumns(statement string) {
	ctx, cancel := context.WithTimeout(s.ctx, lookupTimeout)
	defer cancel()
	options := s.session.Options
	defer func() { s.session.Options = options }()
	s.session.Options.Note = nil
	tables := regexp.MustCompile(`(?i)\b(?:from|join)\s+('[^']+'|"[^"]+"|[\pL\d_.]+)`)
	for _, match := range tables.FindAllStringSubmatch(statement, -1) {
		if info, err := os.Stat(strings.Trim(match[1], `'"`)); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			continue // a pipe can be read only once
		}
		if query, err := sql.Parse("select * from " + match[1] + " limit 0"); err == nil && len(query) == 1 {
			_, _ = s.session.Run(ctx, query[0], nameCollector(s.names)) // what is half typed may well fail
		}
	}
}

// nameCollector is an output that takes the columns' names and then stops the statement.
type nameCollector map[string]bool

func (c nameCollector) Open(_ *exec.Context, names []string, _ []vec.Type, _ func() error) (exec.Sink, error) {
	for _, name := range names {
		c[name] = true
	}
	return nil, errors.New("only the names were wanted")
}
