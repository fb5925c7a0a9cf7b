package launcher

import (
	"fmt"
	"os"
	"path/filepath"

	"airsl/grants"
	"airsl/hostmods"
	"airsl/internal/kernel"
	"airsl/internal/paths"
)

// stateDir returns the folder for hook.state, or "" if the script can't have a state.
func (l Launch) stateDir() string {
	if _, isTestRun := l.task.(*hostmods.TestRun); isTestRun || !l.Exchange.Host().IsAgent() || l.Policy.Grants.Access()&grants.Stdin == 0 {
		return ""
	}
	return paths.SessionsDir()
}

// withStates lets airsl's own process, and no child, use the folder of states. It makes the folder, since a rule
// needs one that exists. If that fails, only a hook that uses its state needs to hear of it, and it will.
func (l Launch) withStates(rules kernel.Plan) kernel.Plan {
	dir := l.stateDir()
	if dir == "" || os.MkdirAll(dir, 0o700) != nil || rules.Own == nil {
		return rules
	}
	if dir, err := paths.Real(dir); err == nil {
		rules.Own.Rules = append(rules.Own.Rules, kernel.Rule{Path: dir, Rights: kernel.Read | kernel.Write, Source: kernel.FromState})
	}
	return rules
}

// statePlace names the hook by its script and arguments, so one hook has one state on all its events.
func (l Launch) statePlace() hostmods.StatePlace {
	return hostmods.StatePlace{Dir: l.stateDir(), Hook: fmt.Sprintf("%q %q %q", l.Script.Folder.Dir, filepath.Base(l.Script.Path), l.Args)}
}
