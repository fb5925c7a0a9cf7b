package adopt

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"slices"

	"airsl/hooks/catalogue"
	"airsl/internal/hosts"
	"airsl/internal/runner/config"
)

// A hook is a [[hook]] table as it will be written. Zero fields are left out.
type hook struct {
	name   string
	use    []string
	run    []string
	args   []string
	on     []string // git's names for the events
	dir    string
	filter config.Filter
	// noFiles leaves the file names off the command line.
	noFiles bool
	fix     bool
	set     map[string]string

	after, skipDuring []string
	timeout           string
	verbose, listen   bool
	exec, env, read   []string
}

func using(name string, args ...string) hook { return hook{use: []string{name}, args: args} }

// everyFile is the filter of a hook that takes any file, and is skipped without one.
func everyFile() config.Filter { return config.Filter{Files: []string{"*"}} }

func bringsFiles(event string) bool { return config.Event{Host: hosts.Git, Name: event}.HasFiles() }

func isGitHook(name string) bool { return slices.Contains(hosts.Git.Events(), name) }

// shownName returns the name that h has in reports.
func (h hook) shownName() string { return cmp.Or(h.name, path.Base(slices.Concat(h.use, h.run)[0])) }

func (h hook) doesSameAs(other hook) bool {
	h.name = other.name
	return reflect.DeepEqual(h, other)
}

// namedApartFrom numbers h if one of the others has its name on its event.
func (h hook) namedApartFrom(others []hook) hook {
	stem := h.shownName()
	isNamesake := func(other hook) bool { return other.shownName() == h.shownName() && slices.Equal(other.on, h.on) }
	for number := 2; slices.ContainsFunc(others, isNamesake); number++ {
		h.name = fmt.Sprintf("%s-%d", stem, number)
	}
	return h
}

// absorb adds next to h's list of catalogue hooks, if they differ in nothing else.
func (h *hook) absorb(next hook) bool {
	rest := func(h hook) hook {
		if slices.Contains(h.use, h.name) {
			h.name = ""
		}
		h.use = nil
		return h
	}
	areCatalogues := h.use != nil && next.use != nil
	if !areCatalogues || rest(next).name != "" || !reflect.DeepEqual(rest(*h), rest(next)) {
		return false
	}
	h.use = slices.Concat(h.use, next.use)
	return true
}

// withoutDefaults leaves out the events that the catalogue gives h anyway.
func (h hook) withoutDefaults() hook {
	if len(h.on) == 1 && h.hasByDefault(h.on[0]) {
		h.on = nil
	}
	return h
}

func (h hook) runsOn(event string) bool {
	return slices.Contains(h.on, event) || h.on == nil && h.hasByDefault(event)
}

// hasByDefault reports whether h is the catalogue's, and is for just that event there.
func (h hook) hasByDefault(event string) bool {
	if h.use == nil {
		return false
	}
	e, _ := catalogue.Lookup(h.use[0]) // An unknown one has no keys.
	return e.Keys["on"] == "git:"+event
}
