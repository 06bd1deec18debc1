package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"rfq/bench/duckdb"
	"rfq/bench/fuzz/grammar"
	"rfq/bench/sqltext"
)

// batch is a set of tables, both in a DuckDB of its own and as files.
type batch struct {
	options
	ctx    context.Context
	found  *findings
	db     *duckdb.DB
	dir    string
	tables string // the script that creates them
	keep   bool   // a reproduction refers to the files
}

func runBatch(ctx context.Context, o options, first int, found *findings) (err error) {
	skip, err := regexp.Compile(o.skip)
	if err != nil {
		return err
	}
	b := &batch{options: o, ctx: ctx, found: found}
	if b.dir, err = os.MkdirTemp(o.data, fmt.Sprintf("seed%d-", o.seed)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	if err := errors.Join(os.Mkdir(filepath.Join(b.dir, "parquet"), 0o755), os.Mkdir(filepath.Join(b.dir, "csv"), 0o755)); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(^o.seed, uint64(first)))
	b.tables = grammar.Tables(random, b.dir)
	if err := b.open(); err != nil {
		return err
	}
	var queries []*grammar.Node
	for i := first; i < min(first+batchSize, o.count); i++ {
		if query := grammar.Query(rand.New(rand.NewPCG(o.seed, uint64(i)))); o.skip == "" || !skip.MatchString(query.String()) {
			queries = append(queries, query)
		}
	}
	if o.mutate {
		return b.mutateAll(queries, random)
	}
	return b.compareAll(queries, random)
}

func (b *batch) goesOn() bool { return b.ctx.Err() == nil && b.found.kinds() < b.enough }

func (b *batch) open() error {
	db, err := duckdb.Open(map[string]string{"threads": "1", "memory_limit": "1GB", "temp_directory": "", "autoinstall_known_extensions": "false"})
	if err != nil {
		return err
	}
	if b.db != nil {
		b.db.Close()
	}
	b.db = db
	_, err = db.Exec(b.tables)
	return err
}

func (b *batch) close() error {
	if b.db != nil {
		b.db.Close()
	}
	if b.keep {
		return nil
	}
	return os.RemoveAll(b.dir)
}

// oracle answers from the tables in memory, whose types the files must carry to rfq.
func (b *batch) oracle(query string) (string, error) {
	path := filepath.Join(b.dir, "oracle.out")
	if _, err := b.db.Exec("copy (" + query + ") to " + sqltext.Quote(path) + " (format csv, header, use_tmp_file false)"); err != nil {
		if strings.HasPrefix(err.Error(), "INTERNAL") || strings.HasPrefix(err.Error(), "FATAL") {
			err = errors.Join(err, b.open()) // DuckDB refuses all work after such an error.
		}
		return "", err
	}
	text, err := os.ReadFile(path)
	return string(text), errors.Join(err, os.Remove(path))
}
