package cmd

import (
	"airsl/grants"
	"airsl/internal/hosts"
	"airsl/internal/manual"
	"airsl/preset"
)

// GenerateCmd is "airsl generate".
type GenerateCmd struct {
	What string `arg:"" enum:"man,bash,zsh,fish" help:"man, bash, zsh or fish."`
}

// Examples implements exemplified.
func (*GenerateCmd) Examples() string {
	return `  source <(airsl generate bash)
  airsl generate fish > ~/.config/fish/completions/airsl.fish`
}

// Run prints the man page or a shell's completions.
func (c *GenerateCmd) Run(app *App) error {
	parser, err := newParser(commands)
	if err != nil {
		return err
	}
	grammar := manual.Grammar{Root: parser.Model.Node, Version: version(), Examples: examplesOf, Choices: map[string][]string{
		"policy":       asStrings(preset.Trusted, preset.Confined, preset.Pure),
		"sandbox":      asStrings(preset.SandboxAuto, preset.SandboxRequired, preset.SandboxOff),
		"host":         asStrings(hosts.Claude, hosts.Codex, hosts.Cursor, hosts.Gemini),
		"allow-access": grants.AllAccess.Names(),
	}}
	switch c.What {
	case "man":
		grammar.Man(app.Stdout)
	case "bash":
		grammar.Bash(app.Stdout)
	case "zsh":
		grammar.Zsh(app.Stdout)
	case "fish":
		grammar.Fish(app.Stdout)
	}
	return nil
}

func asStrings[T ~string](values ...T) (texts []string) {
	for _, v := range values {
		texts = append(texts, string(v))
	}
	return texts
}
