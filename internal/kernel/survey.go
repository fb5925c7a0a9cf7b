package kernel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/git"
	"airsl/internal/paths"
	"airsl/internal/toolchain"
)

// Facts are what a plan needs to know of the disk. Every path in them exists. They are plain
// data, so that one process can survey and another plan.
type Facts struct {
	Own      []Rule    // what airsl itself opens
	Baseline *Baseline // what children need; nil if no program is granted
	// ProxyPorts are those of the proxies through which the granted hosts are reached.
	ProxyPorts []uint16
}

// A Surveyor looks at the disk for what policies need at one location, and only once at what they
// share. It and those made from it serve one goroutine at a time.
type Surveyor struct {
	location toolchain.Location
	view     *git.View
	// gitConfigs are the rules for git's configuration and storage, by the paths of the gits in use.
	gitConfigs map[string][]Rule
}

// NewSurveyor returns a Surveyor for programs that run at location, and whose git works on repo.
func NewSurveyor(location toolchain.Location, repo git.Repo) *Surveyor {
	return &Surveyor{location: location, view: git.NewView(repo, location.Dir), gitConfigs: map[string][]Rule{}}
}

// In returns a Surveyor for another location of the same repository.
func (s *Surveyor) In(location toolchain.Location) *Surveyor {
	view := *s.view
	view.Dir = location.Dir
	return &Surveyor{location: location, view: &view, gitConfigs: s.gitConfigs}
}

// surveyorHere returns the Surveyor for this process's own location. Most scripts start no program,
// and so need not wait for the search for a repository.
func surveyorHere(set grants.Set) *Surveyor {
	if !set.Holds(grants.Exec) || set.IsUnrestricted() {
		dir, _ := unix.Getwd() // without one, no grant lies in it
		return NewSurveyor(toolchain.Location{Dir: dir}, git.Repo{})
	}
	location := toolchain.Here()
	return NewSurveyor(location, git.Find(location.Dir, os.Getenv))
}

// Survey is that of a Surveyor for this process's own location.
func Survey(set grants.Set, scripts ...string) Facts {
	return surveyorHere(set).Survey(set, scripts...)
}

// Survey looks at the disk for what set implies, and at no more than that: it is on the launch
// path of every hook. Scripts are the files and folders that airsl loads Lua from once it is confined.
func (s *Surveyor) Survey(set grants.Set, scripts ...string) Facts {
	var facts Facts
	if set.IsUnrestricted() {
		return facts
	}
	if set.Access()&grants.Require != 0 {
		facts.Own = resolved(FromScript, Read, scripts...)
	}
	facts.Own = append(facts.Own, resolved(FromScript, Read, set.List(grants.Embed)...)...)
	for _, path := range set.List(grants.Read) {
		facts.Own = append(facts.Own, ownReadRules(path)...)
	}
	for _, path := range set.List(grants.Write) {
		facts.Own = append(facts.Own, ownWriteRule(path, s.location.Dir))
	}
	if set.Access()&(grants.Clock|grants.Zones) != 0 {
		facts.Own = append(facts.Own, zoneRules()...)
	}
	if set.Holds(grants.Net) {
		facts.Own = append(facts.Own, networkRules()...)
		facts.ProxyPorts = proxyPorts(set)
	}
	if set.Holds(grants.Exec) {
		facts.Baseline = s.baseline(set)
	}
	return facts
}

func ownReadRules(path string) []Rule {
	if path == "/" {
		return grantRules(path, Read, topLevel())
	}
	if rules := existing(FromGrant, Read, path); rules != nil {
		return rules
	}
	return []Rule{{Path: nearestFolder(path), Rights: Read, Source: FromGrant}}
}

// ownWriteRule is often on the folder above path. Creating, replacing or removing
// a file takes rights there, as does emptying a project's output folder by
// removing it. Read comes too, because a replaced file loses the rule that it
// had, and Landlock refuses a rename that would gain a right.
func ownWriteRule(path, dir string) Rule {
	if dir != "" && path != dir && paths.Within(path, dir) {
		path = filepath.Dir(path)
	}
	return Rule{Path: nearestFolder(path), Rights: Read | Write, Source: FromGrant}
}

// nearestFolder returns path if it is a folder, or else the closest one above it.
func nearestFolder(path string) string {
	for path != "/" {
		if exists, file := look(path); exists && !file {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}

// topLevel returns the entries of "/" without /proc, and without links, whose
// targets lie below one of the others.
func topLevel() []Rule {
	var rules []Rule
	entries, _ := os.ReadDir("/")
	for _, entry := range entries {
		if entry.Name() != "proc" && entry.Type()&os.ModeSymlink == 0 {
			rules = append(rules, Rule{Path: "/" + entry.Name(), Source: FromGrant, IsFile: !entry.IsDir()})
		}
	}
	return rules
}

func zoneRules() []Rule {
	places := []string{"/etc/localtime", "/usr/share/zoneinfo", "/etc/zoneinfo"}
	for _, name := range [...]string{"TZ", "ZONEINFO"} {
		if path := strings.TrimPrefix(os.Getenv(name), ":"); filepath.IsAbs(path) {
			places = append(places, path)
		}
	}
	return existing(FromClock, Read, places...)
}

// existing returns a rule for each of paths that is there.
func existing(source Source, rights Rights, places ...string) []Rule {
	var rules []Rule
	for _, path := range places {
		if exists, file := look(path); exists {
			rules = append(rules, Rule{Path: path, Rights: rights, Source: source, IsFile: file})
		}
	}
	return rules
}

// resolved is existing, with each path made real.
func resolved(source Source, rights Rights, places ...string) []Rule {
	rules := existing(source, rights, places...)
	for i := range rules {
		rules[i].Path, _ = paths.Real(rules[i].Path)
	}
	return slices.DeleteFunc(rules, func(r Rule) bool { return r.Path == "" || paths.Within(r.Path, "/proc") })
}

// outermost returns paths, sorted, without those that lie below another.
func outermost(places []string) []string {
	slices.Sort(places)
	var kept []string
	for _, path := range places {
		covers := func(above string) bool { return paths.Within(filepath.Clean(path), above) }
		if path != "" && !slices.ContainsFunc(kept, covers) {
			kept = append(kept, path)
		}
	}
	return kept
}

// look reports whether path leads to anything, and whether that is other than a folder.
func look(path string) (exists, file bool) {
	var stat unix.Stat_t
	if path == "" || unix.Stat(path, &stat) != nil {
		return false, false
	}
	return true, stat.Mode&unix.S_IFMT != unix.S_IFDIR
}
