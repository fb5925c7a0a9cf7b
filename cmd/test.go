package cmd

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"airsl/grants"
	"airsl/internal/hosts"
	"airsl/internal/source"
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
  airsl test --allow-exec git --run staged hooks/secrets_test.lua`
}

// Run runs every test file under one kernel layer.
func (c *TestCmd) Run(app *App) error {
	selected, err := regexp.Compile(c.Only)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	launches, err := c.prepare()
	if err != nil {
		return err
	}
	var folders []string
	for _, l := range launches {
		folders = append(append(folders, l.Script.Folder.Dir), l.Policy.Grants.List(grants.Embed)...)
	}
	app.warn(launches[0].Policy.Warnings)
	children, err := launcher.Plan(launches[0].Policy, folders...).Apply()
	if err != nil {
		return err
	}
	defer children.Close()

	report := testReport{out: app.Stdout, styles: term.StylesFor(app.Stdout)}
	for _, l := range launches {
		l.Children, l.Exchange = children, hosts.NewExchange(hosts.Host{}, nil, app.Stdout, app.Stderr)
		report.startFile(l.Script.Path)
		if outcome := l.Test(selected.MatchString, report.add); outcome.Ending != launcher.Finished {
			report.fail("(the file itself)", outcome)
		}
	}
	return report.finish()
}

// prepare reads the files and resolves their policy, before the process is confined.
func (c *TestCmd) prepare() ([]launcher.Launch, error) {
	spec, err := c.Spec()
	if err != nil {
		return nil, err
	}
	spec.Grants.Access |= grants.Require // a test has to load what it tests
	paths, err := source.Discover(c.Path, func(name string) bool {
		return strings.HasSuffix(name, "_test.lua") || strings.HasPrefix(name, "test_") && strings.HasSuffix(name, ".lua")
	})
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, errors.New("no *_test.lua or test_*.lua file in " + grants.Quote(c.Path))
	}
	launches := make([]launcher.Launch, len(paths))
	for i, path := range paths {
		l := &launches[i]
		if l.Script, err = source.ReadScript(path); err != nil {
			return nil, err
		}
		if l.Policy, err = spec.Resolve(l.Script.Folder.Dir); err != nil {
			return nil, err
		}
	}
	return launches, nil
}

// testReport prints each case as it ends, and the failures again in full.
type testReport struct {
	out    io.Writer
	styles term.Styles

	file          string
	files, passed int
	failures      []string
}

func (r *testReport) startFile(path string) {
	r.file = term.Line(path)
	r.files++
	fmt.Fprintln(r.out, r.styles.Heading.Render(r.file))
}

func (r *testReport) add(c launcher.Case) {
	if !c.Passed() {
		r.fail(c.Name, c.Outcome)
		return
	}
	r.passed++
	fmt.Fprintf(r.out, "  %s    %s\n", r.styles.Good.Render("ok"), term.Line(c.Name))
}

func (r *testReport) fail(name string, outcome launcher.Outcome) {
	if outcome.Ending == launcher.Decided {
		outcome.Err = fmt.Errorf("%w ended the case early", outcome.Err)
	}
	fail := r.styles.Bad.Render("FAIL")
	fmt.Fprintf(r.out, "  %s  %s\n", fail, term.Line(name))
	r.failures = append(r.failures, fmt.Sprintf("%s  %s: %s\n%s", fail, r.file, term.Line(name), describe(r.out, "  ", "", outcome.Err)))
}

func (r *testReport) finish() error {
	fmt.Fprintf(r.out, "\n%d passed, %d failed (%d files)\n", r.passed, len(r.failures), r.files)
	for _, failure := range r.failures {
		fmt.Fprintf(r.out, "\n%s\n", failure)
	}
	switch {
	case len(r.failures) > 0:
		return exitFailure
	case r.passed == 0:
		return errors.New("no test case ran")
	}
	return nil
}
