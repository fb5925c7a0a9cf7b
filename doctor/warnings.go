package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/term"
)

// interpreters run whatever code their arguments hold. A version may follow the name.
var interpreters = [...]string{
	"sh", "ash", "bash", "dash", "zsh", "ksh", "fish", "csh", "tcsh", "pwsh", "busybox", "env", "xargs",
	"python", "pypy", "node", "nodejs", "deno", "bun", "perl", "ruby", "php", "lua", "luajit", "awk", "gawk", "mawk",
}

// grantWarnings lists the grants that give more, or less, than they seem to.
func grantWarnings(set grants.Set, k Kernel, script string) []string {
	if set.IsUnrestricted() {
		return nil
	}
	var warnings []string
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }

	targets := runLater(set, script)
	isProtected := func(t target, grant string) bool {
		_, err := set.CheckPath(grants.Write, t.path)
		isEnforced := k.holdsChildren() || !set.Holds(grants.Exec)
		return err != nil && paths.Within(t.path, grant) && isEnforced
	}
	for _, grant := range set.List(grants.Write) {
		for _, t := range targets {
			if t.coveredBy(grant) && !isProtected(t, grant) {
				warn("the write grant %s covers %s (%s), which can run code later outside the sandbox", term.Quote(grant), t.what, term.Quote(t.path))
			}
		}
	}
	if set.All(grants.Exec) {
		warn("the exec grant * includes every shell, so the script can run any code within its other grants")
	}
	for _, program := range set.Programs() {
		if program.Path == "" {
			warn("the exec grant %s names no installed program", term.Quote(program.Name))
		} else if slices.Contains(interpreters[:], strings.TrimRight(filepath.Base(program.Name), "0123456789.")) {
			warn("%s is a shell or interpreter, so the script can run any code within its other grants", term.Quote(program.Name))
		}
	}
	if set.ChildSockets() && set.Holds(grants.Exec) {
		warn("children may open sockets to any host and any local service")
	}
	for _, kind := range [...]grants.Kind{grants.Read, grants.Write, grants.Embed} {
		for _, path := range set.List(kind) {
			childrenWrite := kind == grants.Write && set.Holds(grants.Exec)
			switch info, err := os.Stat(path); {
			case os.IsNotExist(err):
				warn("the %s grant %s does not exist", kind, term.Quote(path))
			case err == nil && info.Mode().IsRegular() && childrenWrite:
				warn("the write grant %s is a file: a child that replaces it or backs it up needs its folder", term.Quote(path))
			}
		}
	}
	return warnings
}

// A target is a place whose content is run, or decides what is run.
type target struct {
	what, path string
	extent     extent
}

// An extent says how much of what lies below a target matters.
type extent uint8

const (
	itself   extent = iota
	itsFiles        // those directly in it
	itsTree
)

func (t target) coveredBy(grant string) bool {
	switch {
	case paths.Within(t.path, grant):
		return true
	case t.extent == itsFiles && filepath.Dir(grant) == t.path:
		info, err := os.Stat(grant)
		return err != nil || !info.IsDir() // what is absent may become a file
	}
	return t.extent == itsTree && paths.Within(grant, t.path)
}

func runLater(set grants.Set, script string) []target {
	var targets []target
	add := func(what, name string, extent extent) {
		path, err := paths.Real(name)
		if t := (target{what, path, extent}); err == nil && !slices.Contains(targets, t) {
			targets = append(targets, t)
		}
	}
	cwd, _ := paths.Real(".")
	for _, dir := range append(set.List(grants.Write), cwd) {
		repo := git.Enclosing(dir)
		if repo.GitDir != "" {
			for _, hooks := range append(git.LoadConfig(repo).HookDirs, repo.CommonDir+"/hooks") {
				add("git's hooks", paths.Join(repo.WorkTree, hooks), itsTree)
			}
			add("git's config", repo.CommonDir+"/config", itself)
		}
	}
	if home := os.Getenv("HOME"); home != "" {
		add("git's config", home+"/.gitconfig", itself)
	}
	add("the script", script, itself)
	for _, program := range set.Programs() {
		add("a granted program", program.Path, itself)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		add("a PATH folder", dir, itsFiles)
	}
	return targets
}
