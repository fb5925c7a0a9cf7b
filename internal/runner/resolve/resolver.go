package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/kernel"
	"airsl/internal/paths"
	"airsl/internal/runner/cache"
	"airsl/internal/runner/config"
	"airsl/internal/runner/supply"
	"airsl/internal/term"
	"airsl/internal/toolchain"
	"airsl/preset"
)

// A Project is the checkout that hooks run in.
type Project struct {
	// Root is the top of the work tree, a bare repository, or else the config's folder.
	Root string
	// Repo is zero if the project has no repository.
	Repo git.Repo
	// Path is the search path for programs.
	Path []string
	// Supplier finds what has been installed for hooks.
	Supplier *supply.Supplier
}

// An Occasion is what a host has called airsl for. The zero Occasion is an install.
type Occasion struct {
	Event config.Event
	// Args are the host's arguments.
	Args []string
	// Started is the real folder that airsl was started in.
	Started string
}

// A Resolver resolves the hooks of one occasion, and looks only once at what they share.
// It is for one goroutine.
type Resolver struct {
	Project
	Occasion

	home     string
	caches   string
	surveyor *kernel.Surveyor
	reals    map[string]string
	others   []string        // see otherCheckouts
	pulled   map[string]bool // whether git tracks anything in a folder
}

// New returns a Resolver.
func New(project Project, occasion Occasion) *Resolver {
	project.Path = slices.Clone(project.Path)
	for i, dir := range project.Path {
		project.Path[i] = filepath.Clean(paths.Join(project.Root, dir))
	}
	r := &Resolver{Project: project, Occasion: occasion, reals: map[string]string{}, pulled: map[string]bool{}}
	r.others = otherCheckouts(r.Root)
	r.surveyor = kernel.NewSurveyor(r.location(r.Root), r.Repo)
	return r
}

func (r *Resolver) location(dir string) toolchain.Location {
	return toolchain.Location{Dir: dir, Checkout: r.Root, OtherCheckouts: r.others, Path: r.Path}
}

// Resolve resolves an entry of the config in the real folder base.
func (r *Resolver) Resolve(base string, entry config.Hook) *Hook {
	return r.ResolveAmong(base, entry, func(string) bool { return true })
}

// ResolveAmong is Resolve, but passes over each of the checkout's programs that mayRun rejects.
func (r *Resolver) ResolveAmong(base string, entry config.Hook, mayRun func(path string) bool) *Hook {
	home, homeErr := r.findHome(base, entry)
	h := &Hook{Hook: entry, Base: home}
	targetsErr := cmp.Or(homeErr, r.findTargets(h))
	r.place(h)
	h.SearchPath = r.searchPathOf(h)
	held := r.takeArguments(h)
	for _, name := range slices.Sorted(maps.Keys(h.Set)) {
		h.Variables = append(h.Variables, name+"="+h.Set[name])
	}

	err := r.findSupplies(h)
	switch {
	case h.Kind == config.Unavailable:
		err = errors.New(h.Obstacle)
	case err != nil:
	case h.IsProgram():
		held, err = r.resolveProgram(h, held, mayRun)
	default:
		held, err = r.resolveScript(h, held)
	}
	h.Fault = cmp.Or(targetsErr, checkFolder(h.Folder), err)
	if h.Fault == nil {
		h.Fault = r.resolvePolicy(h, held)
	}
	return h
}

// real returns where an absolute path leads, and with an error how far it got.
func (r *Resolver) real(path string) (string, error) {
	if target, known := r.reals[path]; known {
		return target, nil
	}
	target, err := paths.FollowLinks(path)
	if err != nil {
		return target, fmt.Errorf("%s: %w", term.Quote(path), err)
	}
	r.reals[path] = target
	return target, nil
}

var pathKinds = [...]grants.Kind{grants.Read, grants.Write, grants.Embed}

func (r *Resolver) findTargets(h *Hook) (err error) {
	add := func(key, name string) {
		path := paths.Anchor(h.Base, name)
		if h.IsInRepo(Target{Key: key}) {
			path = paths.Join(h.Repo.Dir, name)
		}
		target, failure := r.real(path)
		h.Targets = append(h.Targets, Target{key, name, target})
		err = cmp.Or(err, failure)
	}
	add(DirKey, cmp.Or(h.Dir, "."))
	if h.Kind == config.Script {
		add(ScriptKey, h.Script)
	}
	for _, kind := range pathKinds {
		for _, name := range *h.Spec.Values(kind) {
			if h.Kind == config.Tool && kind == grants.Read && strings.HasPrefix(name, "$") {
				h.Targets = append(h.Targets, Target{Key: kind.String(), Name: name})
			} else {
				add(kind.String(), name)
			}
		}
	}
	return err
}

