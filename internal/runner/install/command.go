package install

import (
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// This file writes the shell commands that an agent's settings hold.

// A call is how an agent's event reaches airsl. Its parts are shell text.
type call struct {
	event     config.Event
	variables string // assignments, each with a space after it
	rest      string // the arguments, and what to do if airsl fails
}

func arguments(event config.Event) string { return "hook " + quote(event.String()) + " " }

// personal spells a call for a file that stays on this machine.
func (pl *plan) personal(c call) string {
	return "; { " + c.variables + quote(pl.airsl) + " " + c.rest + "; }"
}

// portable spells a call for a file that a team commits.
func (pl *plan) portable(c call) string { return pl.portableAfter("", c) }

// standIn spells a portable call that gives way to the one in the personal file.
func (pl *plan) standIn(c call) string {
	agent := c.event.Host
	project := `${` + agent.ProjectVariable() + `:-.}`
	serves := func(top string) string {
		return `grep -qsF "` + arguments(c.event) + `" "` + top + "/" + agent.Settings().File + `"`
	}
	test := serves(project)
	if agent.Settings().FromMainWorktree {
		test += " || " + serves(`$(git -C "`+project+`" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/..`)
	}
	return pl.portableAfter(test+" || ", c)
}

// portableAfter names its own shell, since the agent may use its user's, whatever that is.
func (pl *plan) portableAfter(prefix string, c call) string {
	pl.needsLink = true
	script := prefix + `PATH="${PATH-}:` + linkFolder + `" airsl ` + c.rest
	return c.variables + "/bin/sh -c " + term.QuoteForSh(script)
}

// sources returns the assignment that names the configs behind a command.
func sources(subscriptions []approval.Subscription) string {
	var names []string
	for _, sub := range subscriptions {
		if filepath.IsLocal(sub.Config) {
			names = append(names, sub.Config)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if names == nil || slices.Equal(names, []string{config.DefaultName}) {
		return ""
	}
	return approval.SourcesVariable + "=" + approval.FormatSources(names) + " "
}

const guardFailed = "The airsl guard did not let this pass. If airsl is missing, install it and run airsl install."

// deny returns shell text that denies the action, for when airsl is missing or has crashed.
func deny(event config.Event) string {
	if event.Host.DeniesByAnswer(event.Name) {
		reply := hosts.NewExchange(hosts.Host{Name: event.Host, Event: event.Name}, nil, nil, nil).FailClosed(guardFailed)
		return "echo " + quote(strings.TrimSpace(string(reply.Stdout))) + " || exit 2"
	}
	return `{ echo "` + guardFailed + `" >&2; exit 2; }`
}

// goOn returns shell text that lets the agent go on if airsl fails. Some agents take any code
// above 1 for a deny, which on a stop event would keep them working for ever.
func goOn(event config.Event) string {
	switch {
	case event.Host.FailureDenies(event.Name):
		return "exit 0"
	case event.Host == hosts.Claude && hosts.Copilot.FailureDenies(event.Name): // Copilot runs Claude's hooks too.
		return `[ -n "${COPILOT_CLI-}" ] || exit 1`
	case event.Host.DeniesByExitCode(event.Name):
		return `exit $(($? == 2 ? 2 : 1))`
	}
	return "exit 1"
}

// quote writes words for sh. It also separates each $ from what follows, because agents fill in
// $NAME and ${NAME} themselves, quoted or not, before any shell sees the command.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strings.ReplaceAll(term.QuoteForSh(word), "$", "$''")
	}
	return strings.Join(quoted, " ")
}
