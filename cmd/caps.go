package cmd

import (
	"maps"
	"slices"

	"airsl/internal/bundle"
	"airsl/internal/bundle/pack"
	"airsl/internal/caps"
	"airsl/internal/lua/source"
	"airsl/internal/term"
)

// CapsCmd is "airsl caps".
type CapsCmd struct {
	Script string `arg:"" help:"A script or a bundle."`
	JSON   bool   `name:"json" help:"Print the report as JSON."`
}

// Examples implements exemplified.
func (*CapsCmd) Examples() string {
	return "  airsl caps hooks/lint.lua\n  airsl caps --json hooks/secrets.lua | jq .flags"
}

// Run prints what the script can reach.
func (c *CapsCmd) Run(app *App) error {
	report, err := analyze(c.Script)
	if err != nil {
		return err
	}
	if c.JSON {
		return term.WriteJSON(app.Stdout, report)
	}
	return showCaps(app.Stdout, report)
}

func analyze(path string) (*caps.Report, error) {
	script, err := source.ReadScript(path)
	if err != nil {
		return nil, err
	}
	if !bundle.Is(script.Text) {
		return caps.Analyze(caps.Program{Script: script.File, Modules: script.Folder})
	}
	b, err := bundle.Parse(script.File)
	if err != nil {
		return nil, err
	}
	report, err := pack.Analyze(caps.Program{Script: b.Script, Modules: b, Bundled: true}, b)
	if err != nil {
		return nil, err
	}
	report.Embedded = slices.AppendSeq([]string{}, maps.Keys(b.Files))
	slices.Sort(report.Embedded)
	return report, nil
}
