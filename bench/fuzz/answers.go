package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rfq/bench/answer"
	"rfq/bench/fuzz/grammar"
)

// replies holds, by query, what DuckDB said about one set of tables. They are kept in
// a file, because they take most of a run's time and a change to rfq leaves them true.
type replies map[string]reply

type reply struct {
	Answer  *answer.Answer
	Refusal string
}

// ask returns the queries that DuckDB answers.
func (b *batch) ask(queries []*grammar.Node) (trials []trial, err error) {
	path := filepath.Join(b.data, fmt.Sprintf("%x.answers", sha256.Sum256([]byte(strings.ReplaceAll(b.tables, b.dir, "")))))
	known, added := loadReplies(path), false
	for _, query := range queries {
		sql := query.String()
		r, ok := known[sql]
		if !ok {
			if !b.goesOn() {
				break
			}
			if r.Answer, err = answer.Ask(b.oracle, sql); err != nil {
				r = reply{Refusal: err.Error()}
			}
			known[sql], added = r, true
		}
		if r.Answer == nil {
			b.found.oracleRefused(gist(r.Refusal), sql)
		} else {
			trials = append(trials, trial{query, r.Answer})
		}
	}
	if !added {
		return trials, nil
	}
	return trials, known.save(path)
}

// loadReplies takes a missing or damaged file as an empty one.
func loadReplies(path string) replies {
	data, _ := os.ReadFile(path)
	var known replies
	if reader, err := gzip.NewReader(bytes.NewReader(data)); err != nil || gob.NewDecoder(reader).Decode(&known) != nil {
		return replies{}
	}
	return known
}

func (r replies) save(path string) error {
	var data bytes.Buffer
	writer, err := gzip.NewWriterLevel(&data, gzip.BestSpeed)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(writer).Encode(r), writer.Close(), os.WriteFile(path, data.Bytes(), 0o644))
}
