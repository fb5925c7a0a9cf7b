package kernel

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"airsl/grants"
	"airsl/internal/lib/disk"
	"airsl/internal/paths"
	"airsl/internal/toolchain"
)

// TempPattern names the private TMPDIR in a plan.
const TempPattern = disk.TempPrefix + "*"

var systemFiles = [...]string{
	"/dev/zero", "/dev/urandom", "/dev/random",
	"/etc/ld.so.cache", "/etc/localtime", "/etc/locale.alias", "/etc/passwd", "/etc/group", "/etc/nsswitch.conf",
	"/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies", "/etc/mime.types",
	"/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu",
}

// A Baseline is what real programs need beyond the grants. It is surveyed once,
// at launch, so that nothing which a script writes can widen it.
type Baseline struct {
	System   []Rule
	Network  []Rule
	Programs []ProgramRules
	TopLevel []Rule    // only if "/" is granted
	GitRules *GitRules // only if children may use git
	// Variables choose the versions of the programs. A * in a name stands for any text.
	Variables []string
	// TempParent is the folder in which the private TMPDIR is made.
	TempParent string
}

// ProgramRules open the installation of one granted program.
type ProgramRules struct {
	Name  string // as granted; grants.Wildcard for all of the search path
	Path  string // where it was found
	Rules []Rule
	// Withheld are the parts of it that take a grant, because only a checkout or a package leads there.
	Withheld []string
}

// SurveyBaseline looks at the disk for what the programs in set need, at this process's own location.
func SurveyBaseline(set grants.Set) *Baseline { return surveyorHere(set).baseline(set) }

func (s *Surveyor) baseline(set grants.Set) *Baseline {
	b := &Baseline{System: systemRules(), TempParent: TempParent()}
	if usesNetwork(set) {
		b.Network = networkRules()
	}
	if set.Allows(grants.Read, "/") || set.Allows(grants.Write, "/") {
		b.TopLevel = topLevel()
	}
	for _, program := range set.Programs() {
		installation := s.location.Installation(program.Path)
		b.Programs = append(b.Programs, ProgramRules{Name: program.Name, Path: program.Path, Rules: b.admit(installation), Withheld: installation.Withheld})
	}
	if set.All(grants.Exec) {
		b.Programs = append(b.Programs, ProgramRules{Name: grants.Wildcard, Rules: b.admit(s.location.InstallationOfPath())})
	}
	if usesGit(set, s.view.Repo) {
		b.GitRules = s.gitRules(set)
		b.GitRules.Shared = slices.Concat(b.GitRules.Shared, b.admit(s.gitInstallation()))
	}
	return b
}

// Withheld returns the parts of the installation of the program at path that take a grant.
func (b *Baseline) Withheld(path string) []string {
	if b == nil {
		return nil
	}
	for _, program := range b.Programs {
		if program.Path == path {
			return program.Withheld
		}
	}
	return nil
}

// admit notes the variables of an installation, and returns the rules for its places.
func (b *Baseline) admit(installation toolchain.Installation) []Rule {
	for _, name := range installation.Variables {
		if !slices.Contains(b.Variables, name) {
			b.Variables = append(b.Variables, name)
		}
	}
	return existing(FromProgram, Read|Execute, outermost(installation.Places)...)
}

// systemRules are the same for every policy, and a runner has many.
var systemRules = sync.OnceValue(func() []Rule {
	folders := toolchain.SystemFolders[:]
	for _, path := range toolchain.UnmergedFolders {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			folders = append(folders, path)
		}
	}
	var ofMac []Rule
	if runtime.GOOS == "darwin" {
		ofMac = macRules("")
	}
	return slices.Concat(
		ofMac,
		existing(FromSystem, Read|Execute, folders...),
		existing(FromSystem, Read, systemFiles[:]...),
		existing(FromSystem, Read, toolchain.SystemSettings()...),
		existing(FromSystem, Read|Write, os.DevNull),
	)
})

// TempParent returns the first of the usual folders in which a private one can be made.
func TempParent() string {
	for _, folder := range [...]string{os.TempDir(), "/tmp", "/var/tmp"} {
		if _, file := look(folder); !file && unix.Access(folder, unix.W_OK|unix.X_OK) == nil {
			parent, _ := paths.Real(folder)
			return parent
		}
	}
	return ""
}

func usesNetwork(set grants.Set) bool { return set.Listen() || set.Holds(grants.Net) }

// rules returns what a child started with the authority set gets besides its
// grants. It may start any program that the script could, as a wrapper does.
func (b *Baseline) rules(set grants.Set, isGit bool) []Rule {
	rules := slices.Clone(b.System)
	granted := set.List(grants.Exec)
	for _, program := range b.Programs {
		if program.Name == grants.Wildcard || slices.Contains(granted, program.Name) {
			rules = append(rules, program.Rules...)
		}
	}
	if usesNetwork(set) {
		rules = append(rules, b.Network...)
	}
	rules = append(rules, b.GitRules.rules(set, isGit)...)
	return append(rules, Rule{Path: filepath.Join(b.TempParent, TempPattern), Rights: Read | Execute | Write, Source: FromTemp})
}
