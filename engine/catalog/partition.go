package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"rfq/reader"
	"rfq/vec"
)

// pathOptions says which columns a table gets from its files' paths.
type pathOptions struct {
	partitions bool
	filename   reader.Column
}

// takePathOptions removes from options those that hold for every format.
func takePathOptions(options map[string]reader.Option) (p pathOptions, err error) {
	p.filename = reader.Column{Name: "filename", Type: vec.Varchar.Type()}
	if given := options["filename"].Values; len(given) == 1 && given[0].Type.Kind == vec.Varchar && given[0].Str != "" {
		if _, isSwitch := vec.ParseBool(given[0].Str); !isSwitch {
			p.filename.Name = given[0].Str
			options["filename"] = reader.Option{Values: []vec.Value{vec.BoolValue(true)}}
		}
	}
	shown, err := takeSwitch(options, "filename", false)
	if err != nil {
		return p, err
	}
	p.filename.Hidden = !shown
	if p.partitions, err = takeSwitch(options, "hive_partitioning", true); err != nil {
		return p, err
	}
	byName, err := takeSwitch(options, "union_by_name", true)
	if err == nil && !byName {
		err = errors.New("union_by_name = false is not supported: files are always merged by column name")
	}
	return p, err
}

func takeSwitch(options map[string]reader.Option, name string, absent bool) (bool, error) {
	option, given := options[name]
	if !given {
		return absent, nil
	}
	delete(options, name)
	if len(option.Values) == 1 && !option.Values[0].Null {
		if on, ok := vec.ParseBool(option.Values[0].String()); ok {
			return on, nil
		}
	}
	return false, fmt.Errorf("option %s must be true or false", name)
}

// addColumns adds the file's name and the partitions, unless the files have such columns themselves.
func (p pathOptions) addColumns(table *reader.Table, dir string) error {
	var partitions []partition
	if p.partitions {
		partitions = partitionsOf(table.Files, dir)
	}
	if !hasColumn(table, p.filename.Name) && indexOfKey(partitions, p.filename.Name) < 0 {
		names := reader.PathColumn{Column: p.filename, Values: make([]vec.Value, 0, len(table.Files))}
		for _, file := range table.Files {
			names.Values = append(names.Values, vec.TextValue(strings.ToValidUTF8(file.Path, "\uFFFD")))
		}
		table.FromPath = append(table.FromPath, names)
	} else if !p.filename.Hidden {
		return fmt.Errorf("the files have a column %q already; choose another name with filename = 'source'", p.filename.Name)
	}
	for _, part := range partitions {
		if !hasColumn(table, part.key) {
			table.FromPath = append(table.FromPath, typePartition(part.key, part.texts, table.Files))
		}
	}
	return nil
}

// hiveNull is how Hive and Spark spell NULL in a path.
const hiveNull = "__HIVE_DEFAULT_PARTITION__"

// partition is the folders named key=value, with every file's value as text.
type partition struct {
	key   string
	texts []vec.Value
}

// indexOfKey ignores letter case, as the names of columns do.
func indexOfKey(partitions []partition, key string) int {
	return slices.IndexFunc(partitions, func(p partition) bool { return strings.EqualFold(p.key, key) })
}

// partitionsOf returns the partitions in order of their keys. The folders that lead to
// dir do not count, and of a key that comes twice in a path the innermost does.
func partitionsOf(files []*reader.File, dir string) (partitions []partition) {
	null := vec.NullValue(vec.Varchar.Type())
	dir = filepath.Clean(dir) + string(filepath.Separator)
	for i, file := range files {
		folders := filepath.Dir(strings.TrimPrefix(file.Path, dir))
		for folder := range strings.SplitSeq(filepath.ToSlash(folders), "/") {
			key, value, ok := strings.Cut(folder, "=")
			if !ok || key == "" || !utf8.ValidString(folder) {
				continue
			}
			at := indexOfKey(partitions, unescape(key))
			if at < 0 {
				at, partitions = len(partitions), append(partitions, partition{unescape(key), slices.Repeat([]vec.Value{null}, len(files))})
			}
			if partitions[at].texts[i] = null; value != hiveNull {
				partitions[at].texts[i] = vec.TextValue(unescape(value))
			}
		}
	}
	slices.SortFunc(partitions, func(a, b partition) int { return strings.Compare(a.key, b.key) })
	return partitions
}

// unescape decodes %XX, and leaves alone what is not validly encoded, such as 50%.
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return text
}

// typePartition gives a partition the first type that changes none of its values, or else text.
func typePartition(key string, texts []vec.Value, files []*reader.File) reader.PathColumn {
	const maxScale = 6
	scale := 0
	for _, text := range texts {
		_, fraction, _ := strings.Cut(text.Str, ".")
		scale = max(scale, min(len(fraction), maxScale))
	}
	column := reader.PathColumn{Column: reader.Column{Name: key, Type: vec.Varchar.Type()}, Values: texts}
	if !slices.ContainsFunc(texts, func(text vec.Value) bool { return !isMissing(text) }) {
		return column
	}
	types := []vec.Type{vec.BigInt.Type(), vec.DecimalType(vec.MaxNarrowPrecision, scale), vec.Date.Type(), vec.Timestamp.Type(), vec.Boolean.Type()}
	for _, t := range types {
		if values := convert(texts, t); len(values) == len(texts) {
			column.Type, column.Values = t, values
			return column
		}
	}
	if slices.ContainsFunc(texts, func(text vec.Value) bool { _, ok := vec.ParseFloat(text.Str, 64); return ok }) {
		odd := len(convert(texts, types[1]))
		column.TextBecause = fmt.Sprintf("%q in the path %s", texts[odd].Str, files[odd].Path)
	}
	return column
}

func isMissing(text vec.Value) bool {
	return text.Null || slices.Contains([]string{"", "NULL", "NA", "N/A", `\N`}, text.Str)
}

// convert returns the texts as values of t, up to the first that would not print as
// it is written, or would become equal to another text, as version 1.10 would to 1.1.
func convert(texts []vec.Value, t vec.Type) (values []vec.Value) {
	significant := func(text string) string {
		if t.Kind == vec.Decimal && strings.Contains(text, ".") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return text
	}
	spellings := map[string]string{} // by how the value prints
	for _, text := range texts {
		if isMissing(text) {
			values = append(values, vec.NullValue(t))
			continue
		}
		value, ok := vec.Parse(text.Str, t)
		if !ok {
			break
		}
		printed := value.String()
		if significant(printed) != significant(text.Str) || cmp.Or(spellings[printed], text.Str) != text.Str {
			break
		}
		values, spellings[printed] = append(values, value), text.Str
	}
	return values
}
