package approval

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/runner/supply"
)

// A judge decides, for one event, which hooks of one installed config may run.
type judge struct {
	Project
	in     Installed
	event  config.Event
	latest Version

	supplier *supply.Supplier
	// current returns the config as it is now. It has no hooks if the file is broken or gone.
	current func() (config.Config, error)
	parsed  map[string]config.Config // by the digests of the text and the inputs
}

func newJudge(p Project, in Installed, event config.Event, supplier *supply.Supplier) *judge {
	j := &judge{Project: p, in: in, event: event, latest: in.latest(p), supplier: supplier, parsed: map[string]config.Config{}}
	j.current = sync.OnceValues(func() (config.Config, error) { return j.read(context.Background(), supply.Never) })
	return j
}

// fetch gets the approved repositories that the config lacks, and reads it again with them.
func (j *judge) fetch(ctx context.Context) {
	if cfg, _ := j.current(); slices.ContainsFunc(cfg.Hooks, config.Hook.LacksRepo) {
		j.current = sync.OnceValues(func() (config.Config, error) { return j.read(ctx, j.mayFetch) })
	}
}

// configOf returns the config that a version approved.
func (j *judge) configOf(v Version) (config.Config, error) {
	if cfg, ok := j.parsed[v.Text+v.Inputs]; ok {
		return cfg, nil
	}
	cfg, err := j.replay(v)
	if err == nil {
		j.parsed[v.Text+v.Inputs] = cfg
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
	home := filepath.Join(filepath.Dir(j.Absolute(j.in.Name)), entry.Home)
	return permit{Project: j.Project, base: home, entry: entry, version: v, code: v.Code[i]}
}

// hooks returns the config's hooks that may run, less the protectors, and an error if any may not.
func (j *judge) hooks(ctx context.Context, r *resolve.Resolver, subscriptions []Subscription) ([]*resolve.Hook, error) {
	j.fetch(ctx)
	cfg, broken := j.current()
	if broken == nil {
		broken = j.checkDropped(cfg)
	}
	var hooks []*resolve.Hook
	for _, entry := range j.withoutProtectors(cfg.On(j.event)) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		hooks = append(hooks, r.Resolve(cfg.Dir, entry))
	}

	wider := j.newWiderError()
	var approved []*resolve.Hook
	for i, differences := range j.match(hooks) {
		if len(differences) == 0 {
			approved = append(approved, hooks[i])
		} else {
			wider.add(nameInErrors(hooks[i].Hook), differences)
			wider.closed = wider.closed || hooks[i].Guards(j.event)
		}
	}
	j.checkSubscribed(cfg, subscriptions, wider)
	if wider.differences == nil {
		return approved, broken
	}
	return approved, errors.Join(broken, wider)
}

// checkSubscribed refuses a config that has a hook on an event that is not installed, since that hook
// would silently never run. git's events tell of any such hook, and an agent's only of that agent's.
func (j *judge) checkSubscribed(cfg config.Config, subscriptions []Subscription, wider *WiderError) {
	if !j.event.FromAgent() { // An agent's hook that another branch installed must not stop this one's commits.
		for _, v := range j.in.Versions {
			subscriptions = slices.Concat(subscriptions, v.Subscriptions)
		}
	}
	subscribed := map[config.Event]bool{j.event: true, config.Manual(): true}
	for _, sub := range subscriptions {
		subscribed[sub.Event] = true
	}
	for _, entry := range cfg.Hooks {
		for _, event := range entry.On {
			concernsThisHost := !j.event.FromAgent() || event.Host == j.event.Host
			if concernsThisHost && !subscribed[event] && !j.catalogueGained(event) {
				wider.add(nameInErrors(entry), []string{fmt.Sprintf("+ on = %q, which is not installed", event)})
			}
		}
	}
}

// catalogueGained reports whether an agent's event came to an approved config with an upgrade of airsl.
// The hook goes on as it was installed, and has the new event from the next install.
func (j *judge) catalogueGained(event config.Event) bool {
	return event.FromAgent() && slices.ContainsFunc(j.in.Versions, func(v Version) bool {
		approved, _ := j.configOf(v) // A version that can't be read approves nothing.
		mayServe := v.ID == j.latest.ID || !j.event.FromAgent()
		return mayServe && len(approved.On(event)) > 0
	})
}
