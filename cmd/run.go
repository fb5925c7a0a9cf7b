package cmd

import (
	"errors"

	"airsl/internal/hosts"
	"airsl/internal/lua/source"
	"airsl/launcher"
)

// RunCmd is "airsl run".
type RunCmd struct {
	PolicyFlags
	replyFlags
	Audit   *string  `group:"Run" placeholder:"FILE" help:"Append the policy, each checked call and the outcome to FILE, as JSON lines."`
	Explain bool     `group:"Run" help:"List everything that a program was refused, however harmless."`
	Script  []string `arg:"" passthrough:"partial" help:"The script, then its arguments. Flags stop here."`
}

// Examples implements exemplified.
func (*RunCmd) Examples() string {
	return `  airsl run --allow-read src --allow-exec git report.lua
  airsl run --host git:commit-msg --allow-read "$1" ticket.lua "$1"
  airsl run --host claude --fail-closed guard.lua
  airsl run --policy pure config.lua`
}

func (c *RunCmd) takeWords(args []string) bool { return takeCommandLine(&c.Script, args) }

// Run runs the script and answers its host.
func (c *RunCmd) Run(app *App) error {
	exchange := hosts.NewExchange(c.Host, app.Stdin, app.Stdout, app.Stderr)
	launch := launcher.Launch{Exchange: exchange, Explain: c.Explain}
	outcome := c.launch(&launch)
	code := exchange.Send(c.reply(exchange, outcome))
	app.warn(launch.Policy.Warnings) // last, to leave the first line to an error
	return exitCode(code)
}

func (c *RunCmd) launch(l *launcher.Launch) launcher.Outcome {
	words := afterFlags(c.Script)
	if len(words) == 0 {
		return launcher.Fault(errors.New("no script follows --"))
	}
	script, readErr := source.ReadScript(words[0])
	policy, err := c.Resolve(script.Folder.Dir)
	switch {
	case err != nil:
		return launcher.Fault(err)
	case readErr != nil:
		return launcher.Outcome{Ending: launcher.Failed, Err: readErr}
	}
	l.Policy, l.Script, l.Args = policy, script, words[1:]
	if c.Audit != nil {
		l.Audit = &launcher.Audit{Path: *c.Audit, Policy: describePolicy(policy, script.Path)}
	}
	return l.Run()
}

// afterFlags drops the "--" that ended the flags, which kong leaves in a passthrough argument.
func afterFlags(words []string) []string {
	if words[0] == "--" {
		return words[1:]
	}
	return words
}
