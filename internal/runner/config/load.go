package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"airsl/internal/format/tomlfile"
	"airsl/internal/paths"
	"airsl/internal/runner/config/precommit"
	"airsl/internal/term"
)

// PersonalName is the personal config's name, in airsl's folder in the repository.
const PersonalName = "local.toml"

// A Loader reads configs. It never fetches.
type Loader struct {
	// Root is the top of the project. Its airsl.toml gets the personal config's hooks.
	Root string
	// Implies says that if that file is missing, one of pre-commit's configs beside it counts as included.
	Implies bool
	// Personal is the path of the personal config, which need not exist, or "".
	Personal string
	// Stages are the events on which pre-commit's hooks run, besides those that their configs name.
	Stages []string
	// Find returns a hook's repository. If it fails, or is nil, the hook is Unavailable.
	Find func(Hook) (Fetched, error)
	// IsDiscreet keeps errors from quoting a file that may be the user's private one.
	IsDiscreet bool
	// Check, if not nil, refuses a hook that can't be fetched or installed on any machine.
	Check func(Hook) error
	// Lock, if not nil, returns the digest of the project's lock.
	Lock func() string
}

// Finds reports whether Load has anything to read for the config at an absolute path.
// A checkout could put a link to a pipe or a device there, so anything but a file is an error.
func (l Loader) Finds(path string) (bool, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		_, isImplied := l.impliedText(path)
		return isImplied, nil
	case err == nil && !info.Mode().IsRegular():
		return false, fmt.Errorf("the config %s is not a file", term.Quote(path))
	}
	return true, nil
}

// impliedText returns what stands for the project's airsl.toml where there is none.
func (l Loader) impliedText(path string) (text string, isImplied bool) {
	if l.Root == "" || path != filepath.Join(l.Root, DefaultName) || paths.Resolves(path) {
		return "", false
	}
	if name := Implied(l.Root); name != "" && l.Implies {
		return IncludeLine([]string{name}), true
	}
	return "", paths.Exists(l.Personal)
}

// Load reads a config file, as if no repository had been fetched and there were no personal config.
func Load(path string) (Config, error) { return Loader{}.Load(path) }

// Load reads a config file, and all that it draws on. An error gives the file and the line.
//
// One of pre-commit's configs is read as a config that includes it.
func (l Loader) Load(name string) (Config, error) {
	path, err := Locate(name)
	if err != nil {
		return Config{}, err
	}
	c := Config{Path: path, Dir: filepath.Dir(path), Inputs: Inputs{Stages: l.Stages}}
	if c.Inputs.Personal, err = l.readPersonal(); err != nil {
		return Config{}, err
	}
	a := newAssembly(c, l.Root)
	var toml tomlfile.File
	switch text, isImplied := l.impliedText(path); {
	case IsPreCommits(path):
		toml, err = a.includeOnly(l.Root)
	case isImplied:
		toml, err = tomlfile.Parse(name, []byte(text))
	default:
		toml, err = tomlfile.Read("the config file", name)
	}
	if err == nil {
		c, err = a.assemble(toml, machineReader{a.Dir, l})
	}
	if err != nil {
		return Config{}, l.withoutQuotes(err, a.Config)
	}
	if l.Check == nil {
		return c, nil
	}
	for _, h := range c.Hooks {
		if err := l.Check(h); err != nil {
			return Config{}, c.Fault(h, err)
		}
	}
	return c, nil
}

func (l Loader) readPersonal() ([]byte, error) {
	if l.Personal == "" {
		return nil, nil
	}
	text, err := readFile(l.Personal)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("can't read %s: %w", term.Quote(l.Personal), err)
	}
	return text, nil
}

// includeOnly returns a config that includes the file at a.Path. As with pre-commit's
// own --config, its hooks run at the project's top, wherever the file is.
func (a *assembly) includeOnly(root string) (tomlfile.File, error) {
	text, err := readFile(a.Path)
	if err != nil {
		return tomlfile.File{}, fmt.Errorf("can't read the config file %s: %w", term.Quote(a.Path), err)
	}
	if root != "" {
		a.Dir = root
	}
	a.named, _ = filepath.Rel(a.Dir, a.Path) // Both are absolute.
	a.Inputs.Files[a.named] = text
	return tomlfile.Parse(a.Path, nil)
}

// Parse is Load for a text that is not, or is no longer, in the file at path, and that draws on nothing.
func Parse(path string, text []byte) (Config, error) { return Replay("", path, text, Inputs{}) }

// Replay is Load for a text and inputs that were read earlier, in a project whose top is root.
func Replay(root, path string, text []byte, inputs Inputs) (Config, error) {
	toml, err := tomlfile.Parse(path, text)
	if err != nil {
		return Config{}, err
	}
	if path, err = Locate(path); err != nil {
		return Config{}, err
	}
	c := Config{Path: path, Dir: filepath.Dir(path), Inputs: Inputs{Personal: inputs.Personal, Stages: inputs.Stages}}
	return newAssembly(c, root).assemble(toml, inputs)
}

