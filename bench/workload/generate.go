package workload

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rfq/bench/program"
)

const queriesFolder = "queries"

// AnswersFolder holds the oracle's answers, in a folder for each format.
const AnswersFolder = "answers"

// Generator writes datasets under Root, each as NAME-sfSCALE/FORMAT/TABLE.
type Generator struct {
	Root, Duck, Python string
}

// Ensure writes the formats of the dataset that are missing, and returns its folder.
func (g Generator) Ensure(dataset Dataset, scale string, formats []string) (string, error) {
	dir := filepath.Join(g.Root, dataset.Name+"-sf"+scale)
	missing := func(folder string) bool {
		_, err := os.Stat(filepath.Join(dir, folder))
		return err != nil
	}
	var byDuckDB, byPyarrow []string
	for _, name := range formats {
		switch format, known := Formats[name]; {
		case !known:
			return "", fmt.Errorf("unknown format %q", name)
		case !missing(name):
		case format.Pyarrow == nil:
			byDuckDB = append(byDuckDB, name)
		default:
			byPyarrow = append(byPyarrow, name)
		}
	}
	if len(byPyarrow) > 0 && missing("parquet") && !slices.Contains(byDuckDB, "parquet") {
		byDuckDB = append(byDuckDB, "parquet")
	}
	if dataset.Queries > 0 && missing(queriesFolder) {
		byDuckDB = append(byDuckDB, queriesFolder)
	}
	if err := publish(dir, byDuckDB, func(stage string) error { return g.export(dataset, scale, byDuckDB, stage) }); err != nil {
		return "", err
	}
	for _, name := range byPyarrow {
		err := publish(dir, []string{name}, func(stage string) error {
			args := []string{g.Python, "python/rewrite_parquet.py", filepath.Join(dir, "parquet"), filepath.Join(stage, name)}
			_, err := program.Command{Args: append(args, Formats[name].Pyarrow...)}.Output()
			return err
		})
		if err != nil {
			return "", fmt.Errorf("%w (--python must name a Python with pyarrow)", err)
		}
	}
	return dir, nil
}

// publish has write fill the folders out of sight, so that one that exists in dir is complete.
func publish(dir string, folders []string, write func(stage string) error) (err error) {
	if len(folders) == 0 {
		return nil
	}
	log.Printf("generating %s: %s", dir, strings.Join(folders, ", "))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, "*.part")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	for _, folder := range folders {
		if err := os.Mkdir(filepath.Join(stage, folder), 0o755); err != nil {
			return err
		}
	}
	if err := write(stage); err != nil {
		return err
	}
	for _, folder := range folders {
		stale := os.RemoveAll(filepath.Join(dir, AnswersFolder, folder))
		if err := errors.Join(stale, os.Rename(filepath.Join(stage, folder), filepath.Join(dir, folder))); err != nil {
			return err
		}
	}
	return nil
}

// export has DuckDB create the tables and write them into the folders under stage.
func (g Generator) export(dataset Dataset, scale string, folders []string, stage string) error {
	var script strings.Builder
	for _, name := range []string{"macros", dataset.Name} {
		text, err := fs.ReadFile(scripts, "tables/"+name+".sql")
		if err != nil {
			return err
		}
		script.WriteString(strings.ReplaceAll(string(text), "$scale", scale))
	}
	for _, folder := range folders {
		if folder == queriesFolder {
			for number := 1; number <= dataset.Queries; number++ {
				fmt.Fprintf(&script, "copy (select encode(query) from %s_queries() where query_nr = %d) to '%s/%s.sql' (format blob);\n",
					dataset.Name, number, folder, QueryName(number))
			}
			continue
		}
		format := Formats[folder]
		for _, table := range dataset.Tables {
			count := dataset.Folders[table]
			if count == 0 {
				fmt.Fprintf(&script, "copy %s to '%s/%[1]s.%[3]s' (%s);\n", table, folder, format.Extension, format.Options)
				continue
			}
			if err := os.Mkdir(filepath.Join(stage, folder, table), 0o755); err != nil {
				return err
			}
			fmt.Fprintf(&script, "set variable size = (select ceil(count(*) / %d)::bigint from %s);\n", count, table)
			for part := range count {
				fmt.Fprintf(&script, "copy (from %s where rowid >= %d * getvariable('size') and rowid < %d * getvariable('size')) to '%s/%[1]s/%04[2]d.%[5]s' (%s);\n",
					table, part, part+1, folder, format.Extension, format.Options)
			}
		}
	}
	_, err := program.Command{Args: []string{g.Duck, "-"}, Dir: stage, Stdin: script.String()}.Output()
	return err
}
