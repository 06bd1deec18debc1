package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"rfq/bench/fuzz/grammar"
	"rfq/bench/sqltext"
)

// rewrittenText matches what only rfq's translation for its parser could have put into a message.
var rewrittenText = regexp.MustCompile("\\$[a-z]|at position \\d+|`[a-z]\\w*`\\.`")

func (b *batch) mutateAll(queries []*grammar.Node, random *rand.Rand) (err error) {
	for i := 0; i < len(queries) && err == nil && b.goesOn(); i++ {
		err = b.tryMutation(queries[i].String(), random)
	}
	return err
}

// tryMutation deletes or doubles one token of the query, or of one from the corpus.
func (b *batch) tryMutation(sql string, random *rand.Rand) error {
	dir := filepath.Join(b.dir, "parquet")
	if b.corpus != "" {
		var err error
		if sql, err = corpusQuery(b.corpus, random); err != nil {
			return err
		}
		dir = filepath.Join(b.corpus, "parquet")
	}
	tokens := sqltext.Tokens(sql)
	token := tokens[random.IntN(len(tokens))]
	change, replacement := "deleting", " "
	if random.IntN(2) == 0 {
		change, replacement = "doubling", token.Text+" "+token.Text
	}
	before := sql[:token.Start]
	sql = before + replacement + sql[token.End():]
	where := fmt.Sprintf("after %s the %s that follows %q", change, token.Text, before[max(0, len(before)-40):])

	parses := b.db.Parses(sql)
	_, d := b.runRFQ(sql, dir, "")
	switch {
	case d.kind == "" && !parses:
		d.kind = fmt.Sprintf("a result for DuckDB's syntax error, after %s %s", change, particulars.ReplaceAllString(token.Text, "_"))
	case strings.HasPrefix(d.kind, refused) && rewrittenText.MatchString(d.detail):
		d.kind = "not the user's text, " + d.kind
	case strings.HasPrefix(d.kind, refused) && !parses && !strings.Contains(d.detail, "^\n"):
		d.kind = "no place in the text, " + d.kind
	case strings.HasPrefix(d.kind, crash), d.kind == hang && !parses:
	default: // A query that parses may rightly be refused, or be endless.
		b.found.agreed()
		return nil
	}
	d.detail = where + "\n" + d.detail
	b.record(d, sql, dir, "")
	return nil
}

func corpusQuery(corpus string, random *rand.Rand) (string, error) {
	paths, err := filepath.Glob(filepath.Join(corpus, "queries", "*.sql"))
	if err != nil || len(paths) == 0 {
		return "", fmt.Errorf("no queries/*.sql in %s", corpus)
	}
	text, err := os.ReadFile(paths[random.IntN(len(paths))])
	return string(text), err
}
