package catalog

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"rfq/plan/bind"
	"rfq/reader"
	"rfq/reader/csv"
	"rfq/reader/parquet"
)

// extension returns a name without its extension, and that in lower case. It looks
// past the extension of a compression.
func extension(name string) (stem, ext string) {
	for {
		ext = filepath.Ext(name)
		name = strings.TrimSuffix(name, ext)
		switch ext = strings.ToLower(ext); ext {
		case ".gz", ".zst", ".bz2":
		default:
			return name, ext
		}
	}
}

// splitExtension returns the format that a name's extension stands for, and the name
// without it. If it stands for none, the name stays whole.
func splitExtension(name string) (string, bind.Format) {
	switch stem, ext := extension(name); ext {
	case ".csv", ".tsv", ".psv", ".tab":
		return stem, bind.CSV
	case ".parquet", ".parq", ".pq":
		return stem, bind.Parquet
	}
	return name, bind.AnyFormat
}

// formatOf goes by the extension, or else by the first bytes.
func formatOf(file *reader.File) (bind.Format, error) {
	if _, format := splitExtension(file.Path); format != bind.AnyFormat {
		return format, nil
	}
	switch _, ext := extension(file.Path); ext {
	case ".json", ".jsonl", ".ndjson", ".xml", ".xls", ".xlsx", ".ods", ".zip", ".tar", ".xz", ".arrow", ".feather", ".orc", ".avro", ".db", ".sqlite", ".duckdb":
		return bind.AnyFormat, file.Error(0, fmt.Errorf("%s files are not supported, only CSV and Parquet; if it is one of those, use read_csv or read_parquet", ext))
	}
	handle, err := file.Open()
	if err != nil {
		return bind.AnyFormat, err
	}
	var magic [8]byte
	n, err := handle.ReadAt(magic[:], 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	// Parquet's magic is followed by a Thrift field or a length, which have control bytes. A header such as PARENT goes on in text.
	isControl := func(b byte) bool { return b < ' ' && b != '\t' && b != '\r' && b != '\n' }
	format := bind.CSV
	if start := string(magic[:4]); (start == "PAR1" || start == "PARE") && slices.ContainsFunc(magic[4:n], isControl) {
		format = bind.Parquet
	}
	return format, errors.Join(err, handle.Close())
}

// commonFormat returns the one format of all the files.
func commonFormat(files []*reader.File) (bind.Format, error) {
	common := bind.AnyFormat
	for _, file := range files {
		format, err := formatOf(file)
		if err != nil {
			return common, err
		}
		if common != bind.AnyFormat && format != common {
			return common, fmt.Errorf("%s is %s but %s is %s, and a table has one format; read each kind apart and combine them with UNION ALL BY NAME", files[0].Path, common, file.Path, format)
		}
		common = format
	}
	return common, nil
}

func (s *Statement) openFormat(files []*reader.File, format bind.Format, options map[string]reader.Option) (_ reader.Format, err error) {
	if format == bind.AnyFormat {
		if format, err = commonFormat(files); err != nil {
			return nil, err
		}
	}
	if format == bind.Parquet {
		return parquet.Open(s.ctx, files, options)
	}
	merged := map[string]reader.Option{}
	maps.Copy(merged, s.catalog.CSVOptions)
	maps.Copy(merged, options)
	return csv.Open(s.ctx, files, merged)
}
