package supply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"airsl/internal/runner/config"
	"airsl/internal/runner/store"
	"airsl/internal/term"
)

// Prepare reads a config, fetches all of its repositories, and installs for the hooks that isWanted accepts.
// It fails if any of that does.
func (s *Supplier) Prepare(ctx context.Context, loader config.Loader, path string, isWanted func(config.Hook) bool) (config.Config, error) {
	cfg, err := s.Load(ctx, loader, path, Always)
	if err != nil {
		return cfg, err
	}
	failures := map[config.Repo]error{}
	var errs []error
	for _, h := range cfg.Hooks {
		if h.LacksRepo() && failures[h.Repo] == nil {
			failures[h.Repo] = errors.New(h.Obstacle)
			errs = append(errs, blame(cfg, h, failures[h.Repo]))
		}
	}
	if errs != nil {
		return cfg, errors.Join(errs...)
	}
	wanted := slices.DeleteFunc(slices.Clone(cfg.Hooks), func(h config.Hook) bool { return !isWanted(h) || !h.Installs() })
	s.Install(ctx, wanted)
	told := map[string]bool{}
	for _, h := range wanted {
		if _, err := s.Environment(h); err != nil && !told[err.Error()] {
			told[err.Error()] = true
			errs = append(errs, blame(cfg, h, err))
		}
	}
	return cfg, errors.Join(errs...)
}

func blame(cfg config.Config, h config.Hook, err error) error {
	return cfg.Fault(h, fmt.Errorf("%s: %w\nto go without it, put skip = true under %s, in %s or .git/airsl/%s",
		term.Line(h.Name), err, config.OverrideHeader(h.Name), config.DefaultName, config.PersonalName))
}

// Everything returns what "airsl lock" asks of a store: all that the config at path needs, on every stage.
// The personal config is no part of that. Root is the top of the project.
func Everything(ctx context.Context, root, path string) store.Prepare {
	return func(opened *store.Store) error {
		s := &Supplier{
			open: func() (*store.Store, error) { return opened, nil },
			lock: func() (*store.Lock, error) { return nil, nil },
		}
		_, err := s.Prepare(ctx, config.Loader{Root: root, Implies: true}, path, Always)
		return err
	}
}
