package cmd

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"airsl/internal/lua/source"
	"airsl/internal/term"
	"airsl/launcher"
)

// TestCmd is "airsl test".
type TestCmd struct {
	PolicyFlags
	Only string `name:"run" placeholder:"REGEX" help:"Run only the cases whose names match."`
	Path string `arg:"" optional:"" default:"." help:"A test file, or a folder to search. The default is the working folder."`
}

// Examples implements exemplified.
func (*TestCmd) Examples() string {
	return `  airsl test hooks
  airsl test --allow-exec git --run staged hooks/lint_test.lua`
}

// Run runs every test file under one kernel layer.
func (c *TestCmd) Run(app *App) error {
	selected, err := regexp.Compile(c.Only)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	suite := launcher.Suite{Selected: selected.MatchString, Stdout: app.Stdout, Stderr: app.Stderr}
	if suite.Spec, err = c.overConfig(); err != nil {
		return err
	}
	if suite.Scripts, err = c.read(); err != nil {
		return err
	}
	report := testReport{app: app, styles: term.StylesFor(app.Stdout)}
	if err := suite.Run(&report); err != nil {
		return err
	}
	return report.finish()
}

func (c *TestCmd) read() ([]source.Script, error) {
	paths, err := source.Discover(c.Path, func(name string) bool {
		return strings.HasSuffix(name, "_test.lua") || strings.HasPrefix(name, "test_") && strings.HasSuffix(name, ".lua")
	})
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, errors.New("no *_test.lua or test_*.lua file in " + term.Quote(c.Path))
	}
	scripts := make([]source.Script, len(paths))
	for i, path := range paths {
		if scripts[i], err = source.ReadScript(path); err != nil {
			return nil, err
		}
	}
	return scripts, nil
}
