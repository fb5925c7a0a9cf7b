package cmd

import (
	"fmt"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/runner"
	"airsl/internal/term"
)

// TryCmd is "airsl try".
type TryCmd struct {
	Command []string `arg:"" passthrough:"partial" help:"Shell text in quotes, or a program and its arguments."`
}

// Help implements kong.HelpProvider.
func (*TryCmd) Help() string {
	return "The guards are those of the project's airsl.toml, or else guard-shell and protect-files. " +
		"The first word that is printed is deny, ask or pass. The exit code is 0 for each."
}

// Examples implements exemplified.
func (*TryCmd) Examples() string {
	return `  airsl try git reset --hard
  airsl try 'cd src && rm -rf *'`
}

// Run prints each objection, the strictest first, or that there is none.
func (c *TryCmd) Run(app *App) error {
	ctx, reraise := catchSignals()
	defer reraise()
	rulings, err := runner.Try(ctx, c.text())
	if err != nil {
		return err
	}
	var objections, guards []string
	for _, decision := range []hosts.Decision{hosts.Deny, hosts.Ask} {
		for _, r := range rulings {
			if r.Decision == decision {
				objections = append(objections, fmt.Sprintf("%s  %s: %s", decision, term.Line(r.Guard), term.Line(r.Text)))
			}
		}
	}
	for _, r := range rulings {
		guards = append(guards, term.Line(r.Guard))
	}
	if objections == nil {
		objections = []string{"pass  " + strings.Join(guards, ", ")}
	}
	_, err = fmt.Fprintln(app.Stdout, strings.Join(objections, "\n"))
	return err
}

// text returns the command as shell text. Several words have been through a shell already, so each stays one word.
func (c *TryCmd) text() string {
	words := slices.Clone(afterFlags(c.Command))
	if len(words) == 1 {
		return words[0]
	}
	for i, word := range words {
		if name, value, assigns := strings.Cut(word, "="); assigns && term.QuoteForSh(name) == name {
			words[i] = name + "=" + term.QuoteForSh(value)
		} else {
			words[i] = term.QuoteForSh(word)
		}
	}
	return strings.Join(words, " ")
}
