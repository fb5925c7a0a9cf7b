package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"airsl/internal/format/tomlfile"
	"airsl/internal/term"
	"airsl/internal/toolchain/language"
)

// LockName is the lock's file name, at the top of a project.
const LockName = "airsl.lock"

const (
	lockVersion = 1
	lockHeader  = "# Written by airsl lock. Commit it, and every machine installs these versions.\n"
)

// A Lock holds the commit of each Source, and the pins of each Spec. A nil Lock holds none.
type Lock struct {
	repos        []lockedRepo
	environments []lockedEnvironment
}

type lockedRepo struct {
	URL    string `toml:"url"`
	Rev    string `toml:"rev"`
	Commit string `toml:"commit"`
}

type lockedEnvironment struct {
	URL      string   `toml:"url,omitempty"`
	Rev      string   `toml:"rev,omitempty"`
	Language string   `toml:"language"`
	Version  string   `toml:"language_version,omitempty"`
	Packages []string `toml:"packages,omitempty"`
	Pins     []string `toml:"installs,multiline"`
}

func lockedFor(spec Spec, pins []string) lockedEnvironment {
	locked := lockedEnvironment{URL: term.WithoutLogins(spec.Repo.URL), Rev: spec.Repo.Rev, Language: spec.Language, Pins: pins}
	if spec.Version != "default" {
		locked.Version = spec.Version
	}
	for _, name := range spec.Packages {
		locked.Packages = append(locked.Packages, term.WithoutLogins(name))
	}
	return locked
}

func (r lockedRepo) compare(other lockedRepo) int {
	return slices.Compare([]string{r.URL, r.Rev}, []string{other.URL, other.Rev})
}

func (e lockedEnvironment) compare(other lockedEnvironment) int {
	return cmp.Or(
		slices.Compare([]string{e.URL, e.Rev, e.Language, e.Version}, []string{other.URL, other.Rev, other.Language, other.Version}),
		slices.Compare(e.Packages, other.Packages),
	)
}

// Digest stands for all that l holds. It is "" for a nil Lock.
func (l *Lock) Digest() string {
	if l == nil {
		return ""
	}
	return keyOf(l.repos, l.environments)
}

// commit returns that of src, or "".
func (l *Lock) commit(src Source) string {
	if l == nil {
		return ""
	}
	at, found := slices.BinarySearchFunc(l.repos, lockedRepo{URL: term.WithoutLogins(src.URL), Rev: src.Rev}, lockedRepo.compare)
	if !found {
		return ""
	}
	return l.repos[at].Commit
}

func (l *Lock) pins(spec Spec) (pins []string, isLocked bool) {
	if l == nil {
		return nil, false
	}
	at, found := slices.BinarySearchFunc(l.environments, lockedFor(spec, nil), lockedEnvironment.compare)
	if !found {
		return nil, false
	}
	return l.environments[at].Pins, true
}

func (l *Lock) addRepo(src Source, commit string) {
	l.repos, _ = insert(l.repos, lockedRepo{term.WithoutLogins(src.URL), src.Rev, commit}, lockedRepo.compare)
}

func (l *Lock) addEnvironment(spec Spec, pins []string) {
	l.environments, _ = insert(l.environments, lockedFor(spec, pins), lockedEnvironment.compare)
}

// insert adds item to a sorted list, unless that has its like.
func insert[T any](list []T, item T, compare func(a, b T) int) (longer []T, isNew bool) {
	at, found := slices.BinarySearchFunc(list, item, compare)
	if found {
		return list, false
	}
	return slices.Insert(list, at, item), true
}

// ReadLock returns the lock of the project in dir, or nil if it has none.
func ReadLock(dir string) (*Lock, error) {
	path := dir + "/" + LockName
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !info.Mode().IsRegular() { // an error would quote whatever a link leads to
		return nil, fmt.Errorf("%s is not a regular file", term.Quote(path))
	}
	file, err := tomlfile.Read("the lock", path)
	if err != nil {
		return nil, err
	}
	l := new(Lock)
	if err := file.Decode(l.decode); err != nil {
		return nil, err
	}
	return l, nil
}

// decode looks at the version first, since a later format may have any keys.
func (l *Lock) decode(value any) error {
	if version, ok := value.(map[string]any)["version"]; ok && version != int64(lockVersion) {
		return tomlfile.InKey("version", fmt.Errorf("this airsl reads only version %d; upgrade it", lockVersion))
	}
	return tomlfile.Table(tomlfile.Fields{
		"version":     tomlfile.Ignore,
		"repo":        tomlfile.Tables(l.decodeRepo),
		"environment": tomlfile.Tables(l.decodeEnvironment),
	}, "version")(value)
}

var errRepeated = errors.New("it repeats an earlier one")

func (l *Lock) decodeRepo(value any) error {
	var r lockedRepo
	fields := tomlfile.Fields{"url": text(&r.URL), "rev": text(&r.Rev), "commit": text(&r.Commit)}
	if err := tomlfile.Table(fields, "url", "rev", "commit")(value); err != nil {
		return err
	}
	if !isCommit(r.Commit) {
		return tomlfile.InKey("commit", errors.New("want the 40 digits of a commit"))
	}
	var isNew bool
	if l.repos, isNew = insert(l.repos, r, lockedRepo.compare); !isNew {
		return errRepeated
	}
	return nil
}

func (l *Lock) decodeEnvironment(value any) error {
	var e lockedEnvironment
	fields := tomlfile.Fields{
		"url": text(&e.URL), "rev": text(&e.Rev), "language": text(&e.Language), "language_version": text(&e.Version),
		"packages": tomlfile.Strings(&e.Packages), "installs": tomlfile.Strings(&e.Pins),
	}
	if err := tomlfile.Table(fields, "language", "installs")(value); err != nil {
		return err
	}
	for _, pin := range e.Pins {
		if !language.IsPin(pin) {
			return tomlfile.InKey("installs", fmt.Errorf("want NAME@VERSION, not %s", term.Show(pin)))
		}
	}
	var isNew bool
	if l.environments, isNew = insert(l.environments, e, lockedEnvironment.compare); !isNew {
		return errRepeated
	}
	return nil
}

func text(into *string) tomlfile.Decoder { return tomlfile.Plain(into, "a string") }

func (l *Lock) encode() ([]byte, error) {
	body, err := toml.Marshal(struct {
		Version      int                 `toml:"version"`
		Repos        []lockedRepo        `toml:"repo,omitempty"`
		Environments []lockedEnvironment `toml:"environment,omitempty"`
	}{lockVersion, l.repos, l.environments})
	return append([]byte(lockHeader), body...), err
}
