package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/child"
	"airsl/internal/git"
	"airsl/internal/kernel"
	"airsl/internal/paths"
	"airsl/internal/runner/cache"
	"airsl/internal/runner/code"
	"airsl/internal/runner/credentials"
	"airsl/internal/runner/files"
	"airsl/internal/runner/snapshot"
	"airsl/internal/term"
	"airsl/internal/toolchain"
)

// This file moves a resolved program from the work tree into the snapshot. It maps paths and
// drops rules, so the program reaches nothing that was not approved.

// runPlaced runs a job's program in the snapshot, which must hold the job's loan.
func (r *round) runPlaced(ctx context.Context, j *job, links snapshot.Links) error {
	if err := r.checkCode(j); err != nil {
		return err
	}
	cmd, err := r.command(j, r.cacheFor(j))
	if err != nil {
		return err
	}
	if cmd.Grants, err = r.narrow(j, links); err != nil {
		return err
	}
	cmd.Path, cmd.Dir = r.moved(j, cmd.Path), r.snapshot.Place(cmd.Dir)
	for i, word := range cmd.Args {
		cmd.Args[i] = r.moved(j, word)
	}
	cmd.Readable, cmd.MissesIn = r.snapshot.Readable(), r.snapshot.Root
	if j.placement.mayWrite {
		cmd.Private = append(cmd.Private, r.snapshot.Root)
	}
	if j.isTrial() {
		cmd.MayChange = func(path string) bool { return r.mayChangeInTrial(j, path) }
	}
	r.setVariables(j, &cmd)
	plan := j.Facts.Without(func(rule kernel.Rule) bool { return r.isReplaced(j, rule) }).Plan(cmd.Grants, j.Policy.Sandbox)
	if err := r.runCommands(ctx, j, cmd, plan); err != nil {
		return err
	}
	if j.objects() {
		r.tellUnseen(j)
	}
	if !j.placement.mayWrite || j.isTrial() {
		return nil
	}
	return r.collect(ctx, j)
}

// moved returns where the snapshot has a path, if it has it for j. Any other text stays as it is.
func (r *round) moved(j *job, path string) string {
	name := paths.Relative(r.Root, path)
	if paths.Within(path, r.Root) && (r.snapshot.Has(name) || slices.Contains(j.placement.loan.Read, name)) {
		return r.snapshot.Place(path)
	}
	return path
}

// standsIn reports whether the snapshot takes the place of a real path.
func (r *round) standsIn(path string) bool {
	return paths.Within(path, r.Root) && r.snapshot.Has(paths.Relative(r.Root, path))
}

// checkCode makes sure that the code which is about to run is what was approved.
func (r *round) checkCode(j *job) error {
	if !j.IsPinned() {
		return nil
	}
	command := r.commandIn(r.snapshot.Root, j)
	command.Tracked = r.snapshot.TrackedBelow
	for _, folder := range r.commandIn(r.Root, j).EditableFolders() {
		command.Editable = append(command.Editable, r.snapshot.Place(folder))
	}
	found := command.Code().Digests
	for name := range j.Code.Digests {
		if _, isFound := found[name]; !isFound && r.snapshot.Has(name) {
			found[name] = code.Digest(r.snapshot.Root, name)
		}
	}
	var changed []string
	for name, digest := range found {
		differs := digest != j.Code.Digests[name]
		if code.IsListing(name) { // The snapshot lacks untracked modules, so only one too many counts.
			differs = code.AddsModules(r.Root, r.snapshot.Root, name)
		}
		if differs && !r.snapshot.IsInstalled(name) {
			changed = append(changed, term.Quote(name))
		}
	}
	if len(changed) == 0 {
		return nil
	}
	slices.Sort(changed)
	return fmt.Errorf("it would run %s as it is in what is being judged, and not as it was approved\n"+
		"stage the approved version, or check out this one and run airsl install", term.List(changed, "and"))
}

// cacheFor returns j's cache for this snapshot. Tools go by the times of files, so one that
// also served the work tree could pass what it never saw.
func (r *round) cacheFor(j *job) string {
	if j.Cache == "" {
		return ""
	}
	identity := []string{filepath.Base(j.Cache)}
	for _, file := range r.commandIn(r.snapshot.Root, j).Named() {
		identity = append(identity, code.Digest(r.snapshot.Root, file))
	}
	return cache.Folder(r.home, j.Title, identity...)
}

