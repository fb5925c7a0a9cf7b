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
	"airsl/internal/runner/snapshot"
	"airsl/internal/term"
	"airsl/internal/toolchain"
)

// A placedProgram is a resolved program that is moved from the work tree into the snapshot.
// The move maps paths and drops rules, so the program reaches nothing that was not approved.
type placedProgram struct {
	program
	*placement
	snapshot *snapshot.Snapshot
}

// placed is for a program that the snapshot has admitted.
func (p program) placed() placedProgram { return placedProgram{p, p.job.placement, p.shared.snapshot} }

// runWith runs it with the links of its loan, and takes what it changed.
func (p placedProgram) runWith(ctx context.Context, links snapshot.Links) error {
	j := p.job
	if err := p.checkCode(); err != nil {
		return err
	}
	cmd, err := p.command(p.cacheFor())
	if err != nil {
		return err
	}
	if cmd.Grants, err = p.narrow(links); err != nil {
		return err
	}
	cmd.Path, cmd.Dir = p.moved(cmd.Path), p.snapshot.Place(cmd.Dir)
	for i, word := range cmd.Args {
		cmd.Args[i] = p.moved(word)
	}
	cmd.Readable, cmd.MissesIn = p.snapshot.Readable(), p.snapshot.Root
	if p.mayWrite {
		cmd.Private = append(cmd.Private, p.snapshot.Root)
	}
	if j.isTrial() {
		cmd.MayChange = p.mayChangeInTrial
	}
	p.setVariables(&cmd)
	plan := j.Facts.Without(p.isReplaced).Plan(cmd.Grants, j.Policy.Sandbox)
	if err := p.runCommands(ctx, cmd, plan); err != nil {
		return err
	}
	if j.objects() {
		p.tellUnseen()
	}
	if !p.mayWrite || j.isTrial() {
		return nil
	}
	return p.collect(ctx)
}

// moved returns where the snapshot has a path, if the program may see it there. Any other text stays as it is.
func (p placedProgram) moved(path string) string {
	name := paths.Relative(p.Root, path)
	if paths.Within(path, p.Root) && (p.snapshot.Has(name) || slices.Contains(p.loan.Read, name)) {
		return p.snapshot.Place(path)
	}
	return path
}

// standsIn reports whether the snapshot takes the place of a real path.
func (p placedProgram) standsIn(path string) bool {
	return paths.Within(path, p.Root) && p.snapshot.Has(paths.Relative(p.Root, path))
}

