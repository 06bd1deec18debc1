package cli

import (
	"fmt"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

// printCompletion prints a script that holds all it needs. urfave/cli's own would
// evaluate the words typed so far, and could run them as a query.
func printCompletion(c *urfave.Context) error {
	root := rootCommand(c.App)
	var flags []flagInfo
	for _, f := range allFlags(root) {
		d := describeFlag(f)
		if f.(urfave.VisibleFlag).IsVisible() && !slices.ContainsFunc(flags, func(seen flagInfo) bool { return seen.name == d.name }) {
			flags = append(flags, d)
		}
	}
	commands := root.VisibleCommands()
	switch strings.Join(c.Args().Slice(), " ") {
	case "bash":
		return printText(bashCompletion(flags, commands))
	case "zsh":
		return printText(zshCompletion(flags, commands))
	case "fish":
		return printText(fishCompletion(flags, commands))
	}
	return usageErrorf("completion takes one of bash, zsh, fish")
}

func commandNames(commands []*urfave.Command) string {
	var names []string
	for _, c := range commands {
		names = append(names, c.Name)
	}
	return strings.Join(names, " ")
}

// secondWords formats the name and the alternatives of each command whose argument is one of a few words.
func secondWords(commands []*urfave.Command, format string) (text string) {
	for _, c := range commands {
		if strings.Contains(c.ArgsUsage, "|") {
			text += fmt.Sprintf(format, c.Name, strings.ReplaceAll(c.ArgsUsage, "|", " "))
		}
	}
	return text
}

func (d flagInfo) spellings() []string {
	if d.short != "" {
		return []string{"-" + d.short, "--" + d.name}
	}
	return []string{"--" + d.name}
}

const bashScript = `_rfq() {
	local typed=${COMP_WORDS[COMP_CWORD]} word words=
	COMPREPLY=()
	case ${COMP_WORDS[COMP_CWORD-1]} in
%s	*)
		if [[ $typed == -* ]]; then words='%s'; elif ((COMP_CWORD == 1)); then words='%s'; fi ;;
	esac
	for word in $words; do
		if [[ $word == "$typed"* ]]; then COMPREPLY+=("$word"); fi
	done
}
complete -o default -F _rfq rfq
`

func bashCompletion(flags []flagInfo, commands []*urfave.Command) string {
	cases := secondWords(commands, "\t%s) words='%s' ;;\n")
	var names []string
	for _, d := range flags {
		names = append(names, "--"+d.name)
		if d.value != "" {
			cases += fmt.Sprintf("\t%s) words='%s' ;;\n", strings.Join(d.spellings(), "|"), strings.Join(d.choices(), " "))
		}
	}
	return fmt.Sprintf(bashScript, cases, strings.Join(names, " "), commandNames(commands))
}

const zshScript = `#compdef rfq
_rfq() {
	case $CURRENT:$words[2] in
%s	esac
	_arguments -S \
%s		'1:command or SQL:(%s)' \
		'*:file:_files'
}
if [[ $funcstack[1] == _rfq ]]; then _rfq "$@"; else compdef _rfq rfq; fi
`

func zshCompletion(flags []flagInfo, commands []*urfave.Command) string {
	escape := strings.NewReplacer("'", `'\''`, "[", `\[`, "]", `\]`, ":", `\:`, "$", `\$`).Replace
	var specs string
	for _, d := range flags {
		var value string
		switch {
		case d.choices() != nil:
			value = ":" + d.value + ":(" + strings.Join(d.choices(), " ") + ")"
		case d.value == "DIR":
			value = ":DIR:_files -/"
		case d.value == "FILE":
			value = ":FILE:_files"
		case d.value != "":
			value = ":" + d.value + ": "
		}
		for _, spelling := range d.spellings() {
			specs += fmt.Sprintf("\t\t'*%s[%s]%s' \\\n", spelling, escape(d.meaning()), value)
		}
	}
	return fmt.Sprintf(zshScript, secondWords(commands, "\t3:%s) compadd %s && return ;;\n"), specs, commandNames(commands))
}

func fishCompletion(flags []flagInfo, commands []*urfave.Command) string {
	script := "complete -c rfq -n __fish_use_subcommand -a '" + commandNames(commands) + "'\n"
	script += secondWords(commands, "complete -c rfq -f -n '__fish_prev_arg_in %s' -a '%s'\n")
	for _, d := range flags {
		script += "complete -c rfq -l " + d.name
		if d.short != "" {
			script += " -s " + d.short
		}
		switch {
		case d.value == "DIR":
			script += " -x -a '(__fish_complete_directories)'"
		case d.value == "FILE":
			script += " -r"
		case d.value != "":
			script += " -x -a '" + strings.Join(d.choices(), " ") + "'"
		}
		script += " -d '" + strings.ReplaceAll(d.meaning(), "'", `\'`) + "'\n"
	}
	return script
}
