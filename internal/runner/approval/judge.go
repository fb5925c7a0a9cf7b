package approval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/term"
)

// A judge decides, for one event, which hooks of one installed config may run.
type judge struct {
	Checkout
	in     Installed
	event  config.Event
	latest Version

	// current returns the config as it is now. It has no hooks if the file is broken or gone.
	current func() (config.Config, error)
	parsed  map[string]config.Config // by the digest of the text
}

func newJudge(c Checkout, in Installed, event config.Event) *judge {
	j := &judge{Checkout: c, in: in, event: event, latest: in.latest(c), parsed: map[string]config.Config{}}
	j.current = sync.OnceValues(j.load)
	return j
}

func (j *judge) load() (config.Config, error) {
	path := j.Absolute(j.in.Name)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return config.Config{}, nil // A checkout with no config has no hooks.
	}
	if err == nil && !info.Mode().IsRegular() {
		return config.Config{}, fmt.Errorf("the config %s is not a file", term.Quote(path))
	}
	cfg, err := config.Load(path)
	if err == nil {
		j.parsed[code.Sum(string(cfg.Text))] = cfg
	}
	return cfg, err
}

// configOf returns the config that a version approved.
func (j *judge) configOf(v Version) (config.Config, error) {
	if cfg, ok := j.parsed[v.Text]; ok {
		return cfg, nil
	}
	text, err := os.ReadFile(filepath.Join(j.Copies(v), textName))
	if err != nil {
		return config.Config{}, err
	}
	cfg, err := config.Parse(j.Absolute(j.in.Name), text)
	if err == nil {
		j.parsed[v.Text] = cfg
	}
	return cfg, err
}

// installedHooks returns the event's hooks in the latest version.
func (j *judge) installedHooks() []config.Hook {
	cfg, _ := j.configOf(j.latest) // A version that can't be read approves nothing.
	return cfg.On(j.event)
}

// permitsOf returns a version's permits for the event.
func (j *judge) permitsOf(v Version) (permits []permit) {
	cfg, _ := j.configOf(v) // A version that can't be read approves nothing.
	for i, entry := range cfg.Hooks {
		permits = append(permits, j.permit(v, i, entry))
	}
	return permits
}

func (j *judge) permit(v Version, i int, entry config.Hook) permit {
	return permit{Checkout: j.Checkout, base: filepath.Dir(j.Absolute(j.in.Name)), entry: entry, version: v, code: v.Code[i]}
}

// hooks returns the config's hooks that may run, less the protectors, and an error if any may not.
func (j *judge) hooks(ctx context.Context, r *resolve.Resolver, wires []Wire) ([]*resolve.Hook, error) {
	cfg, broken := j.current()
	var hooks []*resolve.Hook
	for _, entry := range j.withoutProtectors(cfg.On(j.event)) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		hooks = append(hooks, r.Resolve(cfg.Dir, entry))
	}

	wider := &WiderError{config: j.in.Name}
	var approved []*resolve.Hook
	for i, differences := range j.match(hooks) {
		if len(differences) == 0 {
			approved = append(approved, hooks[i])
		} else {
			wider.add(hooks[i].Name, differences)
			wider.closed = wider.closed || hooks[i].Guards(j.event)
		}
	}
	j.checkWiring(cfg, wires, wider)
	if wider.differences == nil {
		return approved, broken
	}
	return approved, errors.Join(broken, wider)
}

// checkWiring refuses a config that has a hook on an event that is not installed, since that hook
// would silently never run. git's events tell of any such hook, and an agent's only of that agent's.
func (j *judge) checkWiring(cfg config.Config, wires []Wire, wider *WiderError) {
	if !j.event.FromAgent() { // An agent's hook that another branch installed must not stop this one's commits.
		for _, v := range j.in.Versions {
			wires = slices.Concat(wires, v.Wires)
		}
	}
	wired := map[config.Event]bool{j.event: true}
	for _, wire := range wires {
		wired[wire.Event] = true
	}
	for _, entry := range cfg.Hooks {
		for _, event := range entry.On {
			concernsThisHost := !j.event.FromAgent() || event.Host == j.event.Host
			if concernsThisHost && !wired[event] {
				wider.add(entry.Name, []string{fmt.Sprintf("+ on = %q, which is not installed", event)})
			}
		}
	}
}