// checkCode makes sure that the code which is about to run is what was approved.
func (p placedProgram) checkCode() error {
	if !p.job.IsPinned() {
		return nil
	}
	command := p.commandIn(p.snapshot.Root)
	command.Tracked = p.snapshot.TrackedBelow
	for _, folder := range p.commandIn(p.Root).EditableFolders() {
		command.Editable = append(command.Editable, p.snapshot.Place(folder))
	}
	judged, err := command.Code()
	if err != nil {
		return err
	}
	found := judged.Digests
	for name := range p.job.Code.Digests {
		if _, isFound := found[name]; !isFound && p.snapshot.Has(name) {
			found[name] = code.Digest(p.snapshot.Root, name)
		}
	}
	var changed []string
	for name, digest := range found {
		differs := digest != p.job.Code.Digests[name]
		if code.IsListing(name) { // The snapshot lacks untracked modules, so only one too many counts.
			differs = code.AddsModules(p.Root, p.snapshot.Root, name)
		}
		if differs && !p.snapshot.IsInstalled(name) {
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

// cacheFor returns its cache for this snapshot. Tools go by the times of files, so one that
// also served the work tree could pass what it never saw.
func (p placedProgram) cacheFor() string {
	if p.job.Cache == "" {
		return ""
	}
	identity := []string{filepath.Base(p.job.Cache)}
	for _, file := range p.commandIn(p.snapshot.Root).Named() {
		identity = append(identity, code.Digest(p.snapshot.Root, file))
	}
	return cache.Folder(p.shared.home, p.job.Title, identity...)
}

// narrow returns its grants without the real places that the snapshot stands in for.
func (p placedProgram) narrow(links snapshot.Links) (held grants.Set, err error) {
	const label = "the snapshot"
	held = p.job.Policy.Grants
	if !held.All(grants.Read) {
		isDefault := func(path string) bool { return p.isGitFolder(path) && !p.job.Names(grants.Read, path) }
		// A dependency is a link to the real one, of which a grant may open more than the packages.
		isReplaced := func(path string) bool {
			isClosed := p.standsIn(path) || p.posesAsInstallation(path)
			return isClosed && !p.snapshot.IsInstalled(paths.Relative(p.Root, path))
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
		name := paths.Relative(p.Root, path)
		return paths.Within(path, p.Root) && slices.Contains(p.writes, name) && !p.ignored[name]
	}
	return held.Only(label, grants.Write, append(slices.DeleteFunc(held.List(grants.Write), becomesFix), links.Write...)...)
}

func (w workspace) isGitFolder(path string) bool {
	return path == w.Repo.GitDir || path == w.Repo.CommonDir
}

// isReplaced reports whether the snapshot has something of its own for what a rule opens.
func (p placedProgram) isReplaced(rule kernel.Rule) bool {
	switch rule.Source {
	case kernel.FromRepo:
		return true
	case kernel.FromGit:
		return !readsGitConfig(p.job) || paths.Within(rule.Path, p.Repo.CommonDir)
	}
	return p.standsIn(rule.Path) || p.posesAsInstallation(rule.Path)
}

// posesAsInstallation reports whether a place in the work tree, which it has with no grant, holds more than a
// tool that the user put there. A pull can name any file in a "#!" line, and give any folder a bin and a lib.
func (p placedProgram) posesAsInstallation(path string) bool {
	if !paths.Within(path, p.Root) || p.job.isGranted(path) {
		return false
	}
	isPulledFolder := paths.IsFolder(path) && !p.standsIn(path) && p.snapshot.LacksTracked(path)
	return isPulledFolder || credentials.AreAt(paths.Relative(p.Root, path))
}

// readsGitConfig reports whether a grant gives j the user's own git configuration, with any credentials in it.
func readsGitConfig(j *job) bool {
	return slices.ContainsFunc(git.UserConfigFiles(), func(file string) bool { return j.Policy.Grants.Allows(grants.Read, file) })
}

// setVariables unties a command from the real repository, and leads its search paths into the snapshot.
func (p placedProgram) setVariables(cmd *child.Command) {
	keepsConfig := readsGitConfig(p.job) || p.checkout == nil
	cmd.Env = git.WithoutRepoVariables(cmd.Env)
	supplied := toolchain.VariablesInCopyOf(p.job.Folder)
	if !keepsConfig {
		cmd.Env = withoutGitConfig(cmd.Env)
		supplied = append(supplied, p.snapshot.GitVariables()...)
	}
	cmd.Set = append(supplied, cmd.Set...) // the hook's own come later, and win
	if folders := p.editableFolders(); len(folders) > 0 {
		cmd.Set = append(cmd.Set, "PYTHONPATH="+strings.Join(slices.Concat(pythonPathOf(*cmd), folders), ":"))
	}
	for _, entries := range [...][]string{cmd.Env, cmd.Set} {
		for i, entry := range entries {
			if name, value, _ := strings.Cut(entry, "="); strings.Contains(value, p.Root) {
				parts := strings.Split(value, ":")
				for i, part := range parts {
					parts[i] = p.moved(part)
				}
				entries[i] = name + "=" + strings.Join(parts, ":")
			}
		}
	}
}

// editableFolders returns the project's folders that its Python would import from.
func (p placedProgram) editableFolders() []string {
	environments := []string{toolchain.PythonEnvironmentOf(p.job.Executable)}
	// Any Python obeys PYTHONPATH, so a pull could choose the code of a tool that nothing confines.
	if environments[0] == "" && p.job.ActsUnconfined() {
		return nil
	}
	if environments[0] == "" {
		environments = toolchain.ActivePythonEnvironments()
		for _, name := range p.snapshot.Dependencies() {
			if folder := paths.Join(p.Root, name); paths.Within(p.job.Folder, filepath.Dir(folder)) {
				environments = append(environments, folder)
			}
		}
	}
	return toolchain.EditableFolders(p.Root, environments)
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
