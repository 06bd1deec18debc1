package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rfq/plan/bind"
)

// Names returns the names that a query can use as tables.
func (c *Catalog) Names() []string {
	names := slices.Collect(maps.Keys(c.Tables))
	entries, _ := os.ReadDir(c.dir()) // lookUp reports a folder that cannot be read
	for _, entry := range entries {
		stem, format := splitExtension(entry.Name())
		if !isAuxiliary(entry.Name()) && (entry.IsDir() || format != bind.AnyFormat) {
			names = append(names, stem)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Catalog) dir() string { return cmp.Or(c.Dir, ".") }

// lookUp returns the path that a table's name stands for.
func (s *Statement) lookUp(name string) (string, error) {
	c := s.catalog
	if given := closest(name, slices.Sorted(maps.Keys(c.Tables)), func(s string) string { return s }); given != nil {
		return c.Tables[given[0]], nil
	}
	if name == stdinPath || strings.ContainsAny(name, "/*"+string(filepath.Separator)) {
		return name, nil // a path in double quotes
	}
	if s.listing == nil {
		entries, err := os.ReadDir(c.dir())
		if err != nil {
			return "", fileError(c.dir(), err)
		}
		for _, entry := range entries {
			s.listing = append(s.listing, entry.Name())
		}
	}
	files := s.listing
	found := closest(name, files, func(file string) string {
		if stem, _ := splitExtension(file); !strings.EqualFold(file, name) {
			return stem
		}
		return file
	})
	switch len(found) {
	case 0:
		known := c.Names()
		if strings.Contains(name, ".") {
			known = files
		}
		return "", &bind.UnknownTableError{Dir: c.dir(), Known: known}
	case 1:
		return filepath.Join(c.dir(), found[0]), nil
	}
	return "", fmt.Errorf("table %q could be '%s' or '%s'; write the one that you mean", name, filepath.Join(c.dir(), found[0]), filepath.Join(c.dir(), found[1]))
}

// closest returns the candidates whose key is name: exactly if any is, else in any letter case.
func closest(name string, candidates []string, key func(string) string) []string {
	var exact, alike []string
	for _, candidate := range candidates {
		if k := key(candidate); k == name {
			exact = append(exact, candidate)
		} else if strings.EqualFold(k, name) {
			alike = append(alike, candidate)
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}
