package manual

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"airsl/internal/term"

	"github.com/alecthomas/kong"
)

// Bash writes completions for bash. Where they offer nothing, bash offers files.
func (g Grammar) Bash(w io.Writer) {
	// COMP_WORDS is of no use, since bash splits an event's name at its colon.
	fmt.Fprint(w, `_airsl() {
  local typed=${COMP_LINE:0:COMP_POINT} words flags= offers=
  local word=${typed##*[ =]}
  typed=${typed%"$word"}
  read -ra words <<<"${typed%=}"
  case "${words[*]:1} " in
`)
	values := map[string][]string{}
	for _, command := range slices.Backward(commands(g.Root)) { // the longest match first
		var long []string
		for _, flag := range flags(command) {
			long = append(long, "--"+flag.Name)
			if !flag.IsBool() {
				values[flag.Name] = g.Choices[flag.Name]
			}
		}
		offers := slices.Concat(Subcommands(command), g.Arguments[command.Name])
		fmt.Fprintf(w, "    %s*) flags=%s offers=%s ;;\n", term.InSingleQuotes(prefix(command)), quoteList(long), quoteList(offers))
	}
	fmt.Fprint(w, "  esac\n  case ${words[${#words[@]}-1]} in\n")
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(w, "    --%s) offers=%s ;;\n", name, quoteList(values[name]))
	}
	fmt.Fprint(w, `  esac
  [[ $word == -* ]] && offers=$flags
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
  if [[ $word == *:* && $COMP_WORDBREAKS == *:* ]]; then # bash replaces only what follows the colon
    COMPREPLY=("${COMPREPLY[@]#*:}")
  fi
}
complete -o default -F _airsl airsl
`)
}

// Zsh writes completions for zsh.
func (g Grammar) Zsh(w io.Writer) {
	fmt.Fprint(w, "#compdef airsl\n\ncase \"${words[2,CURRENT-1]} \" in\n")
	for _, command := range slices.Backward(commands(g.Root)) {
		depth := len(words(command))
		fmt.Fprintf(w, "  %s*)\n    shift %d words; (( CURRENT -= %d ))\n    _arguments", term.InSingleQuotes(prefix(command)), depth, depth)
		for _, flag := range flags(command) {
			fmt.Fprintf(w, " \\\n      %s", term.InSingleQuotes(g.zshFlag(flag)))
		}
		argument := "*:file:_files"
		if !command.Leaf() {
			argument = "1:command:" + zshList(Subcommands(command))
		} else if choices := g.Arguments[command.Name]; choices != nil {
			argument = "1:" + command.Positional[0].Name + ":" + zshList(choices)
		}
		fmt.Fprintf(w, " \\\n      %s ;;\n", term.InSingleQuotes(argument))
	}
	fmt.Fprint(w, "esac\n")
}

func (g Grammar) zshFlag(flag *kong.Flag) string {
	name, help := "--"+flag.Name, "["+strings.NewReplacer("[", `\[`, "]", `\]`).Replace(flag.Help)+"]"
	if flag.IsCumulative() {
		name = "*" + name
	}
	switch choices := g.Choices[flag.Name]; {
	case flag.IsBool():
		return name + help
	case choices != nil:
		return name + "=" + help + ":value:" + zshList(choices)
	case takesFile(flag):
		return name + "=" + help + ":file:_files"
	}
	return name + "=" + help + ":value: "
}

// zshList is the action that offers words. A bare colon would end it.
func zshList(words []string) string {
	return "(" + strings.ReplaceAll(strings.Join(words, " "), ":", `\:`) + ")"
}

// Fish writes completions for fish.
func (g Grammar) Fish(w io.Writer) {
	for _, command := range commands(g.Root) {
		conditions := []string{"true"}
		for _, word := range words(command) {
			conditions = append(conditions, "__fish_seen_subcommand_from "+word)
		}
		if !command.Leaf() {
			conditions = append(conditions, "not __fish_seen_subcommand_from "+strings.Join(Subcommands(command), " "))
		}
		start := "complete -c airsl -n " + term.InSingleQuotes(strings.Join(conditions, "; and "))
		for _, child := range command.Children {
			fmt.Fprintf(w, "%s -f -a %s -d %s\n", start, child.Name, term.InSingleQuotes(child.Help))
		}
		if choices := g.Arguments[command.Name]; choices != nil {
			fmt.Fprintf(w, "%s -f -a %s\n", start, quoteList(choices))
		}
		for _, flag := range flags(command) {
			fmt.Fprintf(w, "%s -l %s%s -d %s\n", start, flag.Name, g.fishValue(flag), term.InSingleQuotes(flag.Help))
		}
	}
}

func (g Grammar) fishValue(flag *kong.Flag) string {
	switch {
	case flag.IsBool():
		return ""
	case takesFile(flag):
		return " -r -F"
	}
	return " -x -a " + quoteList(g.Choices[flag.Name])
}

// prefix is what a command line starts with once it names the command.
func prefix(command *kong.Node) string { return strings.Join(append(words(command), ""), " ") }

// quoteList makes words one word in all three shells.
func quoteList(words []string) string { return term.InSingleQuotes(strings.Join(words, " ")) }