// Implied returns the name of pre-commit's or prek's config in a folder, or "".
func Implied(dir string) string {
	for _, name := range precommit.ConfigNames() {
		if paths.Exists(filepath.Join(dir, name)) {
			return name
		}
	}
	return ""
}

// IncludeLine returns the line that includes these files.
func IncludeLine(names []string) string {
	if len(names) == 1 {
		return "include = " + quoteList(names)
	}
	return "include = [" + quoteList(names) + "]"
}

// IsPreCommits reports whether a file's name says that it is in pre-commit's or prek's format.
func IsPreCommits(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml") || slices.Contains(precommit.ConfigNames(), name)
}

// An assembly is a Config while its hooks are being gathered.
type assembly struct {
	Config
	reader     reader
	candidates func() ([]string, error)
	// isProjects says that it is the airsl.toml at the project's top.
	isProjects bool
	// named is one of pre-commit's configs that was given in the place of a config, or "".
	named string

	overrides  []override
	overridden map[string]bool // the names of those that have found a hook
	stageFixes bool
	manifests  map[string]precommit.Manifest // like Inputs.Repos
}

func newAssembly(c Config, root string) *assembly {
	c.Inputs.Files, c.Inputs.Repos = map[string][]byte{}, map[string]Fetched{}
	return &assembly{
		Config: c, isProjects: c.Path == filepath.Join(root, DefaultName),
		overridden: map[string]bool{}, manifests: map[string]precommit.Manifest{},
	}
}

// assemble gathers the hooks: those of the included files, the config's own, and then the personal ones.
func (a *assembly) assemble(toml tomlfile.File, r reader) (Config, error) {
	a.reader, a.candidates = r, sync.OnceValues(r.candidates)
	own, err := decodeFile(toml)
	if err != nil {
		return Config{}, err
	}
	a.Text, a.Agents, a.Spec = toml.Text(), own.Agents, own.Spec
	personal, err := a.decodePersonal()
	if err != nil {
		return Config{}, err
	}
	for _, f := range []*file{own, personal} {
		a.overrides = append(a.overrides, f.overrides...)
		if f.stageFixes != nil {
			a.stageFixes = *f.stageFixes
		}
	}
	if err := a.addIncluded(own, personal); err != nil {
		return Config{}, err
	}
	if err := a.addOwn(own, "", ""); err != nil {
		return Config{}, err
	}
	if err := a.addOwn(personal, PersonalName, ""); err != nil {
		return Config{}, err
	}
	if err := a.linkHooks(); err != nil {
		return Config{}, err
	}
	if own.onStop == AlsoOnStop && own.Agents == nil {
		return Config{}, own.faultIn(checkOnStopKey, errors.New(`the file names no agents; put a line such as agents = ["claude"] beside it`))
	}
	a.addStopEvents(cmp.Or(personal.onStop, own.onStop))
	a.pinLock()
	a.warnOfIdleOverrides(own)
	if a.isProjects {
		a.warnOfIdleOverrides(personal)
	}
	return a.Config, nil
}

// decodePersonal returns the personal config. Only the project's own config gets its hooks.
func (a *assembly) decodePersonal() (*file, error) {
	if a.Inputs.Personal == nil {
		return new(file), nil
	}
	personal, err := parseFile(PersonalName, a.Inputs.Personal)
	if err != nil {
		return nil, err
	}
	if !a.isProjects {
		personal.Hooks, personal.include = nil, nil
	}
	personal.isPersonal = true
	return personal, nil
}

func parseFile(name string, text []byte) (*file, error) {
	toml, err := tomlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	return decodeFile(toml)
}

// addOwn adds the hooks of the [[hook]] entries of a file with that name and home.
func (a *assembly) addOwn(f *file, name, home string) error {
	for i, h := range f.Hooks {
		h.File, h.Home, h.IsPersonal = name, home, f.isPersonal
		var err error
		if h.FollowsPreCommit() {
			err = a.addFromManifest(h, f.tables[i])
		} else {
			err = a.addEntry(h)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *assembly) addEntry(entry Hook) error {
	h, isKept, err := a.applyOverrides(entry)
	if err != nil || !isKept {
		return err
	}
	if h.Repo.HoldsCode {
		fetched, err := a.fetched(h)
		h.Repo.Commit, h.Repo.Dir = fetched.Commit, fetched.Dir
		if err != nil {
			h.Kind, h.Obstacle = Unavailable, err.Error()
		}
	}
	a.Hooks = append(a.Hooks, h)
	return nil
}