// place works out the hook's folders.
func (r *Resolver) place(h *Hook) {
	h.Folder = h.Target(DirKey)
	runsAtTheTop := !h.IsProgram() || !paths.Within(h.Base, r.Root)
	if h.Dir == "" && runsAtTheTop {
		h.Folder = r.Root // where git starts hooks, so that the paths of git.staged work
	}
	h.Start = h.Folder
	checksFiles := r.Event.HasFiles() || r.Event.EndsTurn() && h.IsAboutFiles()
	followsTheAgent := r.Event.FromAgent() && !checksFiles
	if h.Dir == "" && !h.IsProgram() && followsTheAgent {
		h.Start = r.Started
	}
	h.BasePrefix, h.Prefix = r.prefixOf(h.Base), r.prefixOf(h.Folder)
	h.Title = h.BasePrefix + h.Name
}

func (r *Resolver) prefixOf(dir string) string {
	if dir == r.Root || !paths.Within(dir, r.Root) {
		return ""
	}
	return paths.Relative(r.Root, dir) + "/"
}

func checkFolder(dir string) error {
	if !paths.IsFolder(dir) {
		return fmt.Errorf("dir: %s is not a folder", term.Quote(dir))
	}
	return nil
}

// takeArguments gives h its arguments, and returns the grants for a message file among them.
// Where there are files, only a user's script gets the host's arguments. One of pre-commit's
// hooks gets them in variables, and the message as its file.
func (r *Resolver) takeArguments(h *Hook) (held grants.Request) {
	h.Fixes, h.Arguments = h.Fix, h.Args
	if h.GetsFiles(r.Event) && h.Kind != config.Script {
		return held
	}
	if !r.Event.HasMessage() || len(r.Args) == 0 {
		if !h.FollowsPreCommit() {
			h.Arguments = slices.Concat(h.Args, r.Args)
		}
		return held
	}
	h.Message, _ = r.real(paths.Join(r.Started, r.Args[0])) // In a linked worktree it lies outside the work tree.
	given := slices.Clone(r.Args)
	if h.Start != r.Started {
		given[0] = h.Message
	}
	if !h.FollowsPreCommit() {
		h.Arguments = slices.Concat(h.Args, given)
	}
	mayEdit := r.Event.Name == "prepare-commit-msg" || len(h.Spec.Write) > 0 || h.MayChangeAnyFile()
	h.Fixes = h.Fix || mayEdit
	held.Read = []string{h.Message}
	if h.Fixes {
		held.Write = held.Read
	}
	return held
}

// resolvePolicy makes the policy from the Targets and the real paths in held, and surveys for the kernel.
func (r *Resolver) resolvePolicy(h *Hook, held grants.Request) (err error) {
	spec := h.Spec
	for _, kind := range pathKinds {
		var targets []string
		for _, target := range h.Targets {
			if target.Is(kind) && target.Real != "" {
				targets = append(targets, target.Real)
			}
		}
		*spec.Values(kind) = targets
	}
	spec.Request = spec.Plus(held)
	if h.Policy, err = spec.ResolveFrom(grants.Origin{Dir: h.Base, Project: r.Root, Path: h.SearchPath}); err != nil {
		return err
	}
	if err := checkUnmoved(h.Policy, spec); err != nil {
		return err
	}
	if !h.IsShareable() {
		h.Facts = r.surveyor.In(r.locationOf(h, h.Start)).Survey(h.Policy.Grants, h.Source.Folder.Dir)
	}
	return nil
}

// checkUnmoved makes sure that a policy holds the very paths that the approval will judge.
// Another event's hook may be putting a link in the place of one just now.
func checkUnmoved(policy preset.Policy, spec preset.Spec) error {
	for _, kind := range pathKinds {
		for _, path := range policy.Grants.List(kind) {
			if !slices.Contains(*spec.Values(kind), path) {
				return fmt.Errorf("a %s grant came to lead to %s while it was being resolved", kind, term.Quote(path))
			}
		}
	}
	return nil
}

// realHome returns the home folder, or "".
func (r *Resolver) realHome() string {
	if r.home == "" {
		r.home, _ = paths.Real(os.Getenv("HOME"))
	}
	return r.home
}

func (r *Resolver) worktreeCaches() string {
	if r.caches == "" {
		r.caches = cache.Worktree(r.Root)
	}
	return r.caches
}
