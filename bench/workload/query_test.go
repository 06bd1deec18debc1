package workload

import (
	"slices"
	"testing"
)

func TestSuitesAreWellFormed(t *testing.T) {
	for _, suite := range Suites {
		if _, err := scripts.ReadFile("tables/" + suite.Dataset.Name + ".sql"); err != nil {
			t.Error(err)
		}
		formats := suite.Formats
		if suite.Script != "" {
			queries, err := suite.Queries("")
			if err != nil {
				t.Errorf("%s: %v", suite.Name, err)
			}
			names := make(map[string]bool)
			for _, query := range queries {
				if names[query.Name] {
					t.Errorf("%s has two queries named %s", suite.Name, query.Name)
				}
				names[query.Name] = true
				formats = slices.Concat(formats, query.Formats)
			}
		}
		for _, format := range formats {
			if _, known := Formats[format]; !known {
				t.Errorf("%s names the unknown format %s", suite.Name, format)
			}
		}
	}
}
