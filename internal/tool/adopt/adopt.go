// Package adopt drafts a project's first airsl.toml, for "airsl init".
//
// A source is the config of another hook manager, and an entry is one check in it.
// An entry is carried if it becomes a hook, and is else left to its manager. pre-commit's
// configs are no sources: they are included as they are. A project with neither gets
// hooks that are picked for its languages. Any project gets the guards for its agents.
package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"airsl/internal/hosts"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

type source struct {
	file    string
	manager manager
	entries []entry
}

type entry struct {
	id string
	// aliases are other names by which its manager would skip it, such as tags.
	aliases []string
	events  []string
	// anyEvent says that its events are unknown.
	anyEvent bool
	// follows are the entries that must have passed before it runs, by how far before it they stand.
	follows []int
	// isOff says that its manager never runs it.
	isOff bool
	hook  hook
	notes []string // how its hooks differ from it
	err   error    // why it is left; nil if it is carried
}

func (e entry) isLeftOn(event string) bool {
	return e.err != nil && (e.anyEvent || slices.Contains(e.events, event))
}

func (e entry) answersTo(name string) bool { return e.id == name || slices.Contains(e.aliases, name) }

func (e entry) isCarriedOn(event string) bool {
	return e.err == nil && slices.Contains(e.events, event)
}

func (s source) leavesAny(event string) bool {
	return slices.ContainsFunc(s.entries, func(e entry) bool { return e.isLeftOn(event) })
}

func (s source) carriesAny(event string) bool {
	return slices.ContainsFunc(s.entries, func(e entry) bool { return e.isCarriedOn(event) })
}

// unread returns s with one entry that stands for all of it.
func (s source) unread(reason string) source {
	s.entries = []entry{{id: "all of it", anyEvent: true, err: errors.New(reason)}}
	return s
}

// A draft is a config that is not yet written, and what goes with it.
type draft struct {
	project project
	agents  []hosts.Name
	picked  []hook
	lacking []error // why hooks that would suit were not picked
	sources []source
	edits   []edit
}

// newDraft reads the project. It runs nothing of it, and changes nothing.
func newDraft(p project) (*draft, error) {
	d := &draft{project: p}
	for _, read := range [...]func() ([]source, error){p.readLefthook, p.readLintStaged} {
		sources, err := read()
		if err != nil {
			return nil, err
		}
		d.sources = append(d.sources, sources...)
	}
	d.sources = slices.DeleteFunc(d.sources, func(s source) bool { return len(s.entries) == 0 })
	for _, s := range d.sources {
		for i := range s.entries {
			if e := &s.entries[i]; e.err == nil {
				e.err = p.check(e.hook)
			}
		}
	}
	d.planHandOver()
	switch {
	case p.Includes != nil:
	case len(d.sources) == 0:
		d.pick()
	case len(d.carried()) == 0: // a config needs a hook, and no manager has this one
		secrets := using("secrets")
		secrets.on = []string{"pre-commit"}
		d.picked = []hook{d.withSafeName(secrets).withoutDefaults()}
	}
	d.pickForAgents()
	return d, nil
}

// check returns why h would not run.
func (p project) check(h hook) error {
	if _, err := config.Parse(p.path(config.DefaultName), []byte(h.String())); err != nil {
		_, problem, _ := strings.Cut(err.Error(), ": ") // its line is in no file
		return errors.New(cmp.Or(problem, err.Error()))
	}
	return p.checkInstalled(h)
}

// carried returns the hooks of the carried entries. Two entries that do the same give one hook,
// unless the second one's manager still runs: it skips only the names that airsl has.
func (d *draft) carried() (hooks []hook) {
	for _, s := range d.sources {
		names := make([]string, len(s.entries))
		for i, e := range s.entries {
			if e.err != nil {
				continue
			}
			h := d.withSafeName(e.hook)
			h.after = mapped(s.prerequisites(i), func(earlier int) string { return names[earlier] })
			needsName := slices.ContainsFunc(e.events, s.leavesAny)
			twin := slices.IndexFunc(hooks, func(other hook) bool { return h.doesSameAs(other) && (!needsName || other.name == h.name) })
			if twin < 0 {
				twin = len(hooks)
				hooks = append(hooks, h.namedApartFrom(hooks))
			}
			names[i] = hooks[twin].shownName()
		}
	}
	return hooks
}

// prerequisites returns the positions of the entries that must have passed before one runs.
func (s source) prerequisites(entry int) (earlier []int) {
	for _, distance := range s.entries[entry].follows {
		if at := entry - distance; s.entries[at].isOff {
			earlier = append(earlier, s.prerequisites(at)...)
		} else {
			earlier = append(earlier, at)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(earlier)))
}

// hooksText returns the config, less the comments on what was not carried over.
func (d *draft) hooksText() string {
	var out strings.Builder
	out.WriteString("# airsl list shows the hooks that \"use\" can name. After a change here, run airsl install.\n")
	if d.project.Includes != nil {
		out.WriteString(config.IncludeLine(d.project.Includes) + "\n")
	}
	if len(d.agents) > 0 {
		fmt.Fprintf(&out, "agents = %s\n", quoteList(term.Strings(d.agents)))
		out.WriteString(config.CheckOnStopLine + "\n")
	}
	var tables []hook
	for _, h := range append(d.carried(), d.picked...) {
		if len(tables) == 0 || !tables[len(tables)-1].absorb(h) {
			tables = append(tables, h)
		}
	}
	for _, h := range tables {
		out.WriteString("\n" + h.String())
	}
	return out.String()
}
