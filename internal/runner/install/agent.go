package install

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"airsl/internal/format/jsonedit"
	"airsl/internal/git"
	"airsl/internal/hosts"
	"airsl/internal/paths"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/config"
)

// tag starts each command in an agent's settings. It is a variable, and not a comment,
// because an agent may add text of its own at the end.
const tag = "AIRSL_INSTALLED=1 "

// grace lets airsl's own timeouts come first: when the agent's does, the action goes ahead.
const grace = 5 * time.Second

// wireAgent plans an agent's settings: one handler for each event that has hooks.
//
// Some agents have a personal file, which reaches further: Claude Code loads it in a subfolder too.
// A clone has none, so the team's file gets handlers as well. They run only where it is missing.
func (pl *plan) wireAgent(agent hosts.Name, subscriptions []approval.Subscription) error {
	s := settings{agent.Settings()}
	subscriptions = slices.DeleteFunc(subscriptions, func(sub approval.Subscription) bool { return sub.Event.Host != agent })
	if s.TeamFile == "" {
		return pl.writeHandlers(agent, s.File, handlers(subscriptions, pl.portable))
	}
	personal, spell := len(subscriptions) > 0 && !git.IsTracked(pl.Root, s.File), pl.portable
	if personal {
		spell = pl.personal
	}
	err := cmp.Or(
		pl.writeHandlers(agent, s.File, handlers(subscriptions, spell)),
		pl.writeHandlers(agent, s.TeamFile, handlers(pl.teamsSubscriptions(subscriptions), pl.standIn)),
	)
	isGoneEverywhere := pl.isAbsentAfter(s.File) && !pl.hasOtherWorktrees()
	if err == nil && (personal || isGoneEverywhere) {
		err = pl.exclude(s.File, personal)
	}
	return err
}

// writeHandlers replaces our handlers in a file, and those that the first release wrote for this config.
func (pl *plan) writeHandlers(agent hosts.Name, file string, handlers []handler) error {
	s := settings{agent.Settings()}
	return pl.edit(change{path: filepath.Join(pl.Root, file), mode: 0o644}, func(text []byte) ([]byte, error) {
		text, err := s.edit(text, pl.firstTag(agent), nil)
		if err != nil {
			return nil, err
		}
		return s.edit(text, tag, handlers)
	})
}

func (pl *plan) isAbsentAfter(file string) bool {
	path := filepath.Join(pl.Root, file)
	return !paths.Exists(path) || slices.ContainsFunc(pl.changes, func(c change) bool { return c.path == path && c.after == nil })
}

// handlers merges what each event's hooks need.
// A handler has no matcher: agents call one tool by several names, so only airsl can apply "match".
func handlers(subscriptions []approval.Subscription, spell func(call) string) (all []handler) {
	byEvent := map[string][]approval.Subscription{}
	for _, sub := range subscriptions {
		byEvent[sub.Event.Name] = append(byEvent[sub.Event.Name], sub)
	}
	for _, name := range slices.Sorted(maps.Keys(byEvent)) {
		event := byEvent[name][0].Event
		h := handler{event: name, timeout: approval.TotalWait(subscriptions, event) + grace}
		h.failsClosed = slices.ContainsFunc(byEvent[name], func(sub approval.Subscription) bool { return sub.Guards })
		onFailure := "|| " + goOn(event)
		if h.failsClosed {
			onFailure = "--fail-closed || " + deny(event)
		}
		h.command = spell(call{event, sources(byEvent[name]), arguments(event) + onFailure})
		all = append(all, h)
	}
	return all
}

// teamsSubscriptions leaves out the subscriptions of a config that no clone gets.
func (d Destination) teamsSubscriptions(subscriptions []approval.Subscription) []approval.Subscription {
	return slices.DeleteFunc(slices.Clone(subscriptions), func(sub approval.Subscription) bool {
		isInWorkTree := filepath.IsLocal(sub.Config) && !paths.Within(d.Absolute(sub.Config), d.Repo.CommonDir)
		return d.Repo.GitDir == "" || !isInWorkTree || git.IsIgnored(d.Root, sub.Config)
	})
}

// teammatesSubscriptions returns what the committed settings hold for configs that are not installed
// here, so that installing one config does not take another's hooks away from the team.
func (pl *plan) teammatesSubscriptions(agent hosts.Name, record approval.Record) (subscriptions []approval.Subscription) {
	s := settings{agent.Settings()}
	text, _ := readIfPresent(filepath.Join(pl.Root, cmp.Or(s.TeamFile, s.File))) // Editing it will report any fault.
	doc, err := jsonedit.Parse(text)
	if err != nil {
		return nil
	}
	var names []string
	for _, path := range s.handlers(doc, tag) {
		_, rest, _ := strings.Cut(path[len(path)-1].Member("command").Text(), approval.SourcesVariable+"=")
		value, _, _ := strings.Cut(rest, " ")
		names = append(names, approval.ParseSources(cmp.Or(value, config.DefaultName))...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name == pl.name || record.Find(name).Versions != nil {
			continue
		}
		if cfg, err := config.Load(pl.Absolute(name)); err == nil { // One that is gone or broken has no hooks.
			subscriptions = append(subscriptions, pl.SubscriptionsOf(cfg)...)
		}
	}
	return subscriptions
}

// exclude keeps a personal file out of git, or stops doing so, without touching a committed file.
func (pl *plan) exclude(file string, excluded bool) error {
	if pl.Repo.GitDir == "" {
		return nil
	}
	lines := fmt.Sprintf("# Written by `airsl install`:\n/%s\n", file)
	return pl.edit(change{path: filepath.Join(pl.Repo.CommonDir, "info", "exclude"), mode: 0o644}, func(before []byte) ([]byte, error) {
		head, tail, present := strings.Cut(string(before), lines)
		switch {
		case present == excluded:
			return before, nil
		case excluded:
			return []byte(lines + head), nil
		case head+tail == "":
			return nil, nil
		}
		return []byte(head + tail), nil
	})
}
