package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/config"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/runner/resolve"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
)

// approvals say which hooks an event may run. See approval.Approvals, which is the usual kind.
type approvals interface {
	Project() resolve.Project
	Protectors(*resolve.Resolver) ([]*resolve.Hook, error)
	Hooks(context.Context, *resolve.Resolver) ([]*resolve.Hook, error)
	MayRewrite() bool
	ServesGit() bool
	Wait() time.Duration
	Notices() []string
}

// A source gives an event's hooks, resolved and approved.
type source struct {
	approvals
	resolver *resolve.Resolver
}

func openSource(ctx context.Context, req Request) (source, error) {
	started, err := paths.Real(".")
	if err != nil {
		return source{}, err
	}
	var found approvals
	if req.Configs == nil {
		found, err = approval.Open(started, req.Event)
	} else {
		found, err = loadNamed(ctx, started, req)
	}
	if err != nil {
		return source{}, err
	}
	occasion := resolve.Occasion{Event: req.Event, Args: req.Args, Started: started}
	return source{found, resolve.New(found.Project(), occasion)}, nil
}

// all returns the protectors, and then the other hooks.
func (s source) all(ctx context.Context) ([]*resolve.Hook, error) {
	protectors, protectorsErr := s.Protectors(s.resolver)
	others, othersErr := s.Hooks(ctx, s.resolver)
	return slices.Concat(protectors, others), errors.Join(protectorsErr, othersErr)
}

// ready is all, after it has installed what the hooks that isWanted accepts lack. Only an approved
// hook gets that far. It is then resolved and judged again, since only now its program can be found.
func (s source) ready(ctx context.Context, isWanted func(*resolve.Hook) bool) ([]*resolve.Hook, error) {
	hooks, err := s.all(ctx)
	var lacking []config.Hook
	for _, h := range hooks {
		if errors.Is(h.Fault, supply.ErrNotInstalled) && isWanted(h) {
			lacking = append(lacking, h.Hook)
		}
	}
	if err != nil || lacking == nil {
		return hooks, err
	}
	s.Project().Supplier.Install(ctx, lacking)
	return s.all(ctx)
}

// namedConfigs are those that --config names. Naming one approves it.
type namedConfigs struct {
	project resolve.Project
	event   config.Event
	configs []config.Config // with only the event's hooks
}

func loadNamed(ctx context.Context, started string, req Request) (namedConfigs, error) {
	first, err := config.Locate(req.Configs[0])
	if err != nil {
		return namedConfigs{}, err
	}
	named := namedConfigs{event: req.Event, project: projectAround(started, filepath.Dir(first))}
	loader := config.Loader{Root: named.project.Root}
	if slices.Contains(precommit.GitStages(), req.Event.Name) && !req.Event.FromAgent() { // Naming a stage wakes it.
		loader.Stages = []string{req.Event.Name}
	}
	for _, file := range req.Configs {
		cfg, err := named.project.Supplier.Load(ctx, loader, file, supply.Always)
		if err != nil {
			return named, err
		}
		hasErrand := slices.Contains(cfg.Errands(), req.Event)
		cfg.Hooks = cfg.On(req.Event)
		if err := cfg.Check(); err != nil {
			return named, err
		}
		isRepeated := slices.ContainsFunc(named.configs, func(other config.Config) bool { return other.Path == cfg.Path })
		if (len(cfg.Hooks) > 0 || hasErrand) && !isRepeated {
			named.configs = append(named.configs, cfg)
		}
	}
	if named.configs == nil {
		return named, fmt.Errorf("%s has no hook on %s", term.QuoteEach(req.Configs, " or "), req.Event)
	}
	return named, nil
}

// projectAround returns the work tree that airsl was started in, or else the one around a config's folder.
func projectAround(started, configDir string) resolve.Project {
	repo := git.Find(started, os.Getenv)
	if repo.WorkTree == "" {
		repo = git.Find(configDir, os.Getenv)
	}
	project := resolve.Project{Root: cmp.Or(repo.WorkTree, configDir), Path: filepath.SplitList(os.Getenv("PATH"))}
	project.Supplier = supply.New(project.Root, os.Stderr)
	if repo.WorkTree != "" || repo.GitDir == project.Root {
		project.Repo = repo
	}
	return project
}

func (n namedConfigs) Project() resolve.Project { return n.project }

func (n namedConfigs) Protectors(r *resolve.Resolver) ([]*resolve.Hook, error) {
	return n.resolve(r, true), nil
}

func (n namedConfigs) Hooks(_ context.Context, r *resolve.Resolver) ([]*resolve.Hook, error) {
	return n.resolve(r, false), nil
}

func (n namedConfigs) resolve(r *resolve.Resolver, protectors bool) (hooks []*resolve.Hook) {
	for _, cfg := range n.configs {
		for _, entry := range cfg.Hooks {
			if entry.Protects(n.event) == protectors {
				hooks = append(hooks, r.Resolve(cfg.Dir, entry))
			}
		}
	}
	return hooks
}

func (n namedConfigs) MayRewrite() bool {
	return slices.ContainsFunc(n.configs, func(cfg config.Config) bool { return slices.ContainsFunc(cfg.Hooks, config.Hook.Rewrites) })
}

func (n namedConfigs) Wait() time.Duration {
	var subscriptions []approval.Subscription
	for _, cfg := range n.configs {
		subscriptions = append(subscriptions, approval.Project{}.SubscriptionsOf(cfg)...)
	}
	return approval.TotalWait(subscriptions, n.event)
}

func (namedConfigs) ServesGit() bool { return false }

func (namedConfigs) Notices() []string { return nil }
