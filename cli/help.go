package cli

import (
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

const (
	helpWidth = 100
	overview  = "Flags go before or after the SQL. With no SQL, rfq opens a shell on a terminal, and else reads the SQL from standard input."
	exitCodes = "0 success, 1 a fault in the query, 2 a wrong command line, 3 a file that cannot be read or written, 130 interrupted."
)

// section is a titled list in the help or the manual.
type section struct {
	title   string
	entries []entry
}

type entry struct{ term, meaning string }

// sections returns a command's subcommands, and then its flags by group, in the order of their definition.
func sections(c *urfave.Command) []section {
	var all []section
	add := func(title string, e entry) {
		if len(all) == 0 || all[len(all)-1].title != title {
			all = append(all, section{title: title})
		}
		all[len(all)-1].entries = append(all[len(all)-1].entries, e)
	}
	for _, sub := range c.VisibleCommands() {
		add("Commands", entry{strings.TrimSpace(sub.Name + " " + sub.ArgsUsage), sub.Usage})
	}
	for _, f := range c.VisibleFlags() {
		d := describeFlag(f)
		add(d.category, entry{d.spelling(), d.meaning()})
	}
	return all
}

func synopsis(c *urfave.Command) string {
	return strings.TrimSpace(c.HelpName + " [FLAGS] " + c.ArgsUsage)
}

// printHelp replaces urfave/cli's templates, which sort flags by name and cannot open with examples.
func printHelp(w io.Writer, _ string, subject any) {
	c, isCommand := subject.(*urfave.Command)
	if !isCommand {
		c = rootCommand(subject.(*urfave.App))
	}
	text := fmt.Sprintf("%s: %s\n\nExamples:\n  %s\n\nUsage: %s\n", c.HelpName, c.Usage, strings.ReplaceAll(c.Description, "\n", "\n  "), synopsis(c))
	if !isCommand {
		text += wrap("  ", overview)
	}
	for _, s := range sections(c) {
		text += "\n" + s.String()
	}
	if !isCommand {
		text += "\nExit codes:\n" + wrap("  ", exitCodes)
	}
	_, _ = io.WriteString(w, text) // urfave/cli takes no error
}

func (s section) String() string {
	text := s.title + ":\n"
	for _, e := range s.entries {
		text += wrap(fmt.Sprintf("  %-26s ", e.term), e.meaning)
	}
	return text
}

// wrap returns lines of text that start with lead, or as many spaces.
func wrap(lead, text string) string {
	var lines string
	line := lead
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > helpWidth {
			lines, line = lines+strings.TrimRight(line, " ")+"\n", strings.Repeat(" ", len(lead))
		}
		line += word + " "
	}
	return lines + strings.TrimRight(line, " ") + "\n"
}