// narrow returns j's grants without the real places that the snapshot stands in for.
func (r *round) narrow(j *job, links snapshot.Links) (held grants.Set, err error) {
	const label = "the snapshot"
	held = j.Policy.Grants
	if !held.All(grants.Read) {
		isDefault := func(path string) bool { return r.isGitFolder(path) && !j.Names(grants.Read, path) }
		// A dependency is a link to the real one, of which a grant may open more than the packages.
		isReplaced := func(path string) bool {
			isClosed := r.standsIn(path) || r.posesAsInstallation(j, path)
			return isClosed && !r.snapshot.IsInstalled(paths.Relative(r.Root, path))
		}
		kept := slices.DeleteFunc(held.List(grants.Read), func(path string) bool { return isReplaced(path) || isDefault(path) })
		if held, err = held.Only(label, grants.Read, append(kept, links.Read...)...); err != nil {
			return held, err
		}
	}
	if held.All(grants.Write) {
		return held, nil
	}
	becomesFix := func(path string) bool {
		name := paths.Relative(r.Root, path)
		return paths.Within(path, r.Root) && slices.Contains(j.placement.writes, name) && !j.placement.ignored[name]
	}
	return held.Only(label, grants.Write, append(slices.DeleteFunc(held.List(grants.Write), becomesFix), links.Write...)...)
}

func (r *round) isGitFolder(path string) bool {
	return path == r.Repo.GitDir || path == r.Repo.CommonDir
}

// isReplaced reports whether the snapshot has something of its own for what a rule opens.
func (r *round) isReplaced(j *job, rule kernel.Rule) bool {
	switch rule.Source {
	case kernel.FromRepo:
		return true
	case kernel.FromGit:
		return !readsGitConfig(j) || paths.Within(rule.Path, r.Repo.CommonDir)
	}
	return r.standsIn(rule.Path) || r.posesAsInstallation(j, rule.Path)
}

// posesAsInstallation reports whether a place in the work tree, which j has with no grant, holds more than a
// tool that the user put there. A pull can name any file in a "#!" line, and give any folder a bin and a lib.
func (r *round) posesAsInstallation(j *job, path string) bool {
	if !paths.Within(path, r.Root) || j.isGranted(path) {
		return false
	}
	// The snapshot stands in for what the work tree tracks, unless it is of another commit.
	isTracked := r.files.Origin == files.Commits && len(git.TrackedBelow(r.Root, []string{path})) > 0
	return isTracked || credentials.AreAt(paths.Relative(r.Root, path))
}

// readsGitConfig reports whether a grant gives j the user's own git configuration, with any credentials in it.
func readsGitConfig(j *job) bool {
	return slices.ContainsFunc(git.UserConfigFiles(), func(file string) bool { return j.Policy.Grants.Allows(grants.Read, file) })
}

// setVariables unties a command from the real repository, and leads its search paths into the snapshot.
func (r *round) setVariables(j *job, cmd *child.Command) {
	keepsConfig := readsGitConfig(j) || r.checkout == nil
	cmd.Env = git.WithoutRepoVariables(cmd.Env)
	supplied := toolchain.VariablesInCopyOf(j.Folder)
	if !keepsConfig {
		cmd.Env = withoutGitConfig(cmd.Env)
		supplied = append(supplied, r.snapshot.GitVariables()...)
	}
	cmd.Set = append(supplied, cmd.Set...) // the hook's own come later, and win
	if folders := r.editableFolders(j); len(folders) > 0 {
		cmd.Set = append(cmd.Set, "PYTHONPATH="+strings.Join(slices.Concat(pythonPathOf(*cmd), folders), ":"))
	}
	for _, entries := range [...][]string{cmd.Env, cmd.Set} {
		for i, entry := range entries {
			if name, value, _ := strings.Cut(entry, "="); strings.Contains(value, r.Root) {
				parts := strings.Split(value, ":")
				for i, part := range parts {
					parts[i] = r.moved(j, part)
				}
				entries[i] = name + "=" + strings.Join(parts, ":")
			}
		}
	}
}

// editableFolders returns the project's folders that j's Python would import from.
func (r *round) editableFolders(j *job) []string {
	environments := []string{toolchain.PythonEnvironmentOf(j.Executable)}
	// Any Python obeys PYTHONPATH, so a pull could choose the code of a tool that nothing confines.
	if environments[0] == "" && j.ActsUnconfined() {
		return nil
	}
	if environments[0] == "" {
		environments = toolchain.ActivePythonEnvironments()
		for _, name := range r.snapshot.Dependencies() {
			if folder := paths.Join(r.Root, name); paths.Within(j.Folder, filepath.Dir(folder)) {
				environments = append(environments, folder)
			}
		}
	}
	return toolchain.EditableFolders(r.Root, environments)
}

// pythonPathOf returns the entries of the PYTHONPATH that a command gets.
func pythonPathOf(cmd child.Command) []string {
	const name = "PYTHONPATH"
	var value string
	if cmd.Grants.Allows(grants.Env, name) {
		value = os.Getenv(name)
	}
	for _, entry := range cmd.Set {
		if set, ok := strings.CutPrefix(entry, name+"="); ok {
			value = set
		}
	}
	return filepath.SplitList(value)
}
