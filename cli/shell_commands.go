package cli

import (
	"errors"
	"fmt"
	"strings"

	"rfq/vec"
	"rfq/writer"
)

// dotCommand is a line of the shell that is not SQL.
type dotCommand struct {
	name    string
	value   string   // what follows the name, if anything and not one of choices
	choices []string // what may follow
	usage   string
	run     func(s *shell, value string) error
}

var switchNames = []string{"on", "off"}

func dotCommands() []dotCommand {
	return []dotCommand{
		{".format", "FORMAT", writer.Formats(), "set the output format", (*shell).setFormat},
		{".max-rows", "N", nil, "show N rows of a table, or all for 0", (*shell).setMaxRows},
		{".timer", "on|off", switchNames, "print each statement's time", func(s *shell, value string) error { return turn(&s.timer, value) }},
		{".explain", "on|off", switchNames, "print the EXPLAIN ANALYZE tree after each result", func(s *shell, value string) error { return turn(&s.explain, value) }},
		{".runtime-filter", "MODE", filterModeNames, "as --runtime-filter: " + strings.Join(filterModeNames, ", "), (*shell).setFilterMode},
		{".bloom-fpr", "P|auto", nil, "as --bloom-fpr", (*shell).setBloomRate},
		{".bloom-size", "SIZE|auto", nil, "as --bloom-size", (*shell).setBloomSize},
		{".tables", "", nil, "list the views, and the files and folders that are tables", (*shell).listTables},
		{".read", "FILE", nil, "run the SQL in FILE", (*shell).read},
		{".help", "", nil, "list these commands", func(*shell, string) error { return printText(shellHelp().String()) }},
		{".quit", "", nil, "leave, as Ctrl-D does", func(*shell, string) error { return errQuit }},
	}
}

func shellHelp() section {
	s := section{title: "Shell commands"}
	for _, c := range dotCommands() {
		s.entries = append(s.entries, entry{strings.TrimSpace(c.name + " " + c.value), c.usage})
	}
	return s
}

func (s *shell) runDotCommand(line string) error {
	name, value, _ := strings.Cut(strings.Trim(line, " ;"), " ")
	if name == ".exit" {
		return errQuit
	}
	for _, c := range dotCommands() {
		if c.name != name {
			continue
		}
		if value = strings.TrimSpace(value); (value == "") != (c.value == "") {
			return fmt.Errorf("type %s %s", c.name, c.value)
		}
		return c.run(s, value)
	}
	return fmt.Errorf("there is no command %s; .help lists them", name)
}

func turn(to *bool, value string) error {
	i, err := choose(value, switchNames)
	if err == nil {
		*to = switchNames[i] == "on"
	}
	return err
}

func (s *shell) listTables(string) error {
	var list string
	for _, name := range s.session.TableNames() {
		list += vec.Printable(name) + "\n"
	}
	return printText(list)
}

func (s *shell) read(path string) error {
	if path == "-" {
		return errors.New("name a file")
	}
	parsed, err := s.readScript(path)
	if err != nil {
		return err
	}
	return s.run(parsed)
}
