package install

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"airsl/internal/hosts"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// Bypasses returns a warning for each of git's events that has installed hooks here, and on which git would not
// call airsl. Another tool can bring that about at any time, by setting core.hooksPath or replacing the hook file.
func Bypasses() (warnings []string) {
	d, err := Locate(config.DefaultName)
	if err != nil {
		return nil
	}
	record, err := d.Read()
	if err != nil {
		return []string{err.Error()}
	}
	subscriptions := record.Subscriptions(d.Project)
	for _, name := range hosts.Git.Events() {
		event, hook := config.Event{Host: hosts.Git, Name: name}, filepath.Join(d.HooksDir, name)
		switch {
		case !slices.ContainsFunc(subscriptions, func(sub approval.Subscription) bool { return sub.Event == event }):
		case d.noHooks != nil:
			warnings = append(warnings, fmt.Sprintf("the installed hooks do not run: %s %v", event, d.noHooks))
		case !d.leadsToAirsl(hook, name):
			warnings = append(warnings, fmt.Sprintf("the installed hooks do not run: on %s git looks for %s, which does not call airsl; run airsl install",
				name, term.Quote(d.ShownName(d.Relative(hook)))))
		}
	}
	return warnings
}

// leadsToAirsl reports whether git can run a hook file, and it calls airsl, by itself or through husky or pre-commit.
func (d Destination) leadsToAirsl(hook, event string) bool {
	text, _ := readIfPresent(hook) // one that can't be read can't be run
	switch {
	case unix.Access(hook, unix.X_OK) != nil:
		return false
	case d.isHuskys(hook):
		text, _ = readIfPresent(filepath.Join(filepath.Dir(d.HooksDir), event))
	case ManagerOf(string(text)) == PreCommit:
		text, _ = readIfPresent(hook + legacySuffix)
	}
	return bytes.Contains(text, []byte(marker)) || callsAirsl(text, event)
}
