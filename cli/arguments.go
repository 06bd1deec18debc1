package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	urfave "github.com/urfave/cli/v2"

	"rfq/writer"
)

// arrange returns the subcommand, the flags, "--" and the other arguments, in
// that order: urfave/cli silently ignores a flag that follows an argument.
// For a query, it also strips app of the flags that are not given.
func arrange(app *urfave.App, args []string) ([]string, error) {
	root := rootCommand(app)
	command, all := root, allFlags(root)
	var path, words []string
	var given []givenFlag
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		f := findFlag(all, name)
		switch {
		case arg == "--":
			words, i = append(words, args[i+1:]...), len(args)
		case words == nil && command.Command(arg) != nil:
			command, path = command.Command(arg), append(path, arg)
		case words == nil && (arg == "help" || arg == "version"):
			given = append(given, givenFlag{arg, "true"})
		case !strings.HasPrefix(arg, "-") || name == "" || f == nil && strings.ContainsAny(arg, "\n\r"): // SQL may start with a comment
			words = append(words, arg)
		case f == nil:
			return nil, unknownFlag(arg, name, command.VisibleFlags())
		case takesValue(f) && !hasValue:
			if i++; i == len(args) {
				return nil, usageErrorf("%s needs a value: %s", arg, describeFlag(f).spelling())
			}
			given = append(given, givenFlag{name, args[i]})
		case !hasValue:
			given = append(given, givenFlag{name, "true"})
		default:
			given = append(given, givenFlag{name, value})
		}
	}
	if err := misspeltCommand(command, words); err != nil {
		return nil, err
	}
	arranged := slices.Clone(path)
	for _, g := range given {
		f := findFlag(command.Flags, g.name)
		if f == nil {
			return nil, usageErrorf("%s has no flag %s", strings.Join(append([]string{app.Name}, path...), " "), dashed(g.name))
		}
		if _, err := strconv.ParseBool(g.value); err != nil && !takesValue(f) {
			return nil, usageErrorf("%s takes no value", dashed(g.name))
		}
		// One spelling, because urfave/cli refuses -t beside --table.
		arranged = append(arranged, "--"+f.Names()[0]+"="+g.value)
	}
	if slices.Contains(arranged, "--help=true") {
		return arranged, nil
	}
	if command == root {
		// The library's time is quadratic in the flags that it knows, and a small query would notice.
		app.Commands, app.Flags = nil, slices.DeleteFunc(slices.Clone(app.Flags), func(f urfave.Flag) bool {
			return !slices.ContainsFunc(given, func(g givenFlag) bool { return findFlag(all, g.name) == f })
		})
	}
	return append(append(arranged, "--"), words...), nil
}

type givenFlag struct{ name, value string }

func rootCommand(app *urfave.App) *urfave.Command {
	return &urfave.Command{
		Name: app.Name, HelpName: app.Name, Usage: app.Usage, ArgsUsage: app.ArgsUsage, Description: app.Description,
		Flags: app.Flags, Subcommands: app.Commands,
	}
}

// allFlags includes those of subcommands, which may be given before the subcommand's name.
func allFlags(c *urfave.Command) []urfave.Flag {
	all := slices.Clone(c.Flags)
	for _, sub := range c.Subcommands {
		all = append(all, allFlags(sub)...)
	}
	return all
}

func findFlag(flags []urfave.Flag, name string) urfave.Flag {
	for _, f := range flags {
		if d := describeFlag(f); d.name == name || d.short == name && name != "" {
			return f
		}
	}
	return nil
}

func takesValue(f urfave.Flag) bool { return describeFlag(f).value != "" }

func dashed(name string) string { return "--"[:min(len(name), 2)] + name }

// farthest is the most edits that a suggestion may be from what was typed.
const farthest = 2

func misspeltCommand(parent *urfave.Command, words []string) error {
	for _, c := range parent.Subcommands {
		if len(words) > 1 && levenshtein.ComputeDistance(words[0], c.Name) <= min(farthest, len(c.Name)/3) {
			return usageErrorf("there is no command %s; did you mean %s?", words[0], c.Name)
		}
	}
	return nil
}

func unknownFlag(arg, name string, flags []urfave.Flag) error {
	arg, _, _ = strings.Cut(arg, "=")
	switch {
	case slices.Contains(writer.Formats(), name):
		return usageErrorf("there is no flag %s; did you mean --format %s?", arg, name)
	case slices.Contains([]string{"c", "e", "s", "sql", "query", "command"}, name):
		return usageErrorf(`there is no flag %s; the SQL needs none: rfq "select 1"`, arg)
	}
	suggestion, least := "", min(farthest+1, len(name)-1)
	for _, f := range flags {
		known := describeFlag(f).name
		distance := levenshtein.ComputeDistance(name, known)
		if strings.Contains(known, name) {
			distance = min(distance, farthest)
		}
		if distance < least {
			suggestion, least = "; did you mean --"+known+"?", distance
		}
	}
	return usageErrorf("there is no flag %s%s", arg, suggestion)
}
