package sqltext

import (
	"os"
	"path/filepath"
	"strings"
)

// TableFiles maps each name in dir that sql mentions, in lower case and without extensions,
// to its data file, or for a folder to a pattern that matches the data files in it.
func TableFiles(sql, dir string) (map[string]string, error) {
	words := Words(sql)
	entries, err := os.ReadDir(dir)
	files := make(map[string]string)
	for _, entry := range entries {
		name, extension, _ := strings.Cut(strings.ToLower(entry.Name()), ".")
		if !words[name] {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			extension = firstExtension(path)
			path = filepath.Join(path, "*."+extension)
		}
		if format, _, _ := strings.Cut(extension, "."); format == "csv" || format == "tsv" || format == "parquet" {
			files[name] = path
		}
	}
	return files, err
}

// firstExtension looks at one file only: listing them all is the engine's work.
func firstExtension(dir string) string {
	folder, err := os.Open(dir)
	if err != nil {
		return ""
	}
	defer func() { _ = folder.Close() }()
	names, err := folder.Readdirnames(1)
	if err != nil {
		return ""
	}
	_, extension, _ := strings.Cut(names[0], ".")
	return extension
}

// Words returns the set of tokens in sql, in lower case and without double quotes.
func Words(sql string) map[string]bool {
	words := make(map[string]bool)
	for _, token := range Tokens(sql) {
		words[token.name()] = true
	}
	return words
}

func (t Token) name() string { return strings.ToLower(strings.Trim(t.Text, `"`)) }
