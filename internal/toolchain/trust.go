package toolchain

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// A boundary tells the user's own files from those of a location's untrusted roots.
type boundary struct {
	Location
	home  string   // real
	roots []string // but for installed packages, which are known by their shape
}

func (l Location) boundary() boundary {
	b := boundary{Location: l, roots: slices.Clone(l.Untrusted)}
	b.home, _ = paths.Real(home())
	if l.Checkout != "" {
		// A worktree or a submodule may lie in another checkout, which a pull changes as well.
		b.roots = append(b.roots, l.Checkout)
		b.roots = append(b.roots, checkoutsAround(filepath.Dir(l.Checkout))...)
	}
	b.roots = append(b.roots, l.OtherCheckouts...)
	return b
}

// checkoutsAround returns the tops of the checkouts that hold dir, the nearest first.
func checkoutsAround(dir string) []string {
	return slices.DeleteFunc(ancestry(dir), func(top string) bool { return !paths.Exists(paths.Join(top, ".git")) })
}

// holds reports whether a real path is part of root. The home folder is the user's own even
// where a root lies around it, as a repository of dotfiles does.
func (b boundary) holds(root, path string) bool {
	isUsersOwn := b.home != "" && paths.Within(b.home, root) && paths.Within(path, b.home)
	return paths.Within(path, root) && !isUsersOwn
}

// rootOf returns the untrusted root of a path whose folder is real, or "" if it is the user's own.
func (b boundary) rootOf(path string) string {
	for _, root := range b.roots {
		if b.holds(root, path) {
			return root
		}
	}
	return cmp.Or(nodeModulesAround(filepath.Dir(path)), virtualEnvironmentOf(filepath.Dir(path)))
}

// trace returns the real path that an absolute one leads to, or "". If a link in an untrusted
// root lies on the way, it returns that root too.
func (b boundary) trace(path string) (real, steeredBy string) {
	real, err := paths.Trace("/", path, func(link string) {
		if steeredBy == "" {
			steeredBy = b.rootOf(link)
		}
	})
	if err != nil {
		return "", steeredBy
	}
	return real, steeredBy
}

// usersOwn returns the real path of a place that exists, or "". No link in an untrusted root is
// followed to it, since that could lead to any secret.
func (b boundary) usersOwn(place string) string {
	if !filepath.IsAbs(place) || !paths.Resolves(place) {
		return ""
	}
	real, steeredBy := b.trace(place)
	if steeredBy != "" || b.isPersonal(real) {
		return ""
	}
	return real
}

// IsUsersOwn reports whether a program neither lies in an untrusted root, nor is reached through a link in one.
func (l Location) IsUsersOwn(program string) bool {
	b := l.boundary()
	real, steeredBy := b.trace(program)
	return steeredBy == "" && b.rootOf(real) == ""
}

// isPersonal reports whether dir is or holds the home folder or the project, which no
// program's installation may open up.
func (b boundary) isPersonal(dir string) bool {
	return dir == "/" || paths.Within(b.home, dir) || paths.Within(b.Dir, dir)
}

// runtimes are the programs that may be named from an untrusted root, without their versions.
var runtimes = [...]string{
	"python", "pypy", "node", "nodejs", "deno", "bun", "tsx", "ruby", "perl", "php", "lua", "luajit", "java", "Rscript",
	"sh", "bash", "dash", "zsh", "ksh", "fish", "nu", "pwsh", "awk", "gawk", "make", "uv",
}

// withoutVersion returns "python" for "python3.13t".
func withoutVersion(name string) string {
	at := strings.IndexAny(name, "0123456789")
	if at > 0 && slices.Contains(runtimes[:], name[:at]) && strings.Trim(name[at:], "0123456789.t") == "" {
		return name[:at]
	}
	return name
}

// isUsersRuntime reports whether a program, in a real folder, is a runtime that the user
// installed. An untrusted root may name such a one, since it could not run without.
func (b boundary) isUsersRuntime(program string) bool {
	dir, name := filepath.Dir(program), filepath.Base(program)
	if !slices.Contains(runtimes[:], withoutVersion(name)) {
		return false
	}
	leadsTo := func(path, target string) bool {
		real, steeredBy := b.trace(paths.Join(b.Dir, path))
		return real == target && steeredBy == ""
	}
	offersIt := func(folder string) bool {
		named := paths.Join(folder, name)
		return paths.Exists(paths.Join(b.Dir, named)) && (leadsTo(folder, dir) || leadsTo(named, program))
	}
	holdsIt := func(managerHome string) bool {
		real := b.usersOwn(managerHome)
		return real != "" && paths.Within(dir, real)
	}
	return inSystemFolder(dir) || slices.ContainsFunc(b.Path, offersIt) || slices.ContainsFunc(runtimeHomes(), holdsIt)
}
