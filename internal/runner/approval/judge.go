package approval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"airsl/grants"
	"airsl/internal/runner/config"
	"airsl/internal/term"
)

// A judge decides, for one event, which hooks of one installed config may run.
type judge struct {
	site
	event    config.Event
	versions []Version // those that count for the event, likeliest first

	current config.Config // with no hooks if the file is broken or gone
	text    string        // its digest
	parsed  map[string]config.Config

	copied      []string // the names of the installed guards
	differences []string
	closed      bool // a guard is among the hooks that differ
}

// judge returns the hooks that may run, and an error if any may not.
func (c Checkout) judge(in Installed, event config.Event, wires []Wire) (Approved, error) {
	j := judge{site: c.siteOf(in.Name), event: event}
	broken := j.load()
	var hooks []config.Hook
	if event.FromAgent() {
		j.versions = []Version{in.latest(c)}
		hooks = j.guards(j.versions[0])
	} else {
		j.versions = slices.Clone(in.Versions)
		slices.Reverse(j.versions)
		if at := slices.IndexFunc(j.versions, func(v Version) bool { return v.Text == j.text }); at > 0 {
			j.versions[0], j.versions[at] = j.versions[at], j.versions[0]
		}
	}

	for _, h := range j.current.On(event) {
		if at := j.copiedGuard(h); at >= 0 { // Its copy runs, whatever has been done to it since.
			j.copied = slices.Delete(j.copied, at, at+1)
		} else if wider := j.exceeds(h); len(wider) > 0 {
			j.refuse(h, h.Guards(event), wider)
		} else {
			hooks = append(hooks, h)
		}
	}
	if event.FromAgent() && (j.text == "" || j.differences != nil) {
		hooks = append(hooks, j.lostRedactors(j.versions[0], hooks)...)
	}
	j.checkWiring(in, wires)

	set := Approved{Config: j.current, Root: c.Root}
	set.Config.Hooks = hooks
	for _, dir := range in.Path {
		set.Path = append(set.Path, c.Absolute(dir))
	}
	return set, errors.Join(broken, j.verdict())
}

func (j *judge) load() error {
	path := j.Absolute(j.name)
	j.current = config.Config{Path: path, Dir: j.dir}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil // A checkout with no config has no hooks.
	} else if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("the config %s is not a file", term.Quote(path))
	}
	current, err := config.Load(path)
	if err == nil {
		j.current, j.text = current, digest(current.Text)
	}
	return err
}

// configOf returns the config that a version approved.
func (j *judge) configOf(v Version) (config.Config, error) {
	if v.Text == j.text {
		return j.current, nil
	}
	if cfg, ok := j.parsed[v.Text]; ok {
		return cfg, nil
	}
	text, err := os.ReadFile(filepath.Join(j.Copies(v), textName))
	if err != nil {
		return config.Config{}, err
	}
	cfg, err := config.Parse(j.Absolute(j.name), text)
	if j.parsed == nil {
		j.parsed = map[string]config.Config{}
	}
	if err == nil {
		j.parsed[v.Text] = cfg
	}
	return cfg, err
}

// guards returns the event's fail-closed guards as they were installed.
func (j *judge) guards(v Version) (guards []config.Hook) {
	if !slices.ContainsFunc(v.Wires, func(w Wire) bool { return w.Guards && w.Event == j.event }) {
		return nil
	}
	approved, err := j.configOf(v)
	if err != nil {
		j.refuse(config.Hook{Name: "its guards"}, true, []string{"the installed copy can't be read: " + err.Error()})
	}
	for i, h := range approved.Hooks {
		if !h.Guards(j.event) {
			continue
		}
		uncopied := h
		if h.Script != "" {
			h = j.fromCopies(h, v, v.Code[i])
			uncopied.Script, uncopied.Spec.Embed = "", nil
		}
		wider := j.widenings(uncopied, uncopied, v)
		if h.IsProgram() { // A program finds its own files, so a copy would not do.
			wider = append(wider, j.changedCode(h, v.Code[i])...)
		}
		if j.copied = append(j.copied, h.Name); len(wider) > 0 {
			j.refuse(h, true, wider)
		} else {
			guards = append(guards, h)
		}
	}
	return guards
}

// lostRedactors returns the catalogue's installed scripts that hide a tool's output, unless they are running.
// A config that is broken, gone or waiting for approval must not show the model what they would hide.
func (j *judge) lostRedactors(v Version, running []config.Hook) []config.Hook {
	approved, _ := j.configOf(v) // A version that can't be read has no hooks.
	return slices.DeleteFunc(approved.On(j.event), func(h config.Hook) bool {
		redacts := h.Use != "" && !h.IsProgram() && j.event.HasFiles() && h.Spec.Verdicts&grants.Rewrite != 0
		runs := slices.ContainsFunc(running, func(other config.Hook) bool { return other.Name == h.Name })
		return !redacts || runs || len(j.widenings(h, h, v)) > 0
	})
}

