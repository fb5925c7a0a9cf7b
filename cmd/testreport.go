package cmd

import (
	"errors"
	"fmt"

	"airsl/internal/term"
	"airsl/launcher"
)

// testReport prints each case as it ends, and the failures again in full.
type testReport struct {
	app    *App
	styles term.Styles

	file          string
	files, passed int
	failures      []string
}

func (r *testReport) Warn(warnings []string) { r.app.warn(warnings) }

func (r *testReport) StartFile(path string) {
	r.file = term.Line(path)
	r.files++
	fmt.Fprintln(r.app.Stdout, r.styles.Heading.Render(r.file))
}

func (r *testReport) Add(c launcher.Case) {
	if !c.Passed() {
		r.fail(c.Name, c.Outcome)
		return
	}
	r.passed++
	fmt.Fprintf(r.app.Stdout, "  %s    %s\n", r.styles.Good.Render("ok"), term.Line(c.Name))
}

func (r *testReport) fail(name string, outcome launcher.Outcome) {
	if outcome.Ending == launcher.Decided {
		outcome.Err = fmt.Errorf("%w ended the case early", outcome.Err)
	}
	fail := r.styles.Bad.Render("FAIL")
	fmt.Fprintf(r.app.Stdout, "  %s  %s\n", fail, term.Line(name))
	details := describe(r.app.Stdout, "  ", "", outcome.Err)
	r.failures = append(r.failures, fmt.Sprintf("%s  %s: %s\n%s", fail, r.file, term.Line(name), details))
}

func (r *testReport) finish() error {
	fmt.Fprintf(r.app.Stdout, "\n%d passed, %d failed (%d files)\n", r.passed, len(r.failures), r.files)
	for _, failure := range r.failures {
		fmt.Fprintf(r.app.Stdout, "\n%s\n", failure)
	}
	switch {
	case len(r.failures) > 0:
		return exitFailure
	case r.passed == 0:
		return errors.New("no test case ran")
	}
	return nil
}
