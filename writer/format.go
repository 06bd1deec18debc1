package writer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rfq/exec"
)

// Format names an output format.
type Format string

// The formats.
const (
	Table    Format = "table"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	Markdown Format = "markdown"
	Parquet  Format = "parquet"
)

type formatEntry struct {
	name       Format
	extensions []string
	open       func(*result) (exec.Sink, error)
}

var formats = []formatEntry{
	{Table, nil, openTable},
	{CSV, []string{".csv"}, openDelimited},
	{TSV, []string{".tsv", ".tab"}, openDelimited},
	{JSON, []string{".json"}, openJSON},
	{JSONL, []string{".jsonl", ".ndjson"}, openJSONL},
	{Markdown, []string{".md", ".markdown"}, openMarkdown},
	{Parquet, []string{".parquet", ".parq", ".pq"}, openParquet},
}

// Formats returns the names of the formats.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = string(f.name)
	}
	return names
}

// format returns nil if there is none of that name.
func (o Options) format() *formatEntry {
	for i := range formats {
		if formats[i].name == cmp.Or(o.Format, CSV) {
			return &formats[i]
		}
	}
	return nil
}

// foreignExtensions name formats that cannot be written. Such a file is refused instead of getting CSV.
var foreignExtensions = []string{".xlsx", ".xls", ".ods", ".arrow", ".feather", ".orc", ".avro", ".db", ".sqlite", ".duckdb", ".html", ".xml"}

// ForPath fills in what the extensions of path say.
func (o Options) ForPath(path string) Options {
	path = strings.ToLower(path)
	if compression, ok := compressionOf(filepath.Ext(path)); ok {
		o.Compression = cmp.Or(o.Compression, compression)
		path = strings.TrimSuffix(path, filepath.Ext(path))
	}
	for _, f := range formats {
		if slices.Contains(f.extensions, filepath.Ext(path)) {
			o.Format = cmp.Or(o.Format, f.name)
		}
	}
	if extension := filepath.Ext(path); slices.Contains(foreignExtensions, extension) {
		o.Format = cmp.Or(o.Format, Format(extension[1:]))
	}
	return o
}

// Check returns an error if the options cannot be honoured.
func (o Options) Check() error {
	const reserved = "\"\r\n"
	delimited := o.Format == "" || o.Format == CSV || o.Format == TSV
	switch {
	case o.format() == nil:
		return fmt.Errorf("there is no output format %q; use one of %s", o.Format, strings.Join(Formats(), ", "))
	case o.Delimiter != "" && !delimited:
		return fmt.Errorf("%s output has no delimiter; use csv or tsv", o.Format)
	case o.Format != Parquet && (o.GroupRows != 0 || o.PageRows != 0 || o.Compression == Snappy):
		return errors.New("row groups, pages and Snappy compression are for Parquet output only")
	case strings.ContainsAny(o.Delimiter, reserved):
		return fmt.Errorf("the delimiter %q may not hold a double quote or a line break", o.Delimiter)
	case delimited && (strings.ContainsAny(o.Null, reserved) || strings.Contains(o.Null, o.delimiter())):
		return fmt.Errorf("the text of NULL, %q, may not hold the delimiter, a double quote or a line break", o.Null)
	case o.Compression != Snappy:
		return o.Compression.check()
	}
	return nil
}

// uniqueNames suffixes each name that an earlier one has, in any letter case: id, id_1.
func uniqueNames(names []string) []string {
	taken := make(map[string]bool, len(names))
	for _, name := range names {
		taken[strings.ToLower(name)] = true
	}
	unique := slices.Clone(names)
	suffix := map[string]int{}
	for i, name := range names {
		key := strings.ToLower(name)
		n, repeated := suffix[key]
		for repeated && taken[strings.ToLower(unique[i])] {
			n++
			unique[i] = fmt.Sprintf("%s_%d", name, n)
		}
		suffix[key], taken[strings.ToLower(unique[i])] = n, true
	}
	return unique
}
