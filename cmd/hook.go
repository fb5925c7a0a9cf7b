package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/runner"
	"airsl/internal/runner/config"
	"airsl/internal/term"
	"airsl/preset"
)

// HookCmd is "airsl hook".
type HookCmd struct {
	Config     []string `group:"Hooks" sep:"none" placeholder:"FILE" help:"Run this file's hooks, with no install. Naming it approves it. Repeat it for more."`
	Only       []string `group:"Hooks" sep:"none" placeholder:"NAME" help:"Run only this hook. Repeat it for more."`
	Explain    bool     `group:"Hooks" help:"Show every program's output, and all that it was refused."`
	Audit      *string  `group:"Hooks" placeholder:"FILE" help:"Append each hook's policy, checked calls and verdict to FILE, as JSON lines."`
	Names      bool     `group:"Hooks" help:"Print the hooks' names between commas, and run none."`
	FailClosed bool     `group:"Hooks" help:"Under an agent, deny the action if airsl itself can't run the hooks."`

	AllFiles bool     `group:"Files" xor:"files" help:"Take every tracked file."`
	Files    []string `group:"Files" xor:"files" sep:"none" placeholder:"PATH" help:"Take this file, or the tracked files in this folder. Repeat it for more."`
	From     string   `group:"Files" xor:"files" once:"" placeholder:"REF" help:"Take the files changed in the commits since REF."`
	History  bool     `group:"Files" xor:"files" help:"Is --from for the whole history."`
	To       string   `group:"Files" once:"" placeholder:"REF" help:"With --from or --history, the last of those commits. The default is HEAD."`

	Event config.Event `arg:"" help:"The event, as HOST:EVENT, or manual."`
	Args  []string     `arg:"" optional:"" help:"The host's arguments."`
}

// Examples implements exemplified.
func (*HookCmd) Examples() string {
	return `  airsl hook git:pre-commit
  airsl hook git:pre-commit --only prettier --files src/app.js
  airsl hook git:pre-commit --config airsl.toml --all-files
  airsl hook git:pre-commit --config airsl.toml --from origin/main
  airsl hook git:pre-commit --config .pre-commit-config.yaml --all-files
  airsl hook manual`
}

func (c *HookCmd) takeWords(args []string) bool {
	mayHaveFlags := len(args) > 1 && args[1] != "--"
	if len(args) == 0 || mayHaveFlags || c.Event.UnmarshalText([]byte(args[0])) != nil {
		return false
	}
	c.Args = args[min(2, len(args)):]
	return true
}

// Run runs the event's hooks, and answers its host.
func (c *HookCmd) Run(app *App) error {
	if c.To != "" && c.From == "" && !c.History {
		return errors.New("--to needs --from or --history")
	}
	if len(c.Args) > 0 && c.Files != nil {
		return errors.New("--files takes one path; repeat the flag for each")
	}
	request := runner.Request{
		Event: c.Event, Args: c.Args, Configs: c.Config, Only: c.Only, Explain: c.Explain,
		Choice: runner.Choice{AllFiles: c.AllFiles, History: c.History, Paths: c.Files, From: c.From, To: c.To},
	}
	ctx, reraise := catchSignals()
	defer reraise()
	if c.Names {
		names, err := runner.Names(ctx, request)
		if err == nil {
			_, err = fmt.Fprintln(app.Stdout, term.Line(strings.Join(names, ",")))
		}
		return err
	}
	if c.Audit != nil {
		describe := func(policy preset.Policy, script string) any { return describePolicy(policy, script) }
		request.Auditor = runner.NewAuditor(*c.Audit, c.Event, describe)
	}
	if c.Event.FromAgent() {
		return c.answerAgent(ctx, app, request)
	}
	passed, err := runner.Git(ctx, request, app.Stdin, app.Stdout)
	err = errors.Join(err, request.Auditor.Close())
	if err == nil && !passed {
		return exitFailure
	}
	return err
}

func (c *HookCmd) answerAgent(ctx context.Context, app *App, request runner.Request) error {
	exchange := hosts.NewExchange(hosts.Host{Name: c.Event.Host, Event: c.Event.Name}, app.Stdin, app.Stdout, app.Stderr)
	reply := runner.Agent(ctx, request, exchange, c.FailClosed)
	if err := request.Auditor.Close(); err != nil { // another exit code would lose the verdict
		reply.Stderr += "airsl: " + term.Line(err.Error()) + "\n"
	}
	return exitCode(exchange.Send(reply))
}
