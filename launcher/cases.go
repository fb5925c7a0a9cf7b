package launcher

import (
	"errors"
	"io"
	"sync"

	"airsl/grants"
	"airsl/internal/hosts"
	"airsl/internal/lua"
	"airsl/internal/lua/source"
	"airsl/internal/protected/survey"
	"airsl/preset"
)

// Case is the result of one test function.
type Case struct {
	Name    string
	Outcome Outcome

	isFile bool // it is the file that failed, before any case ran
}

// Passed reports whether the case ran to its end, or exited with 0. A verdict
// fails it, since the checks after it never ran.
func (c Case) Passed() bool {
	exitedWell := c.Outcome.Verdict.Decision == hosts.Exit && c.Outcome.Verdict.Code == 0
	return c.Outcome.Ending == Finished || exitedWell && !c.isFile
}

// A Suite is test files that run under one kernel layer.
type Suite struct {
	Spec    preset.Spec
	Scripts []source.Script
	// Selected tells which cases to run.
	Selected       func(name string) bool
	Stdout, Stderr io.Writer
}

// A Reporter is told of a Suite's progress.
type Reporter interface {
	Warn(warnings []string)
	StartFile(path string)
	Add(Case)
}

// Run confines this process, and runs each file in turn.
func (s Suite) Run(report Reporter) error {
	s.Spec.Verdicts = grants.AllVerdicts // no agent acts on them
	s.Spec.Access |= grants.Require      // a test has to load what it tests
	stage, err := newStage()
	if err != nil {
		return err
	}
	var folders []string
	launches, hookPolicies := make([]Launch, len(s.Scripts)), make([]preset.Policy, len(s.Scripts))
	for i, script := range s.Scripts {
		launches[i] = Launch{Script: script, Exchange: hosts.NewExchange(hosts.Host{}, nil, s.Stdout, s.Stderr)}
		if launches[i].Policy, err = s.Spec.Resolve(script.Folder.Dir); err != nil {
			return err
		}
		if hookPolicies[i], err = stage.open(s.Spec).Resolve(script.Folder.Dir); err != nil {
			return err
		}
		folders = append(append(folders, script.Folder.Dir), launches[i].Policy.Grants.List(grants.Embed)...)
	}
	report.Warn(launches[0].Policy.Warnings)
	protection := survey.Run("")
	children, err := confine(plan(hookPolicies[0], folders...), hookPolicies[0].Limits)
	if err != nil {
		return err
	}
	defer children.Close()

	for i, l := range launches {
		l.children, l.protection = children, protection
		report.StartFile(l.Script.Path)
		if outcome := l.test(s.Selected, report.Add, stage.testRunner(l, hookPolicies[i])); outcome.Ending != Finished {
			report.Add(Case{Name: "(the file itself)", Outcome: outcome, isFile: true})
		}
	}
	return nil
}

// test runs a test file, and then each selected function of the table that it
// returns, in byte order. The outcome is that of the file as a whole.
func (l Launch) test(selected func(name string) bool, report func(Case), try testRunner) Outcome {
	var reporting sync.Mutex
	defer reporting.Lock() // silences a run that was given up as stuck
	return l.supervise(func(r *run) Outcome {
		r.session.RunTest = try
		var cases *lua.Table
		loaded := r.step(func(t *lua.Thread) {
			var ok bool
			if cases, ok = r.main(t).AsTable(); !ok {
				t.Fail(errors.New("a test file must return a table of functions"))
			}
		})
		if loaded.Ending != Finished {
			return loaded
		}
		for key, body := range cases.All() {
			name, named := key.AsString()
			if !named || body.Type() != lua.TypeFunction || !selected(name) {
				continue
			}
			outcome := r.step(func(t *lua.Thread) {
				t.Settle() // an earlier case may have spent the file's budget
				t.Call1(body)
			})
			if !reporting.TryLock() {
				break
			}
			report(Case{Name: name, Outcome: outcome})
			reporting.Unlock()
		}
		return loaded
	})
}
