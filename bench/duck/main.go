// Duck runs SQL in DuckDB with rfq's command line and prints CSV. It is both the oracle
// and the timed peer, so it does nothing else, and DuckDB's own parallel writer prints the rows.
//
//	duck [--dir DIR] [--threads N] "SQL; ..."
//
// A script of "-" is read from standard input.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strconv"

	"rfq/bench/duckdb"
	"rfq/bench/sqltext"
)

func main() {
	dir := flag.String("dir", "", "folder whose files and folders are the tables")
	threads := flag.Int("threads", 0, "worker threads (default: all cores)")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, `usage: duck [--dir DIR] [--threads N] [--] "SQL; ..."`)
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *dir, *threads); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// run leaves the database open: freeing it would only add to DuckDB's time.
func run(script, dir string, threads int) error {
	if script == "-" {
		text, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		script = string(text)
	}
	var files map[string]string
	if dir != "" {
		var err error
		if files, err = sqltext.TableFiles(script, dir); err != nil {
			return err
		}
	}
	settings := map[string]string{"autoinstall_known_extensions": "false"}
	if threads > 0 {
		settings["threads"] = strconv.Itoa(threads)
	}
	db, err := duckdb.Open(settings)
	if err != nil {
		return err
	}
	for _, statement := range sqltext.Statements(script) {
		if err := execute(db, sqltext.BindTables(statement, files)); err != nil {
			return err
		}
	}
	return nil
}

func execute(db *duckdb.DB, statement string) error {
	first := sqltext.Tokens(statement)[0]
	if sqltext.IsQuery(statement) {
		return printCSV(db, statement)
	}
	if first.Is("describe", "show", "summarize") {
		return printCSV(db, "from ("+statement+")")
	}
	rows, err := db.Exec(statement)
	if first.Is("explain") {
		for _, row := range rows {
			fmt.Println(*row[len(row)-1])
		}
	}
	return err
}

func printCSV(db *duckdb.DB, query string) error {
	copyTo := func(file *os.File) error {
		_, err := db.Exec(fmt.Sprintf("copy (%s) to '/dev/fd/%d' (format csv, header, use_tmp_file false)", query, file.Fd()))
		return err
	}
	if info, err := os.Stdout.Stat(); err == nil && info.Mode()&(os.ModeNamedPipe|os.ModeDevice) != 0 {
		return copyTo(os.Stdout)
	}
	// DuckDB opens its target anew, which would empty a file that is being appended to.
	from, to, err := os.Pipe()
	if err != nil {
		return err
	}
	relayed := make(chan error)
	go func() {
		_, err := io.Copy(os.Stdout, from)
		relayed <- errors.Join(err, from.Close())
	}()
	return errors.Join(copyTo(to), to.Close(), <-relayed)
}
