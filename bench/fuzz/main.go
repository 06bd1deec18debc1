// Fuzz compares rfq with DuckDB on seeded random queries, and prints each kind of
// difference as a shrunk reproduction. With --mutate it instead deletes or doubles one token of
// a valid query, and checks that rfq neither crashes nor runs what DuckDB cannot parse.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"rfq/bench/program"
)

type options struct {
	seed                    uint64
	count, workers, enough  int
	rfq, data, skip, corpus string
	mutate, verbose         bool
}

// batchSize queries share one set of tables.
const batchSize = 200

func main() {
	log.SetFlags(0)
	var o options
	flag.Uint64Var(&o.seed, "seed", 1, "the same seed gives the same tables and queries")
	flag.IntVar(&o.count, "count", 1000, "queries to try")
	flag.IntVar(&o.workers, "workers", runtime.GOMAXPROCS(0), "queries to try at once")
	flag.IntVar(&o.enough, "kinds", 30, "stop after so many kinds of difference")
	flag.StringVar(&o.rfq, "rfq", "", "`path` of rfq (default: build the checkout)")
	flag.StringVar(&o.data, "data", "data", "`folder` that keeps the tables of each difference, under fuzz/")
	flag.StringVar(&o.skip, "skip", "", "leave out the queries that match this `regexp`")
	flag.BoolVar(&o.mutate, "mutate", false, "delete or double one token of each query")
	flag.StringVar(&o.corpus, "corpus", "", "with --mutate, take the queries of this generated `folder`, such as data/tpch-sf0.01")
	flag.BoolVar(&o.verbose, "verbose", false, "also list why DuckDB refused queries")
	flag.Parse()
	if flag.NArg() > 0 || o.workers < 1 || o.corpus != "" && !o.mutate {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

// run reports what it has found even if it is interrupted.
func run(o options) (err error) {
	if o.rfq, err = program.RFQ(o.rfq); err != nil {
		return err
	}
	if o.data, err = filepath.Abs(filepath.Join(o.data, "fuzz")); err != nil {
		return err
	}
	if err := os.MkdirAll(o.data, 0o755); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	found := newFindings()
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(o.workers)
	for first := 0; first < o.count && ctx.Err() == nil && found.kinds() < o.enough; first += batchSize {
		if first > 0 && first%10_000 == 0 {
			log.Printf("%d queries, %d kinds of difference", first, found.kinds())
		}
		workers.Go(func() error { return runBatch(ctx, o, first, found) })
	}
	err = workers.Wait()
	fmt.Print(found.report(o.verbose))
	if found.kinds() > 0 {
		err = errors.Join(err, fmt.Errorf("%d kinds of difference", found.kinds()))
	}
	return err
}
