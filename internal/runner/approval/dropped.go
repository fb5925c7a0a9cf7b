package approval

import (
	"fmt"
	"slices"
	"strings"

	"airsl/internal/paths"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// A dropped config is one of pre-commit's, at the top of the checkout, that airsl once ran and that the config now
// leaves out. Nothing else runs its hooks, since airsl has pre-commit's place. That happens when one person has
// switched alone, and the team then adds an airsl.toml for something else.

// Dropped returns a sentence on the config that cfg has dropped since these versions of it were installed, or "".
func (p Project) Dropped(cfg config.Config, installed ...Version) string {
	own, running := p.Relative(cfg.Path), replacedBy(p.SubscriptionsOf(cfg))
	var replaced []string
	for _, v := range installed {
		replaced = append(replaced, replacedBy(v.Subscriptions)...)
	}
	for _, name := range replaced {
		isAtTop := config.IsPreCommits(name) && !strings.Contains(name, "/")
		if isAtTop && !slices.Contains(running, name) && paths.Exists(p.Absolute(name)) {
			return fmt.Sprintf("%s leaves out the hooks of %s; to keep them, put %s in .git/airsl/%s",
				term.Quote(p.ShownName(own)), term.Quote(name), config.IncludeLine([]string{name}), config.PersonalName)
		}
	}
	return ""
}

func replacedBy(subscriptions []Subscription) (names []string) {
	for _, sub := range subscriptions {
		names = append(names, sub.Replaces...)
	}
	return names
}

// checkDropped fails git's events until a config that drops another has been installed.
func (j *judge) checkDropped(cfg config.Config) error {
	digest := code.Sum(string(cfg.Text))
	wasInstalled := slices.ContainsFunc(j.in.Versions, func(v Version) bool { return v.Text == digest })
	if j.event.FromAgent() || wasInstalled {
		return nil
	}
	if dropped := j.Dropped(cfg, j.latest); dropped != "" {
		return fmt.Errorf("%s\n  to go without them, run %s", dropped, installCommand(j.in.Name))
	}
	return nil
}
