package toolchain

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"airsl/internal/paths"
)

// habits are what an ecosystem's tools do with this user's files. They tell a refusal that
// stopped a tool from one that it took in its stride. Paths need not be real.
type habits struct {
	// store holds the packages that were downloaded for all of the user's projects.
	store string
	// fetch is the command that fills the store for a project.
	fetch string
	// cache is what the tools read and write when nothing gives them a cache of their own.
	cache string
	// probes are tried at each start, with the folders on the way there, and are done without.
	probes []string
	// credentials are files and folders that hold tokens.
	credentials []string
	// logins are credentials that are read at each start, but matter only with a network.
	logins []string
}

// An Advisor knows what real paths mean to the tools of this user.
type Advisor struct {
	habits map[*ecosystem]habits
	// searchPath holds the folders of programs, which a tool lists in order to find a runtime.
	searchPath []string
}

// NewAdvisor looks up where this user's tools keep their files.
func NewAdvisor() Advisor {
	a := Advisor{habits: map[*ecosystem]habits{}, searchPath: realPaths(filepath.SplitList(os.Getenv("PATH")))}
	for _, e := range ecosystems() {
		if e.habits == nil {
			continue
		}
		h := e.habits()
		a.habits[e] = habits{
			store: realPath(h.store), fetch: h.fetch, cache: realPath(h.cache),
			probes: realPaths(h.probes), credentials: realPaths(h.credentials), logins: realPaths(h.logins),
		}
	}
	return a
}

// IsProbe reports whether tools try to use or make path as a matter of course, and do well without.
func (a Advisor) IsProbe(path string, isWrite bool) bool {
	if !isWrite && slices.Contains(a.searchPath, path) {
		return true
	}
	for _, h := range a.habits {
		for _, probe := range h.probes {
			isOnTheWay := isWrite && paths.Within(probe, path)
			if isOnTheWay || paths.Within(path, probe) {
				return true
			}
		}
	}
	return slices.ContainsFunc(probedParts[:], func(part string) bool { return strings.Contains(path+"/", part) })
}

// probedParts mark what tools keep for themselves or look for, wherever that is.
var probedParts = [...]string{
	"/__pycache__/", "/sitecustomize.py/", "/pytest-cache-files-", "/go/telemetry/", "/hsperfdata_",
	"/etc/npmrc/", "/ssl/openssl.cnf/",
}

// IsLogin reports whether path holds tokens that a tool reads even when it has no use for them.
func (a Advisor) IsLogin(path string) bool {
	for _, h := range a.habits {
		if slices.Contains(h.logins, path) {
			return true
		}
	}
	return false
}

// HoldsCredentials reports whether path is or lies in a place where a tool keeps tokens.
func (a Advisor) HoldsCredentials(path string) bool {
	for _, h := range a.habits {
		if slices.ContainsFunc(h.credentials, func(place string) bool { return paths.Within(path, place) }) {
			return true
		}
	}
	return a.IsLogin(path)
}

// A Store holds the packages that were downloaded for all of a user's projects.
type Store struct {
	Path  string
	Fetch string // the command that fills it for a project
}

// StoreAt returns the Store that a write to path is meant for: one in it, or one that makes a
// folder on the way there.
func (a Advisor) StoreAt(path string) (Store, bool) {
	for _, e := range ecosystems() {
		if h := a.habits[e]; h.store != "" && (paths.Within(path, h.store) || paths.Within(h.store, path)) {
			return Store{h.store, h.fetch}, true
		}
	}
	return Store{}, false
}

// Fetch returns the command that downloads the packages which program needs for a project, or "".
func (a Advisor) Fetch(program string) string {
	e, _ := toolNamed(path.Base(program))
	return a.habits[e].fetch
}

// Cache returns the cache of program's ecosystem, or "".
func (a Advisor) Cache(program string) string {
	e, _ := toolNamed(path.Base(program))
	return a.habits[e].cache
}

// CacheAround returns the folder around path whose files a tool writes and then reads back, or "".
func (a Advisor) CacheAround(path string) string {
	for _, h := range a.habits {
		if h.cache != "" && paths.Within(path, h.cache) {
			return h.cache
		}
	}
	caches := realPath(home()+"/.cache") + "/"
	below, isCached := strings.CutPrefix(path, caches)
	if !isCached {
		return ""
	}
	name, _, _ := strings.Cut(below, "/")
	return caches + name
}

// ReadsWholeProject reports whether program is known to read files all over a project.
func ReadsWholeProject(program string) bool {
	name := path.Base(program)
	return name == "go" || name == "cargo" || isPackageManagerOfNode(name)
}

// WrittenTogether returns the files that a tool writes along with file, itself included, or nil.
func WrittenTogether(file string) []string {
	if dir, name := path.Split(file); name == "go.mod" || name == "go.sum" {
		return []string{dir + "go.mod", dir + "go.sum"}
	}
	return nil
}

// realPath returns "" for a path that is not absolute, as one below a missing home folder.
func realPath(place string) string {
	if !path.IsAbs(place) {
		return ""
	}
	real, _ := paths.Real(place)
	return real
}

func realPaths(places []string) (real []string) {
	for _, place := range places {
		real = appendNew(real, realPath(place))
	}
	return real
}

// below returns the paths of names in dir.
func below(dir string, names ...string) []string {
	places := make([]string, len(names))
	for i, name := range names {
		places[i] = paths.Join(dir, name)
	}
	return places
}
