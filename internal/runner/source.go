package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/runner/approval"
	"airsl/internal/runner/config"
	"airsl/internal/runner/resolve"
	"airsl/internal/term"
)

// Approvals say which hooks an event may run. See approval.Approvals, which is the usual kind.
type approvals interface {
	Project() resolve.Project
	Protectors(*resolve.Resolver) ([]*resolve.Hook, error)
	Hooks(context.Context, *resolve.Resolver) ([]*resolve.Hook, error)
	MayRewrite() bool
	Wait() time.Duration
	Notices() []string
}

// A source gives an event's hooks, resolved and approved.
type source struct {
	approvals
	resolver *resolve.Resolver
}

func openSource(req Request) (source, error) {
	started, err := paths.Real(".")
	if err != nil {
		return source{}, err
	}
	var found approvals
	if req.Configs == nil {
		found, err = approval.Open(started, req.Event)
	} else {
		found, err = loadNamed(started, req)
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

// namedConfigs are those that --config names. Naming one approves it.
type namedConfigs struct {
	project resolve.Project
	event   config.Event
	configs []config.Config // with only the event's hooks
}

func loadNamed(started string, req Request) (namedConfigs, error) {
	named := namedConfigs{event: req.Event}
	for _, file := range req.Configs {
		cfg, err := config.Load(file)
		if err != nil {
			return named, err
		}
		cfg.Hooks = cfg.On(req.Event)
		if err := cfg.Check(); err != nil {
			return named, err
		}
		isRepeated := slices.ContainsFunc(named.configs, func(other config.Config) bool { return other.Path == cfg.Path })
		if len(cfg.Hooks) > 0 && !isRepeated {
			named.configs = append(named.configs, cfg)
		}
	}
	if named.configs == nil {
		return named, fmt.Errorf("%s has no hook on %s", quoteEach(req.Configs, " or "), req.Event)
	}
	named.project = projectAround(started, named.configs[0].Dir)
	return named, nil
}

func quoteEach(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = term.Quote(name)
	}
	return strings.Join(quoted, separator)
}

// projectAround returns the work tree that airsl was started in, or else the one around a config's folder.
func projectAround(started, configDir string) resolve.Project {
	repo := git.Find(started, os.Getenv)
	if repo.WorkTree == "" {
		repo = git.Find(configDir, os.Getenv)
	}
	project := resolve.Project{Root: cmp.Or(repo.WorkTree, configDir), Path: filepath.SplitList(os.Getenv("PATH"))}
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
	var wires []approval.Wire
	for _, cfg := range n.configs {
		wires = append(wires, approval.Checkout{}.WiresOf(cfg)...)
	}
	return approval.TotalWait(wires, n.event)
}

func (namedConfigs) Notices() []string { return nil }