// copiedGuard returns the place in j.copied of the installed guard with h's name, or -1. h counts as
// that guard even if an edit has made it fail open, unless another hook of that name still guards.
func (j *judge) copiedGuard(h config.Hook) int {
	hasGuardingTwin := slices.ContainsFunc(j.current.Hooks, func(other config.Hook) bool { return other.Name == h.Name && other.Guards(j.event) })
	if hasGuardingTwin && !h.Guards(j.event) {
		return -1
	}
	return slices.Index(j.copied, h.Name)
}

func (j *judge) fromCopies(h config.Hook, v Version, code Code) config.Hook {
	h.Script = filepath.Join(j.Copies(v), copyName(code.Script))
	h.Spec.Embed = slices.Clone(h.Spec.Embed)
	for i, name := range h.Spec.Embed {
		h.Spec.Embed[i] = filepath.Join(j.Copies(v), copyName(j.Relative(j.approvedTarget(v, name))))
	}
	return h
}

// exceeds returns nil if some approved hook covers h. That may be the hook of the same name, or
// one that has left the config, since h may be that hook renamed. Otherwise it says how h is
// wider than the closest approved hook of its name.
func (j *judge) exceeds(h config.Hook) (nearest []string) {
	for _, v := range j.versions {
		approved, err := j.configOf(v)
		if err != nil {
			continue // A version that can't be read approves nothing.
		}
		for _, sameName := range []bool{true, false} {
			for i, was := range approved.Hooks {
				if (was.Name == h.Name) != sameName || !sameName && j.stillHas(was.Name) {
					continue
				}
				wider := j.compare(h, was, v, v.Code[i])
				if len(wider) == 0 {
					return nil
				}
				if sameName && (nearest == nil || len(wider) < len(nearest)) {
					nearest = wider
				}
			}
		}
		if base, ok := harmless(h, approved); ok && len(j.widenings(h, base, v)) == 0 {
			return nil
		}
	}
	if nearest == nil {
		nearest = slices.Concat([]string{"it is new, and runs " + programOf(h)}, j.widenings(h, config.Hook{Kind: h.Kind, Run: h.Run}, Version{}))
	}
	return nearest
}

func (j *judge) stillHas(name string) bool {
	return slices.ContainsFunc(j.current.Hooks, func(h config.Hook) bool { return h.Name == name })
}

func (j *judge) compare(h, was config.Hook, v Version, code Code) []string {
	wider := j.widenings(h, was, v)
	if !was.RunsOn(j.event) {
		wider = append(wider, fmt.Sprintf("+ on = %q", j.event))
	}
	if !h.ActsUnconfined() || len(wider) > 0 {
		return wider
	}
	if wider = j.changedCode(h, code); !sameEntry(h, was) {
		wider = append(wider, "its entry has changed")
	}
	if len(wider) > 0 {
		wider = append(wider, "it can act outside the sandbox, so any change counts")
	}
	return wider
}

// harmless returns what a catalogue script may do with no approval of its own: its defaults, less their grants.
func harmless(h config.Hook, approved config.Config) (config.Hook, bool) {
	if h.Use == "" || h.IsProgram() || h.ActsUnconfined() {
		return config.Hook{}, false
	}
	base, err := approved.Default(h.Use)
	base.Spec.Request = approved.Spec.Request
	return base, err == nil
}

// checkWiring refuses a config that has a hook on an event that is not installed, since that hook
// would silently never run. git's events tell of any such hook, and an agent's only of that agent's.
func (j *judge) checkWiring(in Installed, wires []Wire) {
	if slices.ContainsFunc(j.versions, func(v Version) bool { return v.Text == j.text }) {
		return
	}
	if !j.event.FromAgent() { // An agent's hook that another branch installed must not stop this one's commits.
		for _, v := range in.Versions {
			wires = slices.Concat(wires, v.Wires)
		}
	}
	for _, h := range j.current.Hooks {
		var missing []string
		for _, event := range h.On {
			if (!j.event.FromAgent() || event.Host == j.event.Host) && event != j.event && !serves(wires, event) {
				missing = append(missing, fmt.Sprintf("+ on = %q, which is not installed", event))
			}
		}
		if missing != nil {
			j.refuse(h, false, missing)
		}
	}
}

func (j *judge) refuse(h config.Hook, closed bool, differences []string) {
	j.closed = j.closed || closed
	for _, difference := range differences {
		j.differences = append(j.differences, term.Line(h.Name)+": "+difference)
	}
}

func (j *judge) verdict() error {
	if j.differences == nil {
		return nil
	}
	return &WiderError{j.name, j.differences, j.closed}
}
