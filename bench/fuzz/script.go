package main

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"rfq/bench/answer"
	"rfq/bench/fuzz/grammar"
)

// trial is a query with DuckDB's answer.
type trial struct {
	query *grammar.Node
	want  *answer.Answer
}

// scriptSize queries share one setting and one process, whose start costs more than a query does.
const scriptSize = 40

// The query that follows each of a script's own, and what it prints.
const (
	separator       = ";\nselect 'result' as end_of;\n"
	separatorOutput = "end_of\nresult\n"
)

func (b *batch) compareAll(queries []*grammar.Node, random *rand.Rand) error {
	trials, err := b.ask(queries)
	for script := range slices.Chunk(trials, scriptSize) {
		for s := randomSetting(random); len(script) > 0 && b.goesOn(); {
			script = b.runScript(script, s)
		}
	}
	return err
}

// runScript runs the trials until rfq stops at one, and returns those that are left.
func (b *batch) runScript(trials []trial, s setting) []trial {
	var script strings.Builder
	for _, t := range trials {
		script.WriteString(t.query.String() + separator)
	}
	output, d := b.runRFQ(script.String(), filepath.Join(b.dir, s.format), s.flags)
	if output == "" && d.kind != "" && len(trials) > 1 { // A syntax error anywhere stops a script before its start.
		for half := range slices.Chunk(trials, (len(trials)+1)/2) {
			for len(half) > 0 {
				half = b.runScript(half, s)
			}
		}
		return nil
	}
	for i, t := range trials {
		result, rest, finished := strings.Cut(output, separatorOutput)
		if output = rest; !finished {
			b.compare(t, s, d.detail)
			return trials[i+1:]
		}
		if err := t.want.Check(result); err != nil {
			b.compare(t, s, err.Error())
		} else {
			b.found.agreed()
		}
	}
	return nil
}
