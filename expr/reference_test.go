package expr

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/functions.md")

const referenceHead = `# Functions

Names ignore letter case. A NULL argument gives NULL unless an entry says otherwise. Text functions accept
values of any type, and count characters from 1. All times are UTC.

Integer arithmetic has at least 64 bits and decimal arithmetic up to 38 digits. Overflow is an error.

This page is generated from the function library by ` + "`go test ./expr -run Reference -update`.\n"

func TestReference(t *testing.T) {
	const path = "../docs/functions.md"
	var page strings.Builder
	page.WriteString(referenceHead)
	category := ""
	for _, f := range Functions() {
		if f.Category != category {
			category = f.Category
			fmt.Fprintf(&page, "\n## %s\n\n| Function | Result |\n| --- | --- |\n", category)
		}
		doc := f.Doc
		if len(f.Aliases) > 0 {
			doc += " Also `" + strings.Join(f.Aliases, "`, `") + "`."
		}
		fmt.Fprintf(&page, "| `%s` | %s |\n", strings.ReplaceAll(f.Signature, "|", `\|`), doc)
	}
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != page.String() {
		t.Errorf("%s is out of date (%v); run this test with -update", path, err)
	}
}

func TestNamesAreUnique(t *testing.T) {
	for _, f := range Functions() {
		for _, name := range append([]string{f.Name}, f.Aliases...) {
			if found := Lookup(strings.ToUpper(name)); found.Signature != f.Signature {
				t.Errorf("%s is both %s and %s", name, f.Signature, found.Signature)
			}
		}
	}
}
