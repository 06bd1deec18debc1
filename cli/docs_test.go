//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// A command starts at "$ " and goes on while a double quote is open or a line ends in a backslash.
	shownCommand  = regexp.MustCompile(`(?m)^\$ ((?:"(?:[^"\\]|\\[\s\S])*"|'[^'\n]*'|\\[\s\S]|.)*)\n`)
	unrunCommand  = regexp.MustCompile(`(?m)^(\$ )?rfq `)
	varyingFigure = regexp.MustCompile(`[\d.]+ m?s\b|peak memory [\d.]+ \w+|same rows\. .*`)
	timingColumns = regexp.MustCompile(`│ +\d+\.\d │ +\d+\.\d │`)
)

// TestDocuments runs each "$ command" of the console blocks in a terminal, in a
// folder that has the samples, and compares the output that follows it.
func TestDocuments(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	for _, path := range append(pages, "../README.md", "../samples/README.md") {
		t.Run(strings.TrimPrefix(path, "../"), func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "samples"), os.DirFS("../samples")); err != nil {
				t.Fatal(err)
			}
			actual := codeBlock.ReplaceAllStringFunc(string(page), func(block string) string {
				parts := codeBlock.FindStringSubmatch(block)
				if parts[1] == "console" {
					return "```console\n" + replay(t, dir, parts[2]) + "```"
				}
				if unrunCommand.MatchString(parts[2]) {
					t.Errorf("only a console block is run, so make this one:\n%s", block)
				}
				return block
			})
			if *update && actual != string(page) {
				if err := os.WriteFile(path, []byte(actual), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// replay returns the session, with the actual output wherever that differs.
func replay(t *testing.T, dir, session string) (actual string) {
	commands := shownCommand.FindAllStringSubmatch(session, -1)
	for i, want := range shownCommand.Split(session, -1)[1:] {
		command := strings.Replace(commands[i][1], "go run . ", "rfq ", 1)
		got, code := startInTerminal(t, dir, []string{"TERM=dumb", "GOMAXPROCS=2"}, "sh", "-c", command).finish()
		switch {
		case code != 0 && !strings.Contains(want, "error: "):
			t.Errorf("%s\nexit code %d:\n%s", command, code, got)
			got = want
		case masked(got) == masked(want):
			got = want
		case !*update:
			t.Errorf("%s\ngot\n%s\nwant\n%s\nRun go test ./cli -update if that is right.", command, got, want)
		}
		actual += commands[i][0] + got
	}
	return actual
}

func masked(output string) string {
	return timingColumns.ReplaceAllString(varyingFigure.ReplaceAllString(output, "*"), "*")
}

// TestDocuments keeps the README true, and this keeps its first example worth showing.
func TestFirstExampleShowsBothFilters(t *testing.T) {
	page, err := os.ReadFile("../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```console\n")
	example, _, _ = strings.Cut(example, "```")
	// The range leaves the 8,000 rows of two row groups, and the Bloom filter few of those.
	for _, pattern := range []string{`Bloom, 288 keys.*range \[`, `skipped 10 row groups with 40,000 rows`, `Rows Removed by Pushdown Runtime Filter: 47,\d{3}`} {
		if !regexp.MustCompile(pattern).MatchString(example) {
			t.Errorf("no %s in\n%s", pattern, example)
		}
	}
}

func TestManualHasEveryFlagAndShellCommand(t *testing.T) {
	page, err := os.ReadFile("../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	root := rootCommand(newApp(newSettings()))
	for _, s := range append(sections(root), shellHelp(), environment) {
		for _, e := range s.entries {
			if s.title != "Commands" && !strings.Contains(string(page), "`"+strings.ReplaceAll(e.term, "|", `\|`)+"`") {
				t.Errorf("docs/cli.md lacks `%s`", e.term)
			}
		}
	}
}
