package resolve

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/paths"
	"airsl/internal/runner/cache"
	"airsl/internal/runner/code"
	"airsl/internal/runner/config"
	"airsl/internal/term"
	"airsl/internal/toolchain"
	"airsl/preset"
)

// resolveProgram finds a hook's program, and adds to held what the program gets with no grant.
func (r *Resolver) resolveProgram(h *Hook, held grants.Request, mayRun func(string) bool) (grants.Request, error) {
	var err error
	h.Executable, err = r.findProgram(h, mayRun)
	if err == nil {
		err = r.checkSupplied(h, h.Executable)
	}
	command := code.Command{
		Root: r.Root, Base: h.Base, Dir: h.Folder,
		Program: h.Executable, Argv: slices.Concat(h.Run, h.Args), Set: h.Set, Path: r.Path,
	}
	h.Named = command.Named()
	if h.IsPinned() {
		var codeErr error
		h.Code, codeErr = command.Code()
		err = cmp.Or(err, codeErr)
	}
	if err != nil {
		return held, err
	}
	h.Cache = cache.Folder(r.worktreeCaches(), h.Title, identity(h, command)...)

	needs := r.needs(h, command.Argv)
	h.Variables = slices.Concat(needs.Set, r.suppliedVariables(h), h.Variables) // Of two with one name, the later counts.
	held = held.Plus(grants.Request{Read: slices.Concat(needs.Read, h.Supplies.Read), Env: needs.Env, Exec: []string{h.Executable}})
	if project := r.readableProject(h); project != "" {
		held.Read = append(held.Read, project)
	}
	if r.Repo.GitDir != "" { // Many tools ask git which files there are.
		held = held.Plus(grants.Request{Read: []string{r.Repo.GitDir, r.Repo.CommonDir}, Exec: []string{"git"}})
	}
	return held, nil
}

// needs returns what the toolchains of a hook's programs use.
func (r *Resolver) needs(h *Hook, argv []string) toolchain.Needs {
	location := r.locationOf(h, h.Folder)
	location.Writable, location.Fixes = r.writable(h), h.Fixes
	needs := location.HookNeeds(argv, h.Executable)
	for _, name := range h.Spec.Exec {
		if program := location.LookPath(name); program != "" {
			needs = needs.Plus(location.HookNeeds([]string{name}, program))
		}
	}
	for _, target := range h.Targets {
		if target.Real == "" {
			needs = needs.Plus(location.Places([]string{target.Name}))
		}
	}
	isUnknownPlace := func(path string) bool { return !filepath.IsAbs(path) }
	needs.Read = slices.DeleteFunc(needs.Read, isUnknownPlace)
	return needs
}

// writable returns the real paths that h may write.
func (r *Resolver) writable(h *Hook) (places []string) {
	// In the snapshot, only what a grant covers would outlast the run.
	if h.Spec.Preset == preset.Trusted && (h.InWorkTree || !r.Event.HasFiles()) {
		return []string{"/"}
	}
	for _, target := range h.Targets {
		if target.Is(grants.Write) {
			places = append(places, target.Real)
		}
	}
	return places
}

// readableProject returns the folder that a program may read by default. A repository of
// dotfiles has the whole home folder for its work tree, so there it may be "".
func (r *Resolver) readableProject(h *Hook) string {
	for _, dir := range [...]string{r.Root, h.Base} {
		if !paths.Within(r.realHome(), dir) {
			return dir
		}
	}
	return ""
}

// findProgram returns the absolute path of h's program.
func (r *Resolver) findProgram(h *Hook, mayRun func(string) bool) (string, error) {
	name := h.Run[0]
	switch {
	case h.Kind == config.Applet:
		return ownProgram()
	case strings.Contains(name, "/"):
		return programAt(filepath.Clean(paths.Anchor(h.codeFolder(), name)), h)
	}
	var inProject []string
	// What a pull adds to the project must not choose the code of a hook that nothing confines.
	if h.Kind == config.Tool || !h.ActsUnconfined() {
		inProject = r.location(h.Folder).ProjectFolders(name)
	}
	folders := slices.Concat(inProject, r.Path)
	if h.FollowsPreCommit() { // pre-commit looks only on PATH, so what it would find there comes first.
		folders = slices.Concat(h.Supplies.Path, r.Path, inProject)
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if grants.LookPath(path) != "" && (!paths.Within(path, r.Root) || mayRun(path)) {
			return path, nil
		}
	}
	message := term.Quote(name) + " is not installed" + howToGet(h)
	for _, folder := range inProject {
		message += "\nlooked in " + term.Quote(folder)
	}
	return "", fmt.Errorf("%s\nlooked in PATH: %s", message, term.Line(h.PathVariable()))
}

// PathVariable returns the search path as PATH holds it.
func (h *Hook) PathVariable() string {
	return strings.Join(h.SearchPath, string(filepath.ListSeparator))
}

func programAt(path string, h *Hook) (string, error) {
	if !paths.Resolves(path) {
		return "", fmt.Errorf("there is no program at %s%s", term.Quote(path), howToGet(h))
	}
	if grants.LookPath(path) == "" {
		return "", fmt.Errorf("%s is not executable; chmod +x would make it so", term.Quote(path))
	}
	return path, nil
}

func howToGet(h *Hook) string {
	if h.Get == "" {
		return ""
	}
	return "; get it with: " + h.Get
}

// identity returns all that two runs of a program must have in common to share a cache: the
// entry with its authority, the program, and the code that its command names.
func identity(h *Hook, command code.Command) []string {
	parts := []string{h.Identity(), h.Executable}
	for _, target := range h.Targets {
		parts = append(parts, target.Real)
	}
	for _, file := range h.Named {
		parts = append(parts, file, fingerprint(command.Root, file))
	}
	return parts
}

// fingerprint tells the versions of a file apart. Reading all of a large program would cost
// each commit more than the program's run, and no checkout can choose a file's time.
func fingerprint(root, file string) string {
	const largest = 1 << 20
	if info, err := os.Stat(file); err == nil && info.Size() > largest {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return code.Digest(root, file)
}
