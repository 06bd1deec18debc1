package cli

import (
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

var environment = section{"Environment", []entry{
	{"NO_COLOR", "if set, tables have no colour"},
	{"TMPDIR", "the default of --temp-dir"},
	{"RFQ_HISTORY", "the shell's history file, in place of ~/" + historyName},
	{"RFQ_BACKTRACE", "if set, an internal error shows its stack"},
}}

// printManual writes roff itself, because urfave/cli's page loses the flags' groups and value names.
func printManual(c *urfave.Context) error {
	if c.Args().Present() {
		return usageErrorf("man takes no arguments")
	}
	root := rootCommand(c.App)
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "~", `\(ti`).Replace
	page := fmt.Sprintf(".TH RFQ 1 \"\" \"rfq %s\"\n.SH NAME\nrfq \\- %s\n.SH SYNOPSIS\n%s\n.SH DESCRIPTION\n%s\n.SH EXAMPLES\n.nf\n%s\n.fi\n",
		escape(currentVersion()), escape(root.Usage), escape(synopsis(root)), escape(overview), escape(root.Description))
	for _, s := range slices.Concat(sections(root), ownFlags(root, root, root.Name), []section{shellHelp(), environment}) {
		page += ".SH " + strings.ToUpper(s.title) + "\n"
		for _, e := range s.entries {
			page += ".TP\n\\fB" + escape(e.term) + "\\fR\n\\&" + escape(e.meaning) + "\n"
		}
	}
	return printText(page + ".SH EXIT STATUS\n" + exitCodes + "\n")
}

// ownFlags returns, for each command below c, which is typed as path, the flags that root does not have.
func ownFlags(root, c *urfave.Command, path string) []section {
	var all []section
	for _, sub := range c.VisibleCommands() {
		s := section{title: "Flags of " + path + " " + sub.Name}
		for _, f := range sub.VisibleFlags() {
			if d := describeFlag(f); findFlag(root.Flags, d.name) == nil {
				s.entries = append(s.entries, entry{d.spelling(), d.meaning()})
			}
		}
		if s.entries != nil {
			all = append(all, s)
		}
		all = append(all, ownFlags(root, sub, path+" "+sub.Name)...)
	}
	return all
}
