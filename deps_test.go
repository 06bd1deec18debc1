package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the top folders from the highest to the lowest. A package imports
// only packages in its own folder, or in a folder of a lower layer.
var layers = [][]string{
	{"main"},
	{"cli"},
	{"engine", "samples"},
	{"explain", "writer"},
	{"join", "order"},
	{"aggregate"}, // windows share its functions
	{"plan"},
	{"reader"},
	{"exec"},
	{"rf", "expr"},
	{"sql"},
	{"vec"},
}

// narrower are the rules that the layers do not imply.
var narrower = []struct {
	imported, reason string
	allowed          []string
}{
	{"rfq/reader", "joins and readers meet only through a filter that the engine gives both", []string{"cli", "engine", "writer", "plan", "reader"}},
	{"github.com/xwb1989/sqlparser", "the rest of rfq sees its own syntax tree", []string{"sql"}},
	{"github.com/urfave/cli", "flags are the command's business", []string{"cli"}},
	{"C", "rfq has no cgo", nil},
}

func TestImportsPointDown(t *testing.T) {
	listing, err := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := paths[0]
		from := folderOf(importer)
		if layerOf(from) < 0 {
			t.Errorf("%s is in no layer", importer)
		}
		for _, imported := range paths[1:] {
			if to := folderOf(imported); within(imported, "rfq") && to != from && layerOf(to) <= layerOf(from) {
				t.Errorf("%s imports %s, which is not below it", importer, imported)
			}
			for _, rule := range narrower {
				if within(imported, rule.imported) && !slices.Contains(rule.allowed, from) {
					t.Errorf("%s imports %s, but %s", importer, imported, rule.reason)
				}
			}
		}
	}
}

func within(path, parent string) bool { return strings.HasPrefix(path+"/", parent+"/") }

func folderOf(path string) string {
	if path == "rfq" {
		return "main"
	}
	folder, _, _ := strings.Cut(strings.TrimPrefix(path, "rfq/"), "/")
	return folder
}

func layerOf(folder string) int {
	return slices.IndexFunc(layers, func(layer []string) bool { return slices.Contains(layer, folder) })
}
