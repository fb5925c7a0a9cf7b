// Package supply gets a config's hooks what they need from the store: their repositories,
// whose manifests complete the config, and their environments.
//
// Looking is free, and fetching and installing are separate calls. So a caller can
// have a hook approved before anything is done for it.
package supply

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"airsl/internal/runner/config"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/runner/store"
	"airsl/internal/term"
)

// A Supplier serves one command in one project. It opens the store only once a hook needs it.
type Supplier struct {
	open func() (*store.Store, error)
	lock func() (*store.Lock, error)
	// failures holds the error of each fetch or install that has failed, to give when it is next looked for.
	failures sync.Map
}

// New returns a Supplier for the project whose top is root. It tells progress of each fetch and install.
// It looks for interpreters in the folders of path, and then on PATH.
func New(root string, progress io.Writer, path ...string) *Supplier {
	s := &Supplier{lock: sync.OnceValues(func() (*store.Lock, error) { return store.ReadLock(root) })}
	s.open = sync.OnceValues(func() (*store.Store, error) {
		lock, err := s.lock()
		if err != nil {
			return nil, err
		}
		return store.Open(store.Options{Project: root, Lock: lock, Path: path, Progress: func(line string) { fmt.Fprintln(progress, line) }})
	})
	return s
}

// Load reads a config, and first fetches the missing repositories of the hooks that mayFetch accepts.
// A hook whose repository is missing even so is Unavailable.
func (s *Supplier) Load(ctx context.Context, loader config.Loader, path string, mayFetch func(config.Hook) bool) (config.Config, error) {
	var missing []config.Hook
	loader.Lock = s.lockDigest
	loader.Check = check
	loader.Find = func(h config.Hook) (config.Fetched, error) {
		fetched, err := s.findRepo(h)
		if errors.Is(err, config.ErrNotFetched) && mayFetch(h) {
			missing = append(missing, h)
		}
		return fetched, err
	}
	cfg, err := loader.Load(path)
	if err != nil || missing == nil {
		return cfg, err
	}
	s.forEach(missing, func(opened *store.Store, h config.Hook) {
		if _, err := opened.Repo(ctx, sourceOf(h)); err != nil {
			s.failures.Store(sourceKey(h), err)
		}
	})
	return loader.Load(path)
}

// Always lets Load fetch every repository, as when the user has named the config.
func Always(config.Hook) bool { return true }

// Never lets Load fetch none.
func Never(config.Hook) bool { return false }

// check refuses a repository, rev or package that is wrong on any machine.
func check(h config.Hook) error {
	if h.Repo.URL != "" {
		if err := sourceOf(h).Check(); err != nil {
			return err
		}
	}
	if h.Installs() {
		return specOf(h).Check()
	}
	return nil
}

func (s *Supplier) lockDigest() string {
	lock, _ := s.lock() // With a broken lock, no environment can be found.
	return lock.Digest()
}

func (s *Supplier) findRepo(h config.Hook) (config.Fetched, error) {
	opened, err := s.open()
	if err != nil {
		return config.Fetched{}, err
	}
	repo, err := opened.FindRepo(sourceOf(h))
	if errors.Is(err, store.ErrMissing) {
		err = s.whyMissing(sourceKey(h), config.ErrNotFetched)
	}
	if err != nil {
		return config.Fetched{}, err
	}
	manifest, err := repo.ReadFile(precommit.ManifestName, int64(precommit.MaxSize))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return config.Fetched{}, fmt.Errorf("%s: %w", repo, err)
	}
	return config.Fetched{Commit: repo.Commit, Dir: repo.Dir, Manifest: manifest}, nil
}

// ErrNotInstalled says that a hook's environment is missing, and that Install has not been asked for it.
var ErrNotInstalled = errors.New("its packages have not been installed; run airsl install")

// Environment returns what has been installed for a hook.
func (s *Supplier) Environment(h config.Hook) (store.Environment, error) {
	opened, err := s.open()
	if err != nil {
		return store.Environment{}, err
	}
	if h.IsPinned() && h.Environment.Lock != s.lockDigest() { // A guard comes from its approval, and the lock from the checkout.
		return store.Environment{}, fmt.Errorf("%s has changed; if you agree, run airsl install", store.LockName)
	}
	env, err := opened.FindEnvironment(specOf(h))
	if errors.Is(err, store.ErrMissing) {
		err = s.whyMissing(specKey(h), ErrNotInstalled)
	}
	return env, err
}

// Install installs the environments that hooks lack, all at once. Environment then tells how each went.
func (s *Supplier) Install(ctx context.Context, hooks []config.Hook) {
	s.forEach(hooks, func(opened *store.Store, h config.Hook) {
		if _, err := opened.Environment(ctx, specOf(h)); err != nil {
			s.failures.Store(specKey(h), err)
		}
	})
}

// forEach works on all hooks at once. The store bounds the work, and does the same work only once.
func (s *Supplier) forEach(hooks []config.Hook, work func(*store.Store, config.Hook)) {
	if len(hooks) == 0 {
		return
	}
	opened, err := s.open()
	if err != nil {
		return // Whoever looks for the results is told.
	}
	var running sync.WaitGroup
	for _, h := range hooks {
		running.Go(func() { work(opened, h) })
	}
	running.Wait()
}

func (s *Supplier) whyMissing(key string, otherwise error) error {
	if failure, hasFailed := s.failures.Load(key); hasFailed {
		return failure.(error)
	}
	return otherwise
}

func sourceKey(h config.Hook) string { return fmt.Sprintf("%#v", sourceOf(h)) }

func specKey(h config.Hook) string { return fmt.Sprintf("%#v", specOf(h)) }

func sourceOf(h config.Hook) store.Source {
	return store.Source{URL: h.Repo.URL, Rev: h.Repo.Rev, Net: h.InstallNet}
}

func specOf(h config.Hook) store.Spec {
	spec := store.Spec{
		Language: h.Environment.Language, Version: h.Environment.Version, Packages: h.Environment.Packages,
		Net: h.InstallNet, Unconfined: h.HasNoSandbox(),
	}
	if h.Repo.URL != "" {
		spec.Repo = store.Repo{Source: sourceOf(h), Commit: h.Repo.Commit, Dir: h.Repo.Dir}
	}
	return spec
}

// Hosts returns what fetching and installing for a hook may reach, besides the usual places.
func Hosts(h config.Hook) []string {
	if !h.Installs() {
		return h.InstallNet
	}
	return specOf(h).Hosts()
}

// Registries returns those that a hook's packages name.
func Registries(h config.Hook) []string {
	if !h.Installs() {
		return nil
	}
	return specOf(h).Registries()
}

// Origin returns the URL of a hook's repository, fit to be shown: without any password.
func Origin(h config.Hook) string {
	return term.Line(term.WithoutLogins(h.Repo.URL))
}

// Packages returns a hook's packages, fit to be shown.
func Packages(h config.Hook) (shown []string) {
	for _, name := range h.Environment.Packages {
		shown = append(shown, term.WithoutLogins(name))
	}
	return shown
}
