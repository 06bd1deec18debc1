package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"rfq/bench/answer"
	"rfq/bench/fuzz/grammar"
	"rfq/bench/program"
	"rfq/bench/sqltext"
)

// setting is how rfq is run. No setting may change a result.
type setting struct{ format, flags string }

// flagChoices gives a setting one entry of each list.
var flagChoices = [][]string{
	{
		"", "", "", "--runtime-filter off", "--runtime-filter operator", "--bloom-fpr 0.5", "--bloom-fpr 0.01", "--bloom-fpr 0.0001",
		"--runtime-filter operator --bloom-fpr 0.1", "--bloom-size 1KiB",
	},
	{"", "", "--threads 1", "--threads 4"},
	{"", "", "", "", "", "--batch-rows 2", "--batch-rows 5", "--batch-rows 64 --memory-limit 1"},
	{"", "", "", "", "", "", "", "--disable-pass fold-constants", "--disable-pass order-joins", "--disable-pass outer-to-inner"},
}

func randomSetting(random *rand.Rand) setting {
	var flags []string
	for _, choices := range flagChoices {
		flags = append(flags, strings.Fields(choices[random.IntN(len(choices))])...)
	}
	return setting{[]string{"parquet", "csv"}[random.IntN(2)], strings.Join(flags, " ")}
}

// difference is what went wrong with one query. The zero value is agreement.
type difference struct{ kind, detail string }

const (
	crash   = "crash: "
	hang    = "hang"
	refused = "refused: "
	timeout = 20 * time.Second
)

// compare runs by itself a query that differed in a script, and shrinks and records it.
func (b *batch) compare(t trial, s setting, inScript string) {
	query := t.query
	d := b.judge(query.String(), s, t.want)
	if d.kind == "" {
		b.record(difference{"differs only in a script, or only sometimes", inScript}, query.String(), filepath.Join(b.dir, s.format), s.flags)
		return
	}
	// A message tells its fault from others at once. A wrong result does so only when shrunk.
	hasMessage := strings.HasPrefix(d.kind, crash) || strings.HasPrefix(d.kind, refused)
	if hasMessage && b.found.repeats(d.kind) {
		return
	}
	if !hasMessage && d.kind != hang {
		if reason := b.explain(query, s); reason != "" {
			b.found.oracleRefused(reason, query.String())
			return
		}
	}
	if d.kind != hang {
		d, s = b.shrink(query, s, d)
	}
	if !hasMessage {
		d.kind += " with " + features(query.String())
	}
	b.record(d, query.String(), filepath.Join(b.dir, s.format), s.flags)
}

func (b *batch) record(d difference, sql, dir, flags string) {
	if b.ctx.Err() == nil { // An interrupt ends rfq too, which is no finding.
		b.keep = true
		b.found.add(d, fmt.Sprintf("rfq \"%s\" --dir %s %s", shellEscaper.Replace(sql), dir, flags))
	}
}

var shellEscaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "$", `\$`, "`", "\\`")

// shrink simplifies the query and the setting, and keeps the kind of difference.
func (b *batch) shrink(query *grammar.Node, s setting, d difference) (difference, setting) {
	persists := func(sql string, s setting) bool {
		want, err := answer.Ask(b.oracle, sql)
		if err != nil || b.ctx.Err() != nil {
			return false
		}
		next := b.judge(sql, s, want)
		same := next.kind == d.kind || strings.HasPrefix(next.kind, "wrong") && strings.HasPrefix(d.kind, "wrong")
		if same {
			d = next
		}
		return same
	}
	query.Shrink(func(sql string) bool { return persists(sql, s) })
	for _, plainer := range []setting{{"parquet", ""}, {s.format, ""}, {"parquet", s.flags}} {
		if persists(query.String(), plainer) {
			return d, plainer
		}
	}
	return d, s
}

// explain returns why DuckDB's answer is the wrong one, if it gives rfq's when asked another way.
func (b *batch) explain(query *grammar.Node, s setting) string {
	if b.unoptimizedAgrees(query.String(), s) {
		return "DuckDB's optimizer changes its answer, and rfq's is the unoptimized one"
	}
	if want, err := answer.Ask(b.oracle, query.Narrowed()); err == nil && b.judge(query.String(), s, want).kind == "" {
		return "DuckDB drops decimal places, and gives rfq's answer with narrower types"
	}
	return ""
}

// unoptimizedAgrees reports whether a difference goes away with DuckDB's optimizer off.
func (b *batch) unoptimizedAgrees(sql string, s setting) bool {
	if _, err := b.db.Exec("pragma disable_optimizer"); err != nil {
		return false
	}
	want, err := answer.Ask(b.oracle, sql)
	_, restoring := b.db.Exec("pragma enable_optimizer")
	return errors.Join(err, restoring) == nil && b.judge(sql, s, want).kind == ""
}

func (b *batch) judge(sql string, s setting, want *answer.Answer) difference {
	result, d := b.runRFQ(sql, filepath.Join(b.dir, s.format), s.flags)
	if d.kind != "" {
		return d
	}
	if err := want.Check(result); err != nil {
		return difference{errors.Unwrap(err).Error(), err.Error()}
	}
	return difference{}
}

var crashSigns = regexp.MustCompile(`(?i)panic|goroutine \d|runtime error|internal error|fatal error`)

func (b *batch) runRFQ(sql, dir, flags string) (string, difference) {
	limit := timeout + time.Duration(strings.Count(sql, separator))*timeout/4
	result, err := program.Command{Args: append([]string{b.rfq, "--dir", dir}, strings.Fields(flags)...), Stdin: sql, Timeout: limit}.Output()
	failure, exited := errors.AsType[*program.Failure](err)
	switch {
	case err == nil:
		return result, difference{}
	case errors.Is(err, program.ErrTimeout):
		return result, difference{hang, err.Error()}
	case !exited:
		return result, difference{crash + "cannot start", err.Error()}
	case failure.Code < 1 || failure.Code > 3 || crashSigns.MatchString(failure.Stderr):
		return result, difference{crash + gist(failure.Stderr), err.Error()}
	}
	return result, difference{refused + gist(failure.Stderr), failure.Stderr}
}

var particulars = regexp.MustCompile(`"[^"]*"|'[^']*'|\S*\d\S*`)

// gist is a message's first line without the names and numbers that vary from query to query.
func gist(message string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return fmt.Sprintf("%.120s", particulars.ReplaceAllString(line, "_"))
}

var plainToken = regexp.MustCompile(`^('|[-(),.=]$|[a-z]?\d|(select|from|as|by|on|id|[ijdfstb]|dt|ts|big|true|false|date|timestamp)$)`)

// features lists the keywords, functions and operators of a query.
func features(sql string) string {
	var words []string
	for _, token := range sqltext.Tokens(sql) {
		if !plainToken.MatchString(token.Text) && !slices.Contains(words, token.Text) {
			words = append(words, token.Text)
		}
	}
	return strings.Join(words, " ")
}
