package workload

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rfq/bench/sqltext"
)

// Query is one job. In a script it is a paragraph: "-- key: value" lines, then the SQL.
type Query struct {
	Name      string   // "name"
	Formats   []string // "formats", in place of the suite's
	Output    string   // "output": the extension of a file to write, in place of standard output
	Polars    string   // "polars": a Python expression, where Polars does not take the SQL
	Streaming bool     // "memory: constant": memory must not grow with the input
	SQL       string
}

// Queries returns the suite's queries. Those that DuckDB supplies are in the generated folder dir.
func (s Suite) Queries(dir string) ([]Query, error) {
	if s.Script != "" {
		script, err := fs.ReadFile(scripts, "queries/"+s.Script+".sql")
		if err != nil {
			return nil, err
		}
		return parseQueries(string(script))
	}
	queries := make([]Query, s.Dataset.Queries)
	for i := range queries {
		name := QueryName(i + 1)
		text, err := os.ReadFile(filepath.Join(dir, queriesFolder, name+".sql"))
		if err != nil {
			return nil, err
		}
		queries[i] = Query{Name: name, SQL: string(text)}
	}
	return queries, nil
}

// QueryName names a query that DuckDB supplies.
func QueryName(number int) string { return fmt.Sprintf("q%02d", number) }

// Statement is the query's SQL without a final semicolon, fit to be put inside other SQL.
func (q Query) Statement() string { return sqltext.Statements(q.SQL)[0] }

func parseQueries(script string) ([]Query, error) {
	var queries []Query
	for paragraph := range strings.SplitSeq(script, "\n\n") {
		var query Query
		for line := range strings.Lines(paragraph) {
			comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "-- ")
			if !isComment {
				query.SQL += line
				continue
			}
			switch key, value, _ := strings.Cut(comment, ": "); key {
			case "name":
				query.Name = value
			case "formats":
				query.Formats = strings.Fields(value)
			case "output":
				query.Output = value
			case "polars":
				query.Polars += value
			case "memory":
				query.Streaming = value == "constant"
			}
		}
		if query.Name == "" || len(sqltext.Statements(query.SQL)) != 1 {
			return nil, fmt.Errorf("want a name and one statement in %q", paragraph)
		}
		queries = append(queries, query)
	}
	return queries, nil
}
