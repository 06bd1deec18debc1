package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rfq/bench/answer"
	"rfq/bench/program"
	"rfq/bench/sqltext"
	"rfq/bench/workload"
)

// outputFormat says how DuckDB writes a kind of file, and how it reads one back to be checked.
type outputFormat struct{ copyOptions, readBack string }

var outputFormats = map[string]outputFormat{
	"csv":     {"format csv", "from read_csv(%s, all_varchar = true, allow_quoted_nulls = false)"},
	"tsv":     {`format csv, delimiter '\t'`, `from read_csv(%s, delim = '\t', all_varchar = true, allow_quoted_nulls = false)`},
	"json":    {"format json, array true", "from read_json(%s, format = 'array')"},
	"jsonl":   {"format json", "from read_json(%s, format = 'newline_delimited')"},
	"parquet": {"format parquet", "from read_parquet(%s)"},
	// The peers write no Markdown, so they write its nearest kin: bar-separated text.
	"md": {copyOptions: "format csv, delimiter '|'"},
}

func checkAll(h *harness) error {
	variants, err := h.rfqVariants()
	if err != nil {
		return err
	}
	right := 0
	for _, j := range h.jobs {
		right += len(h.passing(j, variants))
	}
	fmt.Printf("%s: %d of %d answers are right\n", h.title(), right, len(h.jobs)*len(variants))
	return nil
}

// passing returns the engines that give a right answer to the job. The others count as failures.
func (h *harness) passing(j job, engines []engine) []engine {
	want, err := h.expected(j)
	if err != nil {
		h.fail(j, "the oracle", err)
		return nil
	}
	var right []engine
	for _, e := range engines {
		if err := h.check(e, j, want); err != nil {
			h.fail(j, e.name, err)
		} else {
			right = append(right, e)
		}
	}
	return right
}

func (h *harness) check(e engine, j job, want *answer.Answer) error {
	if err := os.RemoveAll(h.output(j)); err != nil {
		return err
	}
	result, err := h.command(e, j).Output()
	if err == nil && j.Output != "" {
		result, err = h.readBack(j)
	}
	if err != nil {
		return err
	}
	return want.Check(result)
}

// readBack returns the file that a job wrote, as CSV.
func (h *harness) readBack(j job) (string, error) {
	if j.Output == "md" {
		table, err := os.ReadFile(h.output(j))
		return markdownToCSV(string(table)), err
	}
	return h.oracle(j)(fmt.Sprintf(outputFormats[j.Output].readBack, sqltext.Quote(h.output(j))))
}

// markdownToCSV converts a table whose cells hold no bar, comma or quote.
func markdownToCSV(table string) string {
	var csv strings.Builder
	for line := range strings.Lines(table) {
		if strings.Trim(line, "|-: \n") == "" {
			continue
		}
		cells := strings.Split(strings.Trim(line, "|\n"), "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		csv.WriteString(strings.Join(cells, ",") + "\n")
	}
	return csv.String()
}

func (h *harness) oracle(j job) answer.Oracle {
	return func(query string) (string, error) {
		return program.Command{Args: []string{h.duck, "--dir", ".", "--", query}, Dir: j.dir()}.Output()
	}
}

// expected returns DuckDB's answer to the job, which is kept beside the data.
func (h *harness) expected(j job) (*answer.Answer, error) {
	dir := filepath.Join(j.dataset, workload.AnswersFolder, j.format)
	path := filepath.Join(dir, fmt.Sprintf("%.12x.gob", sha256.Sum256([]byte(j.Statement()))))
	if cached, err := os.ReadFile(path); err == nil {
		if want := new(answer.Answer); gob.NewDecoder(bytes.NewReader(cached)).Decode(want) == nil {
			return want, nil
		}
	}
	want, err := answer.Ask(h.oracle(j), j.Statement())
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&encoded).Encode(want), os.MkdirAll(dir, 0o755)); err != nil {
		return nil, err
	}
	return want, os.WriteFile(path, encoded.Bytes(), 0o644)
}
